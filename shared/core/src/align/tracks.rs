//! All that was perceived of a film, and its script, as plain data. The rules need nothing else but the judge's view.

use crate::film::PictureTrack;
use crate::film::damage::Damage;
use crate::script::{Cue, Scene};
use crate::text::TextTrack;
use crate::time::{MOMENT, Time};
use crate::voice::{SoundTrack, VoiceTrack};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracks {
    pub picture: PictureTrack,
    /// `None` if there was no OCR.
    pub text: Option<TextTrack>,
    /// `None` for a film in which nothing is heard.
    pub sound: Option<SoundTrack>,
    /// `None` if there was no speech model.
    pub voice: Option<VoiceTrack>,
    pub script: Option<ScriptTrack>,
    #[serde(default, skip_serializing_if = "Damage::is_none")]
    pub damage: Damage,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScriptTrack {
    pub kind: ScriptKind,
    pub language: Option<String>,
    /// Without their subtitles, which are in `cues`.
    pub scenes: Vec<Scene>,
    /// In order of start.
    pub cues: Vec<Cue>,
}

/// What a script's cues are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScriptKind {
    /// What is to be drawn, and when.
    #[default]
    Subtitles,
    /// A track of the film, for the player to draw.
    Track,
    /// What the voice says. Captions may cut those words differently, or translate them.
    Transcript,
    /// Plain text, which was given the times of the voice or of the captions.
    Untimed,
}

impl ScriptKind {
    pub fn is_speech(self) -> bool {
        matches!(self, ScriptKind::Transcript | ScriptKind::Untimed)
    }
}

impl Tracks {
    pub fn cues(&self) -> &[Cue] {
        self.script.as_ref().map_or(&[], |script| &script.cues)
    }

    pub fn script_kind(&self) -> Option<ScriptKind> {
        self.script.as_ref().map(|script| script.kind)
    }

    /// A player holds the last frame for as long as the sound goes on.
    pub fn end(&self) -> Time {
        self.sound.as_ref().map_or(self.picture.end, |sound| sound.end.max(self.picture.end))
    }

    /// The picture's, unless the sound outlasts it by more than an encoder's padding.
    pub fn length(&self) -> Time {
        if self.end() - self.picture.end > MOMENT { self.end() } else { self.picture.end }
    }

    /// Whether the script says what the voice says, and not only what is drawn.
    pub fn promises_voice(&self) -> bool {
        let has_narration = |script: &ScriptTrack| script.scenes.iter().any(|scene| !scene.narration.trim().is_empty());
        self.script.as_ref().is_some_and(|script| script.kind.is_speech() || has_narration(script))
    }

    /// Whether the script is the very text that went to the voice. Subtitles and transcripts leave words out on purpose.
    pub fn has_narration(&self) -> bool {
        self.promises_voice() && self.script_kind() != Some(ScriptKind::Transcript)
    }

    /// Weak OCR drops and garbles words that are drawn well, so what it did not read proves nothing.
    pub fn has_weak_ocr(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.is_weak)
    }
}
