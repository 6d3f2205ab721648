//! Silero VAD: how likely each 32 ms of sound is to be speech. Its weights are in the binary.

use crate::transformer::{Tokens, affine};
use frameaudit_core::voice::SPEECH_STEP_SAMPLES as STEP;
use safetensors::SafeTensors;
use std::collections::HashMap;

/// Samples of the step before that each step sees, and of its own end that it sees mirrored.
const CONTEXT: usize = 64;
const SPECTRUM: usize = 256;
/// Spectra in one step.
const SLICES: usize = 4;
const MEMORY: usize = 128;
/// Steps whose convolutions are one matrix product.
const BATCH: usize = 256;

pub(super) struct Silero {
    tensors: HashMap<String, Vec<f32>>,
}

fn sigmoid(value: f32) -> f32 {
    (1.0 + (-value).exp()).recip()
}

impl Silero {
    pub fn new() -> Silero {
        let file = SafeTensors::deserialize(include_bytes!("../../silero/silero_vad_16k.safetensors"));
        let tensors = file.expect("tests read this file").tensors().into_iter();
        Silero { tensors: tensors.map(|(name, view)| (name, bytemuck::pod_collect_to_vec(view.data()))).collect() }
    }

    /// One probability for each whole step of `samples`.
    pub fn probabilities(&self, samples: &mut dyn Iterator<Item = f32>) -> Result<Vec<f32>, String> {
        let mut batch = vec![0.0; CONTEXT];
        let mut output = Tokens { count: 1, values: vec![0.0; MEMORY] };
        let mut cells = [0.0; MEMORY];
        let mut probabilities = Vec::new();
        loop {
            batch.drain(..batch.len() - CONTEXT);
            batch.extend(samples.take(BATCH * STEP));
            let steps = (batch.len() - CONTEXT) / STEP;
            if steps == 0 {
                return Ok(probabilities);
            }
            let heard = self.layer("lstm_cell.weight_ih", "lstm_cell.bias_ih", &self.features(&batch, steps)?)?;
            for step in 0..steps {
                let remembered = self.layer("lstm_cell.weight_hh", "lstm_cell.bias_hh", &output)?;
                for (unit, cell) in cells.iter_mut().enumerate() {
                    let gate =
                        |which: usize| heard.at(which * MEMORY + unit, step) + remembered.values[which * MEMORY + unit];
                    *cell = sigmoid(gate(1)) * *cell + sigmoid(gate(0)) * gate(2).tanh();
                    output.values[unit] = sigmoid(gate(3)) * cell.tanh();
                }
                let weighed = output.values.iter().zip(&self.tensors["final_conv.weight"]);
                let sum: f32 = weighed.map(|(value, weight)| value.max(0.0) * weight).sum();
                probabilities.push(sigmoid(sum + self.tensors["final_conv.bias"][0]));
            }
        }
    }

    fn layer(&self, weights: &str, bias: &str, input: &Tokens) -> Result<Tokens, String> {
        affine(&self.tensors[weights], Some(&self.tensors[bias]), input)
    }

    /// One token for each step.
    fn features(&self, samples: &[f32], steps: usize) -> Result<Tokens, String> {
        let last = CONTEXT + STEP - 1;
        let slices = Tokens::from_fn(SPECTRUM, steps * SLICES, |offset, slice| {
            let at = slice % SLICES * SPECTRUM / 2 + offset;
            samples[slice / SLICES * STEP + last - at.abs_diff(last)]
        });
        let parts = affine(&self.tensors["stft_conv.weight"], None, &slices)?;
        let bins = parts.width() / 2;
        let mut features =
            Tokens::from_fn(bins, parts.count, |bin, at| parts.at(bin, at).hypot(parts.at(bins + bin, at)));
        for (name, stride) in [("conv1", 1), ("conv2", 2), ("conv3", 2), ("conv4", 1)] {
            let taps = super::taps(&features, features.count / steps, stride);
            features = self.layer(&format!("{name}.weight"), &format!("{name}.bias"), &taps)?;
            features.values.iter_mut().for_each(|value| *value = value.max(0.0));
        }
        Ok(features)
    }
}
