//! The three answers of a rule.

use super::{Measure, Particulars};
use crate::judging::observation::Basis;
use crate::language::Phrase;
use crate::picture::rect::Rect;
use crate::time::{Span, Time};
use crate::words::single_spaced;

/// Faults of one rule that are no further apart are one finding.
const ONE_FAULT: Time = Time::from_millis(2500);

/// What a rule says of one cue, line or scene, or of the whole film.
pub(crate) enum Check {
    Clean,
    Fault(Accusation),
    /// With the seconds that it is about, or `None` for the whole film.
    Unknown(Why, Option<Span>),
}

impl Check {
    pub fn into_fault(self) -> Option<Accusation> {
        match self {
            Check::Fault(accusation) => Some(accusation),
            Check::Clean | Check::Unknown(..) => None,
        }
    }
}

/// Why a rule cannot tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Why {
    EarlierRelease,
    NoReader,
    WeakReader,
    OutOfTime,
    OnlySampled,
    SeparateTrack,
    NoCaptions,
    NoSubtitleDrawn,
    OtherAlphabet,
    Unread,
    NoScriptToCompare,
    SmallPrint,
    Translated,
    SlidingCaptions,
    NoHighlight,
    NoWordTimes,
    NoSound,
    NoDecoder,
    NoListener,
    NoVoice,
    NotUnderstood,
    NothingWritten,
    NoNarration,
    NoPictureJudge,
    NothingVisible,
}

impl Why {
    pub fn phrase(self) -> Phrase {
        match self {
            Why::EarlierRelease => Phrase::WhyEarlierRelease,
            Why::NoReader => Phrase::WhyNoReader,
            Why::WeakReader => Phrase::WhyWeakReader,
            Why::OutOfTime => Phrase::WhyOutOfTime,
            Why::OnlySampled => Phrase::WhyOnlySampled,
            Why::SeparateTrack => Phrase::WhySeparateTrack,
            Why::NoCaptions => Phrase::WhyNoCaptions,
            Why::NoSubtitleDrawn => Phrase::WhyNoSubtitleDrawn,
            Why::OtherAlphabet => Phrase::WhyOtherAlphabet,
            Why::Unread => Phrase::WhyUnread,
            Why::NoScriptToCompare => Phrase::WhyNoScriptToCompare,
            Why::SmallPrint => Phrase::WhySmallPrint,
            Why::Translated => Phrase::WhyTranslated,
            Why::SlidingCaptions => Phrase::WhySlidingCaptions,
            Why::NoHighlight => Phrase::WhyNoHighlight,
            Why::NoWordTimes => Phrase::WhyNoWordTimes,
            Why::NoSound => Phrase::WhyNoSound,
            Why::NoDecoder => Phrase::WhyNoDecoder,
            Why::NoListener => Phrase::WhyNoListener,
            Why::NoVoice => Phrase::WhyNoVoice,
            Why::NotUnderstood => Phrase::WhyNotUnderstood,
            Why::NothingWritten => Phrase::WhyNothingWritten,
            Why::NoNarration => Phrase::WhyNoNarration,
            Why::NoPictureJudge => Phrase::WhyNoPictureJudge,
            Why::NothingVisible => Phrase::WhyNothingVisible,
        }
    }

    pub(super) fn for_whole_film(self) -> Vec<Check> {
        vec![Check::Unknown(self, None)]
    }

    pub(super) fn during(self, span: Span) -> Check {
        Check::Unknown(self, Some(span))
    }
}

pub(crate) struct Accusation {
    pub span: Span,
    pub proof: Proof,
    /// In the first frame of the proof.
    pub area: Option<Rect>,
    pub message: String,
    pub basis: Basis,
    /// Otherwise it is a note, and costs nothing.
    pub sure: bool,
    pub particulars: Particulars,
}

/// Which frames show a fault.
pub(crate) enum Proof {
    /// By their places in the manifest.
    Frames(Vec<usize>),
    /// Those during `spans`, and first one during `plainest`.
    During { plainest: Span, spans: Vec<Span> },
}

impl Accusation {
    pub(super) fn measured(span: Span, message: String) -> Accusation {
        let proof = Proof::During { plainest: span, spans: vec![span] };
        Accusation {
            span,
            proof,
            area: None,
            message,
            basis: Basis::Measured,
            sure: true,
            particulars: Particulars::default(),
        }
    }

    /// Accepted findings are stored with the `kind`, so it must not be renamed.
    pub(super) fn of_kind(mut self, kind: &str) -> Accusation {
        self.particulars.kinds = vec![kind.to_owned()];
        self
    }

    pub(super) fn with_expected(mut self, words: &str) -> Accusation {
        self.particulars.expected = Some(single_spaced(words)).filter(|words| !words.is_empty());
        self
    }

    pub(super) fn with_actual(mut self, words: &str) -> Accusation {
        self.particulars.actual = Some(single_spaced(words)).filter(|words| !words.is_empty());
        self
    }

    pub(super) fn with_measure(mut self, value: f64, limit: f64, unit: &str) -> Accusation {
        self.particulars.measure = Some(Measure { value, limit, unit: unit.to_owned() });
        self
    }

    /// It is at `area` in any frame during `plainest`.
    pub(super) fn shown(self, plainest: Span, area: Rect) -> Accusation {
        Accusation { area: Some(area), proof: Proof::During { plainest, spans: vec![self.span] }, ..self }
    }

    /// Only a model says so. `held` is whether it said so again on a second look.
    pub(super) fn by_opinion(self, held: bool) -> Accusation {
        Accusation { basis: Basis::Opinion, sure: held, ..self }
    }

    /// Its span, less any clean stretches between the faults that it joins.
    pub fn faulty_spans(&self) -> Vec<Span> {
        match &self.proof {
            Proof::Frames(_) => vec![self.span],
            Proof::During { spans, .. } => spans.clone(),
        }
    }

    /// Gives `next` back unless it goes on with this one.
    fn absorb(&mut self, next: Accusation) -> Option<Accusation> {
        if self.span.gap(next.span) > ONE_FAULT || self.sure != next.sure {
            return Some(next);
        }
        match (&mut self.proof, &next.proof) {
            (Proof::Frames(frames), Proof::Frames(more)) => frames.extend(more),
            (Proof::During { spans, .. }, Proof::During { spans: more, .. }) => spans.extend(more),
            _ => return Some(next),
        }
        self.span = self.span.union(next.span);
        self.particulars.absorb(next.particulars);
        None
    }
}

/// Reports a fault that goes on from one cue or frame to the next once, in the first one's words.
pub(super) fn lasting(checks: impl IntoIterator<Item = Check>) -> Vec<Check> {
    let mut others = Vec::new();
    let mut faults = Vec::new();
    for check in checks {
        match check {
            Check::Fault(fault) => faults.push(fault),
            other => others.push(other),
        }
    }
    faults.sort_by_key(|fault| fault.span.start);
    let mut joined: Vec<Accusation> = Vec::new();
    for fault in faults {
        let apart = match joined.last_mut() {
            Some(open) => open.absorb(fault),
            None => Some(fault),
        };
        joined.extend(apart);
    }
    others.extend(joined.into_iter().map(Check::Fault));
    others
}
