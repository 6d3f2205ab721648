//! The convolution in which each channel sees only itself.

use super::window::{MISFIT, Window};
use super::{Features, Floats};
use rayon::prelude::*;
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
        let mut output = self.window.output_to_overwrite(input, input.channels)?;
        let rows = output.values.par_chunks_mut(output.width * input.channels);
        rows.enumerate().for_each(|(y, out)| Row { layer: self, input, y, out }.dispatch());
        Ok(output)
    }
}

/// One row of the output.
struct Row<'a> {
    layer: &'a Depthwise,
    input: &'a Features,
    y: usize,
    out: &'a mut [f32],
}

impl SimdOp for Row<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        // Several sums at once hide the latency of each. Every layer of PP-OCRv6 has a multiple of 48 channels.
        let fits = |vectors: usize| self.input.channels.is_multiple_of(vectors * isa.f32().len());
        match [12, 6, 3].into_iter().find(|&vectors| fits(vectors)) {
            Some(12) => self.in_groups::<I, 12>(isa),
            Some(6) => self.in_groups::<I, 6>(isa),
            Some(3) => self.in_groups::<I, 3>(isa),
            _ => self.in_groups::<I, 1>(isa),
        }
    }
}

impl Row<'_> {
    #[inline(always)]
    fn in_groups<I: Isa, const VECTORS: usize>(self, isa: I) {
        let Row { layer: Depthwise { window, weights, biases }, input, y, out } = self;
        let (ops, channels) = (isa.f32(), input.channels);
        let (pixels, weights, group): (&[f32], &[f32], _) = (&input.values, weights, VECTORS * ops.len());
        let (rows, top) = window.down.inside(y, input.height);
        for (x, out) in out.chunks_exact_mut(channels).enumerate() {
            let (columns, left) = window.across.inside(x, input.width);
            for (out, first) in out.chunks_exact_mut(group).zip((0..).step_by(group)) {
                let mut sums = ops.load_many::<VECTORS>(&biases[first..]);
                for (row, y) in rows.clone().zip(top..) {
                    let mut pixel = (y * input.width + left) * channels + first;
                    let mut tap = (row * window.across.size + columns.start) * channels + first;
                    for _ in columns.clone() {
                        let (values, factors) = (&pixels[pixel..][..group], &weights[tap..][..group]);
                        for (sum, at) in sums.iter_mut().zip((0..).step_by(ops.len())) {
                            *sum = ops.mul_add(ops.load(&values[at..]), ops.load(&factors[at..]), *sum);
                        }
                        pixel += channels;
                        tap += channels;
                    }
                }
                for (sum, out) in sums.into_iter().zip(out.chunks_exact_mut(ops.len())) {
                    ops.store(sum, out);
                }
            }
        }
    }
}
