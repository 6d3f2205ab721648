//! Reading one line: greedy CTC over the recogniser's output.

use crate::convnet::Network;
use crate::weights::{ALPHABET, Models, WeightsError};
use frameaudit_core::text::Reading;
use frameaudit_core::text::forced::{LEAST_LIKELY, Step};
use frameaudit_engine::picture::{self, Picture};
use rten_tensor::prelude::*;
use serde::Deserialize;

pub(super) const HEIGHT: u32 = 48;
/// About 130 letters. A longer line is squeezed.
const WIDEST: u32 = 2400;
/// A narrow space spreads its likelihood over several steps, and wins none. Inside a word they sum to under 0.05.
const LIKELY_SPACE: f32 = 0.2;

/// What each class of the model stands for: the blank first, and the space last.
pub(super) fn alphabet(model: &Network, models: &Models) -> Result<Vec<String>, WeightsError> {
    if let Some(listed) = model.metadata.get("character") {
        return Ok(classes_of(listed.split('\n').map(str::to_owned).collect()));
    }
    let yaml = std::fs::read(models.path(&ALPHABET)).map_err(|error| models.error(&ALPHABET, error))?;
    let classes = classes_of(listed_in(&yaml).map_err(|error| models.unusable(&ALPHABET, error))?);
    // A list that was cut short is still valid YAML, and only reading a line shows that it does not fit the model.
    line(model, &classes, &Picture::new(16, HEIGHT)).map_err(|cause| models.unusable(&ALPHABET, cause))?;
    Ok(classes)
}

fn classes_of(letters: Vec<String>) -> Vec<String> {
    [vec![String::new()], letters, vec![" ".to_owned()]].concat()
}

fn listed_in(yaml: &[u8]) -> Result<Vec<String>, serde_yaml_ng::Error> {
    #[derive(Deserialize)]
    struct Settings {
        #[serde(rename = "PostProcess")]
        decoding: Decoding,
    }
    #[derive(Deserialize)]
    struct Decoding {
        character_dict: Vec<String>,
    }
    Ok(serde_yaml_ng::from_slice::<Settings>(yaml)?.decoding.character_dict)
}

pub(super) fn line(model: &Network, alphabet: &[String], picture: &Picture) -> Result<Reading, String> {
    let width = (picture.width() * HEIGHT / picture.height().max(1)).clamp(16, WIDEST);
    let steps = super::run(
        model,
        &picture::resize(picture, width, HEIGHT),
        width.next_multiple_of(8) as usize,
        HEIGHT as usize,
    )?;
    if steps.shape().last() != Some(&alphabet.len()) {
        return Err("the text recogniser and its alphabet do not belong together".into());
    }
    let (mut text, mut probabilities, mut previous) = (String::new(), Vec::new(), 0);
    let (steps, mut columns) = (steps.into_data(), Vec::new());
    let step_width = width.next_multiple_of(8) as f32 * picture.width() as f32
        / width as f32
        / (steps.len() / alphabet.len()) as f32;
    let (mut space, mut listed) = (0.0, Vec::new());
    for (at, step) in steps.chunks_exact(alphabet.len()).enumerate() {
        let (class, probability) = likeliest(step);
        listed.push(likely_characters(step, alphabet, (class, probability)));
        space += step[alphabet.len() - 1];
        if class != 0 && class != previous && !(text.is_empty() && alphabet[class].trim().is_empty()) {
            let parts_words =
                text.ends_with(char::is_alphanumeric) && alphabet[class].starts_with(char::is_alphanumeric);
            if std::mem::take(&mut space) >= LIKELY_SPACE && parts_words {
                columns.push((at as f32 * step_width) as i32);
                text.push(' ');
            }
            columns.extend(alphabet[class].chars().map(|_| ((at as f32 + 0.5) * step_width) as i32));
            text.push_str(&alphabet[class]);
            probabilities.push(probability);
        }
        previous = class;
    }
    let confidence = probabilities.iter().sum::<f32>() / probabilities.len().max(1) as f32;
    text.truncate(text.trim_end().len());
    columns.truncate(text.chars().count());
    // One blank between two characters says as much as many.
    listed.dedup_by(|next, last| next.is_empty() && last.is_empty());
    Ok(Reading { text, confidence, steps: listed, columns, ..Reading::default() })
}

/// `likeliest` is the step's likeliest class, and its probability.
fn likely_characters(probabilities: &[f32], alphabet: &[String], likeliest: (usize, f32)) -> Step {
    let is_alone = likeliest.1 > 1.0 - LEAST_LIKELY;
    let classes = if is_alone { likeliest.0..likeliest.0 + 1 } else { 0..alphabet.len() };
    let likely = classes.filter(|&class| probabilities[class] >= LEAST_LIKELY);
    let rounded = |class: usize| (probabilities[class] / LEAST_LIKELY).round() * LEAST_LIKELY;
    likely.filter_map(|class| Some((alphabet[class].chars().next()?, rounded(class)))).collect()
}

/// Over half of all steps are blank, and a class with most of the probability ends the search among the 18,000.
fn likeliest(probabilities: &[f32]) -> (usize, f32) {
    let mut best = (0, 0.0);
    for (class, &probability) in probabilities.iter().enumerate() {
        if probability > best.1 {
            best = (class, probability);
            if probability > 0.5 {
                break;
            }
        }
    }
    best
}

#[cfg(test)]
mod tests {
    #[test]
    fn yaml_scalars_that_look_like_other_types_are_letters() {
        let yaml = "Global:\n  name: x\nPostProcess:\n  name: CTCLabelDecode\n  character_dict:\n  - '!'\n  - ''''\n  - \\\n  - '0'\n  - y\n  - '~'\n  - \u{3000}\n";
        assert_eq!(super::listed_in(yaml.as_bytes()).unwrap(), ["!", "'", "\\", "0", "y", "~", "\u{3000}"]);
    }
}
