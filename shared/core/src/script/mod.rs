//! Scripts: what a film is meant to say, and when. Every format is read into one [`Script`].

mod ass;
mod cues;
mod decode;
mod json;
mod markup;
mod narration;
mod pipelines;
mod repetition;
pub mod sidecars;
mod srt;
mod tidy;
mod units;
mod webvtt;

pub use decode::{Decoded, decode_text};

use crate::document::{Document, DocumentError};
use crate::limits::LARGEST_SCRIPT_BYTES;
use crate::time::{Span, Time};
use cues::Cues;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Script {
    pub version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// Ties the script to one render.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub film_sha256: Option<String>,
    #[serde(default, deserialize_with = "null_as_default", skip_serializing_if = "Vec::is_empty")]
    pub scenes: Vec<Scene>,
    #[serde(default, deserialize_with = "null_as_default", skip_serializing_if = "Vec::is_empty")]
    pub subtitles: Vec<Cue>,
    /// The subtitles are what the voice says, and captions may cut those words differently.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub transcript: bool,
    /// All that the voice says, with no times. It is used where there are no scenes and no subtitles.
    #[serde(default, deserialize_with = "null_as_default", skip_serializing_if = "String::is_empty")]
    pub narration: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scene {
    #[serde(default, deserialize_with = "name_or_number")]
    pub id: String,
    pub start: Time,
    pub end: Time,
    #[serde(default, deserialize_with = "null_as_default")]
    pub narration: String,
    #[serde(default, deserialize_with = "null_as_default", skip_serializing_if = "Vec::is_empty")]
    pub subtitles: Vec<Cue>,
}

/// One subtitle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cue {
    pub start: Time,
    pub end: Time,
    pub text: String,
    #[serde(default, deserialize_with = "null_as_default", skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Word {
    pub text: String,
    pub start: Time,
    pub end: Time,
}

fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(json: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(json)?.unwrap_or_default())
}

fn name_or_number<'de, D: Deserializer<'de>>(json: D) -> Result<String, D::Error> {
    match serde_json::Value::deserialize(json)? {
        serde_json::Value::String(name) => Ok(name),
        serde_json::Value::Number(number) => Ok(number.to_string()),
        serde_json::Value::Null => Ok(String::new()),
        _ => Err(serde::de::Error::custom("a scene's id must be a string")),
    }
}

impl Scene {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }
}

impl Cue {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }
}

impl Word {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }
}

impl Document for Script {
    const KIND: &'static str = "script";
}

impl Script {
    pub fn of_cues(subtitles: Vec<Cue>) -> Script {
        Script {
            version: Script::VERSION,
            language: None,
            film_sha256: None,
            scenes: Vec::new(),
            subtitles,
            transcript: false,
            narration: String::new(),
        }
    }

    /// The cues of every scene and of the top level, in order, each once.
    pub fn cues(&self) -> Vec<Cue> {
        let mut cues: Vec<Cue> =
            self.scenes.iter().flat_map(|s| &s.subtitles).chain(&self.subtitles).cloned().collect();
        cues.sort_by_key(|cue| (cue.start, cue.end));
        cues.dedup_by(|a, b| a.span() == b.span() && a.text == b.text);
        cues
    }

    pub fn is_empty(&self) -> bool {
        self.scenes.is_empty() && self.subtitles.is_empty() && self.narration.is_empty()
    }

    /// When the last scene or cue ends.
    pub fn end(&self) -> Time {
        let cues = self.scenes.iter().flat_map(|scene| &scene.subtitles).chain(&self.subtitles);
        cues.map(|cue| cue.end).chain(self.scenes.iter().map(|scene| scene.end)).max().unwrap_or_default()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ScriptError {
    #[error("the script is empty")]
    Empty,
    #[error("the script is larger than the limit of {} MiB", LARGEST_SCRIPT_BYTES >> 20)]
    TooLarge,
    #[error("line 1: this is not script JSON, SRT, WebVTT, ASS or a known kind of transcript")]
    Unrecognised,
    /// JSON with no timed words in it, such as a film's metadata.
    #[error(transparent)]
    OtherJson(DocumentError),
    #[error("{0}")]
    Broken(String),
    #[error(transparent)]
    Json(#[from] DocumentError),
}

/// A script as it was understood, and what had to be skipped or mended on the way.
#[derive(Clone, Debug)]
pub struct ReadScript {
    pub script: Script,
    pub warnings: Vec<String>,
}

/// Reads a script in any supported format and encoding, recognised by its content.
pub fn read(bytes: &[u8]) -> Result<ReadScript, ScriptError> {
    read_with(bytes, read_text)
}

/// As [`read`], but text in no known format is the narration.
pub fn read_or_take_as_narration(bytes: &[u8]) -> Result<ReadScript, ScriptError> {
    read_with(bytes, |text| {
        if text.trim_start().starts_with("WEBVTT") || ass::recognises(text) || narration::is_json_or_srt(text) {
            return read_text(text);
        }
        let narration = narration::spoken(text);
        if narration.is_empty() {
            return Err(ScriptError::Empty);
        }
        Ok(ReadScript { script: Script { narration, ..Script::of_cues(Vec::new()) }, warnings: Vec::new() })
    })
}

fn read_with(bytes: &[u8], reader: fn(&str) -> Result<ReadScript, ScriptError>) -> Result<ReadScript, ScriptError> {
    if bytes.len() > LARGEST_SCRIPT_BYTES {
        return Err(ScriptError::TooLarge);
    }
    let Decoded { text, warning } = decode_text(bytes);
    let mut read = reader(&text)?;
    read.warnings.extend(warning);
    Ok(read)
}

fn read_text(text: &str) -> Result<ReadScript, ScriptError> {
    let opening = text.trim_start();
    if opening.is_empty() {
        return Err(ScriptError::Empty);
    }
    let found = if opening.starts_with("WEBVTT") {
        webvtt::read(text)
    } else if ass::recognises(text) {
        ass::read(text)
    } else if opening.starts_with(['{', '[']) {
        return json::read(text);
    } else if text.contains("->") {
        srt::read(text)
    } else {
        return Err(ScriptError::Unrecognised);
    };
    let has_text = found.cues.iter().any(|(_, cue, _)| !cue.text.is_empty());
    let textless = found.cues.first().map(|(line, ..)| format!("line {line}: this cue has no text"));
    if !has_text && let Some(cause) = found.damage.first().or(textless.as_ref()) {
        return Err(ScriptError::Broken(format!("{cause}; no cue could be read")));
    }
    let mut cues = repetition::join_karaoke(found.cues.into_iter().map(|(_, cue, tags)| (cue, tags)).collect());
    let transcript = repetition::unroll(&mut cues);
    let warnings = found.damage.into_iter().map(|damage| format!("{damage}; skipped")).collect();
    tidy::tidy(Script { transcript, ..Script::of_cues(cues) }, warnings)
}
