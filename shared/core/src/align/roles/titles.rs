//! The role of text that is no caption: whether the renderer set it, or a camera or a screen recorder caught it.

use super::{Guess, PictureKind};
use crate::align::Alignment;
use crate::share::MOST;
use crate::text::Line;
use crate::time::{Span, Time};
use crate::words::{PHRASE, WORD, fit, letters, share_within};

/// How long before or after a line its words may be said.
const SAID_NEAR: Time = Time::from_millis(2000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A heading, a label, a slide's text or a watermark.
    Title,
    /// Part of a photo, of footage or of a screen recording.
    Print,
}

impl Alignment<'_> {
    pub fn role_of(&self, line: &Line) -> Guess<Role> {
        let picture = self.tracks.picture_during(line.span);
        match picture.answer {
            PictureKind::Screen => Guess { answer: Role::Print, is_sure: picture.is_sure },
            PictureKind::Card => Guess { answer: Role::Title, is_sure: true },
            PictureKind::Scene if self.is_laid_over(line) => Guess { answer: Role::Title, is_sure: true },
            // A title may well last just as long as its shot.
            PictureKind::Scene => Guess { answer: Role::Print, is_sure: false },
        }
    }

    /// Print comes and goes with its shot, and nobody reads it out.
    fn is_laid_over(&self, line: &Line) -> bool {
        let picture = &self.tracks.picture;
        let fills_shots = |span: Span| picture.is_at_cut(span.start) && picture.is_at_cut(span.end);
        let is_read_out_with_it = |other: &Line| {
            other.span.contains(line.span.middle())
                && fills_shots(other.span)
                && other.reading.letter_count() >= PHRASE
                && self.is_said(other)
        };
        let mut lines = self.tracks.text.iter().flat_map(|text| &text.lines);
        !fills_shots(line.span) || picture.has_cut_within(line.span) || lines.any(is_read_out_with_it)
    }

    /// What the script and the voice have at about the time of `span`, in letters.
    pub fn said_near(&self, span: Span) -> [Vec<char>; 2] {
        let near = span.widened(SAID_NEAR);
        let cues = self.tracks.cues().iter().filter(|cue| cue.span().meets(near));
        let heard = self.tracks.voice.iter().flat_map(|voice| letters(&voice.text_in(near)));
        [cues.flat_map(|cue| letters(&cue.text)).collect(), heard.collect()]
    }

    /// Whether two words' worth of it, from either end, is said.
    pub fn is_partly_said(&self, line: &Line) -> bool {
        let read = letters(&line.reading.text);
        let ends = [read.first_chunk::<{ 2 * WORD }>(), read.last_chunk()];
        ends.into_iter().flatten().any(|end| self.said_near(line.span).iter().any(|said| fit(end, said).edits == 0))
    }

    pub fn is_said(&self, line: &Line) -> bool {
        let read = letters(&line.reading.text);
        self.said_near(line.span).iter().any(|said| share_within(&read, said) >= MOST)
    }
}
