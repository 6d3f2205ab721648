//! Stretches in which the picture is flat or has stalled, with the captions masked.

use super::activity::INK;
use super::cells::{Cells, SIDE};
use super::shots::OVER_MOTION;
use super::{Scan, TICK, Tick};
use crate::film::Flat;
use crate::picture::rect::Rect;
use crate::share::{HALF, NEARLY_ALL};
use crate::time::Span;
use std::ops::Range;

/// Shorter than any rule's least, so that a rule can be mended without scanning again.
const LEAST_FLAT_TICKS: usize = 3;
/// A stall follows this many ticks of motion, and lasts this many.
const LEAST_MOTION_TICKS: usize = 8;
const LEAST_STALL_TICKS: usize = 15;
/// Footage stirs at least one in this many of the picture's rows. A cursor or a spinner stirs fewer.
const ROWS_OF_FOOTAGE: u32 = 6;

/// For each tick, one bit for each row of the grid that holds a caption or its band.
pub struct Masks(Vec<u32>);

fn runs(count: usize, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..count).filter(|&at| holds(at)) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

impl Scan {
    fn span_of(&self, run: &Range<usize>) -> Span {
        Span::new(self.ticks[run.start].time, self.ticks.get(run.end).map_or(self.end, |tick| tick.time))
    }

    pub fn masks(&self, captions: &[(Span, Rect)]) -> Masks {
        let mut rows = vec![0; self.ticks.len()];
        for &(span, area) in captions {
            // A caption fades in and out, and its box or band is taller than its letters.
            let own = Cells::rows_of(area.grown(0, self.bounds.height / 30), self.bounds).rows();
            rows[self.places_in(span.widened(TICK * 4))].iter_mut().for_each(|rows| *rows |= own);
        }
        Masks(rows)
    }

    pub(super) fn stirred(&self, at: usize, masks: &Masks) -> u32 {
        self.ticks[at].stirred & !masks.0[at]
    }

    pub(super) fn graphic(&self) -> Vec<Span> {
        runs(self.ticks.len(), |at| self.ticks[at].is_graphic()).iter().map(|run| self.span_of(run)).collect()
    }

    pub(super) fn flats(&self, masks: &Masks) -> Vec<Flat> {
        let inked_rows = |at: usize| self.ticks[at].ink.as_ref().map(|ink| ink.cells.without(&self.watermark).rows());
        let level = |at: usize| self.ticks[at].ink.as_ref().map_or(0, |ink| ink.ground);
        let dims = |ticks: Option<&[Tick]>| {
            ticks.is_some_and(|ticks| ticks.iter().all(|tick| tick.step > 1.0 && tick.thumbnail.contrast() < 60))
        };
        let mut flats = Vec::new();
        for run in runs(self.ticks.len(), |at| inked_rows(at).is_some_and(|rows| rows & !masks.0[at] == 0)) {
            let places: Vec<usize> = run.collect();
            for same_ground in places.chunk_by(|&a, &b| level(a).abs_diff(level(b)) <= INK) {
                let run = same_ground[0]..same_ground[0] + same_ground.len();
                let worded = run.clone().filter(|&at| inked_rows(at) != Some(0)).count();
                let changes = self.ticks[run.clone()][1..].iter().any(|tick| tick.appeared.or(tick.vanished).is_some());
                let before = self.ticks.get(run.start.wrapping_sub(2)..run.start);
                if run.len() >= LEAST_FLAT_TICKS {
                    flats.push(Flat {
                        span: self.span_of(&run),
                        level: level(run.start + run.len() / 2),
                        fades: dims(before) || dims(self.ticks.get(run.end..run.end + 2)),
                        has_words: worded > 0,
                        words_stand: worded == run.len() && !changes,
                    });
                }
            }
        }
        flats
    }

    /// Whether the ticks before `end` are footage in motion, all of one shot.
    pub(super) fn moves_until(&self, end: usize, masks: &Masks) -> bool {
        let Some(start) = end.checked_sub(LEAST_MOTION_TICKS) else { return false };
        let stirs = |&at: &usize| {
            let tick = &self.ticks[at];
            let rows = (tick.area.height * SIDE as i32 / self.bounds.height) as u32;
            !tick.is_graphic() && self.stirred(at, masks).count_ones() * ROWS_OF_FOOTAGE >= rows
        };
        let clear = self.shots[self.shot_at(self.ticks[start].time)].clear;
        let (first, last) = (&self.ticks[start].thumbnail, &self.ticks[end - 1].thumbnail);
        // A slow fade stirs every row, and leaves the shapes where they are.
        let fades =
            first.contrast().abs_diff(last.contrast()) > last.contrast() / 6 && first.shape_likeness(last) > NEARLY_ALL;
        (start..end).filter(stirs).count() + 1 >= LEAST_MOTION_TICKS
            && !fades
            && self.ticks[start..end].iter().all(|tick| clear.contains(tick.time))
    }

    /// Stretches in which moving footage stands still. A move that eases to rest is meant, and is left out.
    pub(super) fn stalls(&self, masks: &Masks) -> Vec<Span> {
        let mut still: Vec<Range<usize>> = Vec::new();
        for run in runs(self.ticks.len(), |at| self.stirred(at, masks) == 0) {
            match still.last_mut() {
                Some(last) if self.goes_on(last, run.start) => last.end = run.end,
                _ => still.push(run),
            }
        }
        still.retain(|run| run.len() >= LEAST_STALL_TICKS && self.stops_dead(run, masks));
        still.iter().map(|run| self.span_of(run)).collect()
    }

    /// Whether the picture of `still` stands again at `resumption`. A key frame stirs a still, and so does an overlay
    /// that changes over it. Once it has stalled, only footage that moves or another picture ends that.
    fn goes_on(&self, still: &Range<usize>, resumption: usize) -> bool {
        let longest_stir = if still.len() >= LEAST_STALL_TICKS { LEAST_MOTION_TICKS - 1 } else { 1 };
        still.len() > 2 && resumption - still.end <= longest_stir && self.keeps_its_ground(still.end - 1, resumption)
    }

    fn keeps_its_ground(&self, from: usize, until: usize) -> bool {
        self.ticks[from].thumbnail.steady_share(&self.ticks[until].thumbnail) >= HALF
    }

    fn stops_dead(&self, still: &Range<usize>, masks: &Masks) -> bool {
        // The tick in which it stops may have moved for only part of its time.
        if still.start == 0 || !self.moves_until(still.start - 1, masks) {
            return false;
        }
        let steps = &self.ticks[still.start - 1 - LEAST_MOTION_TICKS..still.start];
        let usual = steps.iter().map(|tick| tick.step).sum::<f32>() / steps.len() as f32;
        let (last_whole, last) = (steps[steps.len() - 2].step, steps[steps.len() - 1].step);
        let stays = self.keeps_its_ground(still.start, still.end - 1);
        last_whole >= usual * HALF && last.max(last_whole) <= usual * OVER_MOTION && stays
    }
}
