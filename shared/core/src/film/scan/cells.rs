//! Where in a picture something is, on a coarse grid.

use crate::picture::grey::Grey;
use crate::picture::rect::Rect;

pub(super) const SIDE: usize = 32;

/// A set of the grid's cells: one word a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cells(pub [u32; SIDE]);

impl Cells {
    /// The cells that hold a pixel for which `is_marked` holds. It is given the pixel's level and its place.
    pub fn marked(sketch: &Grey, is_marked: impl Fn(u8, usize) -> bool) -> Cells {
        let mut marks = vec![0u8; sketch.width];
        Cells(std::array::from_fn(|cell| {
            marks.fill(0);
            for y in cell * sketch.height / SIDE..(cell + 1) * sketch.height / SIDE {
                for (x, (mark, &level)) in marks.iter_mut().zip(sketch.row(y)).enumerate() {
                    *mark |= u8::from(is_marked(level, y * sketch.width + x));
                }
            }
            let columns = |cell: usize| &marks[cell * sketch.width / SIDE..(cell + 1) * sketch.width / SIDE];
            (0..SIDE).filter(|&cell| columns(cell).contains(&1)).map(|cell| 1 << cell).sum()
        }))
    }

    /// The whole rows that `area` touches in a frame of `bounds`.
    pub(crate) fn rows_of(area: Rect, bounds: Rect) -> Cells {
        let row = |y: i32| y * SIDE as i32 / bounds.height.max(1);
        Cells(std::array::from_fn(
            |at| if (row(area.y)..=row(area.bottom())).contains(&(at as i32)) { u32::MAX } else { 0 },
        ))
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    pub fn without(&self, other: &Cells) -> Cells {
        Cells(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    /// With every neighbouring cell.
    pub fn grown(&self) -> Cells {
        let near = |row: usize| self.0[row.saturating_sub(1)..(row + 2).min(SIDE)].iter().fold(0, |all, row| all | row);
        Cells(std::array::from_fn(|row| near(row) | near(row) << 1 | near(row) >> 1))
    }

    /// One bit for each row that has a cell.
    pub fn rows(&self) -> u32 {
        (0..SIDE).filter(|&row| self.0[row] != 0).map(|row| 1 << row).sum()
    }
}
