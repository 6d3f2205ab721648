//! The cues of a subtitle file as its reader finds them, and the lines that it could not read.

use super::{Cue, repetition};

#[derive(Default)]
pub(super) struct Cues {
    /// Each with its line, and the places of its tags.
    pub cues: Vec<(usize, Cue, Vec<usize>)>,
    pub damage: Vec<String>,
}

impl Cues {
    pub fn damaged(&mut self, line: usize, cause: impl std::fmt::Display) {
        self.damage.push(format!("line {line}: {cause}"));
    }

    pub fn add(&mut self, line: usize, cue: Cue, raw: &str) {
        match cue.end < cue.start {
            true => self.damaged(line, "the cue ends before it starts"),
            false => self.cues.push((line, cue, repetition::tag_places(raw))),
        }
    }

    /// Files that were joined end to end start again from zero, and nothing says where the later parts belong.
    pub fn drop_after_restart(&mut self) {
        let overlaps = |cue: &Cue, other: &Cue| {
            cue.span().overlap(other.span()) * 2 > cue.span().length().min(other.span().length())
        };
        let restarts = |&at: &usize| {
            let (cue, first) = (&self.cues[at].1, &self.cues[0].1);
            cue.start < first.end
                && cue.end <= self.cues[at - 1].1.start
                && self.cues[..at].iter().take(5).any(|(_, other, _)| overlaps(cue, other))
        };
        if let Some(at) = (2..self.cues.len()).find(restarts) {
            let rest = self.cues.split_off(at);
            self.damaged(
                rest[0].0,
                format_args!("the times start again from zero, so the {} cues from here on cannot be used", rest.len()),
            );
        }
    }
}
