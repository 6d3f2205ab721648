//! Another voice, another level or other music.

use super::clock::{AFTER, Anchor, BEFORE, Clock, has_other_length, spans_between};
use super::{Change, What};
use crate::record::{BANDS, Moment, Record};
use crate::share::SOME;
use crate::statistics::{median, percentile};
use crate::time::{MOMENT, SECOND, Span, Time, share_covered};
use crate::voice::curve::STEP;

/// Sound is compared a sentence at a time.
const WINDOW: Time = Time::from_millis(3000);
/// Decibels under full scale at which nothing is heard under a narration.
const SILENCE: i32 = -60;
/// Decibels. Two takes of a sentence are within 2.
const OTHER_LEVEL: i32 = 4;
/// Decibels by which the sound in the voice's pauses must differ. Music rises and falls from bar to bar.
const OTHER_GROUND: i32 = 10;
/// Decibels between the shapes of two spectra, as a root mean square over the bands. Over three sentences, two takes of
/// one voice are within 0.8, and two voices 1.5 or more apart. One sentence alone has been 3.1 from its other take.
const OTHER_VOICE: f32 = 1.2;
const SURELY_OTHER_VOICE: f32 = 4.0;
const OTHER_MUSIC: f32 = 5.0;
/// Semitones: a man's voice and a woman's.
const OTHER_PITCH: f32 = 8.0;
/// Decibels between two loudness curves, on average. Two encodings of one recording are under 1 apart.
const SAME_RECORDING: f32 = 1.2;

/// Whether the new render's sound during `span` is the approved one's, and not only the same words.
pub(super) fn is_same_recording(records: [&Record; 2], span: Span, clock: &Clock) -> bool {
    let span = span.widened(MOMENT / 2).intersection(records[AFTER].span());
    let is_at = |start: Time| {
        let steps = -SECOND.millis() / STEP.millis() / 2..=SECOND.millis() / STEP.millis() / 2;
        let starts = steps.map(|step| start + STEP * step);
        starts.filter_map(|start| curve_distance(records, start, span)).any(|distance| distance <= SAME_RECORDING)
    };
    is_at(span.start) || is_at(clock.span_across(AFTER, span).start)
}

/// Without their difference in level, and without their quiet parts, where an encoder's noise is.
fn curve_distance(records: [&Record; 2], start_before: Time, span: Span) -> Option<f32> {
    let start_before = start_before.max(Time::ZERO);
    let before = records[BEFORE].loudness.levels(Span::new(start_before, start_before + span.length()));
    let after = records[AFTER].loudness.levels(span);
    let (top_before, top_after) = (before.clone().max()?, after.clone().max()?);
    let gaps: Vec<i32> = before.zip(after).map(|(a, b)| (a - top_before).max(-25) - (b - top_after).max(-25)).collect();
    let usual = median(gaps.iter().copied())?;
    Some(gaps.iter().map(|gap| (gap - usual).abs()).sum::<i32>() as f32 / gaps.len() as f32)
}

pub(super) fn changes(records: [&Record; 2], clock: &Clock) -> Vec<Change> {
    let spans = windows(&clock.with_ends(records.map(|record| record.duration)).0);
    let windows: Vec<Window> = spans.into_iter().map(|spans| Window::of(records, spans, clock)).collect();
    let change = |(at, window): (usize, &Window)| {
        let first = at.saturating_sub(1).min(windows.len().saturating_sub(3));
        window.change(&windows[first..(first + 3).min(windows.len())])
    };
    windows.iter().enumerate().filter_map(change).collect()
}

/// Stretches that hold the same in both renders.
fn windows(anchors: &[Anchor]) -> Vec<[Span; 2]> {
    let mut windows = Vec::new();
    for run in anchors.chunk_by(|a, b| !has_other_length(spans_between(*a, *b))) {
        let (mut start, last) = (run[0], run[run.len() - 1]);
        for &end in &run[1..] {
            let leaves_enough = last[AFTER] - end[AFTER] >= WINDOW * 2 / 3;
            if (end[AFTER] - start[AFTER] >= WINDOW && leaves_enough) || end == last {
                windows.push(spans_between(start, end));
                start = end;
            }
        }
    }
    windows.retain(|spans| spans.iter().all(|span| span.length() >= WINDOW / 2));
    windows
}

/// One render's sound during a window.
struct Sound {
    /// Of its loud moments.
    level: i32,
    /// Of its loudest. `level` alone also falls when the pauses are longer.
    top: i32,
    /// Of its quiet ones.
    ground: i32,
    /// The mean level of each band in its loud moments.
    bands: [f32; BANDS],
    pitch: Option<i32>,
    is_speech: bool,
}

impl Sound {
    fn of(record: &Record, span: Span) -> Sound {
        let moments: Vec<Moment> = record.spectrum.during(span).collect();
        let level_at = |percent| percentile(moments.iter().map(Moment::level), percent).unwrap_or(SILENCE).max(SILENCE);
        let level = level_at(85);
        let loud: Vec<&Moment> = moments.iter().filter(|moment| moment.level() >= level - 10).collect();
        let mean = |band: usize| {
            let power: f32 = loud.iter().map(|moment| 10f32.powf(moment.bands[band] as f32 / 20.0)).sum();
            (20.0 * (power / loud.len().max(1) as f32).log10()).max((level - 45) as f32)
        };
        Sound {
            level,
            top: level_at(97),
            ground: percentile(record.loudness.levels(span), 5).unwrap_or(SILENCE).max(SILENCE),
            bands: std::array::from_fn(mean),
            pitch: median(loud.iter().filter_map(|moment| moment.pitch)),
            is_speech: share_covered(&record.speech, span) >= SOME,
        }
    }

    /// By how much each band stands out more than in `other`. The lowest hold the pitch, which differs from take to take.
    fn timbre_gaps(&self, other: &Sound) -> Vec<f32> {
        let gaps: Vec<f32> = self.bands.iter().zip(other.bands).skip(BANDS / 4).map(|(a, b)| a - b).collect();
        let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
        gaps.iter().map(|gap| gap - mean).collect()
    }

    fn semitones_from(&self, other: &Sound) -> f32 {
        self.pitch.zip(other.pitch).map_or(0.0, |(a, b)| 12.0 * (a as f32 / b as f32).log2().abs())
    }
}

fn root_mean_square(values: &[f32]) -> f32 {
    (values.iter().map(|value| value * value).sum::<f32>() / values.len() as f32).sqrt()
}

struct Window {
    spans: [Span; 2],
    before: Sound,
    after: Sound,
    /// The approved render at the new one's seconds. Music runs on from the film's start, so after an added scene the
    /// same words lie over other bars.
    same_bars: Sound,
    is_same_recording: bool,
}

impl Window {
    fn of(records: [&Record; 2], spans: [Span; 2], clock: &Clock) -> Window {
        let [before, after] = [BEFORE, AFTER].map(|side| Sound::of(records[side], spans[side]));
        let is_same_recording = is_same_recording(records, spans[AFTER], clock);
        Window { spans, before, after, same_bars: Sound::of(records[BEFORE], spans[AFTER]), is_same_recording }
    }

    fn is_spoken(&self) -> bool {
        self.before.is_speech && self.after.is_speech
    }

    /// What sets a voice apart does so in every sentence, so the median of those `around` counts.
    fn has_other_voice(&self, around: &[Window]) -> bool {
        let all: Vec<Vec<f32>> =
            around.iter().filter(|own| own.is_spoken()).map(|own| own.after.timbre_gaps(&own.before)).collect();
        let usual = |band: usize| median(all.iter().map(|gaps| (gaps[band] * 10.0) as i32)).unwrap_or(0) as f32 / 10.0;
        let gaps = self.after.timbre_gaps(&self.before);
        let (own, lasting) =
            (root_mean_square(&gaps), root_mean_square(&(0..gaps.len()).map(usual).collect::<Vec<_>>()));
        let is_borne_out =
            (all.len() > 2 && lasting >= OTHER_VOICE) || self.after.semitones_from(&self.before) >= OTHER_PITCH;
        own >= if is_borne_out { OTHER_VOICE } else { SURELY_OTHER_VOICE }
    }

    fn change(&self, around: &[Window]) -> Option<Change> {
        let Window { before, after, same_bars, spans, .. } = self;
        if self.is_spoken() && self.has_other_voice(around) && !self.is_same_recording {
            return Some(Change::new(What::Voice, *spans));
        }
        let is_unlike = |differs: &dyn Fn(&Sound) -> bool| differs(before) && (after.is_speech || differs(same_bars));
        if is_unlike(&|other| {
            (other.level - after.level).abs() >= OTHER_LEVEL && (other.top - after.top).abs() >= OTHER_LEVEL - 1
        }) {
            let words = [before, after].map(|sound| format!("{} dB", sound.level));
            return Some(Change { words, ..Change::new(What::Level, *spans) });
        }
        let has_other_ground =
            [before, same_bars].iter().all(|other| (other.ground - after.ground).abs() >= OTHER_GROUND);
        let is_music = !after.is_speech && before.level.min(after.level) > SILENCE && !self.is_same_recording;
        let has_other_music =
            is_music && is_unlike(&|other| root_mean_square(&other.timbre_gaps(after)) >= OTHER_MUSIC);
        (has_other_ground || has_other_music).then(|| Change::new(What::Music, *spans))
    }
}
