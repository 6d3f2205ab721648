//! SigLIP2 (base, 16-pixel patches, 224 pixels), run straight from its published safetensors file.
//!
//! It has no official ONNX export, so its two encoders are written out here on rten's matrix kernels.

mod layers;
mod tokenizer;

use crate::Memo;
use crate::weights::{Models, SIGLIP, TOKENIZER, WeightsError};
use frameaudit_engine::picture::{self, Picture};
use layers::{Parameters, Tokens, WIDTH};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use tokenizer::{LENGTH, Tokenizer};

const SIDE: usize = 224;
const PATCH: usize = 16;

/// A unit vector.
pub type Embedding = Vec<f32>;
type Awaited = OnceLock<Result<Embedding, String>>;

pub struct Siglip {
    parameters: Parameters,
    models: Models,
    /// Loaded when first needed: a film with no narration never pays for it.
    tokenizer: OnceLock<Result<Tokenizer, String>>,
    /// Frames of one scene, judged at the same moment, wait for one embedding of their sentence.
    sentences: Mutex<HashMap<String, Arc<Awaited>>>,
    memo: Memo,
    pub(crate) sha256: String,
}

pub(crate) fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Siglip {
    pub fn load(models: &Models, memo: &Memo) -> Result<Siglip, WeightsError> {
        Ok(Siglip {
            parameters: Parameters::map(&models.path(&SIGLIP)).map_err(|cause| models.unusable(&SIGLIP, cause))?,
            models: models.clone(),
            tokenizer: OnceLock::new(),
            sentences: Mutex::default(),
            memo: memo.clone(),
            sha256: models.sha256(&SIGLIP, memo)?,
        })
    }

    pub(crate) fn embed_picture(&self, picture: &Picture) -> Result<Embedding, String> {
        let square = picture::resize(picture, SIDE as u32, SIDE as u32);
        self.memo.remember(&[b"picture", self.sha256.as_bytes(), &square], || {
            rten::thread_pool().run(|| self.encode_picture(&square))
        })
    }

    pub(crate) fn embed_sentence(&self, sentence: &str) -> Result<Embedding, String> {
        let slot = {
            let mut sentences = self.sentences.lock().unwrap_or_else(PoisonError::into_inner);
            // A warm Lambda sees sentences without end.
            if sentences.len() > 256 {
                sentences.clear();
            }
            sentences.entry(sentence.to_owned()).or_default().clone()
        };
        let work = || {
            let load = || {
                Tokenizer::load(&self.models.path(&TOKENIZER))
                    .map_err(|cause| self.models.unusable(&TOKENIZER, cause).to_string())
            };
            let ids = self.tokenizer.get_or_init(load).as_ref()?.encode(sentence);
            rten::thread_pool().run(|| self.encode_ids(&ids))
        };
        slot.get_or_init(|| self.memo.remember(&[b"sentence", self.sha256.as_bytes(), sentence.as_bytes()], work))
            .clone()
    }

    fn encode_picture(&self, square: &Picture) -> Result<Embedding, String> {
        let (model, across) = (&self.parameters, SIDE / PATCH);
        let patches = Tokens::from_fn(3 * PATCH * PATCH, across * across, |feature, patch| {
            let (x, y) = (patch % across * PATCH + feature % PATCH, patch / across * PATCH + feature / PATCH % PATCH);
            f32::from(square.get_pixel(x as u32, y as u32)[feature / (PATCH * PATCH)]) / 127.5 - 1.0
        });
        let tokens =
            model.encoder("vision_model", model.linear("vision_model.embeddings.patch_embedding.", &patches)?)?;
        let tokens = model.normalised("vision_model.post_layernorm", &tokens)?;
        Ok(model.attention_pool("vision_model.head", &tokens)?.into_unit_vector())
    }

    fn encode_ids(&self, ids: &[usize; LENGTH]) -> Result<Embedding, String> {
        let model = &self.parameters;
        let table = model.tensor("text_model.embeddings.token_embedding.weight")?;
        if ids.iter().any(|id| (id + 1) * WIDTH > table.len()) {
            return Err("the tokenizer and the model do not belong together".into());
        }
        let tokens = model
            .encoder("text_model", Tokens::from_fn(WIDTH, LENGTH, |feature, at| table[ids[at] * WIDTH + feature]))?;
        let last = model.normalised("text_model.final_layer_norm", &tokens.last())?;
        Ok(model.linear("text_model.head.", &last)?.into_unit_vector())
    }
}
