//! Loads the best OCR, and the speech model, that a folder of models has.

use crate::Memo;
use crate::ocr::PaddleOcr;
use crate::speech::SpeechModels;
use crate::tesseract::Tesseract;
use crate::weights::{
    FOR_DOUBTS, FOR_TEXT, FOR_VOICE, Models, WHISPER, WHISPER_BASE, WHISPER_BASE_SETTINGS, WHISPER_SETTINGS, Weights,
    WeightsError,
};
use frameaudit_engine::track_models::{OnDemand, SpeechRecogniser, TrackModels};
use std::sync::{Arc, OnceLock};

/// Weights that are there but unusable are an error. Absent ones mean doing without, and `cure` says how to get them.
/// It blocks.
pub fn load_track_models(models: &Models, memo: &Memo, cure: &str) -> Result<TrackModels, WeightsError> {
    models.remove_leftovers();
    let has = |files: &[&Weights]| !files.iter().any(|weights| models.lacks(weights));
    let mut track_models = TrackModels::default();
    if has(&FOR_TEXT) {
        track_models.ocr = Some(Arc::new(PaddleOcr::load(models, memo)?));
    } else {
        track_models.ocr = Tesseract::if_installed().map(|ocr| Arc::new(ocr) as _);
        let consequence = match track_models.ocr {
            Some(_) => "text was read with tesseract, so subtitle checks are weaker",
            None => "tesseract is not installed either, so no text was read",
        };
        track_models.missing_models.push("PP-OCRv6".into());
        track_models.warnings.push(format!("the PP-OCRv6 weights are not available (see `{cure}`); {consequence}"));
    }
    if has(&FOR_VOICE) {
        track_models.recogniser = Some(Arc::new(SpeechModels::load(models, memo, &WHISPER, &WHISPER_SETTINGS)?));
        track_models.second_recogniser = Some(second_recogniser(models.clone(), memo.clone(), cure.to_owned()));
    } else {
        track_models.missing_models.push("whisper-tiny".into());
        track_models.warnings.push(format!(
            "the whisper-tiny weights are not available (see `{cure}`), so the voice was not listened to"
        ));
    }
    Ok(track_models)
}

fn second_recogniser(models: Models, memo: Memo, cure: String) -> OnDemand {
    let loaded = OnceLock::new();
    let load = move || {
        if FOR_DOUBTS.iter().any(|weights| models.lacks(weights)) {
            return Err(format!("the whisper-base weights are not available (see `{cure}`)"));
        }
        let recogniser = SpeechModels::load(&models, &memo, &WHISPER_BASE, &WHISPER_BASE_SETTINGS);
        Ok(Arc::new(recogniser.map_err(|error| error.to_string())?) as Arc<dyn SpeechRecogniser>)
    };
    Arc::new(move || loaded.get_or_init(&load).clone())
}
