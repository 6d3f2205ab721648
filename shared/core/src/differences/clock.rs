//! Which instant of one render is which of the other.

use super::{Change, What};
use crate::statistics::median;
use crate::time::{Span, Time};

/// A stretch may be this much longer or shorter, and [`DRIFT`] more. A voice that is synthesised again needs both.
const SLACK: Time = Time::from_millis(700);
const DRIFT: f64 = 0.15;
/// A stretch that slows down evenly is noticed within this time.
const LONGEST_STRETCH: Time = Time::from_millis(10_000);

/// One thing that both renders have, with its time in the approved one and in the new one.
pub(super) type Anchor = [Time; 2];

/// Sides are numbered as in an [`Anchor`].
pub(super) const BEFORE: usize = 0;
pub(super) const AFTER: usize = 1;

/// Anchors, in order on both sides.
#[derive(Default)]
pub(super) struct Clock(pub Vec<Anchor>);

impl Clock {
    /// Each anchor takes the usual offset of its neighbours, since a word's time may be far off.
    pub fn steadied(anchors: &[Anchor]) -> Clock {
        let steady = |at: usize| {
            let first = at.saturating_sub(2).min(anchors.len().saturating_sub(5));
            let offsets = anchors[first..].iter().take(5).map(|[before, after]| *after - *before);
            [anchors[at][BEFORE], anchors[at][BEFORE] + median(offsets).unwrap_or_default()]
        };
        Clock((0..anchors.len()).map(steady).collect())
    }

    /// With an anchor at each end of the films, which last for `lengths`.
    pub fn with_ends(&self, lengths: [Time; 2]) -> Clock {
        Clock([[Time::ZERO; 2]].into_iter().chain(self.0.iter().copied()).chain([lengths]).collect())
    }

    /// What `time` on `side` is on the other side, by the nearest anchor.
    pub fn across(&self, side: usize, time: Time) -> Time {
        let next = self.0.partition_point(|anchor| anchor[side] < time);
        let around = self.0[next.saturating_sub(1)..].iter().take(2);
        let nearest = around.min_by_key(|anchor| anchor[side].distance(time));
        nearest.map_or(time, |anchor| time + anchor[1 - side] - anchor[side])
    }

    /// By the anchor that is nearest to its middle.
    pub fn span_across(&self, side: usize, span: Span) -> Span {
        let offset = self.across(side, span.middle()) - span.middle();
        Span::new(span.start + offset, span.end + offset)
    }

    /// The shortest stretches that have grown longer or shorter.
    pub fn jumps(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut first = 0;
        for (at, &end) in self.0.iter().enumerate() {
            let earlier = self.0[first..at].iter().rev().enumerate();
            let mut near =
                earlier.take_while(|(back, start)| *back == 0 || end[BEFORE] - start[BEFORE] <= LONGEST_STRETCH);
            if let Some((_, &start)) = near.find(|(_, start)| has_other_length(spans_between(**start, end))) {
                changes.push(Change::new(What::Length, spans_between(start, end)));
                first = at;
            }
        }
        changes
    }
}

pub(super) fn spans_between(start: Anchor, end: Anchor) -> [Span; 2] {
    [BEFORE, AFTER].map(|side| Span::new(start[side], end[side].max(start[side])))
}

pub(super) fn has_other_length(spans: [Span; 2]) -> bool {
    let [before, after] = spans.map(Span::length);
    before.distance(after).seconds() > SLACK.seconds() + DRIFT * before.min(after).seconds()
}
