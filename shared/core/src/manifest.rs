//! What extraction leaves behind: the frames to judge, each bound to its words. It never changes once written.

use crate::document::Document;
use crate::rect::Rect;
use crate::rules::Rule;
use crate::time::{Span, Time};
use crate::words::letters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub film: Film,
    /// `None` for a film audited alone.
    pub script: Option<ScriptSource>,
    /// Where the scan saw subtitles come and go.
    pub subtitle_zone: Option<Rect>,
    /// In order of time.
    pub frames: Vec<Frame>,
    /// Whether anything is heard anywhere in the film.
    pub has_sound: bool,
    pub lapses: Vec<Lapse>,
    pub replays: Vec<Replay>,
    pub warnings: Vec<String>,
}

/// A fault that was measured over the whole timeline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lapse {
    pub rule: Rule,
    pub span: Span,
}

/// Two instants, in different shots, from which the same footage plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub earlier: Time,
    pub later: Time,
}

impl Document for Manifest {
    const KIND: &'static str = "manifest";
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
    /// The first frame of its piece, which answers for the picture.
    pub leads: bool,
    /// The decoded timestamp.
    pub time: Time,
    /// The instant that its words belong to. Later than `time` only for a frame that is held on screen.
    pub shown_at: Time,
    pub image: String,
    /// A fingerprint that is nearly the same for any encoding of this picture.
    pub picture: String,
    /// The same shot a moment away, while no cue is shown.
    pub bare_image: Option<String>,
    pub narration: String,
    /// Empty when no cue is shown.
    pub subtitle: String,
    pub cue: Option<Span>,
    /// Its own cue and those just before and after it, which a renderer a little out of step would draw here or in
    /// the frame without a subtitle.
    /// For comparisons in code: no model sees them.
    pub nearby_cues: Vec<String>,
    /// Of those, the ones that are due within a second of this frame.
    pub timely_cues: Vec<String>,
    /// Which of the subtitle's words the voice is well inside.
    pub spoken: Option<usize>,
    /// Where lettering came or left with the cue.
    pub lettering: Option<Rect>,
    /// The lettering changes while the cue lasts, as under a karaoke highlight.
    pub cue_changes: bool,
    /// Mostly one flat ground, as a slide or a screen is.
    pub is_graphic: bool,
    /// Something moves in its piece before a camera that does not.
    pub is_live_and_fixed: bool,
}

impl Frame {
    /// One of the subtitle's words. A spaced `?` is none.
    pub fn word(&self, at: usize) -> &str {
        self.subtitle.split_whitespace().filter(|word| !letters(word).is_empty()).nth(at).unwrap_or_default()
    }

    /// Empty where the script does not say.
    pub fn spoken_word(&self) -> &str {
        self.spoken.map_or("", |at| self.word(at))
    }

    /// The time for which this frame speaks about its subtitle.
    pub(crate) fn subtitle_span(&self) -> Span {
        self.cue.map_or(self.span, |cue| cue.intersection(self.span))
    }
}

impl Manifest {
    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.film.width, self.film.height)
    }

    /// The places of the frames inside `span` or, for a span past the picture's end, of the last frame.
    pub(crate) fn frames_for(&self, span: Span) -> Vec<usize> {
        let mut inside: Vec<usize> =
            (0..self.frames.len()).filter(|&at| span.contains(self.frames[at].shown_at)).collect();
        if inside.is_empty() && span.end > self.film.duration {
            inside.extend(self.frames.len().checked_sub(1));
        }
        inside
    }

    /// Every stored image, relative to the manifest.
    pub fn images(&self) -> impl Iterator<Item = &String> {
        self.frames.iter().flat_map(|frame| std::iter::once(&frame.image).chain(&frame.bare_image))
    }
}
