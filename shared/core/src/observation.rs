//! What a judge saw in one frame. Judges report; the rules turn reports into findings.

use crate::document::Document;
use crate::money::Usage;
use crate::rect::Rect;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Reading>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub affinity: Option<Affinity>,
}

/// The text in a frame, as a text reader found it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub lines: Vec<TextLine>,
    /// Text where the subtitle is, read in the frame without it, and still there in the frame with it.
    pub beneath: Vec<TextLine>,
    /// The reader misses and misreads so much that only what it does read is evidence.
    pub weak: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextLine {
    /// Empty for a line that was located but not read.
    pub text: String,
    /// From 0 to 1.
    pub confidence: f32,
    pub area: Rect,
}

/// How an image-text model relates a picture, with its text painted out, to its narration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Affinity {
    pub cosine: f32,
    /// How plainly the narration names something that a camera could show: about -1 for no, 1 for yes.
    pub concreteness: f32,
    /// How much the picture is a slide, chart or screen rather than a scene, as a difference of cosines.
    pub graphic: f32,
}

/// How the judging of one frame ended. Written once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub version: u32,
    pub frame: String,
    pub result: Judgement,
    pub usage: Usage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    Judged(Observation),
    Unjudged { reason: String },
}

impl Document for Outcome {
    const KIND: &'static str = "frame outcome";
}

impl Outcome {
    pub fn new(frame: &str, result: Judgement, usage: Usage) -> Outcome {
        Outcome { version: Outcome::VERSION, frame: frame.to_owned(), result, usage }
    }

    pub fn observation(&self) -> Option<&Observation> {
        match &self.result {
            Judgement::Judged(observation) => Some(observation),
            Judgement::Unjudged { .. } => None,
        }
    }
}
