//! What extraction leaves behind: the frames to judge, each bound to its words. It never changes once written.

use crate::document::Document;
use crate::rect::Rect;
use crate::time::{Span, Time};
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
    pub warnings: Vec<String>,
}

impl Document for Manifest {
    const KIND: &'static str = "manifest";
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Film {
    pub name: String,
    pub sha256: String,
    pub duration: Time,
    /// Of the stored frames: upright, with square pixels.
    pub width: usize,
    pub height: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// The same shot a moment away, while no cue is shown.
    pub bare_image: Option<String>,
    pub narration: String,
    /// Empty when no cue is shown.
    pub subtitle: String,
    pub cue: Option<Span>,
    /// Its own cue and those just before and after it, which a renderer a little out of step would draw here.
    /// For comparisons in code: no model sees them.
    pub nearby_cues: Vec<String>,
}

impl Frame {
    /// The time for which this frame speaks about its subtitle.
    pub fn subtitle_span(&self) -> Span {
        self.cue.map_or(self.span, |cue| cue.intersection(self.span))
    }
}

impl Manifest {
    /// Every stored image, relative to the manifest.
    pub fn images(&self) -> impl Iterator<Item = &String> {
        self.frames.iter().flat_map(|frame| std::iter::once(&frame.image).chain(&frame.bare_image))
    }
}
