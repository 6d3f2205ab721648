//! How shots move: whether the camera is fixed, and whether one shot plays another's footage again.

use super::{Masks, Scan, Tick};
use crate::share::{HALF, SOME, share_of};
use crate::time::{Span, Time};
use serde::{Deserialize, Serialize};

/// Ticks that two shots must have in common.
const RUN: usize = 8;
/// Stretches of each shot that are looked for in the others.
const PROBES: usize = 4;
/// Levels by which the picture must change over a run. A still says nothing of where in a clip it is.
const LEAST_CHANGE: f32 = 2.0;
/// Each shot is held against this many before it, which keeps the search linear.
const FARTHEST_SHOTS: usize = 60;

/// Two instants, in different shots, from which the same footage plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub earlier: Time,
    pub later: Time,
}

impl Scan {
    /// Whether anything but the captions moves for some of `span`.
    pub fn moves(&self, span: Span, masks: &Masks) -> bool {
        let places = self.places_in(self.shots[self.shot_at(span.middle())].clear.intersection(span));
        share_of(places.skip(1), |at| self.stirred(at, masks) != 0) >= SOME
    }

    /// Whether something moves in `span` before a camera that does not: a speaker, or a pointer on a screen.
    pub fn is_live_and_fixed(&self, span: Span, masks: &Masks) -> bool {
        let places = self.places_in(self.shots[self.shot_at(span.middle())].clear.intersection(span));
        let [first, .., last] = &self.ticks[places.clone()] else { return false };
        let stirring = places.skip(1).filter(|&at| self.stirred(at, masks) != 0).count();
        stirring >= 3 && first.thumbnail.steady_share(&last.thumbnail) >= HALF
    }

    /// For each shot that has one, an instant at which it shows what an earlier shot showed, and moves as that did.
    pub fn replays(&self) -> Vec<Replay> {
        let shots: Vec<&[Tick]> = self.shots.iter().map(|shot| self.ticks_in(shot.clear)).collect();
        let replay_in = |later: usize| {
            let runs = shots[later].windows(RUN);
            let stride = (runs.len() / PROBES).max(1);
            let mut probes =
                runs.step_by(stride).chain(shots[later].windows(RUN).next_back()).filter(|run| run[0].ink.is_none());
            probes.find_map(|probe| {
                let change = probe[0].thumbnail.step(&probe[RUN - 1].thumbnail);
                // Two showings may be most of a tick apart, and are encoded apart.
                let agrees = |(a, b): (&Tick, &Tick)| {
                    a.thumbnail.could_be(&b.thumbnail) && a.thumbnail.step(&b.thumbnail) <= change * SOME
                };
                let earlier =
                    shots[later.saturating_sub(FARTHEST_SHOTS)..later].iter().flat_map(|shot| shot.windows(RUN));
                let found =
                    earlier.take_while(|_| change >= LEAST_CHANGE).find(|run| run.iter().zip(probe).all(agrees))?;
                Some(Replay { earlier: found[0].time, later: probe[0].time })
            })
        };
        (0..shots.len()).filter_map(replay_in).collect()
    }
}
