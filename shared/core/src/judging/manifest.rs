//! What extraction leaves behind: the tracks, and the frames to judge, each bound to its words. It never changes once written.

use super::inspection::Inspection;
use crate::align::tracks::Tracks;
use crate::document::Document;
use crate::film::media::Media;
use crate::film::scan::{Replay, TICK};
use crate::house_rules::{Frames, HouseRule};
use crate::picture::rect::Rect;
use crate::rule::Rule;
use crate::time::{Span, Time};
use crate::words::words;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The version of perception: of all the code that turns a film and its script into tracks and frames. What an earlier
/// one made is extracted again, and never scored. `tests/perception.rs` says when to raise it.
pub const PERCEPTION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    /// The [`PERCEPTION`] that made it, or 0 if it is from before that was recorded.
    #[serde(default)]
    pub perception: u32,
    pub film: Film,
    /// `None` if it is from before that was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub media: Option<Media>,
    /// `None` for a film audited alone.
    pub script: Option<ScriptSource>,
    /// `None` in version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tracks: Option<Box<Tracks>>,
    /// The SHA-256 of each file of weights that made the tracks.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub weights: BTreeMap<String, String>,
    /// The models that should have made tracks, and could not be had.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_models: Vec<String>,
    /// In order of time.
    pub frames: Vec<Frame>,
    /// The file that holds the render's record, relative to the manifest. `None` if it is from before that was stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    pub replays: Vec<Replay>,
    pub warnings: Vec<String>,
    #[serde(flatten, default, skip_serializing_if = "Option::is_none")]
    pub untracked: Option<Untracked>,
}

/// What version 1 has in place of tracks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Untracked {
    /// Where the scan saw subtitles come and go.
    pub subtitle_zone: Option<Rect>,
    pub has_sound: bool,
    pub lapses: Vec<Lapse>,
}

/// A fault that version 1 decided during extraction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lapse {
    pub rule: Rule,
    pub span: Span,
}

impl Document for Manifest {
    const KIND: &'static str = "manifest";
    const VERSION: u32 = 2;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Film {
    pub name: String,
    pub sha256: String,
    pub duration: Time,
    /// Of the stored frames: upright, with square pixels.
    pub width: usize,
    pub height: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScriptSource {
    pub name: String,
    /// A digest of the script as it was understood.
    pub digest: String,
    pub language: Option<String>,
    /// The cues are a track of the film, for the player to draw.
    pub is_track: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub id: String,
    pub scene: String,
    /// Counts the cuts before it.
    pub shot: usize,
    /// The part of its scene that its shot fills.
    pub piece: Span,
    /// The part of that piece which this frame stands for.
    pub span: Span,
    /// How many more windows it stands for than its own, in which nothing changes.
    #[serde(default)]
    pub further_windows: u32,
    /// The first frame of its piece, which answers for the picture.
    pub leads: bool,
    /// The decoded timestamp.
    pub time: Time,
    /// The instant that its words belong to. Later than `time` only for a frame that is held on screen.
    pub shown_at: Time,
    pub image: String,
    /// A fingerprint that is nearly the same for any encoding of this picture.
    pub picture: String,
    /// Only in version 1: the same shot with no subtitle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bare_image: Option<String>,
    pub narration: String,
    /// The sentence of the narration that is nearest to it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sentence: String,
    /// The narration is the speech model's own words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_heard: bool,
    /// Empty when no cue is shown.
    pub subtitle: String,
    pub cue: Option<Span>,
    /// The cues that are due within a second, which a renderer a little out of step would draw here.
    /// For comparisons in code: no model sees them.
    pub timely_cues: Vec<String>,
    /// Which of the subtitle's words the voice is well inside.
    pub spoken: Option<usize>,
    /// Where its captions are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caption_area: Option<Rect>,
    /// Where any text is, captions too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub text_areas: Vec<Rect>,
    /// Mostly one flat ground, as a slide or a screen is.
    pub is_graphic: bool,
    /// Something moves for most of its piece: the camera, or what it shows.
    #[serde(default)]
    pub moves: bool,
    /// Something moves in its piece before a camera that does not.
    pub is_live_and_fixed: bool,
    /// `None` for a stray frame, and in a manifest from before frames were inspected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inspection: Option<Inspection>,
    /// It flashes by between two ticks. It is kept as proof, and no judge looks at it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_stray: bool,
    /// The suspicions of which it is the proof, and that a vision model can bear out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspected: Vec<Suspected>,
    /// Fields that only version 1 has, kept as they were stored.
    #[serde(flatten)]
    pub retired: BTreeMap<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspected {
    pub rule: Rule,
    pub area: Option<Rect>,
}

impl Frame {
    /// One of the subtitle's words. A spaced `?` is none.
    pub fn word(&self, at: usize) -> &str {
        words(&self.subtitle).get(at).copied().unwrap_or_default()
    }

    /// Empty where the script does not say.
    pub fn spoken_word(&self) -> &str {
        self.spoken.map_or("", |at| self.word(at))
    }

    /// The tick in which it is shown.
    pub(crate) fn instant(&self) -> Span {
        Span::new(self.shown_at, self.shown_at + TICK)
    }

    /// The time for which this frame speaks about its subtitle.
    pub(crate) fn subtitle_span(&self) -> Span {
        self.cue.map_or(self.span, |cue| cue.intersection(self.span))
    }
}

impl Manifest {
    pub fn is_outdated(&self) -> bool {
        self.perception < PERCEPTION
    }

    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.film.width, self.film.height)
    }

    /// Where the captions of `frame` are. Version 1 knows only where they usually are.
    pub fn caption_area(&self, frame: &Frame) -> Option<Rect> {
        let usual = self.untracked.as_ref().and_then(|untracked| untracked.subtitle_zone);
        frame.caption_area.or(usual)
    }

    /// The places of the frames that are shown during `span`.
    pub fn frames_in(&self, span: Span) -> std::ops::Range<usize> {
        let before = |time: Time| self.frames.partition_point(|frame| frame.shown_at < time);
        before(span.start)..before(span.end.max(span.start))
    }

    /// Those of `rules` that are about `frame`.
    pub fn house_rules_for<'a>(&self, frame: &Frame, rules: &'a [HouseRule]) -> Vec<&'a HouseRule> {
        let seen = || self.frames.iter().filter(|own| !own.is_stray).map(|own| &own.id);
        let is_about_it = |rule: &&HouseRule| match rule.frames {
            Frames::All => !frame.is_stray,
            Frames::First => seen().next() == Some(&frame.id),
            Frames::Last => seen().next_back() == Some(&frame.id),
        };
        rules.iter().filter(is_about_it).collect()
    }

    /// Every file that is stored with it, relative to it.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.frames.iter().flat_map(|frame| std::iter::once(&frame.image).chain(&frame.bare_image)).chain(&self.record)
    }
}
