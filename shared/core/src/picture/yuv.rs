//! A frame as it comes from the decoder.

use super::rect::Rect;
use crate::statistics::level_percentile;

/// Luma, and the blue and red differences.
pub type Colour = [u8; 3];

/// The largest difference in any channel.
pub fn distance(a: Colour, b: Colour) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0)
}

/// A new key frame moves a colour by under 15 levels, and the picture behind thin letters by up to 30.
pub fn is_same_colour(a: Colour, b: Colour) -> bool {
    distance(a, b) <= 30
}

/// Two colours that nobody would take for each other.
pub fn is_other_colour(a: Colour, b: Colour) -> bool {
    distance(a, b) > 60
}

/// Channel by channel.
pub fn median_colour(colours: impl Iterator<Item = Colour>) -> Option<Colour> {
    let colours: Vec<Colour> = colours.collect();
    let channel = |at: usize| level_percentile(colours.iter().map(|colour| colour[at]), 50);
    Some([channel(0)?, channel(1)?, channel(2)?])
}

/// Planar 4:2:0, 8 bits, limited range, with even sides.
pub struct Yuv {
    pub width: usize,
    pub height: usize,
    pub planes: Vec<u8>,
}

impl Yuv {
    pub fn length(width: usize, height: usize) -> usize {
        width * height * 3 / 2
    }

    /// Each square of four pixels has the tint of its first.
    pub fn from_fn(width: usize, height: usize, colour: impl Fn(usize, usize) -> Colour) -> Yuv {
        let mut planes = Vec::with_capacity(Yuv::length(width, height));
        for (channel, step) in [1, 2, 2].into_iter().enumerate() {
            for y in (0..height).step_by(step) {
                planes.extend((0..width).step_by(step).map(|x| colour(x, y)[channel]));
            }
        }
        Yuv { width, height, planes }
    }

    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.width, self.height)
    }

    pub fn luma(&self) -> &[u8] {
        &self.planes[..self.width * self.height]
    }

    /// A place outside the frame has the level of the nearest inside it.
    pub fn level(&self, x: i32, y: i32) -> u8 {
        let (x, y) = self.nearest(x, y);
        self.planes[y * self.width + x]
    }

    #[inline]
    pub fn colour(&self, x: i32, y: i32) -> Colour {
        let (x, y) = self.nearest(x, y);
        let (size, tint) = (self.width * self.height, y / 2 * (self.width / 2) + x / 2);
        [self.planes[y * self.width + x], self.planes[size + tint], self.planes[size + size / 4 + tint]]
    }

    #[inline]
    fn nearest(&self, x: i32, y: i32) -> (usize, usize) {
        (x.clamp(0, self.width as i32 - 1) as usize, y.clamp(0, self.height as i32 - 1) as usize)
    }

    /// The part in `area`, averaged down `factor` times each way. Its sides are rounded down to even ones.
    pub fn reduced(&self, area: Rect, factor: usize) -> Yuv {
        let area = area.intersection(self.bounds());
        let [width, height] = [area.width, area.height].map(|side| (side as usize / factor) & !1);
        let mut planes = Vec::with_capacity(Yuv::length(width, height));
        let size = self.width * self.height;
        for (start, step) in [(0, 1), (size, 2), (size + size / 4, 2)] {
            let (left, top, stride) = (area.x as usize / step, area.y as usize / step, self.width / step);
            let mut sums = vec![0u16; width / step * factor];
            for y in 0..height / step {
                if factor == 1 {
                    planes.extend_from_slice(&self.planes[start + (top + y) * stride + left..][..width / step]);
                    continue;
                }
                sums.fill(0);
                for row in top + y * factor..top + (y + 1) * factor {
                    let levels = &self.planes[start + row * stride + left..];
                    sums.iter_mut().zip(levels).for_each(|(sum, &level)| *sum += u16::from(level));
                }
                let mean = |run: &[u16]| run.iter().map(|&sum| usize::from(sum)).sum::<usize>() / (factor * factor);
                planes.extend(sums.chunks_exact(factor).map(|run| mean(run) as u8));
            }
        }
        Yuv { width, height, planes }
    }
}
