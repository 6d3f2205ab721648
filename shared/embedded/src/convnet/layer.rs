//! The layers that run without rten.

use super::Features;
use super::dense::{Activation, Dense};
use super::depthwise::Depthwise;
use super::window::{MISFIT, Window};
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Gelu, Sigmoid};
use std::borrow::Cow;

pub(super) enum Layer {
    Dense(Dense),
    Depthwise(Depthwise),
    /// A transposed convolution that makes a square of `side` pixels from each. `dense` gives them as channels.
    Spread {
        dense: Dense,
        side: usize,
    },
    MaxPool(Window),
    /// Of each channel, over the whole picture.
    Mean,
    /// By repeating pixels.
    Enlarge(usize),
    Concat,
    Add,
    Multiply,
    Relu,
    Gelu,
    Sigmoid,
    HardSigmoid {
        slope: f32,
        offset: f32,
    },
}

impl Layer {
    /// `false` if it has no biases, or another number of them.
    pub fn add_biases(&mut self, more: &[f32]) -> bool {
        let (biases, repeats) = match self {
            Layer::Dense(dense) => (&mut dense.biases, 1),
            Layer::Depthwise(depthwise) => (&mut depthwise.biases, 1),
            Layer::Spread { dense, side } => (&mut dense.biases, *side * *side),
            _ => return false,
        };
        if biases.len() != more.len() * repeats {
            return false;
        }
        biases.iter_mut().zip(more.iter().cycle()).for_each(|(bias, more)| *bias += more);
        true
    }

    /// Makes `next` a part of this layer, if it can be.
    pub fn absorb(&mut self, next: &Layer) -> bool {
        let (Layer::Dense(dense) | Layer::Spread { dense, .. }) = self else { return false };
        match next {
            Layer::Relu => dense.activation = Some(Activation::Relu),
            Layer::Gelu => dense.activation = Some(Activation::Gelu),
            _ => return false,
        }
        true
    }

    pub fn apply(&self, input: Cow<Features>, others: &[&Features]) -> Result<Features, String> {
        let changed = |input: Cow<Features>, change: &dyn Fn(&mut [f32])| {
            let mut output = input.into_owned();
            change(&mut output.values);
            Ok(output)
        };
        match *self {
            Layer::Dense(ref dense) => dense.apply(&input),
            Layer::Depthwise(ref depthwise) => depthwise.apply(&input),
            Layer::Spread { ref dense, side } => Ok(spread(&dense.apply(&input)?, side)),
            Layer::MaxPool(window) => max_pool(&input, window),
            Layer::Mean => Ok(mean(&input)),
            Layer::Enlarge(factor) => Ok(enlarged(&input, factor)),
            Layer::Concat => concatenated(&[&[input.as_ref()], others].concat()),
            Layer::Add => combined(input, others, |a, b| a + b),
            Layer::Multiply => combined(input, others, |a, b| a * b),
            Layer::Relu => changed(input, &|values| values.iter_mut().for_each(|value| *value = value.max(0.0))),
            Layer::Gelu => changed(input, &|values| Gelu {}.map_mut(values)),
            Layer::Sigmoid => changed(input, &|values| Sigmoid {}.map_mut(values)),
            Layer::HardSigmoid { slope, offset } => changed(input, &|values| {
                values.iter_mut().for_each(|value| *value = (*value * slope + offset).clamp(0.0, 1.0));
            }),
        }
    }
}

fn spread(squares: &Features, side: usize) -> Features {
    let channels = squares.channels / (side * side);
    let mut output = Features::to_overwrite(squares.width * side, squares.height * side, channels);
    for (y, row) in output.values.chunks_exact_mut(squares.width * side * channels).enumerate() {
        for (out, square) in row.chunks_exact_mut(side * channels).zip(squares.row(y / side).chunks(squares.channels)) {
            out.copy_from_slice(&square[y % side * side * channels..][..side * channels]);
        }
    }
    output
}

fn max_pool(input: &Features, window: Window) -> Result<Features, String> {
    let mut output = window.output_to_overwrite(input, input.channels)?;
    output.values.fill(f32::MIN);
    for y in 0..output.height {
        let (rows, top) = window.down.inside(y, input.height);
        for x in 0..output.width {
            let (columns, left) = window.across.inside(x, input.width);
            let out = output.pixel_mut(x, y);
            for row in top..top + rows.len() {
                for column in left..left + columns.len() {
                    for (largest, &value) in out.iter_mut().zip(input.pixel(column, row)) {
                        *largest = if value > *largest { value } else { *largest };
                    }
                }
            }
        }
    }
    Ok(output)
}

fn mean(input: &Features) -> Features {
    let mut output = Features::zeros(1, 1, input.channels);
    for pixel in input.values.chunks_exact(input.channels) {
        output.values.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += value);
    }
    output.values.iter_mut().for_each(|sum| *sum /= (input.width * input.height) as f32);
    output
}

fn enlarged(input: &Features, factor: usize) -> Features {
    let mut output = Features::to_overwrite(input.width * factor, input.height * factor, input.channels);
    for (y, row) in output.values.chunks_exact_mut(input.width * factor * input.channels).enumerate() {
        for (outs, pixel) in
            row.chunks_exact_mut(factor * input.channels).zip(input.row(y / factor).chunks(input.channels))
        {
            outs.chunks_exact_mut(input.channels).for_each(|out| out.copy_from_slice(pixel));
        }
    }
    output
}

fn concatenated(parts: &[&Features]) -> Result<Features, String> {
    let (width, height) = parts[0].size();
    if parts.iter().any(|part| part.size() != (width, height)) {
        return Err(MISFIT.into());
    }
    let channels = parts.iter().map(|part| part.channels).sum();
    let mut output = Features::to_overwrite(width, height, channels);
    for (at, mut out) in output.values.chunks_exact_mut(channels).enumerate() {
        for part in parts {
            let (own, rest) = out.split_at_mut(part.channels);
            own.copy_from_slice(&part.values[at * part.channels..][..part.channels]);
            out = rest;
        }
    }
    Ok(output)
}

/// Either operand may be a single pixel, which then goes with every pixel of the other.
fn combined(first: Cow<Features>, others: &[&Features], combine: impl Fn(f32, f32) -> f32) -> Result<Features, String> {
    let &[second] = others else { return Err(MISFIT.into()) };
    if first.values.len() < second.values.len() {
        return combined(Cow::Borrowed(second), &[&first], combine);
    }
    if first.channels != second.channels || ![first.size(), (1, 1)].contains(&second.size()) {
        return Err(MISFIT.into());
    }
    let mut output = first.into_owned();
    for run in output.values.chunks_exact_mut(second.values.len().max(1)) {
        run.iter_mut().zip(second.values.iter()).for_each(|(value, &other)| *value = combine(*value, other));
    }
    Ok(output)
}
