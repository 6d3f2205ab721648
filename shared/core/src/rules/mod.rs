//! The rules. Each has a file with its explanation and its check: a filter over facts, which sees no pixels and calls
//! no other rule.

mod blank_picture;
mod check;
mod facts;
mod film_damaged;
mod film_truncated;
mod frozen_picture;
mod karaoke_off_word;
mod narration_mismatch;
mod particulars;
mod picture_flashes;
mod placeholder_text;
mod repeated_shot;
mod sound_level;
mod subtitle_cut_off;
mod subtitle_missing;
mod subtitle_out_of_sync;
mod subtitle_unreadable;
mod subtitle_wrong;
mod text_cut_off;
mod text_under_subtitle;
mod voice_mismatch;
mod voice_missing;

pub use check::Why;
pub use facts::Evidence;
pub use particulars::{Measure, Particulars};

pub(crate) use check::{Accusation, Check, Proof};
pub(crate) use facts::Facts;

use crate::align::Alignment;
use crate::judging::manifest::{Manifest, Untracked};
use crate::language::Phrase;
use crate::rule::Rule;
use crate::time::Span;
use check::lasting;
use facts::{Caption, Judged, quoted, seconds};

/// A rule, with the text behind `frameaudit explain`.
pub struct Definition {
    /// What a report calls it.
    title: Phrase,
    /// What the film shows.
    pub what: &'static str,
    /// What looks like it and is not reported.
    pub not: &'static str,
    /// How it is found.
    pub how: &'static str,
    /// What usually causes it.
    pub cause: &'static str,
    /// Its findings must be listened to, as a frame does not show them.
    pub is_about_sound: bool,
    check: fn(&Facts) -> Vec<Check>,
}

impl Rule {
    pub fn title(self) -> Phrase {
        self.definition().title
    }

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
            Rule::SubtitleOutOfSync => &subtitle_out_of_sync::RULE,
            Rule::VoiceMismatch => &voice_mismatch::RULE,
            Rule::SoundLevel => &sound_level::RULE,
            Rule::PlaceholderText => &placeholder_text::RULE,
            Rule::TextCutOff => &text_cut_off::RULE,
            Rule::PictureFlashes => &picture_flashes::RULE,
            Rule::FilmDamaged => &film_damaged::RULE,
        }
    }
}

pub(crate) fn check(rule: Rule, facts: &Facts) -> Vec<Check> {
    match &facts.evidence.manifest.untracked {
        Some(untracked) => check_untracked(rule, facts, untracked),
        None => (rule.definition().check)(facts),
    }
}

/// A manifest of version 1 has no tracks. It holds the faults in time as they were decided then.
fn check_untracked(rule: Rule, facts: &Facts, untracked: &Untracked) -> Vec<Check> {
    let is_scripted = facts.evidence.manifest.script.is_some();
    match rule {
        Rule::VoiceMissing if !untracked.has_sound => Why::NoSound.for_whole_film(),
        Rule::VoiceMissing | Rule::FilmTruncated if !is_scripted => Why::EarlierRelease.for_whole_film(),
        Rule::BlankPicture | Rule::FrozenPicture | Rule::VoiceMissing | Rule::FilmTruncated => {
            let title = facts.say(rule.title(), &[]);
            let lapses = untracked.lapses.iter().filter(|lapse| lapse.rule == rule);
            lapses
                .map(|lapse| Check::Fault(Accusation::measured(lapse.span, format!("{title}: {}", lapse.span))))
                .collect()
        }
        Rule::SubtitleOutOfSync | Rule::VoiceMismatch | Rule::SoundLevel | Rule::PictureFlashes | Rule::FilmDamaged => {
            Why::EarlierRelease.for_whole_film()
        }
        _ => (rule.definition().check)(facts),
    }
}

/// When the faults that the tracks alone show are at their plainest, so that a frame of each can be kept.
/// `manifest` has no frames yet.
pub fn plainest_moments(manifest: &Manifest, film: &Alignment) -> Vec<Span> {
    let evidence = Evidence { manifest, outcomes: &[], repeats: &Default::default(), policy: &Default::default() };
    let facts = Facts { evidence: &evidence, film };
    let faults = Rule::ALL.into_iter().flat_map(|rule| check(rule, &facts)).filter_map(Check::into_fault);
    let plainest = |fault: Accusation| match fault.proof {
        Proof::During { plainest, .. } => Some(plainest),
        Proof::Frames(_) => None,
    };
    faults.filter_map(plainest).collect()
}
