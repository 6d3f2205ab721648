//! What a sketch holds and what stirs in it, for the rules about time.

use super::cells::{Cells, SIDE};
use crate::grey::Grey;

/// Levels from the ground that make a mark. Compression leaves a flat picture within 3, and a dark photo has more.
const INK: u8 = 7;
/// Levels by which a pixel must change to have moved; a new key frame changes a still by less.
const MOVED: u8 = 10;
/// Levels between neighbours at the edge of a watermark's strokes.
const SHARP: i16 = 24;
/// A watermark takes less of the grid than this; more is a picture that never changes.
const LARGEST_WATERMARK: u32 = (SIDE * SIDE / 12) as u32;

/// The cells that differ from a flat `ground`.
pub(super) fn ink(sketch: &Grey, ground: u8) -> Cells {
    Cells::marked(sketch, |level, _| level.abs_diff(ground) > INK)
}

/// One bit for each row of the grid in which something moved.
pub(super) fn stirred_rows(before: &Grey, now: &Grey) -> u32 {
    let has_moved = |row: &usize| {
        let pixels = row * now.height / SIDE * now.width..(row + 1) * now.height / SIDE * now.width;
        let pairs = before.pixels[pixels.clone()].iter().zip(&now.pixels[pixels]);
        pairs.map(|(a, b)| u16::from(a.abs_diff(*b) > MOVED)).fold(0, u16::wrapping_add) >= 3
    };
    (0..SIDE).filter(has_moved).map(|row| 1 << row).sum()
}

/// Finds the edges that stay where they are whatever the picture shows.
#[derive(Default)]
pub(super) struct Watermark {
    /// For each pixel, how often the next was much brighter, less how often it was much darker.
    votes: Vec<i16>,
    pictures: i16,
}

impl Watermark {
    pub fn see(&mut self, sketch: &Grey) {
        self.votes.resize(sketch.pixels.len(), 0);
        self.pictures = self.pictures.saturating_add(1);
        for (vote, pair) in self.votes.iter_mut().zip(sketch.pixels.windows(2)) {
            let slope = i16::from(pair[1]) - i16::from(pair[0]);
            *vote = vote.saturating_add(i16::from(slope >= SHARP) - i16::from(slope <= -SHARP));
        }
    }

    /// `sketch` is any of the film's.
    pub fn cells(&self, sketch: &Grey) -> Cells {
        if self.pictures < 3 {
            return Cells::default();
        }
        let steady =
            Cells::marked(sketch, |_, at| i32::from(self.votes[at]).abs() * 10 >= i32::from(self.pictures) * 7);
        // What stays in the middle is a title that the film dwells on.
        let inner = SIDE / 5..SIDE - SIDE / 5;
        let middle = Cells(std::array::from_fn(|row| {
            if inner.contains(&row) { inner.clone().map(|column| 1 << column).sum() } else { 0 }
        }));
        if steady.count() <= LARGEST_WATERMARK { steady.without(&middle).grown() } else { Cells::default() }
    }
}
