//! What a judge saw in one frame. Judges report; the rules turn reports into findings.

use crate::document::Document;
use crate::looks::Colour;
use crate::money::Usage;
use crate::rect::Rect;
use crate::rules::Rule;
use crate::verdict::Provenance;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Reading>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub affinity: Option<Affinity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub embeddings: Option<Box<Embeddings>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opinion: Option<Opinion>,
}

/// The text in a frame, as a text reader found it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub lines: Vec<TextLine>,
    /// Text where the subtitle is, read in the frame without it, and still there in the frame with it.
    pub beneath: Vec<TextLine>,
    /// The reader misses and misreads so much that only what it does read is evidence.
    pub weak: bool,
    /// Of the frame's cue, if it was found.
    pub looks: Option<Looks>,
    /// The subtitle has empty rectangles in place of glyphs.
    pub has_boxes: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Looks {
    /// Levels at the edge of a stroke.
    pub contrast: u8,
    /// Strokes run into the frame's edge.
    pub is_sliced: bool,
    /// Gaps between strokes that are as wide as a space.
    pub gaps: usize,
    /// For each word, the colour of its light strokes and of its dark ones. Empty where no word is being spoken.
    pub word_colours: Vec<[Option<Colour>; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextLine {
    /// Empty for a line that was located but not read.
    pub text: String,
    /// From 0 to 1.
    pub confidence: f32,
    pub area: Rect,
    /// Pixels from the line's left edge to the middle of each character, where the reader gives them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<i32>,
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

/// The unit vectors behind an [`Affinity`], in hex, with one signed byte of 127ths a dimension.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Embeddings {
    picture: String,
    sentence: String,
}

impl Embeddings {
    pub fn new(picture: &[f32], sentence: &[f32]) -> Embeddings {
        let packed = |vector: &[f32]| {
            hex::encode(vector.iter().map(|value| (value * 127.0).round() as i8 as u8).collect::<Vec<u8>>())
        };
        Embeddings { picture: packed(picture), sentence: packed(sentence) }
    }

    /// The cosine of this picture and the `other` frame's sentence, to about 0.003.
    pub(crate) fn with_sentence_of(&self, other: &Embeddings) -> f32 {
        let [picture, sentence] =
            [&self.picture, &other.sentence].map(|packed| hex::decode(packed).unwrap_or_default());
        picture.iter().zip(sentence).map(|(&a, b)| f32::from(a as i8) * f32::from(b as i8)).sum::<f32>()
            / (127.0 * 127.0)
    }
}

/// What a vision model said of a frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    /// The subtitle as the model saw it, and as it saw it again without the script if the first was not the script's.
    pub sightings: Vec<Sighting>,
    pub picture: PictureFit,
    pub covered_text: String,
    pub claims: Vec<Claim>,
}

/// A subtitle as it was seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub text: String,
    /// The word that a karaoke highlight is on, or empty.
    pub highlighted: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PictureFit {
    Fits,
    Unrelated,
    CannotTell,
}

/// A defect that a model claimed, and whether it claimed it again when asked about that alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub rule: Rule,
    pub held: bool,
}

impl Observation {
    /// `None` if no model claimed this defect.
    pub(crate) fn claim_held(&self, rule: Rule) -> Option<bool> {
        self.opinion.as_ref()?.claims.iter().find(|claim| claim.rule == rule).map(|claim| claim.held)
    }
}

/// How the judging of one frame ended. Written once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub version: u32,
    pub frame: String,
    pub result: Judgement,
    pub usage: Usage,
    /// `None` if no judge was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judged_by: Option<Provenance>,
    /// What users should know about that judge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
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
        Outcome {
            version: Outcome::VERSION,
            frame: frame.to_owned(),
            result,
            usage,
            judged_by: None,
            warnings: Vec::new(),
        }
    }

    pub fn unjudged(frame: &str, reason: &str) -> Outcome {
        Outcome::new(frame, Judgement::Unjudged { reason: reason.to_owned() }, Usage::default())
    }

    /// Why the frame went unjudged.
    pub fn reason(&self) -> Option<&str> {
        match &self.result {
            Judgement::Judged(_) => None,
            Judgement::Unjudged { reason } => Some(reason),
        }
    }

    pub fn observation(&self) -> Option<&Observation> {
        match &self.result {
            Judgement::Judged(observation) => Some(observation),
            Judgement::Unjudged { .. } => None,
        }
    }
}
