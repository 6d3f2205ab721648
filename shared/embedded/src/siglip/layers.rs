//! Transformer layers over memory-mapped weights.
//!
//! Activations are stored a feature to a row. Each weight matrix is then the left operand of its product, as it lies
//! in the file, and the kernel reads it in place instead of packing a copy.

use memmap2::Mmap;
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_simd::SimdUnaryOp;
use rten_tensor::Matrix;
use rten_vecmath::{ApproxGelu, Softmax};
use safetensors::{Dtype, SafeTensors};
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

pub(super) const WIDTH: usize = 768;
const HEAD: usize = 64;
const LAYERS: usize = 12;
const EPSILON: f32 = 1e-6;

/// A matrix with a row for each feature and a column for each token.
pub(super) struct Tokens {
    count: usize,
    values: Vec<f32>,
}

impl Tokens {
    pub fn from_fn(features: usize, count: usize, value: impl Fn(usize, usize) -> f32) -> Tokens {
        Tokens { count, values: (0..features * count).map(|at| value(at / count, at % count)).collect() }
    }

    pub fn last(&self) -> Tokens {
        Tokens { count: 1, values: self.values.iter().copied().skip(self.count - 1).step_by(self.count).collect() }
    }

    pub(crate) fn into_unit_vector(self) -> Vec<f32> {
        let length = super::cosine(&self.values, &self.values).sqrt();
        self.values.into_iter().map(|value| value / length).collect()
    }

    fn features(&self, range: Range<usize>) -> Matrix<'_> {
        Matrix::from_data([range.len(), self.count], &self.values[range.start * self.count..range.end * self.count])
    }

    fn add(&mut self, other: &Tokens) {
        self.values.iter_mut().zip(&other.values).for_each(|(value, more)| *value += more);
    }
}

fn multiply(out: &mut [f32], left: Matrix, right: Matrix, options: GemmOptions<f32, f32, f32>) -> Result<(), String> {
    GemmExecutor::new()
        .gemm(out, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .map_err(|error| error.to_string())
}

fn affine(weights: &[f32], bias: &[f32], input: &Tokens) -> Result<Tokens, String> {
    let features = input.values.len() / input.count;
    let weights = Matrix::try_from_data([bias.len(), features], weights).map_err(|error| error.to_string())?;
    let mut values = vec![0.0; bias.len() * input.count];
    multiply(
        &mut values,
        weights,
        input.features(0..features),
        GemmOptions { bias: Some(BiasVector::Column(bias)), ..Default::default() },
    )?;
    Ok(Tokens { count: input.count, values })
}

fn attend(queries: &Tokens, keys: &Tokens, values: &Tokens) -> Result<Tokens, String> {
    let mut mixed = vec![0.0; WIDTH * queries.count];
    let mut scores = vec![0.0; queries.count * keys.count];
    for (head, out) in mixed.chunks_exact_mut(HEAD * queries.count).enumerate() {
        let own = || head * HEAD..(head + 1) * HEAD;
        let scaled = GemmOptions { alpha: (HEAD as f32).sqrt().recip(), ..Default::default() };
        multiply(&mut scores, queries.features(own()).transposed(), keys.features(own()), scaled)?;
        for row in scores.chunks_exact_mut(keys.count) {
            Softmax::new_mut(row).dispatch();
        }
        let shares = Matrix::from_data([queries.count, keys.count], &scores[..]);
        multiply(out, values.features(own()), shares.transposed(), GemmOptions::default())?;
    }
    Ok(Tokens { count: queries.count, values: mixed })
}

pub(super) struct Parameters {
    file: Mmap,
    places: HashMap<String, Range<usize>>,
}

impl Parameters {
    /// Mapped, not read: half the file is a table of words, of which an audit touches a few hundred rows.
    pub fn map(path: &Path) -> Result<Parameters, String> {
        let file = std::fs::File::open(path).map_err(|error| error.to_string())?;
        // SAFETY: the mapping is sound while nobody writes to the file in place, and downloads replace it by renaming.
        #[allow(unsafe_code)]
        let file = unsafe { Mmap::map(&file) }.map_err(|error| error.to_string())?;
        let (header, listing) = SafeTensors::read_metadata(&file).map_err(|error| error.to_string())?;
        let tensors = listing.tensors().into_iter().filter(|(_, tensor)| tensor.dtype == Dtype::F32);
        let places = tensors
            .map(|(name, tensor)| (name, 8 + header + tensor.data_offsets.0..8 + header + tensor.data_offsets.1))
            .collect();
        let parameters = Parameters { file, places };
        parameters.tensor("vision_model.head.probe")?;
        Ok(parameters)
    }

    pub(crate) fn tensor(&self, name: &str) -> Result<&[f32], String> {
        let bytes = self.places.get(name).and_then(|place| self.file.get(place.clone()));
        bytes
            .and_then(|bytes| bytemuck::try_cast_slice(bytes).ok())
            .ok_or_else(|| format!("it has no 32-bit tensor {name}"))
    }

    /// `prefix` lacks only `weight` or `bias`.
    pub fn linear(&self, prefix: &str, input: &Tokens) -> Result<Tokens, String> {
        affine(self.tensor(&format!("{prefix}weight"))?, self.tensor(&format!("{prefix}bias"))?, input)
    }

    pub(crate) fn normalised(&self, name: &str, input: &Tokens) -> Result<Tokens, String> {
        let (gains, biases) = (self.tensor(&format!("{name}.weight"))?, self.tensor(&format!("{name}.bias"))?);
        let rows = || input.values.chunks_exact(input.count);
        let (mut means, mut variances) = (vec![0.0; input.count], vec![0.0; input.count]);
        rows().for_each(|row| means.iter_mut().zip(row).for_each(|(mean, value)| *mean += value / WIDTH as f32));
        for row in rows() {
            variances
                .iter_mut()
                .zip(row.iter().zip(&means))
                .for_each(|(sum, (value, mean))| *sum += (value - mean) * (value - mean));
        }
        let scales: Vec<f32> = variances.iter().map(|sum| (sum / WIDTH as f32 + EPSILON).sqrt().recip()).collect();
        let mut values = Vec::with_capacity(input.values.len());
        for (row, (gain, bias)) in rows().zip(gains.iter().zip(biases)) {
            values.extend(
                row.iter()
                    .zip(means.iter().zip(&scales))
                    .map(|(value, (mean, scale))| (value - mean) * scale * gain + bias),
            );
        }
        Ok(Tokens { count: input.count, values })
    }

    /// Adds positions to embedded tokens, and runs every layer.
    pub fn encoder(&self, tower: &str, mut tokens: Tokens) -> Result<Tokens, String> {
        let positions = self.tensor(&format!("{tower}.embeddings.position_embedding.weight"))?;
        if positions.len() != tokens.values.len() {
            return Err("these are the weights of another size of model".into());
        }
        tokens.add(&Tokens::from_fn(WIDTH, tokens.count, |feature, at| positions[at * WIDTH + feature]));
        for layer in (0..LAYERS).map(|number| format!("{tower}.encoder.layers.{number}")) {
            let input = self.normalised(&format!("{layer}.layer_norm1"), &tokens)?;
            let project = |name: &str, input: &Tokens| self.linear(&format!("{layer}.self_attn.{name}_proj."), input);
            tokens.add(&project(
                "out",
                &attend(&project("q", &input)?, &project("k", &input)?, &project("v", &input)?)?,
            )?);
            self.add_perceptron(&layer, "layer_norm2", &mut tokens)?;
        }
        Ok(tokens)
    }

    /// One learnt query attends to every token.
    pub(crate) fn attention_pool(&self, head: &str, tokens: &Tokens) -> Result<Tokens, String> {
        let weights = self.tensor(&format!("{head}.attention.in_proj_weight"))?;
        let biases = self.tensor(&format!("{head}.attention.in_proj_bias"))?;
        let project = |third: usize, input: &Tokens| {
            let part = weights.chunks_exact(WIDTH * WIDTH).zip(biases.chunks_exact(WIDTH)).nth(third);
            part.ok_or("the pooling head is too small".to_owned())
                .and_then(|(weights, bias)| affine(weights, bias, input))
        };
        let probe = Tokens { count: 1, values: self.tensor(&format!("{head}.probe"))?.to_vec() };
        let attended = attend(&project(0, &probe)?, &project(1, tokens)?, &project(2, tokens)?)?;
        let mut pooled = self.linear(&format!("{head}.attention.out_proj."), &attended)?;
        self.add_perceptron(head, "layernorm", &mut pooled)?;
        Ok(pooled)
    }

    fn add_perceptron(&self, layer: &str, norm: &str, tokens: &mut Tokens) -> Result<(), String> {
        let mut hidden =
            self.linear(&format!("{layer}.mlp.fc1."), &self.normalised(&format!("{layer}.{norm}"), tokens)?)?;
        ApproxGelu {}.map_mut(&mut hidden.values);
        tokens.add(&self.linear(&format!("{layer}.mlp.fc2."), &hidden)?);
        Ok(())
    }
}
