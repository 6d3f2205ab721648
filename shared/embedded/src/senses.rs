//! Loads the best reader, and the listener, that a folder of models has.

use crate::Memo;
use crate::listening::Ears;
use crate::ocr::Ocr;
use crate::tesseract::Tesseract;
use crate::weights::{FOR_TEXT, FOR_VOICE, Models, Weights, WeightsError};
use frameaudit_engine::senses::Senses;
use std::sync::Arc;

/// Weights that are there but unusable are an error. Absent ones mean doing without, and `cure` says how to get them.
/// It blocks.
pub fn load_senses(models: &Models, memo: &Memo, cure: &str) -> Result<Senses, WeightsError> {
    models.remove_leftovers();
    let has = |files: &[&Weights]| !files.iter().any(|weights| models.lacks(weights));
    let mut senses = Senses::default();
    if has(&FOR_TEXT) {
        senses.reader = Some(Arc::new(Ocr::load(models, memo)?));
    } else {
        senses.reader = Tesseract::if_installed().map(|reader| Arc::new(reader) as _);
        let consequence = match senses.reader {
            Some(_) => "text was read with tesseract, so subtitle checks are weaker",
            None => "tesseract is not installed either, so no text was read",
        };
        senses.missing_models.push("PP-OCRv6".into());
        senses.warnings.push(format!("the PP-OCRv6 weights are not available (see `{cure}`); {consequence}"));
    }
    if has(&FOR_VOICE) {
        senses.listener = Some(Arc::new(Ears::load(models, memo)?));
    } else {
        senses.missing_models.push("whisper-tiny".into());
        senses.warnings.push(format!(
            "the whisper-tiny weights are not available (see `{cure}`), so the voice was not listened to"
        ));
    }
    Ok(senses)
}
