//! How loud a film is, tick by tick, and where it is silent though it should speak.

use crate::scan::TICK;
use crate::time::{Span, Time};
use crate::timeline::Timeline;

/// Decibels under full scale. Encoded silence is under -80, and a whisper over -50.
const SILENCE: f32 = -60.0;
/// Decibels under the film's loud passages at which only room tone is left.
const UNDER_SPEECH: f32 = 35.0;
/// A shorter silence may be a subtitle that is a little out of step.
const SHORTEST_SILENCE: Time = Time::from_millis(800);

pub struct Sound {
    /// For each tick from the film's first frame, whether anything is heard.
    audible: Vec<bool>,
}

/// The level of some samples, in decibels under full scale.
pub fn level(samples: impl ExactSizeIterator<Item = i16>) -> f32 {
    let count = samples.len().max(1) as f32;
    let power = samples.map(|sample| (f32::from(sample) / 32768.0).powi(2)).sum::<f32>() / count;
    10.0 * power.max(1e-12).log10()
}

impl Sound {
    /// From one [`level`] a tick. `None` if the film is silent throughout.
    pub fn new(levels: &[f32]) -> Option<Sound> {
        let mut heard: Vec<f32> = levels.iter().copied().filter(|&level| level > SILENCE).collect();
        heard.sort_by(f32::total_cmp);
        let floor = SILENCE.max(heard.get(heard.len() * 9 / 10)? - UNDER_SPEECH);
        Some(Sound { audible: levels.iter().map(|&level| level > floor).collect() })
    }

    pub fn end(&self) -> Time {
        TICK * self.audible.len() as i64
    }

    /// When the last sound stops.
    pub(crate) fn last_heard(&self) -> Time {
        TICK * self.audible.iter().rposition(|&heard| heard).map_or(0, |at| at as i64 + 1)
    }

    pub(crate) fn share_heard(&self, span: Span) -> f32 {
        let ticks =
            (span.start.millis() / TICK.millis()).max(0)..(span.end.millis() + TICK.millis() - 1) / TICK.millis();
        let count = (ticks.end - ticks.start).max(1) as f32;
        ticks.filter(|&at| self.audible.get(at as usize) == Some(&true)).count() as f32 / count
    }

    /// Runs of cues, and scenes that have narration but no cue, in which nothing is heard before `end`.
    pub(crate) fn silences(&self, timeline: &Timeline, end: Time) -> Vec<Span> {
        // `[music]` and `♪` describe, and are not spoken.
        let is_speech =
            |text: &str| text.chars().any(char::is_alphanumeric) && !text.trim_start().starts_with(['[', '(', '♪']);
        let cues = timeline.cues.iter().filter(|cue| is_speech(&cue.text)).map(|cue| cue.span());
        let uncued = timeline
            .scenes
            .iter()
            .filter(|scene| is_speech(&scene.narration) && timeline.cues_in(scene.span()).next().is_none());
        let mut spoken: Vec<Span> = cues
            .chain(uncued.map(|scene| scene.span()))
            .map(|span| span.intersection(Span::new(Time::ZERO, end)))
            .collect();
        spoken.retain(|span| span.length() > Time::ZERO);
        spoken.sort_by_key(|span| span.start);
        let is_silent = |span: &Span| self.share_heard(*span) <= 0.1;
        let runs = spoken.chunk_by(|a, b| is_silent(a) && is_silent(b) && b.start - a.end < SHORTEST_SILENCE * 3);
        let silent = runs.filter(|run| is_silent(&run[0])).filter_map(|run| run.iter().copied().reduce(Span::union));
        silent.filter(|span| span.length() >= SHORTEST_SILENCE).collect()
    }
}
