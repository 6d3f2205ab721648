//! The rules. Each has a file with its explanation and its check: a filter over facts, which sees no pixels and calls
//! no other rule. A check gives suspicions, and `gate` alone decides which of them are findings.

mod blank_picture;
mod check;
mod dead_air;
mod facts;
mod film_damaged;
mod film_truncated;
mod frozen_picture;
mod garbled;
mod gate;
mod house_rule;
mod karaoke_off_word;
mod narration_mismatch;
mod off_spec;
mod opinions;
mod particulars;
mod picture_degraded;
mod picture_flashes;
mod placeholder_text;
mod repeated_shot;
mod sound_level;
mod subtitle_cut_off;
mod subtitle_missing;
mod subtitle_out_of_sync;
mod subtitle_unreadable;
mod subtitle_wrong;
mod suspicion;
mod text_cut_off;
mod text_under_subtitle;
mod text_unreadable;
mod voice_mismatch;
mod voice_missing;
mod voice_reads_markup;
mod voice_unclear;
mod watermark;
mod wrong_language;

pub use check::Why;
pub use facts::Evidence;
pub use gate::{Doubt, Witness};
pub use opinions::VISIBLE;
pub use particulars::{Measure, Particulars, Shift};

pub(crate) use check::Check;
pub(crate) use facts::quoted;
pub(crate) use suspicion::{Proof, Suspicion};

use crate::align::Alignment;
use crate::judging::manifest::{Manifest, Suspected};
use crate::language::Phrase;
use crate::rule::Rule;
use crate::time::Span;
use facts::{Caption, Facts, LONGEST_QUOTE, seconds};
use opinions::Judged;
use std::collections::BTreeMap;
use suspicion::{lasting, witnessed_by_each_other};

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
    /// What to do about a fault of a kind. The phrase takes its span, what is expected, and what is there.
    pub(crate) fix: fn(&str) -> Phrase,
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
            Rule::VoiceReadsMarkup => &voice_reads_markup::RULE,
            Rule::VoiceUnclear => &voice_unclear::RULE,
            Rule::DeadAir => &dead_air::RULE,
            Rule::HouseRule => &house_rule::RULE,
            Rule::OffSpec => &off_spec::RULE,
            Rule::PictureDegraded => &picture_degraded::RULE,
            Rule::TextUnreadable => &text_unreadable::RULE,
            Rule::Watermark => &watermark::RULE,
            Rule::WrongLanguage => &wrong_language::RULE,
        }
    }
}

/// What these find makes a caption be misread, so each rule after them is told of it.
const MARRING: [Rule; 3] = [Rule::TextUnderSubtitle, Rule::SubtitleUnreadable, Rule::SubtitleCutOff];

/// What each rule says.
pub(crate) struct Checks {
    pub by_rule: BTreeMap<Rule, Vec<Check>>,
    /// When a caption is covered, cut or too faint, and whether surely so.
    pub marred: Vec<(Span, bool)>,
}

pub(crate) fn check_all(evidence: &Evidence, film: &Alignment) -> Checks {
    let (mut by_rule, mut marred) = (BTreeMap::new(), Vec::new());
    let spec = &evidence.policy.spec.filled_in();
    for rule in MARRING.into_iter().chain(Rule::ALL.into_iter().filter(|rule| !MARRING.contains(rule))) {
        let facts = &Facts { evidence, film, spec, marred: &marred };
        let mut checks = (rule.definition().check)(facts);
        checks.extend(facts.unanswered(rule));
        for check in &checks {
            if let Check::Suspected(suspicion) = check
                && MARRING.contains(&rule)
                && suspicion.mars_reading()
            {
                marred.extend(suspicion.faulty_spans().into_iter().map(|span| (span, suspicion.is_confirmed())));
            }
        }
        by_rule.insert(rule, checks);
    }
    garbled::report_once(&mut by_rule);
    Checks { by_rule, marred }
}

/// What is suspected before any judge has been asked, with the default settings.
fn measured(manifest: &Manifest, film: &Alignment) -> impl Iterator<Item = (Rule, Suspicion)> + use<> {
    let evidence = Evidence { manifest, outcomes: &[], repeats: &Default::default(), policy: &Default::default() };
    let by_rule = check_all(&evidence, film).by_rule.into_iter();
    by_rule.flat_map(|(rule, checks)| listed(checks).into_iter().map(move |suspicion| (rule, suspicion)))
}

/// What a vision model is to be asked as a witness, each with its frame's place.
pub fn questions_for_witness(manifest: &Manifest, film: &Alignment) -> Vec<(usize, Suspected)> {
    let visible = measured(manifest, film).filter(|(rule, _)| VISIBLE.contains(rule));
    visible.filter_map(|(rule, suspicion)| suspicion.question(rule, manifest)).collect()
}

/// When the faults that the tracks alone show are at their plainest, so that a frame of each can be kept.
/// `manifest` has no frames yet.
pub fn plainest_moments(manifest: &Manifest, film: &Alignment) -> Vec<Span> {
    let suspicions = measured(manifest, film).map(|(_, suspicion)| suspicion);
    let plainest = |suspicion: Suspicion| match suspicion.proof {
        Proof::During { plainest, .. } => Some(plainest),
        Proof::Frames(_) => None,
    };
    suspicions.filter_map(plainest).collect()
}

/// Notes of one rule that a verdict lists. They mostly share a cause, and a long list is not read.
const MOST_NOTES: usize = 3;

/// One rule's findings, and its first few notes.
pub(crate) fn listed(checks: Vec<Check>) -> Vec<Suspicion> {
    let suspicions = checks.into_iter().filter_map(Check::into_suspicion);
    let (mut findings, mut notes): (Vec<Suspicion>, Vec<Suspicion>) = suspicions.partition(Suspicion::is_confirmed);
    notes.sort_by_key(|note| note.span.start);
    findings.extend(notes.into_iter().take(MOST_NOTES));
    findings
}
