//! The rules by name, and how grave each is. What each looks for is in [`crate::rules`].

use crate::language::Phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn phrase(self) -> Phrase {
        match self {
            Severity::Error => Phrase::Error,
            Severity::Warning => Phrase::Warning,
            Severity::Note => Phrase::Note,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[derive(EnumCount, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Rule {
    VoiceMissing,
    VoiceMismatch,
    VoiceReadsMarkup,
    VoiceUnclear,
    DeadAir,
    SoundLevel,
    SubtitleMissing,
    SubtitleWrong,
    SubtitleCutOff,
    SubtitleUnreadable,
    SubtitleOutOfSync,
    KaraokeOffWord,
    TextUnderSubtitle,
    PlaceholderText,
    TextCutOff,
    TextUnreadable,
    WrongLanguage,
    Watermark,
    RepeatedShot,
    NarrationMismatch,
    BlankPicture,
    FrozenPicture,
    PictureFlashes,
    PictureDegraded,
    HouseRule,
    FilmTruncated,
    FilmDamaged,
    OffSpec,
}

/// What a rule is about. Rules are declared, and so listed, group by group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
pub enum Group {
    Voice,
    Captions,
    Text,
    Picture,
    File,
}

impl Group {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn phrase(self) -> Phrase {
        match self {
            Group::Voice => Phrase::Voice,
            Group::Captions => Phrase::Captions,
            Group::Text => Phrase::Text,
            Group::Picture => Phrase::Picture,
            Group::File => Phrase::File,
        }
    }
}

impl Rule {
    pub const ALL: [Rule; Rule::COUNT] = *Rule::VARIANTS.first_chunk().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn group(self) -> Group {
        match self {
            Rule::VoiceMissing
            | Rule::VoiceMismatch
            | Rule::VoiceReadsMarkup
            | Rule::VoiceUnclear
            | Rule::DeadAir
            | Rule::SoundLevel => Group::Voice,
            Rule::SubtitleMissing
            | Rule::SubtitleWrong
            | Rule::SubtitleCutOff
            | Rule::SubtitleUnreadable
            | Rule::SubtitleOutOfSync
            | Rule::KaraokeOffWord
            | Rule::TextUnderSubtitle => Group::Captions,
            Rule::PlaceholderText | Rule::TextCutOff | Rule::TextUnreadable | Rule::WrongLanguage | Rule::Watermark => {
                Group::Text
            }
            Rule::RepeatedShot
            | Rule::NarrationMismatch
            | Rule::BlankPicture
            | Rule::FrozenPicture
            | Rule::PictureFlashes
            | Rule::PictureDegraded
            | Rule::HouseRule => Group::Picture,
            Rule::FilmTruncated | Rule::FilmDamaged | Rule::OffSpec => Group::File,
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
            | Rule::VoiceUnclear
            | Rule::DeadAir
            | Rule::TextUnreadable
            | Rule::PictureDegraded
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
            | Rule::VoiceReadsMarkup
            | Rule::WrongLanguage
            | Rule::Watermark
            | Rule::OffSpec
            | Rule::HouseRule
            | Rule::FilmDamaged => Severity::Error,
        }
    }
}

impl std::str::FromStr for Rule {
    type Err = String;
    fn from_str(name: &str) -> Result<Rule, String> {
        let found = Rule::ALL.into_iter().find(|rule| rule.name() == name.replace('-', "_"));
        found.ok_or_else(|| format!("there is no such rule; the rules are {}", Rule::ALL.map(Rule::name).join(", ")))
    }
}
