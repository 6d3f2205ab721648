//! The convolution in which each channel sees only itself.

use super::window::{MISFIT, Window};
use super::{Features, Floats};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

pub(super) struct Depthwise {
    pub window: Window,
    /// For each tap, a weight for each channel.
    pub weights: Floats,
    pub biases: Vec<f32>,
}

impl Depthwise {
    /// Channels that are summed together. It is a multiple of every processor's vector.
    pub const LANES: usize = 16;

    pub fn apply(&self, input: &Features) -> Result<Features, String> {
        if input.channels != self.biases.len() {
            return Err(MISFIT.into());
        }
        Ok(DepthwiseRun { layer: self, input }.dispatch())
    }
}

struct DepthwiseRun<'a> {
    layer: &'a Depthwise,
    input: &'a Features,
}

impl SimdOp for DepthwiseRun<'_> {
    type Output = Features;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Features {
        // Three sums at once hide the latency of each, and divide the channels of every layer of PP-OCRv6.
        match self.input.channels.is_multiple_of(3 * Depthwise::LANES) {
            true => self.in_groups::<I, 3>(isa),
            false => self.in_groups::<I, 1>(isa),
        }
    }
}

impl DepthwiseRun<'_> {
    #[inline(always)]
    fn in_groups<I: Isa, const VECTORS: usize>(self, isa: I) -> Features {
        let DepthwiseRun { layer: Depthwise { window, weights, biases }, input } = self;
        let (ops, channels) = (isa.f32(), input.channels);
        let (pixels, weights): (&[f32], &[f32]) = (&input.values, weights);
        let mut output = window.blank_output(input, channels);
        for y in 0..output.height {
            let (rows, top) = window.down.inside(y, input.height);
            for x in 0..output.width {
                let (columns, left) = window.across.inside(x, input.width);
                for group in (0..channels).step_by(VECTORS * ops.len()) {
                    let mut sums = ops.load_many::<VECTORS>(&biases[group..]);
                    for (row, y) in rows.clone().zip(top..) {
                        let mut pixel = (y * input.width + left) * channels + group;
                        let mut tap = (row * window.across.size + columns.start) * channels + group;
                        for _ in columns.clone() {
                            let values = ops.load_many::<VECTORS>(&pixels[pixel..]);
                            let factors = ops.load_many::<VECTORS>(&weights[tap..]);
                            for at in 0..VECTORS {
                                sums[at] = ops.mul_add(values[at], factors[at], sums[at]);
                            }
                            pixel += channels;
                            tap += channels;
                        }
                    }
                    let out = &mut output.pixel_mut(x, y)[group..];
                    for (at, sum) in sums.into_iter().enumerate() {
                        ops.store(sum, &mut out[at * ops.len()..]);
                    }
                }
            }
        }
        output
    }
}
