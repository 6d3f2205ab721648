//! Lines that the top or the bottom of the frame cuts through. The detector takes half a row of letters for no text.

use super::appearance::Side;
use super::tracker::CHANGED;
use crate::picture::rect::Rect;
use crate::picture::yuv::{Yuv, is_other_colour};
use crate::share::{MOST, share_of};
use crate::statistics::median;

/// Strokes that cross the edge: about five letters' worth. Descenders alone make fewer.
const LEAST_STROKES: usize = 8;

/// The box of a row of strokes that run into `side` from a flat ground.
pub(super) fn at_edge(frame: &Yuv, side: Side) -> Option<Rect> {
    let Rect { width, height, .. } = frame.bounds();
    let row = |depth: i32| if side == Side::Top { depth } else { height - 1 - depth };
    let ground = median((0..width).map(|x| frame.level(x, row(0))))?;
    if share_of(0..width, |x| frame.level(x, row(0)).abs_diff(ground) <= CHANGED) < MOST {
        return None;
    }
    let is_ink = |x: i32, depth: i32| is_other_colour([frame.level(x, row(depth)); 3], [ground; 3]);
    let strokes: Vec<i32> = (1..width).filter(|&x| is_ink(x, 0) && !is_ink(x - 1, 0)).collect();
    let tallest = height.min(width) / 12;
    let line = strokes.chunk_by(|a, b| b - a <= tallest).max_by_key(|line| line.len())?;
    let (left, right) = (line[0], line[line.len() - 1]);
    // A grid or a row of bars goes on.
    let depth = (0..tallest).find(|&depth| !(left..=right).any(|x| is_ink(x, depth)))?;
    let ink = Rect::from_edges(left, row(0).min(row(depth)), right, row(0).max(row(depth)) + 1);
    (line.len() >= LEAST_STROKES).then(|| ink.grown(depth, depth / 2).intersection(frame.bounds()))
}

#[test]
fn strokes_that_end_near_the_edge_are_a_line_and_a_grid_is_not() {
    let from_row = |top: usize| {
        let frame = Yuv::from_fn(320, 180, |x, y| {
            [if y >= top && (100..200).contains(&x) && x % 8 < 2 { 235 } else { 16 }, 128, 128]
        });
        [Side::Top, Side::Bottom].map(|side| at_edge(&frame, side))
    };
    assert_eq!(from_row(172), [None, Some(Rect::from_edges(96, 167, 200, 180))]);
    assert_eq!(from_row(0), [None, None]);
}
