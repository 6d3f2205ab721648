//! Matrix products in 8-bit integers, with a scale for each row of weights and for each token.
//!
//! A few features of a transformer are a hundred times larger than the rest, and would leave those no precision. So
//! both operands are first rotated by one Hadamard matrix, which spreads every feature over 256 and leaves the product
//! as it was. SigLIP2's picture embeddings then have a cosine of 0.999 to the 32-bit ones.

use crate::transformer::Tokens;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedAMatrix, QuantParams};
use rten_tensor::Matrix;

/// Features that are rotated together.
pub(crate) const BLOCK: usize = 256;
/// The stored byte that stands for a weight of zero.
pub(crate) const ZERO: u8 = 128;
const LARGEST_WEIGHT: f32 = 127.0;
/// Processors without VNNI add two products in 16 bits. With this limit they never overflow, so all processors agree.
const LARGEST_FEATURE: f32 = 63.0;

/// The Hadamard transform of each [`BLOCK`] features, where a feature is a run of `lanes` values. It multiplies the
/// product of two operands by `BLOCK`.
pub(crate) fn rotate(values: &mut [f32], lanes: usize) {
    for block in values.chunks_exact_mut(BLOCK * lanes) {
        for half in (0..BLOCK.ilog2()).map(|level| lanes << level) {
            for pair in block.chunks_exact_mut(2 * half) {
                let (first, second) = pair.split_at_mut(half);
                for (a, b) in first.iter_mut().zip(second) {
                    let difference = *a - *b;
                    *a += *b;
                    *b = difference;
                }
            }
        }
    }
}

/// The low byte of the nearest integer. Adding 1.5 × 2²³ leaves it in the last bits, and vectorises where `round` does not.
fn rounded(value: f32) -> u8 {
    (value + 12_582_912.0).to_bits() as u8
}

/// Never zero, so that a scale made from it can be divided by.
pub(crate) fn largest_magnitude(values: &[f32]) -> f32 {
    values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()))
}

/// Appends `row` to `bytes`, and gives its scale.
pub(crate) fn quantise_row(row: &[f32], bytes: &mut Vec<u8>) -> f32 {
    let scale = largest_magnitude(row) / LARGEST_WEIGHT;
    bytes.extend(row.iter().map(|value| rounded(value / scale).wrapping_add(ZERO)));
    scale
}

/// The rotated features, and a scale for each token.
fn quantise_tokens(input: &Tokens) -> (Vec<i8>, Vec<f32>) {
    let mut values = input.values.clone();
    rotate(&mut values, input.count);
    let mut largest = vec![1e-20_f32; input.count];
    for feature in values.chunks_exact(input.count) {
        for (largest, value) in largest.iter_mut().zip(feature) {
            *largest = largest.max(value.abs());
        }
    }
    let factors: Vec<f32> = largest.iter().map(|largest| LARGEST_FEATURE / largest).collect();
    let mut bytes = Vec::with_capacity(values.len());
    for feature in values.chunks_exact(input.count) {
        bytes.extend(feature.iter().zip(&factors).map(|(value, factor)| rounded(value * factor) as i8));
    }
    (bytes, factors.iter().map(|factor| factor.recip() / BLOCK as f32).collect())
}

/// A matrix of rotated weights, laid out for this processor's kernel.
pub(crate) struct Layer {
    weights: PackedAMatrix<u8>,
    scales: Vec<f32>,
}

impl Layer {
    /// `bytes` has a row for each of `scales`.
    pub fn new(bytes: &[u8], scales: &[f32]) -> Result<Layer, String> {
        let shape = [scales.len(), bytes.len() / scales.len().max(1)];
        let matrix = Matrix::try_from_data(shape, bytes).map_err(|error| error.to_string())?;
        let zeros = QuantParams { zero_point: &vec![ZERO; scales.len()] };
        let weights = GemmExecutor::<u8, i8, i32>::new().prepack_a_quantized(matrix, zeros);
        Ok(Layer { weights: weights.map_err(|error| error.to_string())?, scales: scales.to_vec() })
    }

    pub fn apply(&self, input: &Tokens, biases: &[f32]) -> Result<Tokens, String> {
        let (bytes, token_scales) = quantise_tokens(input);
        let features = GemmInputB::Unpacked(Matrix::from_data([input.width(), input.count], &bytes[..]));
        let mut sums = vec![0; self.scales.len() * input.count];
        let product = GemmExecutor::<u8, i8, i32>::new();
        let done = product.gemm(&mut sums, GemmInputA::Packed(&self.weights), features, GemmOptions::default());
        done.map_err(|error| error.to_string())?;
        let mut values = Vec::with_capacity(sums.len());
        for (row, (scale, bias)) in sums.chunks_exact(input.count).zip(self.scales.iter().zip(biases)) {
            values.extend(row.iter().zip(&token_scales).map(|(&sum, own)| sum as f32 * own * scale + bias));
        }
        Ok(Tokens { count: input.count, values })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transformer::affine;

    #[test]
    fn the_product_is_near_the_exact_one_beside_a_huge_feature() {
        let (outputs, inputs, count) = (13, 6 * BLOCK, 5);
        let noise = |a: usize, b: usize| ((a * 7919 + b * 104_729) as f32).sin();
        let input = Tokens::from_fn(inputs, count, |feature, at| if feature == 3 { 200.0 } else { noise(feature, at) });
        let weights = Tokens::from_fn(outputs, inputs, |row, at| if at == 3 { 0.0 } else { noise(at, row) }).values;
        let biases = vec![1.0; outputs];
        let exact = affine(&weights, Some(&biases), &input).unwrap().values;

        let (mut rotated, mut bytes) = (weights, Vec::new());
        rotate(&mut rotated, 1);
        let scales: Vec<f32> = rotated.chunks(inputs).map(|row| quantise_row(row, &mut bytes)).collect();
        let near = Layer::new(&bytes, &scales).unwrap().apply(&input, &biases).unwrap().values;

        let error: f32 = exact.iter().zip(&near).map(|(exact, near)| (exact - near).powi(2)).sum();
        let size: f32 = exact.iter().map(|exact| exact * exact).sum();
        assert!(near.len() == exact.len() && error < size * 1e-3, "{error} of {size}");
    }
}
