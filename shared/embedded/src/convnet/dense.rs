//! The convolution in which every output channel sees every input channel. It is most of the work of OCR.

use super::window::{MISFIT, Window};
use super::{Features, Floats};
use rayon::prelude::*;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Gelu;
use std::borrow::Cow;

/// Pixels that one thread works out at a time. Their input stays in its cache while the weights pass by.
const BLOCK: usize = 96;
/// Vectors of output channels that are summed together. With the pixels of a tile, they fill the registers.
const MOST_VECTORS: usize = 3;
/// Floats in the widest vector of any processor.
const MOST_LANES: usize = 16;
/// AVX2 has 16 registers, half those of AVX-512 and of Arm. A tile that needs them all spills, and takes twice as long.
const AVX2_LANES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Activation {
    Relu,
    Gelu,
}

pub(super) struct Dense {
    window: Window,
    inputs: usize,
    /// Vectors in one group of output channels.
    vectors: usize,
    /// For each group of output channels: for each tap and input channel, a weight for each of the group.
    weights: Floats,
    pub biases: Vec<f32>,
    /// Applied while the sums are still in registers.
    pub activation: Option<Activation>,
}

struct Lanes;

impl SimdOp for Lanes {
    type Output = usize;

    fn eval<I: Isa>(self, isa: I) -> usize {
        isa.f32().len()
    }
}

impl Dense {
    /// `by_tap` has a row for each tap and input channel, and a column for each output channel.
    pub fn new(window: Window, by_tap: &[f32], outputs: usize) -> Dense {
        let lanes = Lanes.dispatch();
        let most = if lanes == AVX2_LANES && outputs.is_multiple_of(2 * lanes) { 2 } else { MOST_VECTORS };
        let vectors = outputs.div_ceil(lanes).min(most);
        let group = vectors * lanes;
        let mut weights = Vec::new();
        for first in (0..outputs).step_by(group) {
            for row in by_tap.chunks_exact(outputs) {
                weights.extend((first..first + group).map(|channel| row.get(channel).copied().unwrap_or(0.0)));
            }
        }
        let inputs = by_tap.len() / outputs / window.taps();
        Dense { window, inputs, vectors, weights: Floats::of(&weights), biases: vec![0.0; outputs], activation: None }
    }

    pub fn apply(&self, input: &Features) -> Result<Features, String> {
        if input.channels != self.inputs {
            return Err(MISFIT.into());
        }
        let mut output = self.window.output_to_overwrite(input, self.biases.len())?;
        let (padded, width) = (self.padded(input), output.width);
        output.values.par_chunks_mut(BLOCK * self.biases.len()).enumerate().for_each(|(block, out)| {
            Block { layer: self, input: &padded, width, first: block * BLOCK, out }.dispatch();
        });
        Ok(output)
    }

    fn padded<'a>(&self, input: &'a Features) -> Cow<'a, Features> {
        let Window { across, down } = self.window;
        let (width, height) = (across.padded(input.width), down.padded(input.height));
        if (width, height) == input.size() {
            return Cow::Borrowed(input);
        }
        let channels = input.channels;
        let mut padded = Features::to_overwrite(width, height, channels);
        padded.values.par_chunks_exact_mut(width * channels).enumerate().for_each(|(y, row)| {
            let own =
                y.checked_sub(down.padding_before).filter(|&y| y < input.height).map_or(&[][..], |y| input.row(y));
            let (before, rest) = row.split_at_mut(across.padding_before * channels);
            let (inside, after) = rest.split_at_mut(own.len());
            before.fill(0.0);
            inside.copy_from_slice(own);
            after.fill(0.0);
        });
        Cow::Owned(padded)
    }
}

/// A run of the output's pixels.
struct Block<'a> {
    layer: &'a Dense,
    /// With its padding.
    input: &'a Features,
    /// Of the output.
    width: usize,
    first: usize,
    out: &'a mut [f32],
}

impl SimdOp for Block<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        match (self.layer.vectors, isa.f32().len()) {
            (1, _) => self.in_tiles::<I, 8, 1>(isa),
            (2, AVX2_LANES) => self.in_tiles::<I, 6, 2>(isa),
            (2, _) => self.in_tiles::<I, 8, 2>(isa),
            (_, AVX2_LANES) => self.in_tiles::<I, 3, MOST_VECTORS>(isa),
            (_, _) => self.in_tiles::<I, 8, MOST_VECTORS>(isa),
        }
    }
}

impl Block<'_> {
    #[inline(always)]
    fn in_tiles<I: Isa, const PIXELS: usize, const VECTORS: usize>(self, isa: I) {
        let Block { layer, input, width, first, out } = self;
        let (ops, outputs) = (isa.f32(), layer.biases.len());
        let group = VECTORS * ops.len();
        let last = first + out.len() / outputs - 1;
        // Where each pixel's window starts. A tile that is not full repeats the last pixel.
        let starts: [usize; BLOCK] = std::array::from_fn(|at| {
            let pixel = (first + at).min(last);
            let (x, y) = (pixel % width * layer.window.across.stride, pixel / width * layer.window.down.stride);
            (y * input.width + x) * input.channels
        });
        let groups = layer.weights.chunks_exact(layer.window.taps() * layer.inputs * group);
        for ((weights, own_biases), channel) in groups.zip(layer.biases.chunks(group)).zip((0..).step_by(group)) {
            let mut spare = [0.0; MOST_VECTORS * MOST_LANES];
            spare[..own_biases.len()].copy_from_slice(own_biases);
            let biases = ops.load_many::<VECTORS>(&spare);
            for (tile, starts) in out.chunks_mut(PIXELS * outputs).zip(starts.as_chunks::<PIXELS>().0) {
                let sums = sum_tile(isa, layer.window, input, starts, weights, biases);
                for (pixel, sums) in tile.chunks_exact_mut(outputs).zip(sums) {
                    let own = &mut pixel[channel..][..own_biases.len()];
                    if own.len() == group {
                        store(isa, sums, layer.activation, own);
                    } else {
                        store(isa, sums, layer.activation, &mut spare);
                        own.copy_from_slice(&spare[..own.len()]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn sum_tile<I: Isa, const PIXELS: usize, const VECTORS: usize>(
    isa: I,
    window: Window,
    input: &Features,
    starts: &[usize; PIXELS],
    weights: &[f32],
    biases: [I::F32; VECTORS],
) -> [[I::F32; VECTORS]; PIXELS] {
    let ops = isa.f32();
    let mut sums = [biases; PIXELS];
    // The taps of one row of the window lie side by side.
    let length = window.across.size * input.channels;
    for (row, weights) in weights.chunks_exact(length * VECTORS * ops.len()).enumerate() {
        let values = &input.values[row * input.width * input.channels..];
        let mut runs = [&values[..length]; PIXELS];
        for (run, &start) in runs.iter_mut().zip(starts) {
            *run = &values[start..][..length];
        }
        for (at, factors) in (0..length).zip(weights.chunks_exact(VECTORS * ops.len())) {
            let factors = ops.load_many::<VECTORS>(factors);
            for (sums, run) in sums.iter_mut().zip(runs) {
                let value = ops.splat(run[at]);
                for (sum, factor) in sums.iter_mut().zip(factors) {
                    *sum = ops.mul_add(value, factor, *sum);
                }
            }
        }
    }
    sums
}

#[inline(always)]
fn store<I: Isa, const VECTORS: usize>(
    isa: I,
    sums: [I::F32; VECTORS],
    activation: Option<Activation>,
    out: &mut [f32],
) {
    let ops = isa.f32();
    for (sum, out) in sums.into_iter().zip(out.chunks_exact_mut(ops.len())) {
        let value = match activation {
            None => sum,
            Some(Activation::Relu) => ops.max(sum, ops.zero()),
            Some(Activation::Gelu) => Gelu {}.eval(isa, sum),
        };
        ops.store(value, out);
    }
}
