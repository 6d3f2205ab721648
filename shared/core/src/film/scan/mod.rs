//! The cheap pass over a whole film: ten small grey pictures a second in, small measurements out.

mod activity;
mod bars;
mod cells;
mod flats_and_stalls;
mod grounds;
mod lettering;
mod motion;
mod overlay;
mod shots;
mod thumbnail;
mod watermark;

pub(crate) use activity::INK;
pub use flats_and_stalls::Masks;
pub use motion::Replay;
pub use shots::Shot;

use super::PictureTrack;
use crate::picture::grey::{Grey, sketch_factor};
use crate::picture::rect::Rect;
use crate::time::{Span, Time};
use activity::Ink;
use cells::Cells;
use std::collections::VecDeque;
use std::sync::Arc;
use thumbnail::Thumbnail;
use watermark::Watermark;

/// The scan's step. A word-by-word caption lasts a quarter of a second, and must be seen twice to be seen steady.
pub const TICK: Time = Time::from_millis(100);

/// What was measured at one step of the scan.
#[derive(Clone, Debug)]
pub struct Tick {
    /// When this picture was on screen.
    pub time: Time,
    /// Its decoded timestamp: earlier than `time` only where a frame is held for more than a tick.
    pub timestamp: Time,
    /// The picture inside any bars, in the frame's pixels.
    area: Rect,
    /// Of that area.
    thumbnail: Thumbnail,
    /// Of the whole frame.
    fingerprint: u128,
    /// Mean change of level in a tenth of a second, since the tick before and without the rows that changed most.
    step: f32,
    /// Where lettering came to rest since the tick before, in the frame's pixels.
    pub appeared: Option<Rect>,
    /// Where lettering left since the tick before.
    pub vanished: Option<Rect>,
    /// The picture changed enough since the tick before that it may be another shot.
    pub jumped: bool,
    /// The marks on a picture that is mostly one flat ground. `None` for any other picture.
    ink: Option<Box<Ink>>,
    /// Whether it is flat in several colours, or between many lines of text.
    has_plain_grounds: bool,
    /// The rows of the grid in which something moved since the tick before.
    stirred: u32,
}

impl Tick {
    /// 128 bits, in hex.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{:032x}", self.fingerprint)
    }

    /// Whether it is a slide or a screen: mostly flat ground. Nothing else decides that from pixels.
    pub fn is_graphic(&self) -> bool {
        self.ink.is_some() || self.has_plain_grounds
    }
}

pub struct Scanner {
    width: usize,
    height: usize,
    /// The sketches of the two ticks before the pending one, and of the pending one.
    recent: VecDeque<Arc<Grey>>,
    pending: Option<(Time, Time)>,
    ticks: Vec<Tick>,
    /// The picture inside any bars, in the sketch's pixels.
    area: Rect,
    watermark: Watermark,
}

impl Scanner {
    /// For frames of this size.
    pub fn new(width: usize, height: usize) -> Scanner {
        Scanner {
            width,
            height,
            recent: VecDeque::new(),
            pending: None,
            ticks: Vec::new(),
            area: Rect::default(),
            watermark: Watermark::default(),
        }
    }

    /// Takes the next tick's sketch, and returns the tick before it: telling steady from moving needs one more.
    pub fn push(&mut self, time: Time, timestamp: Time, sketch: Arc<Grey>) -> Option<&Tick> {
        let measured = self.measure_pending(&sketch);
        while self.recent.len() < 3 {
            self.recent.push_back(sketch.clone());
        }
        self.recent.pop_front();
        self.recent.push_back(sketch);
        self.pending = Some((time, timestamp));
        self.ticks.last().filter(|_| measured)
    }

    /// Measures and returns the film's last tick.
    pub fn flush(&mut self) -> Option<&Tick> {
        let last = self.recent.back()?.clone();
        let measured = self.measure_pending(&last);
        self.ticks.last().filter(|_| measured)
    }

    fn measure_pending(&mut self, next: &Grey) -> bool {
        let Some((time, timestamp)) = self.pending.take() else { return false };
        let (before, now) = (&self.recent[1], &self.recent[2]);
        let area_before = self.area;
        self.area = bars::inside(now, area_before);
        let thumbnail = Thumbnail::of(now, self.area);
        let fingerprint = match self.area == now.bounds() {
            true => thumbnail.fingerprint(),
            false => Thumbnail::of(now, now.bounds()).fingerprint(),
        };
        let previous = self.ticks.last();
        // Frames do not fall on ticks, so even motion would otherwise seem to jerk.
        let ticks_apart = |tick: &Tick| ((time - tick.time).seconds() / TICK.seconds()).clamp(0.5, 2.0) as f32;
        // Bars that are found or lost do not change the picture, so both ticks are measured in one area.
        let reframed = (self.area != area_before).then(|| Thumbnail::of(before, self.area));
        let step_since =
            |tick: &Tick| reframed.as_ref().unwrap_or(&tick.thumbnail).step(&thumbnail) / ticks_apart(tick);
        let step = previous.map_or(0.0, step_since);
        let jumped = previous.is_some_and(|tick| shots::is_jump(tick.step, step, &tick.thumbnail, &thumbnail));
        let change = overlay::change([&self.recent[0], &self.recent[1], &self.recent[2], next]);
        let enlarge = |area: Rect| area.scaled(sketch_factor(self.width, self.height) as f32);
        let (appeared, vanished) = (change.appeared.map(enlarge), change.vanished.map(enlarge));
        let ink = thumbnail.ground().map(|ground| Box::new(Ink::of(now, self.area, ground)));
        let has_plain_grounds = thumbnail.is_flat_in_patches() || grounds::fill_most(now, self.area);
        // Twice a second is often enough for what never moves.
        if self.ticks.len().is_multiple_of(5) {
            self.watermark.see(now, ink.is_none());
        }
        let (stirred, area) = (activity::stirred_rows(before, now), enlarge(self.area));
        self.ticks.push(Tick {
            time,
            timestamp,
            area,
            thumbnail,
            fingerprint,
            step,
            appeared,
            vanished,
            jumped,
            ink,
            has_plain_grounds,
            stirred,
        });
        true
    }

    /// `end` is when the last frame leaves the screen.
    pub fn finish(self, end: Time) -> Scan {
        Scan {
            bounds: Rect::of_size(self.width, self.height),
            shots: shots::find(&self.ticks, end),
            watermark: self.recent.back().map(|sketch| self.watermark.cells(sketch)).unwrap_or_default(),
            ticks: self.ticks,
            end,
        }
    }
}

/// The measurements of a whole film.
pub struct Scan {
    pub bounds: Rect,
    /// Tick `n` lies in the film's `n`th tenth of a second.
    pub ticks: Vec<Tick>,
    /// They cover the film without gaps.
    pub shots: Vec<Shot>,
    pub end: Time,
    watermark: Cells,
}

impl Scan {
    fn places_in(&self, span: Span) -> std::ops::Range<usize> {
        let index = |time: Time| self.ticks.partition_point(|tick| tick.time < time);
        index(span.start)..index(span.end.max(span.start))
    }

    pub fn ticks_in(&self, span: Span) -> &[Tick] {
        &self.ticks[self.places_in(span)]
    }

    /// All that does not depend on where the captions are. `cues` are the script's.
    pub fn track(&self, cues: &[Span]) -> PictureTrack {
        let lettering_delay = self.subtitle_delay(cues);
        let drawn = cues.iter().map(|cue| Span::new(cue.start + lettering_delay, cue.end + lettering_delay));
        PictureTrack {
            bounds: self.bounds,
            end: self.end,
            cuts: self.shots[1..].iter().map(|shot| shot.span.start).collect(),
            graphic: self.graphic(),
            lettering_zone: self.subtitle_zone(&drawn.collect::<Vec<_>>()),
            lettering_delay,
            ..PictureTrack::default()
        }
    }

    /// Adds the rest to `track`.
    pub fn measure_behind(&self, masks: &Masks, track: &mut PictureTrack) {
        track.flats = self.flats(masks);
        track.stalls = self.stalls(masks);
        track.ends_moving = self.moves_until(self.ticks.len(), masks);
    }

    pub fn shot_at(&self, time: Time) -> usize {
        self.shots.partition_point(|shot| shot.span.start <= time).saturating_sub(1)
    }
}
