//! Stretches in which the picture is blank or has stalled, with the subtitle masked.

use super::cells::Cells;
use super::{Scan, TICK, Tick};
use crate::rect::Rect;
use crate::time::{Span, Time};
use std::ops::Range;

/// Half a second, as the rule is defined.
const LEAST_BLANK_TICKS: usize = 5;
/// Ticks for which a fade may rest at its darkest when nothing is being said.
const LONGEST_FADE_REST: usize = 15;
/// A stall follows this many ticks of motion, and lasts this many.
const LEAST_MOTION_TICKS: usize = 8;
const LEAST_STALL_TICKS: usize = 15;
/// Of the grid's 32 rows. A cursor or a spinner stirs fewer.
const ROWS_OF_FOOTAGE: u32 = 6;

fn runs(ticks: &[Tick], holds: impl Fn(&Tick) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..ticks.len()).filter(|&at| holds(&ticks[at])) {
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

    /// Taller than the zone, since a cue may have more lines than the usual one.
    pub(super) fn mask(&self, zone: Option<Rect>) -> Cells {
        zone.map_or(Cells::default(), |zone| {
            Cells::rows_of(zone.grown(0, zone.height / 3 + self.bounds.height / 50), self.bounds)
        })
    }

    /// `cues` are the script's own, or else those read from the picture.
    pub(crate) fn blanks(&self, zone: Option<Rect>, cues: &[Span], is_scripted: bool) -> Vec<Span> {
        let has_lettering =
            |tick: &Tick| tick.appeared.or(tick.vanished).zip(zone).is_some_and(|(area, zone)| area.touches(zone));
        // Words that only ever stand on a flat ground are the film's design, and not captions over a lost picture.
        let is_captioned =
            is_scripted || self.ticks.iter().filter(|tick| tick.ink.is_none() && has_lettering(tick)).count() >= 2;
        let mask = self.mask(zone.filter(|_| is_captioned));
        let ink = |tick: &Tick| tick.ink.as_ref().map(|ink| ink.without(&self.watermark));
        let mut blanks = runs(&self.ticks, |tick| ink(tick).is_some_and(|ink| ink.without(&mask).count() == 0));
        blanks.retain(|run| {
            let (ticks, span) = (&self.ticks[run.clone()], self.span_of(run));
            let near: Vec<Span> =
                cues.iter().map(|cue| cue.widened(TICK * 3)).filter(|cue| cue.overlap(span) > Time::ZERO).collect();
            let inked = || ticks.iter().filter(|tick| ink(tick).is_some_and(|ink| ink.count() > 0));
            // A title card whose words stand where subtitles do.
            let is_title = match cues {
                [] => inked().count() == ticks.len() && !ticks[1..].iter().any(has_lettering),
                _ => inked().filter(|tick| !near.iter().any(|cue| cue.contains(tick.time))).count() >= 2,
            };
            let dims = |ticks: Option<&[Tick]>| {
                ticks.is_some_and(|ticks| ticks.iter().all(|tick| tick.step > 1.0 && tick.thumbnail.contrast() < 60))
            };
            let fades = dims(self.ticks.get(run.start.wrapping_sub(2)..run.start))
                || dims(self.ticks.get(run.end..run.end + 2));
            let is_spoken = cues.iter().any(|cue| cue.overlap(span) >= TICK * 5);
            let is_fade = fades && run.len() <= LONGEST_FADE_REST && !is_spoken;
            run.len() >= LEAST_BLANK_TICKS && !is_title && !is_fade
        });
        blanks.iter().map(|run| self.span_of(run)).collect()
    }

    /// Whether the ticks before `end` are footage in motion, all of one shot.
    fn moves_until(&self, end: usize, unmasked: u32) -> bool {
        let Some(ticks) = self.ticks.get(end.wrapping_sub(LEAST_MOTION_TICKS)..end) else { return false };
        let stirs = |tick: &&Tick| tick.ink.is_none() && (tick.stirred & unmasked).count_ones() >= ROWS_OF_FOOTAGE;
        let clear = self.shots[self.shot_at(ticks[0].time)].clear;
        ticks.iter().filter(stirs).count() + 1 >= ticks.len() && ticks.iter().all(|tick| clear.contains(tick.time))
    }

    /// Stretches in which moving footage stands still. A move that eases to rest is meant, and is left out.
    pub fn stalls(&self, zone: Option<Rect>) -> Vec<Span> {
        let unmasked = !self.mask(zone).rows();
        let mut still: Vec<Range<usize>> = Vec::new();
        for run in runs(&self.ticks, |tick| tick.stirred & unmasked == 0) {
            match still.last_mut() {
                // A key frame may stir a still for one tick.
                Some(last) if run.start == last.end + 1 && self.ticks[last.end].step < 0.5 && last.len() > 2 => {
                    last.end = run.end
                }
                _ => still.push(run),
            }
        }
        still.retain(|run| {
            // The tick in which it stops may have moved for only part of its time.
            run.len() >= LEAST_STALL_TICKS && run.start > 0 && self.moves_until(run.start - 1, unmasked) && {
                let steps = &self.ticks[run.start - 1 - LEAST_MOTION_TICKS..run.start];
                let usual = steps.iter().map(|tick| tick.step).sum::<f32>() / steps.len() as f32;
                let (last_whole, last) = (&steps[steps.len() - 2], &steps[steps.len() - 1]);
                let drift = self.ticks[run.start].thumbnail.step(&self.ticks[run.end - 1].thumbnail);
                last_whole.step >= usual * 0.6 && last.step.max(last_whole.step) <= usual * 2.5 && drift < 0.5
            }
        });
        still.iter().map(|run| self.span_of(run)).collect()
    }

    /// Whether the picture is in motion when it ends.
    pub(crate) fn ends_moving(&self, zone: Option<Rect>) -> bool {
        self.moves_until(self.ticks.len(), !self.mask(zone).rows())
    }
}
