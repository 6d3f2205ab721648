//! Small grey pictures, on which every cheap measurement is taken.

use crate::picture::rect::Rect;

/// Long side of a sketch in pixels. A subtitle of 3% of the frame's height still has strokes at this size.
const SKETCH_SIDE: usize = 320;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grey {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
}

/// How many pixels of a picture make one pixel of its sketch, each way.
pub fn sketch_factor(width: usize, height: usize) -> usize {
    ((width.max(height) + SKETCH_SIDE / 2) / SKETCH_SIDE).clamp(1, width.min(height).max(1))
}

impl Grey {
    pub fn from_fn(width: usize, height: usize, mut level: impl FnMut(usize, usize) -> u8) -> Grey {
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| level(x, y)));
        }
        Grey { width, height, pixels }
    }

    /// Averages a full-size luma plane down by [`sketch_factor`].
    pub fn sketch(luma: &[u8], width: usize, height: usize) -> Grey {
        let factor = sketch_factor(width, height);
        let (across, down) = (width / factor, height / factor);
        let mut pixels = Vec::with_capacity(across * down);
        let mut sums = vec![0u16; across * factor];
        for band in luma.chunks_exact(width * factor).take(down) {
            sums.fill(0);
            for row in band.chunks_exact(width) {
                sums.iter_mut().zip(row).for_each(|(sum, &level)| *sum += u16::from(level));
            }
            // Constant factors let the compiler vectorise the two sizes that nearly all films have.
            match factor {
                4 => average_runs(&sums, 4, &mut pixels),
                6 => average_runs(&sums, 6, &mut pixels),
                _ => average_runs(&sums, factor, &mut pixels),
            }
        }
        Grey { width: across, height: down, pixels }
    }

    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.width, self.height)
    }

    pub fn at(&self, x: usize, y: usize) -> u8 {
        self.pixels[y * self.width + x]
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    /// The level between pixels; `None` outside the picture.
    pub fn sample(&self, x: f32, y: f32) -> Option<f32> {
        if !(x >= 0.0 && y >= 0.0 && x <= (self.width - 1) as f32 && y <= (self.height - 1) as f32) {
            return None;
        }
        let (left, top) = (x as usize, y as usize);
        let (right, bottom) = ((left + 1).min(self.width - 1), (top + 1).min(self.height - 1));
        let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
        let along = |row: usize| mix(self.at(left, row).into(), self.at(right, row).into(), x - left as f32);
        Some(mix(along(top), along(bottom), y - top as f32))
    }

    /// The mean of the square of `2 * radius + 1` pixels around each pixel. `radius` is at most 7.
    pub fn blurred(&self, radius: usize) -> Grey {
        let side = 2 * radius + 1;
        let reciprocal = (1 << 20) / (side * side) as u32;
        let mut pixels = Vec::with_capacity(self.pixels.len());
        let mut columns = vec![0u16; self.width + 2 * radius];
        let mut sums = vec![0u16; self.width];
        for y in 0..self.height {
            columns.fill(0);
            for step in 0..side {
                let row = self.row((y + step).saturating_sub(radius).min(self.height - 1));
                columns[radius..].iter_mut().zip(row).for_each(|(sum, &level)| *sum += u16::from(level));
            }
            let (first, last) = (columns[radius], columns[radius + self.width - 1]);
            columns[..radius].fill(first);
            columns[radius + self.width..].fill(last);
            sums.fill(0);
            for step in 0..side {
                sums.iter_mut().zip(&columns[step..]).for_each(|(sum, column)| *sum += column);
            }
            pixels.extend(sums.iter().map(|&sum| ((u32::from(sum) * reciprocal + (1 << 19)) >> 20) as u8));
        }
        Grey { pixels, ..*self }
    }
}

#[inline(always)]
fn average_runs(sums: &[u16], factor: usize, pixels: &mut Vec<u8>) {
    let area = (factor * factor) as u32;
    pixels.extend(sums.chunks_exact(factor).map(|run| (run.iter().map(|&s| u32::from(s)).sum::<u32>() / area) as u8));
}

/// Running sums for the correlation of two series.
#[derive(Clone, Copy, Default)]
pub struct Correlation {
    count: f32,
    sums: [f32; 2],
    squares: [f32; 2],
    product: f32,
}

impl Correlation {
    pub fn add(&mut self, a: f32, b: f32) {
        self.count += 1.0;
        self.sums = [self.sums[0] + a, self.sums[1] + b];
        self.squares = [self.squares[0] + a * a, self.squares[1] + b * b];
        self.product += a * b;
    }

    /// Both runs of values together.
    pub(crate) fn plus(self, other: &Correlation) -> Correlation {
        Correlation {
            count: self.count + other.count,
            sums: [0, 1].map(|side| self.sums[side] + other.sums[side]),
            squares: [0, 1].map(|side| self.squares[side] + other.squares[side]),
            product: self.product + other.product,
        }
    }

    /// With each series' mean taken from its values.
    pub(crate) fn centred(&self) -> Correlation {
        let count = self.count.max(1.0);
        Correlation {
            count: self.count,
            sums: [0.0; 2],
            squares: [0, 1].map(|side| self.squares[side] - self.sums[side].powi(2) / count),
            product: self.product - self.sums[0] * self.sums[1] / count,
        }
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The standard deviation of each series.
    pub(crate) fn spreads(&self) -> [f32; 2] {
        let count = self.count.max(1.0);
        [0, 1].map(|side| (self.squares[side] / count - (self.sums[side] / count).powi(2)).max(0.0).sqrt())
    }

    /// Pearson's coefficient; 0 when either series is constant.
    pub(crate) fn coefficient(&self) -> f32 {
        let ([a, b], count) = (self.spreads(), self.count.max(1.0));
        let covariance = self.product / count - self.sums[0] * self.sums[1] / (count * count);
        if a * b > 1e-3 { covariance / (a * b) } else { 0.0 }
    }
}
