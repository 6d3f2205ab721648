//! Transformer layers, for SigLIP2 and Whisper.
//!
//! Activations are stored a feature to a row. Each weight matrix is then the left operand of its product, as it lies
//! in the file, and the kernel reads it in place instead of packing a copy.

use crate::parameters::Parameters;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::{Matrix, MatrixLayout};
use rten_vecmath::Softmax;
use std::ops::Range;

/// Features of one attention head, in both models.
const HEAD: usize = 64;

/// A matrix with a row for each feature and a column for each token.
#[derive(Clone)]
pub(crate) struct Tokens {
    pub count: usize,
    pub values: Vec<f32>,
}

impl Tokens {
    pub fn from_fn(features: usize, count: usize, value: impl Fn(usize, usize) -> f32) -> Tokens {
        let mut values = Vec::with_capacity(features * count);
        for feature in 0..features {
            values.extend((0..count).map(|token| value(feature, token)));
        }
        Tokens { count, values }
    }

    pub fn width(&self) -> usize {
        self.values.len() / self.count
    }

    pub fn at(&self, feature: usize, token: usize) -> f32 {
        self.values[feature * self.count + token]
    }

    pub fn last(&self) -> Tokens {
        Tokens::from_fn(self.width(), 1, |feature, _| self.at(feature, self.count - 1))
    }

    fn features(&self, range: Range<usize>) -> Matrix<'_> {
        Matrix::from_data([range.len(), self.count], &self.values[range.start * self.count..range.end * self.count])
    }

    pub fn add(&mut self, other: &Tokens) {
        self.values.iter_mut().zip(&other.values).for_each(|(value, more)| *value += more);
    }
}

/// Writes `left` times `right`, times `factor`, to `out`.
fn multiply(out: &mut [f32], left: Matrix, right: Matrix, factor: f32, bias: Option<&[f32]>) -> Result<(), String> {
    // The fast path for a vector wants it on the left. One column and one row are laid out alike.
    let (left, right, bias) = match right.cols() {
        1 => (right.transposed(), left.transposed(), bias.map(BiasVector::Row)),
        _ => (left, right, bias.map(BiasVector::Column)),
    };
    let options: GemmOptions<f32, f32, f32> = GemmOptions { alpha: factor, bias, ..Default::default() };
    let done = GemmExecutor::new().gemm(out, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options);
    done.map_err(|error| error.to_string())
}

/// `weights` has a row for each feature of the result.
pub(crate) fn affine(weights: &[f32], bias: Option<&[f32]>, input: &Tokens) -> Result<Tokens, String> {
    let (inputs, outputs) = (input.width(), weights.len() / input.width());
    let weights = Matrix::try_from_data([outputs, inputs], weights).map_err(|error| error.to_string())?;
    let mut values = vec![0.0; outputs * input.count];
    multiply(&mut values, weights, input.features(0..inputs), 1.0, bias)?;
    Ok(Tokens { count: input.count, values })
}

/// `log_counts` has the logarithm of how many tokens each key stands for, or is empty if each is only itself.
/// `observe` gets each head's number and its shares: a row for each query.
pub(crate) fn attend(
    queries: &Tokens,
    keys: &Tokens,
    values: &Tokens,
    log_counts: &[f32],
    mut observe: impl FnMut(usize, &[f32]),
) -> Result<Tokens, String> {
    let mut mixed = vec![0.0; queries.values.len()];
    let mut scores = vec![0.0; queries.count * keys.count];
    for (head, out) in mixed.chunks_exact_mut(HEAD * queries.count).enumerate() {
        let own = || head * HEAD..(head + 1) * HEAD;
        let scale = (HEAD as f32).sqrt().recip();
        multiply(&mut scores, queries.features(own()).transposed(), keys.features(own()), scale, None)?;
        for row in scores.chunks_exact_mut(keys.count) {
            row.iter_mut().zip(log_counts).for_each(|(score, more)| *score += more);
            Softmax::new_mut(row).dispatch();
        }
        observe(head, &scores);
        let shares = Matrix::from_data([queries.count, keys.count], &scores[..]);
        multiply(out, values.features(own()), shares.transposed(), 1.0, None)?;
    }
    Ok(Tokens { count: queries.count, values: mixed })
}

impl Parameters {
    pub fn normalised(&self, name: &str, input: &Tokens) -> Result<Tokens, String> {
        let (gains, biases) = (self.tensor(&format!("{name}.weight"))?, self.tensor(&format!("{name}.bias"))?);
        let (rows, width) = (|| input.values.chunks_exact(input.count), input.width() as f32);
        let mut means = vec![0.0; input.count];
        for row in rows() {
            means.iter_mut().zip(row).for_each(|(mean, value)| *mean += value / width);
        }
        let mut squares = vec![0.0; input.count];
        for row in rows() {
            for (sum, (value, mean)) in squares.iter_mut().zip(row.iter().zip(&means)) {
                *sum += (value - mean) * (value - mean);
            }
        }
        let scales: Vec<f32> = squares.iter().map(|sum| (sum / width + self.epsilon).sqrt().recip()).collect();
        let mut values = Vec::with_capacity(input.values.len());
        for (row, (gain, bias)) in rows().zip(gains.iter().zip(biases)) {
            let columns = row.iter().zip(means.iter().zip(&scales));
            values.extend(columns.map(|(value, (mean, scale))| (value - mean) * scale * gain + bias));
        }
        Ok(Tokens { count: input.count, values })
    }

    /// Adds the first rows of a table with one for each position.
    pub fn add_positions(&self, table: &str, first: usize, tokens: &mut Tokens) -> Result<(), String> {
        let (table, width) = (self.tensor(table)?, tokens.width());
        let rows = table.get(first * width..(first + tokens.count) * width);
        let rows = rows.ok_or("these weights are for a model of another size")?;
        tokens.add(&Tokens::from_fn(width, tokens.count, |feature, at| rows[at * width + feature]));
        Ok(())
    }

    /// Adds what every token finds in all the others. `log_counts` is as in [`attend`].
    pub fn add_self_attention(
        &self,
        layer: &str,
        norm: &str,
        log_counts: &[f32],
        tokens: &mut Tokens,
    ) -> Result<(), String> {
        let input = self.normalised(&format!("{layer}.{norm}"), tokens)?;
        let project = |name: &str, input: &Tokens| self.linear(&format!("{layer}.self_attn.{name}_proj"), input);
        let found =
            attend(&project("q", &input)?, &project("k", &input)?, &project("v", &input)?, log_counts, |_, _| {})?;
        tokens.add(&project("out", &found)?);
        Ok(())
    }

    /// `block` holds `fc1` and `fc2`.
    pub fn add_perceptron(
        &self,
        block: &str,
        norm: &str,
        activate: fn(&mut [f32]),
        tokens: &mut Tokens,
    ) -> Result<(), String> {
        let mut hidden = self.linear(&format!("{block}.fc1"), &self.normalised(norm, tokens)?)?;
        activate(&mut hidden.values);
        tokens.add(&self.linear(&format!("{block}.fc2"), &hidden)?);
        Ok(())
    }
}
