//! The 24 by 24 picture that is kept of every tick, and how two of them are compared.

use crate::grey::{Correlation, Grey};

const SIDE: usize = 24;
/// A subtitle covers at most this many rows, wherever it is; comparisons leave the worst ones out.
const SUBTITLE_ROWS: usize = SIDE / 4;

#[derive(Clone, Debug)]
pub(super) struct Thumbnail([[u8; SIDE]; SIDE]);

impl Thumbnail {
    pub fn of(sketch: &Grey) -> Thumbnail {
        let share = |cell: usize, length: usize| {
            cell * length / SIDE..((cell + 1) * length / SIDE).max(cell * length / SIDE + 1)
        };
        let mut sums = vec![0u16; sketch.width];
        Thumbnail(std::array::from_fn(|y| {
            let rows = share(y, sketch.height);
            sums.fill(0);
            for row in rows.clone() {
                sums.iter_mut().zip(sketch.row(row)).for_each(|(sum, &level)| *sum += u16::from(level));
            }
            std::array::from_fn(|x| {
                let cell = &sums[share(x, sketch.width)];
                (cell.iter().map(|&sum| u32::from(sum)).sum::<u32>() / (cell.len() * rows.len()) as u32) as u8
            })
        }))
    }

    /// Each row's number and summed difference, but for the rows that differ most.
    fn calm_rows(&self, other: &Thumbnail) -> impl Iterator<Item = (u32, usize)> {
        let mut rows: [(u32, usize); SIDE] = std::array::from_fn(|y| {
            (self.0[y].iter().zip(&other.0[y]).map(|(a, b)| u32::from(a.abs_diff(*b))).sum(), y)
        });
        rows.sort_unstable();
        rows.into_iter().take(SIDE - SUBTITLE_ROWS)
    }

    /// The mean difference in level, subtitle aside.
    pub fn step(&self, other: &Thumbnail) -> f32 {
        self.calm_rows(other).map(|(sum, _)| sum).sum::<u32>() as f32 / (SIDE * (SIDE - SUBTITLE_ROWS)) as f32
    }

    /// How alike the two pictures' shapes are, subtitle aside, from -1 to 1. It compares slopes along rows,
    /// because unrelated pictures often share a bright sky over a dark ground.
    pub fn shape_likeness(&self, other: &Thumbnail) -> f32 {
        let mut slopes = Correlation::default();
        for (_, y) in self.calm_rows(other) {
            for (a, b) in self.0[y].windows(2).zip(other.0[y].windows(2)) {
                slopes.add(f32::from(a[1]) - f32::from(a[0]), f32::from(b[1]) - f32::from(b[0]));
            }
        }
        slopes.coefficient()
    }
}
