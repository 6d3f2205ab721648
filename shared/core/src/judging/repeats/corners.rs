//! Corners of a sketch at several sizes, each with a binary description of its surroundings (BRIEF).

use crate::picture::grey::Grey;
use crate::picture::rect::Rect;

/// A description survives about 12% of zoom, so these sizes match any zoom up to about 1.9.
const REDUCTIONS: [f32; 4] = [1.0, 1.2, 1.44, 1.73];
/// Pixels from a corner to the farthest point of its description.
const REACH: usize = 11;
/// One corner is kept in each cell of this side, which spreads them over the picture.
const CELL: usize = 12;
/// Levels. Compression noise in a clear sky stays under this.
const LEAST_STRENGTH: u8 = 5;
/// Levels. A corner this strong is kept even beside lettering, whose own are far stronger.
const PLAIN_STRENGTH: u8 = 24;
const MOST_PER_SIZE: usize = 120;

pub(super) type Description = [u64; 4];

pub(super) struct Corner {
    /// In the sketch's pixels.
    pub at: (f32, f32),
    pub plain: Description,
    /// As it would read if the picture were mirrored.
    pub mirrored: Description,
}

/// Pairs of offsets from a corner, from a fixed linear congruential sequence; sums of two draws favour the centre.
const PROBES: [[isize; 4]; 256] = {
    let (mut probes, mut state, mut index) = ([[0; 4]; 256], 1u32, 0);
    while index < 256 * 4 {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let draws = ((state >> 24) as usize % (REACH + 1)) + ((state >> 12 & 0xfff) as usize % (REACH + 1));
        probes[index / 4][index % 4] = draws as isize - REACH as isize;
        index += 1;
    }
    probes
};

pub(super) fn find(sketch: &Grey, mask: Option<Rect>) -> Vec<Corner> {
    let soft = sketch.blurred(1);
    let mut corners = Vec::new();
    for reduction in REDUCTIONS {
        let length = |side: usize| ((side - 1) as f32 / reduction) as usize + 1;
        let reduced = |x: usize, y: usize| soft.sample(x as f32 * reduction, y as f32 * reduction).unwrap_or(0.0) as u8;
        let picture = Grey::from_fn(length(soft.width), length(soft.height), reduced).blurred(1);
        let place = |x: usize, y: usize| (x as f32 * reduction, y as f32 * reduction);
        let mut found = strongest_in_cells(&picture);
        found.retain(|&(_, x, y)| {
            !mask.is_some_and(|mask| mask.grown(4, 4).contains(place(x, y).0 as i32, place(x, y).1 as i32))
        });
        found.sort_unstable_by(|a, b| b.cmp(a));
        // A blurred backdrop has many weak corners, which all match one another and outvote the picture's own.
        let least = found.get(20).map_or(0, |(strength, ..)| (strength / 5 * 2).min(PLAIN_STRENGTH));
        found.retain(|(strength, ..)| *strength >= least);
        corners.extend(found.into_iter().take(MOST_PER_SIZE).map(|(_, x, y)| Corner {
            at: place(x, y),
            plain: describe(&picture, x, y, 1),
            mirrored: describe(&picture, x, y, -1),
        }));
    }
    corners
}

/// Strength, x and y. A corner differs from its neighbours along every line through it; an edge does not.
fn strongest_in_cells(picture: &Grey) -> Vec<(u8, usize, usize)> {
    let Some(count) = picture.width.checked_sub(2 * REACH) else { return Vec::new() };
    let across = count.div_ceil(CELL);
    let mut best = vec![(0, 0, 0); across * picture.height.div_ceil(CELL)];
    let mut strengths = vec![0u8; count];
    for y in REACH..picture.height.saturating_sub(REACH) {
        let shifted =
            |dx: isize, dy: isize| &picture.row(y.wrapping_add_signed(dy))[REACH.wrapping_add_signed(dx)..][..count];
        strengths.fill(u8::MAX);
        for (dx, dy) in [(3, 0), (0, 3), (2, 2), (2, -2)] {
            let line = shifted(0, 0).iter().zip(shifted(dx, dy)).zip(shifted(-dx, -dy));
            for (strength, ((centre, ahead), behind)) in strengths.iter_mut().zip(line) {
                *strength = (*strength).min(centre.abs_diff(*ahead).saturating_add(centre.abs_diff(*behind)));
            }
        }
        for (x, &strength) in strengths.iter().enumerate() {
            let cell = &mut best[y / CELL * across + x / CELL];
            if strength > cell.0 {
                *cell = (strength, x + REACH, y);
            }
        }
    }
    best.retain(|(strength, ..)| *strength >= LEAST_STRENGTH);
    best
}

fn describe(picture: &Grey, x: usize, y: usize, direction: isize) -> Description {
    let level = |dx: isize, dy: isize| picture.at(x.wrapping_add_signed(dx * direction), y.wrapping_add_signed(dy));
    std::array::from_fn(|word| {
        let probes = &PROBES[word * 64..][..64];
        probes.iter().fold(0, |bits, &[ax, ay, bx, by]| bits << 1 | u64::from(level(ax, ay) < level(bx, by)))
    })
}
