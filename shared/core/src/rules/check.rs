//! The three answers of a rule.

use super::{Doubt, Suspicion};
use crate::language::Phrase;
use crate::time::Span;

/// What a rule says of one cue, line or scene, or of the whole film.
#[expect(clippy::large_enum_variant, reason = "a rule has one for each caption, and drops them at once")]
pub(crate) enum Check {
    Clean,
    Suspected(Suspicion),
    /// With the seconds that it is about, or `None` for the whole film.
    Unknown(Why, Option<Span>),
}

impl Check {
    pub(super) fn map(self, change: impl FnOnce(Suspicion) -> Suspicion) -> Check {
        match self {
            Check::Suspected(suspicion) => Check::Suspected(change(suspicion)),
            other => other,
        }
    }

    pub(super) fn doubted_if(self, doubt: Doubt, applies: bool) -> Check {
        self.map(|suspicion| suspicion.doubted_if(doubt, applies))
    }

    pub(super) fn suspects(&self, span: Span) -> bool {
        matches!(self, Check::Suspected(suspicion) if suspicion.span.meets(span))
    }

    pub(super) fn finding(&self) -> Option<&Suspicion> {
        match self {
            Check::Suspected(suspicion) if suspicion.is_confirmed() => Some(suspicion),
            _ => None,
        }
    }

    /// When it says that a caption could not be read.
    pub fn unread_span(&self) -> Option<Span> {
        if let Check::Unknown(Why::Unread, span) = self { *span } else { None }
    }

    pub fn into_suspicion(self) -> Option<Suspicion> {
        match self {
            Check::Suspected(suspicion) => Some(suspicion),
            Check::Clean | Check::Unknown(..) => None,
        }
    }
}

/// Why a rule cannot tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Why {
    NoOcr,
    WeakOcr,
    OutOfTime,
    OnlySampled,
    SeparateTrack,
    NoCaptions,
    NoSubtitleDrawn,
    OtherAlphabet,
    Unread,
    Marred,
    TooFewWordsRead,
    NoScriptToCompare,
    SmallPrint,
    Translated,
    SlidingCaptions,
    NoHighlight,
    NoWordTimes,
    UnmatchedWords,
    NoSound,
    NoDecoder,
    NoSpeechRecognition,
    NoVoice,
    NotNarrated,
    NotUnderstood,
    NothingWritten,
    NoNarration,
    NoPictureJudge,
    NothingVisible,
    NoSpec,
    NotInspected,
    OnlyBlowUps,
    NoLanguageDeclared,
    UnknownLanguage,
    TooLittleText,
    MayBeNoCaptions,
    NoHouseRules,
    NoHostedJudge,
    JudgeCannotTell,
    Unanswered,
}

impl Why {
    pub fn phrase(self) -> Phrase {
        match self {
            Why::NoOcr => Phrase::WhyNoOcr,
            Why::WeakOcr => Phrase::WhyWeakOcr,
            Why::OutOfTime => Phrase::WhyOutOfTime,
            Why::OnlySampled => Phrase::WhyOnlySampled,
            Why::SeparateTrack => Phrase::WhySeparateTrack,
            Why::NoCaptions => Phrase::WhyNoCaptions,
            Why::NoSubtitleDrawn => Phrase::WhyNoSubtitleDrawn,
            Why::OtherAlphabet => Phrase::WhyOtherAlphabet,
            Why::Unread => Phrase::WhyUnread,
            Why::Marred => Phrase::WhyMarred,
            Why::TooFewWordsRead => Phrase::WhyTooFewWordsRead,
            Why::UnmatchedWords => Phrase::WhyUnmatchedWords,
            Why::NotNarrated => Phrase::WhyNotNarrated,
            Why::NoScriptToCompare => Phrase::WhyNoScriptToCompare,
            Why::SmallPrint => Phrase::WhySmallPrint,
            Why::Translated => Phrase::WhyTranslated,
            Why::SlidingCaptions => Phrase::WhySlidingCaptions,
            Why::NoHighlight => Phrase::WhyNoHighlight,
            Why::NoWordTimes => Phrase::WhyNoWordTimes,
            Why::NoSound => Phrase::WhyNoSound,
            Why::NoDecoder => Phrase::WhyNoDecoder,
            Why::NoSpeechRecognition => Phrase::WhyNoSpeechRecognition,
            Why::NoVoice => Phrase::WhyNoVoice,
            Why::NotUnderstood => Phrase::WhyNotUnderstood,
            Why::NothingWritten => Phrase::WhyNothingWritten,
            Why::NoNarration => Phrase::WhyNoNarration,
            Why::NoPictureJudge => Phrase::WhyNoPictureJudge,
            Why::NothingVisible => Phrase::WhyNothingVisible,
            Why::NoSpec => Phrase::WhyNoSpec,
            Why::NotInspected => Phrase::WhyNotInspected,
            Why::OnlyBlowUps => Phrase::WhyOnlyBlowUps,
            Why::NoLanguageDeclared => Phrase::WhyNoLanguageDeclared,
            Why::UnknownLanguage => Phrase::WhyUnknownLanguage,
            Why::TooLittleText => Phrase::WhyTooLittleText,
            Why::MayBeNoCaptions => Phrase::WhyMayBeNoCaptions,
            Why::NoHouseRules => Phrase::WhyNoHouseRules,
            Why::NoHostedJudge => Phrase::WhyNoHostedJudge,
            Why::JudgeCannotTell => Phrase::WhyJudgeCannotTell,
            Why::Unanswered => Phrase::WhyUnanswered,
        }
    }

    pub(super) fn for_whole_film(self) -> Vec<Check> {
        vec![Check::Unknown(self, None)]
    }

    pub(super) fn during(self, span: Span) -> Check {
        Check::Unknown(self, Some(span))
    }
}
