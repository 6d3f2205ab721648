//! The rules. Each has a file with its explanation and its check, and sees the same [`Evidence`].

mod blank_picture;
mod evidence;
mod film_truncated;
mod frozen_picture;
mod karaoke_off_word;
mod narration_mismatch;
mod repeated_shot;
mod subtitle_cut_off;
mod subtitle_missing;
mod subtitle_unreadable;
mod subtitle_wrong;
mod text_under_subtitle;
mod voice_missing;

pub use evidence::Evidence;
pub(crate) use evidence::{Accusation, Report};

use crate::policy::Severity;
use evidence::{Seen, quoted, seconds};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
}

impl Rule {
    pub const ALL: [Rule; 12] = [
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
    ];

    pub fn definition(self) -> &'static Definition {
        match self {
            Rule::RepeatedShot => &repeated_shot::RULE,
            Rule::NarrationMismatch => &narration_mismatch::RULE,
            Rule::TextUnderSubtitle => &text_under_subtitle::RULE,
            Rule::SubtitleMissing => &subtitle_missing::RULE,
            Rule::SubtitleWrong => &subtitle_wrong::RULE,
            Rule::SubtitleCutOff => &subtitle_cut_off::RULE,
            Rule::SubtitleUnreadable => &subtitle_unreadable::RULE,
            Rule::KaraokeOffWord => &karaoke_off_word::RULE,
            Rule::BlankPicture => &blank_picture::RULE,
            Rule::FrozenPicture => &frozen_picture::RULE,
            Rule::VoiceMissing => &voice_missing::RULE,
            Rule::FilmTruncated => &film_truncated::RULE,
        }
    }

    pub fn name(self) -> &'static str {
        self.definition().name
    }
}

impl std::str::FromStr for Rule {
    type Err = String;
    fn from_str(name: &str) -> Result<Rule, String> {
        let found = Rule::ALL.into_iter().find(|rule| rule.name() == name.replace('-', "_"));
        found.ok_or_else(|| format!("there is no such rule; the rules are {}", Rule::ALL.map(Rule::name).join(", ")))
    }
}

/// A rule, with the text behind `frameaudit explain`.
pub struct Definition {
    pub name: &'static str,
    /// What a report calls it.
    pub title: &'static str,
    pub severity: Severity,
    /// What the film shows.
    pub what: &'static str,
    /// What looks like it and is not reported.
    pub not: &'static str,
    /// How it is found.
    pub how: &'static str,
    /// What usually causes it.
    pub cause: &'static str,
    pub(crate) check: fn(&Evidence) -> Report,
}
