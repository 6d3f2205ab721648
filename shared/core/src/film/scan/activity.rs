//! What a sketch holds and what stirs in it, for the rules about time.

use super::cells::{Cells, SIDE};
use crate::picture::grey::Grey;
use crate::picture::rect::Rect;

/// Levels from the ground that make a mark. Compression leaves a flat picture within 3, and a dark photo has more.
pub(crate) const INK: u8 = 7;
/// Levels by which a pixel must change to have moved; a new key frame changes a still by less.
const MOVED: u8 = 10;

/// The marks on a flat ground.
#[derive(Clone, Debug)]
pub(super) struct Ink {
    pub ground: u8,
    pub cells: Cells,
}

impl Ink {
    /// Bars outside `area` are no marks.
    pub fn of(sketch: &Grey, area: Rect, ground: u8) -> Ink {
        let differs = |level: u8| level.abs_diff(ground) > INK;
        if area == sketch.bounds() {
            return Ink { ground, cells: Cells::marked(sketch, |level, _| differs(level)) };
        }
        let inside = area.grown(-2, -2);
        let is_inside = |at: usize| inside.contains((at % sketch.width) as i32, (at / sketch.width) as i32);
        Ink { ground, cells: Cells::marked(sketch, |level, at| differs(level) && is_inside(at)) }
    }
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
