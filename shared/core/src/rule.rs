//! The rules by name, and how grave each is. What each looks for is in [`crate::rules`].

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    RepeatedShot,
    NarrationMismatch,
    TextUnderSubtitle,
    SubtitleMissing,
    SubtitleWrong,
    SubtitleCutOff,
    SubtitleUnreadable,
    KaraokeOffWord,
    BlankPicture,
    FrozenPicture,
    VoiceMissing,
    FilmTruncated,
    SubtitleOutOfSync,
    VoiceMismatch,
    SoundLevel,
    PlaceholderText,
    TextCutOff,
    PictureFlashes,
    FilmDamaged,
}

impl Rule {
    pub const ALL: [Rule; 19] = [
        Rule::RepeatedShot,
        Rule::NarrationMismatch,
        Rule::TextUnderSubtitle,
        Rule::SubtitleMissing,
        Rule::SubtitleWrong,
        Rule::SubtitleCutOff,
        Rule::SubtitleUnreadable,
        Rule::KaraokeOffWord,
        Rule::BlankPicture,
        Rule::FrozenPicture,
        Rule::VoiceMissing,
        Rule::FilmTruncated,
        Rule::SubtitleOutOfSync,
        Rule::VoiceMismatch,
        Rule::SoundLevel,
        Rule::PlaceholderText,
        Rule::TextCutOff,
        Rule::PictureFlashes,
        Rule::FilmDamaged,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Rule::RepeatedShot => "repeated_shot",
            Rule::NarrationMismatch => "narration_mismatch",
            Rule::TextUnderSubtitle => "text_under_subtitle",
            Rule::SubtitleMissing => "subtitle_missing",
            Rule::SubtitleWrong => "subtitle_wrong",
            Rule::SubtitleCutOff => "subtitle_cut_off",
            Rule::SubtitleUnreadable => "subtitle_unreadable",
            Rule::KaraokeOffWord => "karaoke_off_word",
            Rule::BlankPicture => "blank_picture",
            Rule::FrozenPicture => "frozen_picture",
            Rule::VoiceMissing => "voice_missing",
            Rule::FilmTruncated => "film_truncated",
            Rule::SubtitleOutOfSync => "subtitle_out_of_sync",
            Rule::VoiceMismatch => "voice_mismatch",
            Rule::SoundLevel => "sound_level",
            Rule::PlaceholderText => "placeholder_text",
            Rule::TextCutOff => "text_cut_off",
            Rule::PictureFlashes => "picture_flashes",
            Rule::FilmDamaged => "film_damaged",
        }
    }

    /// Unless the config says otherwise.
    pub fn usual_severity(self) -> Severity {
        match self {
            Rule::NarrationMismatch
            | Rule::SubtitleUnreadable
            | Rule::KaraokeOffWord
            | Rule::FrozenPicture
            | Rule::SubtitleOutOfSync
            | Rule::SoundLevel
            | Rule::TextCutOff
            | Rule::PictureFlashes => Severity::Warning,
            Rule::RepeatedShot
            | Rule::TextUnderSubtitle
            | Rule::SubtitleMissing
            | Rule::SubtitleWrong
            | Rule::SubtitleCutOff
            | Rule::BlankPicture
            | Rule::VoiceMissing
            | Rule::FilmTruncated
            | Rule::VoiceMismatch
            | Rule::PlaceholderText
            | Rule::FilmDamaged => Severity::Error,
        }
    }

    /// Whether its findings must be listened to, as a frame does not show them.
    pub fn is_about_sound(self) -> bool {
        matches!(
            self,
            Rule::VoiceMissing
                | Rule::VoiceMismatch
                | Rule::SoundLevel
                | Rule::SubtitleOutOfSync
                | Rule::KaraokeOffWord
                | Rule::FilmTruncated
        )
    }
}

impl std::str::FromStr for Rule {
    type Err = String;
    fn from_str(name: &str) -> Result<Rule, String> {
        let found = Rule::ALL.into_iter().find(|rule| rule.name() == name.replace('-', "_"));
        found.ok_or_else(|| format!("there is no such rule; the rules are {}", Rule::ALL.map(Rule::name).join(", ")))
    }
}
