//! How likely a text is, given the recogniser's output for a line: the forward pass of CTC.
//!
//! A free reading says where a line differs from its script. This says how surely.

use super::differences::{Difference, shape};
use super::figures::{CURRENCIES, MINUS_SIGNS};
use crate::words::letters;
use unicode_normalization::UnicodeNormalization;

/// The characters that one step of the recogniser may be, with their probabilities. The rest is the blank's.
pub type Step = Vec<(char, f32)>;

/// Characters that are less likely than this are not listed, and are taken to be this likely.
pub const LEAST_LIKELY: f32 = 0.001;

/// How many times likelier `drawn` is than the same text with its `difference` put right, as a logarithm.
pub fn log_odds(steps: &[&Step], drawn: &str, difference: &Difference) -> f32 {
    let mended = [&drawn[..difference.place.start], &difference.written, &drawn[difference.place.end..]].join(" ");
    // Marks count only where they are the whole difference, as in 2.5 and 25.
    let keeps_marks = letters(&difference.drawn) == letters(&difference.written) && !difference.is_only_accents();
    let fold = |character: char| match keeps_marks {
        true if character == ',' || character == '.' => ".".to_owned(),
        true if MINUS_SIGNS.contains(&character) => "-".to_owned(),
        true if CURRENCIES.contains(&character) => character.to_string(),
        _ => shape(&character.to_string()),
    };
    let steps: Vec<Vec<(String, f32)>> = steps.iter().map(|step| folded(step, fold)).collect();
    let score = |text: &str| {
        let labels: Vec<String> = text.nfc().map(fold).filter(|label| !label.is_empty()).collect();
        log_likelihood(&steps, &labels)
    };
    (score(drawn) - score(&mended)) as f32
}

/// How many of its steps a reading may be expected to have wrong. Unlike its confidence, that counts dropped letters.
pub(super) fn slips(steps: &[Step]) -> f32 {
    let likeliest = |step: &Step| {
        let probabilities = step.iter().filter(|(character, _)| *character != ' ').map(|&(_, probability)| probability);
        probabilities.clone().fold(1.0 - probabilities.sum::<f32>(), f32::max)
    };
    steps.iter().map(|step| 1.0 - likeliest(step)).sum()
}

/// Spaces and punctuation become part of the blank.
fn folded(step: &Step, fold: impl Fn(char) -> String) -> Vec<(String, f32)> {
    let labelled = step.iter().map(|&(character, probability)| (fold(character), probability));
    labelled.filter(|(label, _)| !label.is_empty()).collect()
}

fn log_likelihood(steps: &[Vec<(String, f32)>], labels: &[String]) -> f64 {
    // Even states are the blanks around the labels, and odd ones the labels.
    let mut states = vec![0.0; 2 * labels.len() + 1];
    states[0] = 1.0;
    let mut log_scale = 0.0;
    for step in steps {
        let sum_of = |is_meant: &dyn Fn(&String) -> bool| -> f32 {
            step.iter().filter(|(label, _)| is_meant(label)).map(|(_, probability)| probability).sum()
        };
        for at in (0..states.len()).rev() {
            let label = (at % 2 == 1).then(|| &labels[at / 2]);
            let probability = label.map_or(1.0 - sum_of(&|_| true), |label| sum_of(&|other| other == label));
            // A label may follow the one before with no blank between them, unless it is the same.
            let skips_blank = at / 2 > 0 && label.is_some_and(|label| *label != labels[at / 2 - 1]);
            let from = at.saturating_sub(1 + usize::from(skips_blank));
            states[at] = states[from..=at].iter().sum::<f64>() * f64::from(probability.max(LEAST_LIKELY));
        }
        let total: f64 = states.iter().sum();
        states.iter_mut().for_each(|state| *state /= total);
        log_scale += total.ln();
    }
    log_scale + states.iter().rev().take(2).sum::<f64>().max(f64::MIN_POSITIVE).ln()
}

#[test]
fn the_odds_against_the_script_are_those_of_the_letters_that_differ() {
    let odds = |drawn: &str, written: &str, doubted: Option<(char, char)>| {
        let step = |character: char| match doubted {
            Some((read, other)) if read == character => vec![(read, 0.8), (other, 0.2)],
            _ => vec![(character, 1.0)],
        };
        let steps: Vec<Step> = drawn.chars().flat_map(|character| [step(character), Vec::new()]).collect();
        let difference = &super::differences::between(drawn, written)[0];
        log_odds(&steps.iter().collect::<Vec<_>>(), drawn, difference).exp()
    };
    assert!((3.5..4.5).contains(&odds("Sells 48 loaves.", "sells 49 loaves", Some(('8', '9')))));
    assert!(odds("Sells 48 loaves.", "sells 49 loaves", Some(('8', '3'))) > 200.0);
    for (drawn, written) in
        [("25 kg", "2.5 kg"), ("2.5 kg", "25 kg"), ("$4", "€4"), ("at 4", "at -4"), ("cafe", "café"), ("do", "do not")]
    {
        assert!(odds(drawn, written, None) > 200.0, "{drawn}");
    }
}
