//! SigLIP2 (base, 16-pixel patches, 224 pixels), run from an 8-bit copy of its published weights.
//!
//! It has no official ONNX export, so its two encoders are written out here on rten's matrix kernels.

pub(crate) mod quantise;
mod tokenizer;
mod towers;

use crate::Memo;
use crate::byte_pairs::Vocabulary;
use crate::parameters::Parameters;
use crate::weights::{Models, SIGLIP, SIGLIP_INT8, TOKENIZER, WeightsError};
use frameaudit_engine::picture::{self, Picture};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use towers::SIDE;

/// A unit vector.
pub type Embedding = Vec<f32>;
type Awaited = OnceLock<Result<Embedding, String>>;

pub struct Siglip {
    parameters: Parameters,
    models: Models,
    /// Loaded when first needed: a film with no narration never pays for it.
    tokenizer: OnceLock<Result<Vocabulary, String>>,
    /// Frames of one scene, judged at the same moment, wait for one embedding of their sentence.
    sentences: Mutex<HashMap<String, Arc<Awaited>>>,
    memo: Memo,
    /// Of the 32-bit file, even if that is gone.
    pub(crate) sha256: String,
    /// Tells the cached answers of the two precisions apart.
    identity: String,
}

pub(crate) fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Siglip {
    pub fn load(models: &Models, memo: &Memo) -> Result<Siglip, WeightsError> {
        // A folder that has the 32-bit file and cannot be written to works too, in more time and memory.
        let weights = if models.quantise_siglip(memo).is_ok() { &SIGLIP_INT8 } else { &SIGLIP };
        let unusable = |cause: String| models.unusable(weights, cause);
        let parameters = Parameters::map(&models.path(weights), 1e-6).map_err(unusable)?;
        parameters.tensor("vision_model.head.probe").map_err(unusable)?;
        let sha256 = match parameters.source_sha256() {
            Some(sha256) => sha256.clone(),
            None => models.sha256(weights, memo)?,
        };
        Ok(Siglip {
            identity: format!("{sha256} {}", weights.file),
            parameters,
            models: models.clone(),
            tokenizer: OnceLock::new(),
            sentences: Mutex::default(),
            memo: memo.clone(),
            sha256,
        })
    }

    pub fn embed_picture(&self, picture: &Picture) -> Result<Embedding, String> {
        let square = picture::resize(picture, SIDE as u32, SIDE as u32);
        self.memo.remember(&[b"picture", self.identity.as_bytes(), &square], || {
            rten::thread_pool().run(|| towers::picture(&self.parameters, &square)).map(unit_vector)
        })
    }

    pub fn tokens(&self, sentence: &str) -> Result<[usize; tokenizer::LENGTH], String> {
        let load = || {
            Vocabulary::load(&self.models.path(&TOKENIZER))
                .map_err(|cause| self.models.unusable(&TOKENIZER, cause).to_string())
        };
        Ok(tokenizer::encode(self.tokenizer.get_or_init(load).as_ref()?, sentence))
    }

    pub fn embed_sentence(&self, sentence: &str) -> Result<Embedding, String> {
        let slot = {
            let mut sentences = self.sentences.lock().unwrap_or_else(PoisonError::into_inner);
            // A warm Lambda sees sentences without end.
            if sentences.len() > 256 {
                sentences.clear();
            }
            sentences.entry(sentence.to_owned()).or_default().clone()
        };
        let work = || {
            let ids = self.tokens(sentence)?;
            rten::thread_pool().run(|| towers::sentence(&self.parameters, &ids)).map(unit_vector)
        };
        slot.get_or_init(|| self.memo.remember(&[b"sentence", self.identity.as_bytes(), sentence.as_bytes()], work))
            .clone()
    }
}

fn unit_vector(values: Vec<f32>) -> Embedding {
    let length = cosine(&values, &values).sqrt();
    values.into_iter().map(|value| value / length).collect()
}
