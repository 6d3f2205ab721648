//! The models that make a film's text and voice tracks. They block.

use frameaudit_core::align::tracks::Tracks;
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_core::text::Ocr;
use frameaudit_core::voice::Passage;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// Loads a speech model when it is first needed, or says why it cannot.
pub type OnDemand = Arc<dyn Fn() -> Result<Arc<dyn SpeechRecogniser>, String> + Send + Sync>;

/// Whichever of them this machine has. `--judge none` uses neither.
#[derive(Clone, Default)]
pub struct TrackModels {
    pub ocr: Option<Arc<dyn OcrModel>>,
    pub recogniser: Option<Arc<dyn SpeechRecogniser>>,
    /// A larger one, for words that the first leaves in doubt.
    pub second_recogniser: Option<OnDemand>,
    /// The names of the models that the judge uses, and that could not be had.
    pub missing_models: Vec<String>,
    /// How to get those.
    pub warnings: Vec<String>,
    /// How long reading and listening may take for one film. What is left then is listed as not checked.
    pub time_limit: Option<Duration>,
}

impl TrackModels {
    /// Whether they have a model that `manifest` was made without, or with other weights.
    pub fn perceive_more_than(&self, manifest: &Manifest) -> bool {
        let has_other_weights = self.weights().iter().any(|(name, sha256)| manifest.weights.get(name) != Some(sha256));
        // tesseract has no weights to tell it by.
        let was_read = manifest.tracks.as_ref().is_some_and(|tracks| tracks.text.is_some());
        has_other_weights || (self.ocr.is_some() && !was_read)
    }

    /// The same as [`TrackModels::weights`], with the second speech model's if it had a part in `tracks`.
    pub fn weights_behind(&self, tracks: &Tracks) -> BTreeMap<String, String> {
        let was_used = tracks.voice.as_ref().is_some_and(|voice| !voice.reheard.is_empty());
        let second = self.second_recogniser.iter().filter(|_| was_used).filter_map(|load| load().ok());
        self.weights().into_iter().chain(second.flat_map(|recogniser| recogniser.weights())).collect()
    }

    /// The SHA-256 of each file of weights, by its name.
    pub fn weights(&self) -> BTreeMap<String, String> {
        let of_ocr = self.ocr.iter().flat_map(|ocr| ocr.weights());
        of_ocr.chain(self.recogniser.iter().flat_map(|recogniser| recogniser.weights())).collect()
    }
}

pub trait OcrModel: Ocr + Send + Sync {
    /// Whether it misses so much that only what it does read is evidence.
    fn is_weak(&self) -> bool;
    fn weights(&self) -> BTreeMap<String, String>;
}

/// Words to try against a sound.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub language: &'a str,
    pub text: &'a str,
}

/// Samples are from -1 to 1, at `voice::SAMPLE_RATE`.
pub trait SpeechRecogniser: Send + Sync {
    /// For each `voice::SPEECH_STEP_SAMPLES`, the probability that they are speech.
    fn speech_probabilities(&self, samples: &mut (dyn Iterator<Item = f32> + Send)) -> Result<Vec<f32>, String>;
    /// What up to 30 s say or, given `written` words, when and how likely each of those is. Times are from its start.
    fn hear(&self, samples: &[f32], written: Option<Written>) -> Result<Passage, String>;
    /// For each of `texts`, the logarithm of the probability that up to 30 s say it.
    fn score(&self, samples: &[f32], language: &str, texts: &[String]) -> Result<Vec<f32>, String>;
    /// Gives back memory after a film. It can be used again.
    fn rest(&self);
    fn weights(&self) -> BTreeMap<String, String>;
}
