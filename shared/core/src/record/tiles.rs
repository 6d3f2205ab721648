//! The picture over time, as tiles of one size whatever the frame's.

use crate::film::scan::TICK;
use crate::picture::grey::Grey;
use crate::picture::yuv::Yuv;
use crate::statistics::median;
use crate::time::{MOMENT, SECOND, Span, Time};
use std::ops::Range;

/// Pixels each way. A corner logo of a twentieth of the frame still has several.
pub const SIDE: usize = 64;
/// A film of up to ten minutes gets a tile for every tick, and a longer one about this many.
const USUAL_MOST_TILES: i64 = 6000;
const OUTLINE_SIDE: usize = 16;
/// Levels. A cell counts for no more, so that a caption or a logo weighs little.
const MOST_A_CELL: u8 = 24;

pub struct Tile {
    pub time: Time,
    pub picture: Yuv,
}

/// A tile's levels at a quarter of its size, for finding it among many.
pub struct Outline([u8; OUTLINE_SIDE * OUTLINE_SIDE]);

impl Outline {
    pub fn of(tile: &Tile) -> Outline {
        let small = tile.picture.reduced(tile.picture.bounds(), SIDE / OUTLINE_SIDE);
        Outline(std::array::from_fn(|at| small.planes[at]))
    }

    /// In levels. Two encodings of a picture are under 1 apart, and unrelated pictures over 12.
    pub fn distance(&self, other: &Outline) -> f32 {
        let sum: u16 = self.0.iter().zip(&other.0).map(|(a, b)| u16::from(a.abs_diff(*b).min(MOST_A_CELL))).sum();
        f32::from(sum) / self.0.len() as f32
    }
}

pub struct TileTaker {
    expected_length: Time,
    next_at: Time,
}

impl TileTaker {
    pub fn new(expected_length: Time) -> TileTaker {
        TileTaker { expected_length, next_at: Time::ZERO }
    }

    /// Takes each tick's frame, and its sketch.
    pub fn see(&mut self, time: Time, frame: &Yuv, sketch: &Grey) -> Option<Tile> {
        if time < self.next_at {
            return None;
        }
        self.next_at = time + self.expected_length.max(time) / USUAL_MOST_TILES - TICK;
        let mut planes = averaged(sketch);
        planes.extend([1, 2].into_iter().flat_map(|channel| tints(frame, channel)));
        Some(Tile { time, picture: Yuv { width: SIDE, height: SIDE, planes } })
    }
}

/// Each pixel counts by the share of it that a cell covers, so that films of any size give the same levels.
fn averaged(sketch: &Grey) -> Vec<u8> {
    let mut levels = Vec::with_capacity(Yuv::length(SIDE, SIDE));
    for cell_y in 0..SIDE {
        let mut sums = vec![0; sketch.width];
        for (y, weight) in weights(cell_y, sketch.height) {
            sums.iter_mut().zip(sketch.row(y)).for_each(|(sum, &level)| *sum += weight * usize::from(level));
        }
        let sum = |cell_x: usize| weights(cell_x, sketch.width).map(|(x, weight)| sums[x] * weight).sum::<usize>();
        levels.extend((0..SIDE).map(|cell_x| (sum(cell_x) / sketch.pixels.len()) as u8));
    }
    levels
}

/// The pixels under one of [`SIDE`] cells along `length`, with weights that add up to `length`.
fn weights(cell: usize, length: usize) -> impl Iterator<Item = (usize, usize)> {
    let (start, end) = (cell * length, (cell + 1) * length);
    (start / SIDE..end.div_ceil(SIDE)).map(move |at| (at, end.min((at + 1) * SIDE) - start.max(at * SIDE)))
}

/// Tints are smooth, so a few samples of each cell will do.
fn tints(frame: &Yuv, channel: usize) -> impl Iterator<Item = u8> {
    const SAMPLES: usize = 5;
    let cells = SIDE / 2;
    let places = |length: usize| -> Vec<i32> {
        (0..cells * SAMPLES).map(|at| ((2 * at + 1) * length / (2 * cells * SAMPLES)) as i32).collect()
    };
    let (columns, rows) = (places(frame.width), places(frame.height));
    let mut sums = vec![0; cells * cells];
    for (sums, rows) in sums.chunks_mut(cells).zip(rows.chunks(SAMPLES)) {
        for &y in rows {
            for (sum, columns) in sums.iter_mut().zip(columns.chunks(SAMPLES)) {
                *sum += columns.iter().map(|&x| usize::from(frame.colour(x, y)[channel])).sum::<usize>();
            }
        }
    }
    sums.into_iter().map(|sum| (sum / (SAMPLES * SAMPLES)) as u8)
}

/// The tiles that an approval keeps: one for each second of each shot, away from transitions.
pub fn key_tiles<'a>(tiles: &'a [Tile], cuts: &[Time]) -> Vec<&'a Tile> {
    let Some(last) = tiles.last() else { return Vec::new() };
    let outlines: Vec<Outline> = tiles.iter().map(Outline::of).collect();
    let step = median(tiles.windows(2).map(|pair| pair[1].time - pair[0].time)).unwrap_or(TICK);
    let spacing = SECOND.max(step * 2);
    let edges: Vec<Time> = [Time::ZERO].into_iter().chain(cuts.iter().copied()).chain([last.time + TICK]).collect();
    let mut keys = Vec::new();
    for shot in edges.windows(2).map(|pair| Span::new(pair[0], pair[1])).filter(|shot| shot.length() >= MOMENT) {
        let count = ((shot.length() + spacing / 2).millis() / spacing.millis()).max(1);
        let edge = |window: i64| tiles.partition_point(|tile| tile.time < shot.start + shot.length() * window / count);
        keys.extend((0..count).filter_map(|window| calmest(&outlines, edge(window)..edge(window + 1))));
    }
    keys.into_iter().map(|at| &tiles[at]).collect()
}

/// The middle of `window`, unless the picture changes much faster there than elsewhere in it.
fn calmest(outlines: &[Outline], window: Range<usize>) -> Option<usize> {
    let middle = window.start.midpoint(window.end);
    let unrest = |at: &usize| {
        let neighbours = &outlines[at.saturating_sub(1)..(at + 2).min(outlines.len())];
        let motion = neighbours.iter().map(|other| other.distance(&outlines[*at])).fold(0.0, f32::max);
        (1.0 + motion) * (4 + at.abs_diff(middle)) as f32
    };
    window.min_by(|a, b| unrest(a).total_cmp(&unrest(b)))
}

#[test]
fn one_picture_gives_one_tile_at_any_size() {
    let tile = |width: usize, height: usize| {
        let frame =
            Yuv::from_fn(width, height, |x, y| [(20 + 200 * x / width) as u8, (60 + 100 * y / height) as u8, 128]);
        let sketch = Grey::sketch(frame.luma(), width, height);
        TileTaker::new(SECOND).see(Time::ZERO, &frame, &sketch).unwrap().picture.planes
    };
    let large = tile(1280, 720);
    assert_eq!(large.len(), Yuv::length(SIDE, SIDE));
    for other in [tile(854, 480), tile(114, 64)] {
        assert!(large.iter().zip(other).all(|(a, b)| a.abs_diff(b) <= 3));
    }
}
