//! Scripts: what a film is meant to say, and when. Every format is read into one [`Script`].

mod ass;
mod decode;
mod markup;
mod pipelines;
mod repetition;
mod srt;
mod tidy;
mod webvtt;

pub use decode::decode_text;

use crate::document::{Document, DocumentError};
use crate::limits::LARGEST_SCRIPT_BYTES;
use crate::time::{Span, Time};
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

/// What a subtitle format's reader found.
#[derive(Default)]
struct Cues {
    /// Each with its line, and the places of its tags.
    cues: Vec<(usize, Cue, Vec<usize>)>,
    damage: Vec<String>,
}

impl Cues {
    fn damaged(&mut self, line: usize, cause: impl std::fmt::Display) {
        self.damage.push(format!("line {line}: {cause}"));
    }

    fn add(&mut self, line: usize, cue: Cue, raw: &str) {
        match cue.end < cue.start {
            true => self.damaged(line, "the cue ends before it starts"),
            false => self.cues.push((line, cue, repetition::tag_places(raw))),
        }
    }

    /// Files that were joined end to end start again from zero, and nothing says where the later parts belong.
    fn drop_after_restart(&mut self) {
        let overlaps = |cue: &Cue, other: &Cue| {
            cue.span().overlap(other.span()) * 2 > cue.span().length().min(other.span().length())
        };
        let restarts = |&at: &usize| {
            let (cue, first) = (&self.cues[at].1, &self.cues[0].1);
            cue.start < first.end
                && cue.end <= self.cues[at - 1].1.start
                && self.cues[..at].iter().take(5).any(|(_, other, _)| overlaps(cue, other))
        };
        if let Some(at) = (2..self.cues.len()).find(restarts) {
            let rest = self.cues.split_off(at);
            self.damaged(
                rest[0].0,
                format_args!("the times start again from zero, so the {} cues from here on have no place", rest.len()),
            );
        }
    }
}

/// Reads a script in any supported format and encoding, recognised by its content.
pub fn read(bytes: &[u8]) -> Result<ReadScript, ScriptError> {
    if bytes.len() > LARGEST_SCRIPT_BYTES {
        return Err(ScriptError::TooLarge);
    }
    let text = decode_text(bytes);
    let opening = text.trim_start();
    if opening.is_empty() {
        return Err(ScriptError::Empty);
    }
    let found = if opening.starts_with("WEBVTT") {
        webvtt::read(&text)
    } else if ass::recognises(&text) {
        ass::read(&text)
    } else if opening.starts_with(['{', '[']) {
        return read_json(&text);
    } else if text.contains("->") {
        srt::read(&text)
    } else {
        return Err(ScriptError::Unrecognised);
    };
    if let Some(first) = found.damage.first().filter(|_| found.cues.is_empty()) {
        return Err(ScriptError::Broken(format!("{first}; no cue could be read")));
    }
    let mut cues = repetition::join_karaoke(found.cues.into_iter().map(|(_, cue, tags)| (cue, tags)).collect());
    let transcript = repetition::unroll(&mut cues);
    let warnings = found.damage.into_iter().map(|damage| format!("{damage}; skipped")).collect();
    tidy::tidy(Script { transcript, ..Script::of_cues(cues) }, warnings)
}

/// As [`read`], but text in no known format is the narration.
pub fn read_or_take_as_narration(bytes: &[u8]) -> Result<ReadScript, ScriptError> {
    match read(bytes) {
        Err(ScriptError::Unrecognised) => {
            let narration = crate::words::single_spaced(&decode_text(bytes));
            Ok(ReadScript { script: Script { narration, ..Script::of_cues(Vec::new()) }, warnings: Vec::new() })
        }
        other => other,
    }
}

fn read_json(text: &str) -> Result<ReadScript, ScriptError> {
    let json: serde_json::Value =
        serde_json::from_str(text).map_err(|cause| DocumentError::Invalid { kind: Script::KIND, cause })?;
    let is_own = ["scenes", "subtitles", "narration"].iter().any(|field| json.get(field).is_some());
    match pipelines::read(&json).filter(|_| !is_own) {
        Some((cues, _)) if cues.is_empty() => {
            Err(ScriptError::Broken("no entry of this transcript has both text and times".into()))
        }
        Some((cues, warnings)) => {
            let language = json["language"].as_str().or(json["result"]["language"].as_str()).map(str::to_owned);
            tidy::tidy(Script { language, transcript: true, ..Script::of_cues(cues) }, warnings)
        }
        None if is_own || json.get("version").is_some() => tidy::tidy(Script::from_json(text.as_bytes())?, Vec::new()),
        None => Err(ScriptError::Unrecognised),
    }
}
