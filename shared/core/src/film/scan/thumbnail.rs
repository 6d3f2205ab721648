//! The 24 by 24 picture that is kept of every tick, and how two of them are compared.

use crate::picture::grey::{Correlation, Grey};
use crate::picture::rect::Rect;
use crate::share::{HALF, share, share_of};

const SIDE: usize = 24;
/// A subtitle covers at most this many rows, wherever it is; comparisons leave the worst ones out.
const SUBTITLE_ROWS: usize = SIDE / 4;

#[derive(Clone, Debug)]
pub(super) struct Thumbnail([[u8; SIDE]; SIDE]);

impl Thumbnail {
    pub fn of(sketch: &Grey, area: Rect) -> Thumbnail {
        let share = |cell: usize, length: usize| {
            cell * length / SIDE..((cell + 1) * length / SIDE).max(cell * length / SIDE + 1)
        };
        let mut sums = vec![0u16; area.width as usize];
        Thumbnail(std::array::from_fn(|y| {
            let rows = share(y, area.height as usize);
            sums.fill(0);
            for row in rows.clone() {
                sums.iter_mut()
                    .zip(&sketch.row(area.y as usize + row)[area.columns()])
                    .for_each(|(sum, &level)| *sum += u16::from(level));
            }
            std::array::from_fn(|x| {
                let cell = &sums[share(x, area.width as usize)];
                (cell.iter().map(|&sum| u32::from(sum)).sum::<u32>() / (cell.len() * rows.len()) as u32) as u8
            })
        }))
    }

    /// The level of a picture that is more than half one level.
    pub(crate) fn ground(&self) -> Option<u8> {
        let mut counts = [0u16; 256];
        self.0.as_flattened().iter().for_each(|&level| counts[usize::from(level)] += 1);
        let level = (0..256).max_by_key(|&level| counts[level])?;
        let near: u16 = counts[level.saturating_sub(2)..(level + 3).min(256)].iter().sum();
        (share(near.into(), SIDE * SIDE) > HALF).then_some(level as u8)
    }

    /// Whether nearly half of the picture is flat, in however many colours. A photo's sky has more of a slope.
    pub(crate) fn is_flat_in_patches(&self) -> bool {
        let is_flat = |x: usize, y: usize| {
            self.0[y][x].abs_diff(self.0[y][x + 1]).max(self.0[y][x].abs_diff(self.0[y + 1][x])) <= 1
        };
        let flat = (0..SIDE - 1).flat_map(|y| (0..SIDE - 1).filter(move |&x| is_flat(x, y))).count();
        flat * 20 >= (SIDE - 1) * (SIDE - 1) * 9
    }

    /// For each of 8 by 8 blocks, whether it is lighter than the next one across, and than the next one down.
    pub(crate) fn fingerprint(&self) -> u128 {
        let block = |x: usize, y: usize| {
            self.0[y % 8 * 3..][..3]
                .iter()
                .flat_map(|row| &row[x % 8 * 3..][..3])
                .map(|&level| i32::from(level))
                .sum::<i32>()
        };
        // By over a level, so that noise on a flat ground sets no bit.
        let bits = (0..64).flat_map(|at| {
            [(1, 0), (0, 1)].map(|(across, down)| block(at % 8, at / 8) > block(at % 8 + across, at / 8 + down) + 12)
        });
        bits.fold(0, |print, bit| print << 1 | u128::from(bit))
    }

    /// From the darkest cell to the lightest.
    pub(crate) fn contrast(&self) -> u8 {
        let cells = self.0.as_flattened().iter();
        cells.clone().max().zip(cells.min()).map_or(0, |(light, dark)| light - dark)
    }

    /// A quick test that any two showings of one picture pass, and most other pairs fail.
    pub(crate) fn could_be(&self, other: &Thumbnail) -> bool {
        let is_near = |y: usize| {
            self.0[y].iter().zip(&other.0[y]).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>() <= 8 * SIDE as u32
        };
        is_near(SIDE / 8) || is_near(SIDE / 2)
    }

    /// Of the cells at an edge in this picture, the share that `other` has unchanged.
    pub(crate) fn steady_share(&self, other: &Thumbnail) -> f32 {
        let cells = self.0.iter().zip(&other.0).flat_map(|(own, others)| own.windows(2).zip(others));
        let at_edges = cells.filter(|(pair, _)| pair[0].abs_diff(pair[1]) >= 6);
        share_of(at_edges, |(pair, other)| pair[0].abs_diff(*other) <= 1)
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
    pub(crate) fn shape_likeness(&self, other: &Thumbnail) -> f32 {
        let mut slopes = Correlation::default();
        for (_, y) in self.calm_rows(other) {
            for (a, b) in self.0[y].windows(2).zip(other.0[y].windows(2)) {
                slopes.add(f32::from(a[1]) - f32::from(a[0]), f32::from(b[1]) - f32::from(b[0]));
            }
        }
        slopes.coefficient()
    }
}
