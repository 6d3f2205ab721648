//! Cuts, cross-fades and dips to black, found from the change between ticks.

use super::thumbnail::Thumbnail;
use super::{TICK, Tick};
use crate::share::{MOST, SOME};
use crate::time::{Span, Time};
use std::ops::Range;

/// Levels per tick. Compression noise on a still stays under 0.3; a 2 s cross-fade between photos gives about 2.
const LEAST_STEP: f32 = 0.8;
/// A transition changes the picture this many times faster than the motion around it.
pub(super) const OVER_MOTION: f32 = 2.5;
/// Ticks on each side from which the usual motion is taken: more than the longest transition.
const CONTEXT: usize = 25;
/// A change that lasts longer is the camera or the subject moving.
const LONGEST_TRANSITION: usize = 22;
/// A dip to black holds still for a moment at its darkest.
const LONGEST_PAUSE: usize = 2;
/// Levels. Flat pictures have no shapes to compare, so their difference decides.
const LEAST_DIFFERENCE: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    /// From the middle of the transition before it to the middle of the one after.
    pub span: Span,
    /// The part that no transition touches.
    pub clear: Span,
}

/// Whether a tick may open a transition or close one, judged without knowing what follows.
pub(super) fn is_jump(step_before: f32, step: f32, before: &Thumbnail, now: &Thumbnail) -> bool {
    let (slower, faster) = (step.min(step_before), step.max(step_before));
    (faster > LEAST_STEP && faster > slower * OVER_MOTION)
        || (step > LEAST_DIFFERENCE && before.shape_likeness(now) < SOME)
}

pub(super) fn find(ticks: &[Tick], end: Time) -> Vec<Shot> {
    let whole = Span::new(Time::ZERO, end);
    let mut shots = Vec::new();
    let mut current = Shot { span: whole, clear: whole };
    for run in fast_runs(ticks).into_iter().filter(|run| run.len() <= LONGEST_TRANSITION) {
        let (before, after) = (&ticks[run.start - 1], &ticks[run.end - 1]);
        // Unrelated pictures have under 0.4 of their shapes alike; one picture across a bump or a flash, over 0.8.
        let different = before.thumbnail.step(&after.thumbnail) > LEAST_DIFFERENCE
            && before.thumbnail.shape_likeness(&after.thumbnail) < MOST;
        if !different {
            continue;
        }
        let first_changed = ticks[run.start].time;
        match run.len() {
            // The film fades in from nothing, or out to it.
            2.. if run.start == 1 => current.clear.start = after.time,
            2.. if run.end == ticks.len() => current.clear.end = first_changed,
            _ => {
                // A cut lies somewhere in the tick before it was seen, unless that frame was held.
                let held = after.timestamp - before.timestamp > TICK * 2 && run.len() == 1;
                let cut = if held {
                    after.timestamp
                } else {
                    Span::new(before.time, after.time).middle() + Time::from_millis(1)
                };
                (current.span.end, current.clear.end) = (cut, cut.min(first_changed));
                shots.push(current);
                current = Shot { span: Span::new(cut, end), clear: Span::new(after.time, end) };
            }
        }
    }
    shots.push(current);
    shots
}

/// The stretches of ticks in which the picture changes much faster than it does around them.
fn fast_runs(ticks: &[Tick]) -> Vec<Range<usize>> {
    let median = |range: Range<usize>| {
        let mut steps: Vec<f32> = ticks[range].iter().map(|tick| tick.step).collect();
        steps.sort_by(f32::total_cmp);
        steps.get(steps.len() / 2).copied().unwrap_or(0.0)
    };
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (1..ticks.len()).filter(|&at| ticks[at].step > LEAST_STEP) {
        // The busier side counts, or the first seconds of a moving shot after a still would pass for a transition.
        let motion = median(at.saturating_sub(CONTEXT)..at).max(median(at + 1..(at + 1 + CONTEXT).min(ticks.len())));
        if ticks[at].step > motion * OVER_MOTION {
            match runs.last_mut() {
                Some(run) if at - run.end <= LONGEST_PAUSE => run.end = at + 1,
                _ => runs.push(at..at + 1),
            }
        }
    }
    runs
}
