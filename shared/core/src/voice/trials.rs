//! Rival wordings of a few seconds of speech. A transcript says where to doubt, and their forced scores how surely.

use super::speech::LONGEST_WINDOW;
use super::{HeardWord, VoiceTrack};
use crate::time::{MOMENT, Span, Time};
use crate::words::joined;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Words on each side of the doubted ones. The speech model knows a word by its sentence.
const CONTEXT: usize = 4;

/// Odds under which the sound does not tell two wordings apart. A French "1998" is heard as "1918" at 7 to 1.
pub const LIKELIER: f32 = 100.0;
/// Of the odds against a written clause, as a logarithm. Rendered films that skip one give 20 to 60.
pub const SURELY_UNSAID: f32 = 12.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub span: Span,
    pub language: String,
    /// What was heard, and then its rivals.
    pub texts: Vec<String>,
    /// The sound is played backwards, which keeps its music and loses its words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_backwards: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoredTrial {
    #[serde(flatten)]
    pub trial: Trial,
    /// Of each text, given the sound.
    pub log_probabilities: Vec<f32>,
}

pub fn text_of(words: &[&HeardWord]) -> String {
    joined(words.iter().map(|word| word.text.as_str()))
}

impl VoiceTrack {
    /// Tries each of `rivals` in place of the `doubted` ones among `words`. `None` where the language is not known.
    pub fn trial(&self, words: &[&HeardWord], doubted: Range<usize>, rivals: &[String]) -> Option<Trial> {
        let (first, end) = (doubted.start.saturating_sub(CONTEXT), (doubted.end + CONTEXT).min(words.len()));
        let spoken = words[first..end].iter().map(|word| word.span).reduce(Span::union)?.widened(MOMENT / 2);
        let span = Span::new(spoken.start.max(Time::ZERO), spoken.end);
        let passage = self.passage_at(span.middle()).filter(|passage| passage.has_known_language())?;
        let (before, after) = (text_of(&words[first..doubted.start]), text_of(&words[doubted.end..end]));
        let heard = text_of(&words[doubted]);
        let texts = [&heard].into_iter().chain(rivals).map(|text| joined([before.as_str(), text, &after])).collect();
        (span.length() <= LONGEST_WINDOW).then(|| Trial {
            span,
            language: passage.language.clone(),
            texts,
            is_backwards: false,
        })
    }

    /// `None` if the trial did not run.
    pub fn log_probabilities(&self, trial: &Trial) -> Option<&[f32]> {
        Some(&self.scored.iter().find(|scored| scored.trial == *trial)?.log_probabilities)
    }

    /// How many times likelier what was heard is than its best rival, as a logarithm. `None` if the trial did not run.
    pub fn log_odds(&self, trial: &Trial) -> Option<f32> {
        let (heard, rivals) = self.log_probabilities(trial)?.split_first()?;
        Some(heard - rivals.iter().copied().reduce(f32::max)?)
    }
}
