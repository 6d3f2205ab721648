//! The models that are written out in Rust, against `tests/reference/values.json`, which their makers' code gave.

use crate::harness::{Scratch, installed_models};
use frameaudit_embedded::{Memo, Siglip, load_track_models};
use frameaudit_engine::picture;
use frameaudit_engine::track_models::Written;
use serde_json::Value;

/// The most by which 8-bit weights move one value of an embedding, whose values are about 0.036.
const EIGHT_BIT_ERROR: f32 = 0.005;

fn reference() -> Value {
    serde_json::from_str(include_str!("../reference/values.json")).unwrap()
}

#[track_caller]
fn assert_near(own: impl IntoIterator<Item = f32>, reference: &Value, tolerance: f32) {
    let reference: Vec<f32> = serde_json::from_value(reference.clone()).unwrap();
    let own: Vec<f32> = own.into_iter().take(reference.len()).collect();
    let is_near = own.iter().zip(&reference).all(|(own, reference)| (own - reference).abs() <= tolerance);
    assert!(own.len() == reference.len() && is_near, "{own:?}\n{reference:?}");
}

#[test]
fn siglip_gives_the_reference_tokens_and_embeddings() {
    let (model, reference) = (Siglip::load(&installed_models(), &Memo::default()).unwrap(), &reference()["siglip"]);
    for sentence in reference["sentences"].as_array().unwrap() {
        let text = sentence["text"].as_str().unwrap();
        let tokens: Vec<usize> = model.tokens(text).unwrap().into_iter().filter(|&token| token != 0).collect();
        assert_eq!(serde_json::json!(tokens), sentence["tokens"]);
        assert_near(model.embed_sentence(text).unwrap(), &sentence["embedding"], EIGHT_BIT_ERROR);
    }
    // JPEG decoders and scalers differ by a level here and there.
    let photo = picture::decode(include_bytes!("../photos/aqueduct.jpg")).unwrap();
    assert_near(model.embed_picture(&photo).unwrap(), &reference["picture"], EIGHT_BIT_ERROR + 0.003);
}

#[test]
fn silero_and_whisper_give_the_reference_chances_and_words() {
    let (scratch, reference) = (Scratch::new(), reference());
    scratch.write("voice.flac", include_bytes!("../voice/eiffel.flac"));
    scratch.ffmpeg("-i voice.flac -f f32le voice.raw");
    let samples: Vec<f32> = scratch.read("voice.raw").as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let recogniser = load_track_models(&installed_models(), &Memo::default(), "").unwrap().recogniser.unwrap();

    assert_near(recogniser.speech_probabilities(&mut samples.iter().copied()).unwrap(), &reference["silero"], 0.01);

    let (heard, reference) = (recogniser.hear(&samples, None).unwrap(), &reference["whisper"]);
    assert_eq!((heard.language.as_str(), Some(heard.text().as_str())), ("en", reference["heard"].as_str()));
    let unspoken = Written { language: "en", text: reference["unspoken"].as_str().unwrap() };
    let tried = recogniser.hear(&samples, Some(unspoken)).unwrap();
    assert_near(tried.words.iter().map(|word| word.probability.ln()), &reference["log_chances"], 0.02);
}
