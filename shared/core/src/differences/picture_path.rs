//! Finds each of an approval's tiles among those of the new render.

use super::Render;
use super::sequences::spelling;
use crate::record::{Outline, Tile};
use crate::share::share;
use crate::time::{SECOND, Time};
use crate::words::words;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// All costs are in levels between two outlines. This is the cost of a picture that is not there at all.
pub(super) const ABSENT: f32 = 8.0;
/// Slides on one template look alike, and are told apart by their words.
const OTHER_TEXT: f32 = 3.0;
/// For each second by which two tiles are further apart, or nearer, than they were.
const STRETCH: f32 = 2.5;
const JUMP: f32 = 3.0;
/// A scene is looked for this far from its place, besides the change in the film's length.
const REACH: Time = Time::from_millis(60_000);

pub(super) struct Sight {
    time: Time,
    pub outline: Outline,
    /// A bit for each word on screen.
    words: u128,
}

impl Sight {
    pub fn cost(&self, other: &Sight) -> f32 {
        let other_words =
            share((self.words ^ other.words).count_ones() as usize, (self.words | other.words).count_ones() as usize);
        (self.outline.distance(&other.outline) + OTHER_TEXT * other_words).min(ABSENT)
    }
}

pub(super) fn sights(render: &Render) -> Vec<Sight> {
    let sight = |tile: &Tile| Sight { time: tile.time, outline: Outline::of(tile), words: 0 };
    let mut sights: Vec<Sight> = render.tiles.iter().map(sight).collect();
    for line in render.record.writings() {
        let bits = words(&line.text).into_iter().fold(0, |bits, word| bits | bit_of(word));
        let shown = between(&sights, line.span.start, line.span.end);
        sights[shown].iter_mut().for_each(|sight| sight.words |= bits);
    }
    sights
}

fn bit_of(word: &str) -> u128 {
    let mut hasher = DefaultHasher::new();
    spelling(word).hash(&mut hasher);
    1 << (hasher.finish() % 128)
}

fn between(sights: &[Sight], start: Time, end: Time) -> Range<usize> {
    sights.partition_point(|sight| sight.time < start)..sights.partition_point(|sight| sight.time < end.max(start))
}

/// The places that one key may have, and for each the best place of the key before.
struct Row {
    places: Range<usize>,
    comes_from: Vec<u32>,
}

/// For each of `keys`, its place in `tiles`, by the cheapest path. `growth` is how much longer the film has become.
/// `tiles` must not be empty.
pub(super) fn cheapest_path(keys: &[Sight], tiles: &[Sight], growth: Time) -> Vec<usize> {
    let step_cost = |stretch: Time| (stretch.seconds().abs() as f32 * STRETCH).min(JUMP);
    let mut rows: Vec<Row> = Vec::new();
    let mut totals: Vec<f32> = Vec::new();
    for (at, key) in keys.iter().enumerate() {
        let near = between(tiles, key.time + growth.min(Time::ZERO) - REACH, key.time + growth.max(Time::ZERO) + REACH);
        let places = near.start.min(tiles.len() - 1)..near.end.max(1);
        let earlier = rows.last().map_or(0..0, |row| row.places.clone());
        let best = least(earlier.clone().zip(totals.iter().copied()));
        let way_to = |place: usize| {
            let Some((best_place, best_total)) = best else { return (0, step_cost(tiles[place].time - key.time)) };
            let due = tiles[place].time - (key.time - keys[at - 1].time);
            let steps = between(&tiles[earlier.clone()], due - SECOND, due + SECOND);
            let ways = steps
                .map(|step| (earlier.start + step, totals[step] + step_cost(tiles[earlier.start + step].time - due)));
            least(ways.chain([(best_place, best_total + JUMP)])).unwrap_or_default()
        };
        let ways: Vec<(usize, f32)> = places.clone().map(way_to).collect();
        totals = places.clone().zip(&ways).map(|(place, (_, total))| total + key.cost(&tiles[place])).collect();
        rows.push(Row { places, comes_from: ways.iter().map(|&(from, _)| from as u32).collect() });
    }
    let Some((last_row, last_key)) = rows.last().zip(keys.last()) else { return Vec::new() };
    let ends = last_row.places.clone().zip(totals);
    let ends = ends.map(|(place, total)| (place, total + step_cost(tiles[place].time - last_key.time - growth)));
    let mut place = least(ends).unwrap_or_default().0;
    let mut path = Vec::new();
    for row in rows.iter().rev() {
        path.push(place);
        place = row.comes_from[place - row.places.start] as usize;
    }
    path.reverse();
    path
}

fn least(costs: impl Iterator<Item = (usize, f32)>) -> Option<(usize, f32)> {
    costs.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The heaviest choice of `entries` whose places rise, by their own places. Each is a place and a weight.
pub(super) fn heaviest_rising(entries: &[(usize, f32)]) -> Vec<usize> {
    /// Entries in a row that may be left out: a scene of a few minutes.
    const MOST_SKIPPED: usize = 300;
    let mut chains: Vec<(f32, Option<usize>)> = Vec::new();
    for (at, &(place, weight)) in entries.iter().enumerate() {
        let earlier = (at.saturating_sub(MOST_SKIPPED)..at).filter(|&earlier| entries[earlier].0 < place);
        let best = earlier.max_by(|&a, &b| chains[a].0.total_cmp(&chains[b].0));
        chains.push((weight + best.map_or(0.0, |earlier| chains[earlier].0), best));
    }
    let last = (0..chains.len()).max_by(|&a, &b| chains[a].0.total_cmp(&chains[b].0));
    let mut chain: Vec<usize> = std::iter::successors(last, |&at| chains[at].1).collect();
    chain.reverse();
    chain
}
