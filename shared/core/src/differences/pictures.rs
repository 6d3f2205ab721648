//! Pictures that are others, in whole or in part, and shots that have come, gone or moved.

use super::clock::{AFTER, Anchor, BEFORE, Clock, has_other_length, spans_between};
use super::picture_path::{ABSENT, cheapest_path, heaviest_rising, sights};
use super::pixels::{Unlike, differ_in, unlike};
use super::text::Screens;
use super::{Change, Render, What};
use crate::film::scan::TICK;
use crate::picture::rect::Rect;
use crate::record::Record;
use crate::share::{HALF, SOME, share_of};
use crate::time::{MOMENT, SECOND, Span, Time};
use std::ops::Range;

/// No cut is further than this from the nearest key of its shot.
const KEY_REACH: Time = Time::from_millis(1300);
/// Levels between the outlines of two ticks, under which a picture is in no transition and no fast motion.
const CALM: f32 = 2.0;
/// Pixels of a tile that must differ for one key to be believed alone.
const LARGE_PART: usize = 120;

/// One of the approval's tiles, and the new render's that is most like it.
struct Key {
    times: Anchor,
    place: usize,
    cost: f32,
    is_calm: bool,
    unlike: Unlike,
}

pub(super) struct Pictures<'a> {
    renders: [&'a Render; 2],
    records: [&'a Record; 2],
    keys: Vec<Key>,
    /// The keys that are in the new render, and in their old order.
    kept: Vec<usize>,
}

impl<'a> Pictures<'a> {
    pub fn of(renders: [&'a Render; 2], screens: &Screens) -> Pictures<'a> {
        let (records, sights) = (renders.map(|render| &render.record), renders.map(sights));
        let tiles = &renders[AFTER].tiles;
        let growth = records[AFTER].duration - records[BEFORE].duration;
        let path = if tiles.is_empty() { Vec::new() } else { cheapest_path(&sights[BEFORE], &sights[AFTER], growth) };
        let key = |(at, place): (usize, usize)| {
            let (tile, around) = (&renders[BEFORE].tiles[at], beside(place, tiles.len()));
            let (times, nearest) = ([tile.time, tiles[place].time], &sights[AFTER][place]);
            let is_calm = sights[AFTER][around.clone()]
                .iter()
                .all(|other| other.outline.distance(&nearest.outline) <= 2.0 * CALM);
            let unlike = unlike(tile, &tiles[place], &tiles[around], &screens.masks(times));
            Key { times, place, cost: sights[BEFORE][at].cost(nearest), is_calm, unlike }
        };
        let keys: Vec<Key> = path.into_iter().enumerate().map(key).collect();
        let found: Vec<usize> = (0..keys.len()).filter(|&at| keys[at].unlike.share < SOME).collect();
        let weighed: Vec<(usize, f32)> =
            found.iter().map(|&at| (keys[at].place, 1.0 + ABSENT - keys[at].cost)).collect();
        let kept: Vec<usize> = heaviest_rising(&weighed).into_iter().map(|at| found[at]).collect();
        Pictures { renders, records, keys, kept }
    }

    pub fn clock(&self) -> Clock {
        Clock(self.kept.iter().map(|&at| self.keys[at].times).collect())
    }

    /// Whether anything in `area` is otherwise, while the approved render is in `span`. `None` if it has no key then.
    pub fn differ_in(&self, area: Rect, span: Span) -> Option<bool> {
        let before = |time: Time| self.keys.partition_point(|key| key.times[BEFORE] < time);
        let keys = before(span.start + TICK)..before(span.end - TICK);
        let tiles = &self.renders[AFTER].tiles;
        let differs = |at: usize| {
            differ_in(&self.renders[BEFORE].tiles[at], &tiles[beside(self.keys[at].place, tiles.len())], area)
        };
        (!keys.is_empty()).then(|| share_of(keys, differs) > HALF)
    }

    pub fn changes(&self) -> Vec<Change> {
        let mut changes = self.parts();
        let bounds: Vec<Option<usize>> =
            [None].into_iter().chain(self.kept.iter().copied().map(Some)).chain([None]).collect();
        changes.extend(bounds.windows(2).filter_map(|pair| self.between(pair[0], pair[1])));
        changes
    }

    /// What lies between two kept keys, or between one and an end of the film.
    fn between(&self, first: Option<usize>, last: Option<usize>) -> Option<Change> {
        let start = first.map_or([Time::ZERO; 2], |at| self.keys[at].times);
        let end = last.map_or(self.records.map(|record| record.duration), |at| self.keys[at].times);
        let whole = spans_between(start, end);
        let spans = [BEFORE, AFTER]
            .map(|side| inner(whole[side], &self.records[side].cuts, [first, last].map(|key| key.is_some())));
        let lost = &self.keys[first.map_or(0, |at| at + 1)..last.unwrap_or(self.keys.len())];
        let has_own_shot = |side: usize| {
            let cuts = self.records[side].cuts.iter().filter(|&&cut| whole[side].contains(cut)).count();
            spans[side].length() >= MOMENT && cuts + usize::from(first.is_none() || last.is_none()) >= 2
        };
        let what = match lost {
            [] if has_own_shot(AFTER) && has_other_length(whole) && whole[AFTER].length() > whole[BEFORE].length() => {
                if self.holds_moved_keys(spans[AFTER]) {
                    What::Moved
                } else {
                    What::Added
                }
            }
            [] => return None,
            _ if spans[AFTER].length() < MOMENT || (has_other_length(whole) && whole[AFTER].length() < KEY_REACH) => {
                has_own_shot(BEFORE).then_some(What::Removed)?
            }
            _ if lost.iter().all(|key| key.unlike.share < SOME) => return None,
            [only] if !only.is_calm => return None,
            _ => What::Picture,
        };
        Some(Change::new(what, spans))
    }

    fn holds_moved_keys(&self, span: Span) -> bool {
        let is_moved = |key: &&Key| span.contains(key.times[AFTER]) && key.unlike.share < SOME && key.cost <= CALM;
        self.keys.iter().filter(is_moved).count() as f32 >= span.length().seconds() as f32 * HALF
    }

    /// A part must be unlike in two keys in a row, unless it is large and nothing moves.
    fn parts(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (rank, &at) in self.kept.iter().enumerate() {
            let key = &self.keys[at];
            let neighbours = [rank.checked_sub(1), Some(rank + 1)].map(|rank| Some(&self.keys[*self.kept.get(rank?)?]));
            let lasts = |area: Rect| {
                neighbours.iter().flatten().any(|other| other.unlike.parts.iter().any(|(part, _)| part.touches(area)))
            };
            let believed =
                key.unlike.parts.iter().filter(|(area, pixels)| lasts(*area) || (key.is_calm && *pixels >= LARGE_PART));
            let spans = [BEFORE, AFTER].map(|side| around(key.times[side], self.records[side]));
            changes.extend(believed.map(|&(area, _)| Change { area: Some(area), ..Change::new(What::Part, spans) }));
        }
        changes
    }
}

/// The places, of `count`, among which lies the instant that was found to be at `place`.
fn beside(place: usize, count: usize) -> Range<usize> {
    place.saturating_sub(2)..(place + 3).min(count)
}

/// `span`, less the rest of the shot at each end that has a key.
fn inner(span: Span, cuts: &[Time], has_key: [bool; 2]) -> Span {
    let within = &cuts[cuts.partition_point(|&cut| cut <= span.start)..];
    let within = &within[..within.partition_point(|&cut| cut < span.end)];
    let start = within.first().copied().filter(|&cut| cut - span.start <= KEY_REACH).unwrap_or(span.start + SECOND / 2);
    let end = within.last().copied().filter(|&cut| span.end - cut <= KEY_REACH).unwrap_or(span.end - SECOND / 2);
    let (start, end) = (if has_key[0] { start } else { span.start }, if has_key[1] { end } else { span.end });
    if start <= end { Span::new(start, end) } else { Span::new(span.middle(), span.middle()) }
}

/// The second that a key stands for, within its shot.
fn around(time: Time, record: &Record) -> Span {
    let next = record.cuts.partition_point(|&cut| cut <= time);
    let start = next.checked_sub(1).map_or(Time::ZERO, |at| record.cuts[at]);
    let shot = Span::new(start, record.cuts.get(next).copied().unwrap_or(record.duration));
    Span::new(time, time).widened(SECOND * 2 / 3).intersection(shot)
}
