//! The speech model: Silero VAD finds speech, and Whisper gives its language and its words with their times.

mod logits;
mod silero;
mod spectrogram;
mod spelling;
mod timing;
mod whisper;

use crate::Memo;
use crate::byte_pairs::Vocabulary;
use crate::transformer::Tokens;
use crate::weights::{Models, WHISPER_TOKENIZER, Weights, WeightsError};
use frameaudit_core::time::{Span, Time};
use frameaudit_core::voice::{HeardWord, Passage, SAMPLE_RATE};
use frameaudit_core::words::is_unspaced;
use frameaudit_engine::track_models::{SpeechRecogniser, Written};
use serde::Deserialize;
use silero::Silero;
use spelling::Spelling;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use timing::Attention;
use whisper::{Decoder, Padding, Whisper};

/// Half of the decoder's positions, as in the reference. Fast Chinese has about 200 in 30 s.
const MOST_TOKENS: usize = 224;
/// The encoder gives one token for this much sound.
const STEP: Time = Time::from_millis(20);

/// In the OCR's pool, a thread that waited for half of a layer would take up a whole passage, and the layer would wait.
static THREADS: LazyLock<rten::ThreadPool> =
    LazyLock::new(|| rten::ThreadPool::with_num_threads(rten::thread_pool().run(rayon::current_num_threads)));

/// `generation_config.json`.
#[derive(Deserialize)]
struct Settings {
    alignment_heads: Vec<(usize, usize)>,
    decoder_start_token_id: usize,
    eos_token_id: usize,
    no_timestamps_token_id: usize,
    /// By names such as `<|en|>`.
    lang_to_id: BTreeMap<String, usize>,
    task_to_id: Tasks,
    suppress_tokens: Vec<usize>,
    begin_suppress_tokens: Vec<usize>,
}

#[derive(Deserialize)]
struct Tasks {
    transcribe: usize,
}

pub struct SpeechModels {
    silero: Silero,
    whisper: Whisper,
    settings: Settings,
    spelling: Spelling,
    memo: Memo,
    name: String,
    sha256: String,
}

/// One token of a transcript.
struct Said {
    token: usize,
    log_probability: f32,
}

impl SpeechModels {
    /// It blocks.
    pub fn load(
        models: &Models,
        memo: &Memo,
        weights: &Weights,
        settings: &Weights,
    ) -> Result<SpeechModels, WeightsError> {
        let json = std::fs::read(models.path(settings)).map_err(|error| models.error(settings, error))?;
        let settings: Settings = serde_json::from_slice(&json).map_err(|error| models.unusable(settings, error))?;
        let vocabulary = Vocabulary::load(&models.path(&WHISPER_TOKENIZER));
        let whisper = Whisper::load(&models.path(weights), settings.alignment_heads.clone());
        Ok(SpeechModels {
            silero: Silero::new(),
            whisper: whisper.map_err(|cause| models.unusable(weights, cause))?,
            spelling: Spelling::new(vocabulary.map_err(|error| models.unusable(&WHISPER_TOKENIZER, error))?),
            settings,
            memo: memo.clone(),
            name: weights.name(),
            sha256: models.sha256(weights, memo)?,
        })
    }

    /// A decoder that is ready for a transcript's first token, with the language that it is in, and its probability.
    fn prompted(
        &self,
        samples: &[f32],
        padding: Padding,
        language: Option<&str>,
    ) -> Result<(Decoder<'_>, String, f32), String> {
        let mut decoder = self.whisper.listen(samples, padding)?;
        let opening = decoder.push(self.settings.decoder_start_token_id)?;
        let (language, token, probability) = self.language(&self.whisper.logits(&opening, None)?, language)?;
        decoder.push(token)?;
        decoder.push(self.settings.task_to_id.transcribe)?;
        Ok((decoder, language, probability))
    }

    fn log_probabilities(&self, samples: &[f32], language: &str, texts: &[String]) -> Result<Vec<f32>, String> {
        let (mut decoder, ..) = self.prompted(samples, Padding::Whole, Some(language))?;
        let (prompt, end) = (decoder.position(), self.settings.eos_token_id);
        let mut scores = Vec::new();
        for text in texts {
            decoder.rewind(prompt);
            let (mut last, mut score) = (self.settings.no_timestamps_token_id, 0.0);
            for token in self.spelling.encode(text).into_iter().take(MOST_TOKENS).chain([end]) {
                let mut logits = self.whisper.logits(&decoder.push(last)?, Some(token))?;
                logits.truncate(end + 1);
                score += log_probability(&logits, token);
                last = token;
            }
            scores.push(score);
        }
        Ok(scores)
    }

    fn transcribe(&self, samples: &[f32], written: Option<Written>) -> Result<Passage, String> {
        let settings = &self.settings;
        let padding = if written.is_some() { Padding::Whole } else { Padding::Thinned };
        let (mut decoder, language, language_probability) =
            self.prompted(samples, padding, written.map(|text| text.language))?;
        let forced = written.map(|written| self.spelling.encode(written.text));
        let mut said: Vec<Said> = Vec::new();
        let mut attention: Vec<Attention> = Vec::new();
        let mut token = settings.no_timestamps_token_id;
        loop {
            let next = decoder.push(token)?;
            let due = forced.as_ref().map(|tokens| tokens.get(said.len()).copied().unwrap_or(settings.eos_token_id));
            let mut logits = self.whisper.logits(&next, due)?;
            attention.push(next.attention);
            logits.truncate(settings.eos_token_id + 1);
            token = due.unwrap_or_else(|| self.likeliest(&mut logits, said.is_empty()));
            if token == settings.eos_token_id || said.len() == MOST_TOKENS || (forced.is_none() && is_stuck(&said)) {
                break;
            }
            said.push(Said { token, log_probability: log_probability(&logits, token) });
        }
        let length = Time::from_millis((samples.len() * 1000 / SAMPLE_RATE) as i64);
        let steps = ((length.millis() / STEP.millis()) as usize).clamp(1, 1500);
        let words = self.words(&said, &timing::starts(&attention, steps));
        Ok(Passage { span: Span::new(Time::ZERO, length), language, language_probability, words })
    }

    /// The code, token and probability of the `wanted` language, or else of the likeliest.
    fn language(&self, logits: &[f32], wanted: Option<&str>) -> Result<(String, usize, f32), String> {
        let known = self.settings.lang_to_id.iter().filter(|(_, token)| **token < logits.len());
        let known: Vec<(&str, usize)> =
            known.map(|(name, &token)| (name.trim_matches(['<', '|', '>']), token)).collect();
        let own: Vec<f32> = known.iter().map(|&(_, token)| logits[token]).collect();
        let named = known.iter().position(|(code, _)| Some(*code) == wanted);
        let at = named.or(largest(&own)).ok_or("the speech model's settings name no language")?;
        Ok((known[at].0.to_owned(), known[at].1, log_probability(&own, at).exp()))
    }

    fn likeliest(&self, logits: &mut [f32], is_first: bool) -> usize {
        let at_first = if is_first { &self.settings.begin_suppress_tokens[..] } else { &[] };
        for &token in self.settings.suppress_tokens.iter().chain(at_first) {
            if let Some(logit) = logits.get_mut(token) {
                *logit = f32::NEG_INFINITY;
            }
        }
        largest(logits).unwrap_or(self.settings.eos_token_id)
    }

    /// `starts` has one more entry than `said`, for the end. In a script with no spaces, a word is a token's worth.
    fn words(&self, said: &[Said], starts: &[usize]) -> Vec<HeardWord> {
        let mut words = Vec::new();
        let mut bytes: Vec<u8> = Vec::new();
        let mut first = 0;
        for (at, own) in said.iter().enumerate() {
            bytes.extend(self.spelling.bytes(own.token));
            let next = said.get(at + 1).map(|next| self.spelling.bytes(next.token));
            let ends_unspaced = str::from_utf8(&bytes).is_ok_and(|text| text.chars().any(is_unspaced));
            if ends_unspaced || next.is_none_or(|next| next.starts_with(b" ")) {
                let sum: f32 = said[first..=at].iter().map(|said| said.log_probability).sum();
                // A stop is given the pause after its word.
                let is_spoken =
                    |&place: &usize| !self.spelling.bytes(said[place].token).iter().all(u8::is_ascii_punctuation);
                let last = (first..=at).rfind(is_spoken).unwrap_or(at);
                words.push(HeardWord {
                    text: String::from_utf8_lossy(&bytes).trim().to_owned(),
                    span: Span::new(STEP * starts[first] as i64, STEP * starts[last + 1] as i64),
                    probability: (sum / (at + 1 - first) as f32).exp(),
                });
                bytes.clear();
                first = at + 1;
            }
        }
        words
    }
}

impl SpeechRecogniser for SpeechModels {
    fn speech_probabilities(&self, samples: &mut (dyn Iterator<Item = f32> + Send)) -> Result<Vec<f32>, String> {
        THREADS.run(|| self.silero.probabilities(samples))
    }

    fn hear(&self, samples: &[f32], written: Option<Written>) -> Result<Passage, String> {
        let known = written.map(|written| format!("{} {}", written.language, written.text)).unwrap_or_default();
        let key = [b"hear", self.sha256.as_bytes(), known.as_bytes(), bytemuck::cast_slice(samples)];
        self.memo.remember(&key, || THREADS.run(|| self.transcribe(samples, written)))
    }

    fn score(&self, samples: &[f32], language: &str, texts: &[String]) -> Result<Vec<f32>, String> {
        let known = format!("{language} {texts:?}");
        let key = [b"score", self.sha256.as_bytes(), known.as_bytes(), bytemuck::cast_slice(samples)];
        self.memo.remember(&key, || THREADS.run(|| self.log_probabilities(samples, language, texts)))
    }

    fn rest(&self) {
        self.whisper.parameters.page_out();
    }

    fn weights(&self) -> BTreeMap<String, String> {
        BTreeMap::from([(self.name.clone(), self.sha256.clone())])
    }
}

fn largest(values: &[f32]) -> Option<usize> {
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b]))
}

fn log_probability(logits: &[f32], at: usize) -> f32 {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    // Nearly all of the 50,000 are too unlikely to count, and `exp` is slow.
    let sum: f32 = logits.iter().filter(|&&logit| logit > top - 16.0).map(|logit| (logit - top).exp()).sum();
    logits.get(at).map_or(f32::MIN, |logit| logit - top - sum.ln())
}

/// Whether the last tokens are one run, four times over. On sound that it cannot follow, Whisper goes on so for ever.
fn is_stuck(said: &[Said]) -> bool {
    (1..=said.len() / 4).any(|period| {
        let repeated = (3 * period).max(12);
        said.len() >= repeated + period
            && (said.len() - repeated..said.len()).all(|at| said[at].token == said[at - period].token)
    })
}

/// What a convolution of three taps multiplies: each feature just before, at and after every `stride`th token. The
/// tokens are series of `length`, with zeros beyond the ends of each.
fn taps(input: &Tokens, length: usize, stride: usize) -> Tokens {
    let results = length.div_ceil(stride);
    Tokens::from_fn(input.width() * 3, input.count / length * results, |row, at| {
        match (at % results * stride + row % 3).checked_sub(1) {
            Some(place) if place < length => input.at(row / 3, at / results * length + place),
            _ => 0.0,
        }
    })
}
