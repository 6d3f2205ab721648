//! The cheap pass over a whole film: ten small grey pictures a second in, small measurements out.

mod activity;
mod cells;
mod lapses;
mod lettering;
mod motion;
mod overlay;
mod shots;
mod thumbnail;
mod watermark;

pub use shots::Shot;

use crate::grey::{Grey, sketch_factor};
use crate::rect::Rect;
use crate::time::{Span, Time};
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
    thumbnail: Thumbnail,
    /// Mean change of level in a tenth of a second, since the tick before and without the rows that changed most.
    step: f32,
    /// Where lettering came to rest since the tick before, in the frame's pixels.
    pub appeared: Option<Rect>,
    /// Where lettering left since the tick before.
    pub vanished: Option<Rect>,
    /// Sharp edges that stayed put in and around the lettering that came or left, per pixel of that box.
    pub clutter: f32,
    /// The picture changed enough since the tick before that it may be another shot.
    pub jumped: bool,
    /// The marks on a picture that is mostly one flat ground. `None` for any other picture.
    ink: Option<Box<Cells>>,
    /// The rows of the grid in which something moved since the tick before.
    stirred: u32,
}

impl Tick {
    /// Subtitle aside.
    pub(crate) fn looks_like(&self, other: &Tick) -> bool {
        self.thumbnail.step(&other.thumbnail) < 0.3
    }

    /// 128 bits, in hex.
    pub(crate) fn fingerprint(&self) -> String {
        format!("{:032x}", self.thumbnail.fingerprint())
    }

    /// Mostly one flat ground, as a slide or a screen is.
    pub fn is_graphic(&self) -> bool {
        self.ink.is_some()
    }
}

pub struct Scanner {
    width: usize,
    height: usize,
    /// The sketches of the two ticks before the pending one, and of the pending one.
    recent: VecDeque<Arc<Grey>>,
    pending: Option<(Time, Time)>,
    ticks: Vec<Tick>,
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
        let thumbnail = Thumbnail::of(&self.recent[2]);
        let previous = self.ticks.last();
        // Frames do not fall on ticks, so even motion would otherwise seem to jerk.
        let ticks_apart = |tick: &Tick| ((time - tick.time).seconds() / TICK.seconds()).clamp(0.5, 2.0) as f32;
        let step = previous.map_or(0.0, |tick| tick.thumbnail.step(&thumbnail) / ticks_apart(tick));
        let jumped = previous.is_some_and(|tick| shots::is_jump(tick.step, step, &tick.thumbnail, &thumbnail));
        let change = overlay::change([&self.recent[0], &self.recent[1], &self.recent[2], next]);
        let enlarge = |area: Rect| area.scaled(sketch_factor(self.width, self.height) as f32);
        let (appeared, vanished) = (change.appeared.map(enlarge), change.vanished.map(enlarge));
        let (before, now) = (&self.recent[1], &self.recent[2]);
        let ink = thumbnail.ground().map(|ground| Box::new(activity::ink(now, ground)));
        // Twice a second is often enough for what never moves.
        if self.ticks.len().is_multiple_of(5) {
            self.watermark.see(now, ink.is_none());
        }
        let (stirred, clutter) = (activity::stirred_rows(before, now), change.clutter);
        self.ticks.push(Tick { time, timestamp, thumbnail, step, appeared, vanished, clutter, jumped, ink, stirred });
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
    pub fn ticks_in(&self, span: Span) -> &[Tick] {
        let index = |time: Time| self.ticks.partition_point(|tick| tick.time < time);
        &self.ticks[index(span.start)..index(span.end.max(span.start))]
    }

    pub fn shot_at(&self, time: Time) -> usize {
        self.shots.partition_point(|shot| shot.span.start <= time).saturating_sub(1)
    }
}
