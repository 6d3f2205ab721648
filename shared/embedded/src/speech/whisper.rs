//! Whisper, run straight from its published safetensors file.
//!
//! It is written out here because word times come from the decoder's attention, which no Rust runtime gives out.

use super::logits::RoughTable;
use super::timing::Attention;
use super::{spectrogram, taps};
use crate::parameters::Parameters;
use crate::transformer::{Tokens, attend};
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

/// Those of whisper-tiny and whisper-base.
const WIDTHS: [usize; 2] = [384, 512];
/// The encoder's tokens in a window of 30 s.
const STEPS: usize = 1500;
const SAMPLES_A_STEP: usize = 320;
/// Half a second of the padding is never thinned.
const SILENCE_KEPT: usize = 25;
/// Of 1,883 words in 19 films, 96% were heard as with a token for every step.
const SILENT_STEPS_A_TOKEN: usize = 11;
const WORDS: &str = "model.decoder.embed_tokens.weight";

/// The silence that fills the rest of a window. Whisper never learnt to do without it.
#[derive(Clone, Copy)]
pub(super) enum Padding {
    /// For scoring written words, which can accuse a film. Thinning lowered a word's log chance by up to 1.4.
    Whole,
    /// A token in its middle stands for each run of steps.
    Thinned,
}

pub(super) struct Whisper {
    pub parameters: Parameters,
    /// Features of a token.
    width: usize,
    /// Of the encoder, and of the decoder.
    layers: usize,
    /// The layer and head of each head that follows the voice.
    alignment_heads: Vec<(usize, usize)>,
    /// Made when the first speech is heard.
    rough_words: OnceLock<Result<RoughTable, String>>,
}

fn gelu(values: &mut [f32]) {
    Gelu {}.map_mut(values);
}

/// What one layer of the decoder attends to.
struct Recall {
    sound_keys: Tokens,
    sound_values: Tokens,
    /// One after another, for each token so far.
    own_keys: Vec<f32>,
    own_values: Vec<f32>,
}

/// The decoder, part of the way through one window of sound.
pub(super) struct Decoder<'a> {
    model: &'a Whisper,
    layers: Vec<Recall>,
    /// Of the sound's tokens.
    log_counts: Vec<f32>,
}

/// What the decoder expects next.
pub(super) struct Prediction {
    state: Vec<f32>,
    pub attention: Attention,
}

impl Whisper {
    pub fn load(path: &Path, alignment_heads: Vec<(usize, usize)>) -> Result<Whisper, String> {
        let parameters = Parameters::map(path, 1e-5)?;
        let width = parameters.tensor("model.encoder.layer_norm.weight")?.len();
        let has_layer =
            |number: &usize| parameters.tensor(&format!("model.decoder.layers.{number}.fc1.weight")).is_ok();
        let layers = (0..).take_while(has_layer).count();
        if !WIDTHS.contains(&width) || layers == 0 {
            return Err("these weights are for a model of another size".into());
        }
        Ok(Whisper { parameters, width, layers, alignment_heads, rough_words: OnceLock::new() })
    }

    /// A score for each token. Those of `wanted` and of the likely ones are exact.
    pub fn logits(&self, prediction: &Prediction, wanted: Option<usize>) -> Result<Vec<f32>, String> {
        let count = self.parameters.tensor(WORDS)?.len() / self.width;
        let rows = |tokens: Range<usize>| self.word_rows(tokens);
        let rough = self.rough_words.get_or_init(|| RoughTable::of(count, self.width, rows));
        rough.as_ref()?.logits(rows, &prediction.state, wanted)
    }

    fn word_rows(&self, tokens: Range<usize>) -> Result<Vec<f32>, String> {
        let rows = self.parameters.part_of(WORDS, tokens.start * self.width..tokens.end * self.width)?;
        rows.ok_or("the table of words has no such token".into())
    }

    /// Encodes up to 30 s.
    pub fn listen(&self, samples: &[f32], padding: Padding) -> Result<Decoder<'_>, String> {
        let model = &self.parameters;
        let (mut sound, log_counts) = self.embedded(samples, padding)?;
        for layer in (0..self.layers).map(|number| format!("model.encoder.layers.{number}")) {
            model.add_self_attention(&layer, "self_attn_layer_norm", &log_counts, &mut sound)?;
            model.add_perceptron(&layer, &format!("{layer}.final_layer_norm"), gelu, &mut sound)?;
        }
        let sound = model.normalised("model.encoder.layer_norm", &sound)?;
        let mut layers = Vec::new();
        for attention in (0..self.layers).map(|number| format!("model.decoder.layers.{number}.encoder_attn")) {
            layers.push(Recall {
                sound_keys: model.linear(&format!("{attention}.k_proj"), &sound)?,
                sound_values: model.linear(&format!("{attention}.v_proj"), &sound)?,
                own_keys: Vec::new(),
                own_values: Vec::new(),
            });
        }
        Ok(Decoder { model: self, layers, log_counts })
    }

    /// The encoder's tokens, and the logarithm of how many each stands for.
    fn embedded(&self, samples: &[f32], padding: Padding) -> Result<(Tokens, Vec<f32>), String> {
        let whole = match padding {
            Padding::Whole => STEPS,
            Padding::Thinned => (samples.len().div_ceil(SAMPLES_A_STEP) + SILENCE_KEPT).min(STEPS),
        };
        let mut sound = spectrogram::of(samples, 2 * (whole + 1).min(STEPS))?;
        for (name, stride) in [("model.encoder.conv1", 1), ("model.encoder.conv2", 2)] {
            sound = self.parameters.linear(name, &taps(&sound, sound.count, stride))?;
            gelu(&mut sound.values);
        }
        let mut filled = Tokens::from_fn(self.width, STEPS, |feature, step| sound.at(feature, step.min(whole - 1)));
        self.parameters.add_positions("model.encoder.embed_positions.weight", 0, &mut filled)?;
        let runs =
            (whole..STEPS).step_by(SILENT_STEPS_A_TOKEN).map(|first| first..STEPS.min(first + SILENT_STEPS_A_TOKEN));
        let runs: Vec<Range<usize>> = (0..whole).map(|step| step..step + 1).chain(runs).collect();
        let middle = |feature: usize, at: usize| filled.at(feature, runs[at].start + runs[at].len() / 2);
        Ok((Tokens::from_fn(self.width, runs.len(), middle), runs.iter().map(|run| (run.len() as f32).ln()).collect()))
    }
}

fn side_by_side(tokens: &[f32], width: usize) -> Tokens {
    Tokens::from_fn(width, tokens.len() / width, |feature, at| tokens[at * width + feature])
}

impl Decoder<'_> {
    /// How many tokens it has been given.
    pub fn position(&self) -> usize {
        self.layers[0].own_keys.len() / self.model.width
    }

    /// Forgets the tokens from `position` on, and keeps the sound.
    pub fn rewind(&mut self, position: usize) {
        for recall in &mut self.layers {
            recall.own_keys.truncate(position * self.model.width);
            recall.own_values.truncate(position * self.model.width);
        }
    }

    pub fn push(&mut self, token: usize) -> Result<Prediction, String> {
        let (model, width, position) = (&self.model.parameters, self.model.width, self.position());
        let mut state = side_by_side(&model.word(WORDS, token, width)?, width);
        model.add_positions("model.decoder.embed_positions.weight", position, &mut state)?;
        let mut attention = Attention::new();
        for (number, recall) in self.layers.iter_mut().enumerate() {
            let layer = format!("model.decoder.layers.{number}");
            let project = |name: &str, input: &Tokens| model.linear(&format!("{layer}.{name}_proj"), input);

            let input = model.normalised(&format!("{layer}.self_attn_layer_norm"), &state)?;
            recall.own_keys.extend(project("self_attn.k", &input)?.values);
            recall.own_values.extend(project("self_attn.v", &input)?.values);
            let (keys, values) = (side_by_side(&recall.own_keys, width), side_by_side(&recall.own_values, width));
            let written = attend(&project("self_attn.q", &input)?, &keys, &values, &[], |_, _| {})?;
            state.add(&project("self_attn.out", &written)?);

            let input = model.normalised(&format!("{layer}.encoder_attn_layer_norm"), &state)?;
            let keep = |head: usize, shares: &[f32]| {
                if self.model.alignment_heads.contains(&(number, head)) {
                    attention.push(shares.to_vec());
                }
            };
            let heard = attend(
                &project("encoder_attn.q", &input)?,
                &recall.sound_keys,
                &recall.sound_values,
                &self.log_counts,
                keep,
            )?;
            state.add(&project("encoder_attn.out", &heard)?);

            model.add_perceptron(&layer, &format!("{layer}.final_layer_norm"), gelu, &mut state)?;
        }
        Ok(Prediction { state: model.normalised("model.decoder.layer_norm", &state)?.values, attention })
    }
}
