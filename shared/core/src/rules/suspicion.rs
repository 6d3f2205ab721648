//! What a rule holds against a film, with all that speaks for it and against it.

use super::{Check, Doubt, Measure, Particulars, Shift, Witness};
use crate::judging::manifest::Manifest;
use crate::judging::observation::Basis;
use crate::picture::rect::Rect;
use crate::time::{Span, Time, merged};
use crate::words::single_spaced;
use std::collections::{BTreeMap, BTreeSet};

/// Faults of one rule that are no further apart are one finding.
const ONE_FAULT: Time = Time::from_millis(2500);

pub(crate) struct Suspicion {
    pub span: Span,
    pub proof: Proof,
    /// In the first frame of the proof.
    pub area: Option<Rect>,
    pub message: String,
    /// What to do about it, where that needs more than its rule's fix says.
    pub fix: Option<String>,
    /// The word that it is about, where its particulars do not tell.
    pub word: Option<String>,
    pub shift: Option<Shift>,
    /// It is so plain that it fails the film, though its rule is usually a warning.
    pub is_grave: bool,
    pub basis: Basis,
    /// It rests on what a model cannot see in one frame, such as time or the script, or on what cannot be mistaken.
    pub is_beyond_judge: bool,
    pub particulars: Particulars,
    /// Its measure is further past the limit than copies of one film differ.
    pub is_past_margin: bool,
    pub witnesses: BTreeSet<Witness>,
    pub doubts: BTreeSet<Doubt>,
}

/// Which frames show a fault.
pub(crate) enum Proof {
    /// By their places in the manifest.
    Frames(Vec<usize>),
    /// Those during `spans`, and first one during `plainest`.
    During { plainest: Span, spans: Vec<Span> },
}

impl Proof {
    /// By their places. The first shows the fault at its plainest, or is the nearest to that.
    pub fn frames(&self, manifest: &Manifest) -> Vec<usize> {
        let (plainest, spans) = match self {
            Proof::Frames(frames) => return frames.clone(),
            Proof::During { plainest, spans } => (plainest, spans),
        };
        let first = (0..manifest.frames.len()).max_by_key(|&at| plainest.depth(manifest.frames[at].shown_at));
        let others = merged(spans.iter().copied(), Time::ZERO).into_iter().flat_map(|span| manifest.frames_in(span));
        first.into_iter().chain(others.filter(|&at| Some(at) != first)).collect()
    }
}

impl Suspicion {
    /// It is a note until it is given a witness.
    pub(super) fn new(span: Span, message: String) -> Suspicion {
        Suspicion {
            span,
            proof: Proof::During { plainest: span, spans: vec![span] },
            area: None,
            message,
            fix: None,
            word: None,
            shift: None,
            is_grave: false,
            basis: Basis::Measured,
            is_beyond_judge: false,
            particulars: Particulars::default(),
            is_past_margin: true,
            witnesses: BTreeSet::new(),
            doubts: BTreeSet::new(),
        }
    }

    pub(super) fn seen_by(self, witness: Witness) -> Suspicion {
        self.seen_by_if(witness, true)
    }

    pub(super) fn seen_by_if(mut self, witness: Witness, bears_it_out: bool) -> Suspicion {
        self.witnesses.extend(bears_it_out.then_some(witness));
        self
    }

    pub(super) fn doubted_if(mut self, doubt: Doubt, applies: bool) -> Suspicion {
        self.doubts.extend(applies.then_some(doubt));
        self
    }

    pub(super) fn past_margin_if(self, is_past_margin: bool) -> Suspicion {
        Suspicion { is_past_margin, ..self }
    }

    pub(super) fn beyond_judge_if(self, is_beyond_judge: bool) -> Suspicion {
        Suspicion { is_beyond_judge, ..self }
    }

    /// Only a model says so. `held` is whether it said so again on a second look.
    pub(super) fn by_opinion(self, held: bool) -> Suspicion {
        Suspicion { basis: Basis::Opinion, ..self }.seen_by(Witness::Judge).doubted_if(Doubt::DidNotHold, !held)
    }

    /// Accepted findings are stored with the `kind`, so it must not be renamed.
    pub(super) fn of_kind(mut self, kind: &str) -> Suspicion {
        self.particulars.kinds = vec![kind.to_owned()];
        self
    }

    pub(super) fn with_expected(mut self, words: &str) -> Suspicion {
        self.particulars.expected = Some(single_spaced(words)).filter(|words| !words.is_empty());
        self
    }

    pub(super) fn with_actual(mut self, words: &str) -> Suspicion {
        self.particulars.actual = Some(single_spaced(words)).filter(|words| !words.is_empty());
        self
    }

    pub(super) fn with_measure(mut self, value: f64, limit: f64, unit: &str) -> Suspicion {
        self.particulars.measure = Some(Measure { value, limit, unit: unit.to_owned() });
        self
    }

    /// For a fault that is measured by how long it lasts.
    pub(super) fn lasting_over(self, limit: Time) -> Suspicion {
        let length = self.span.length();
        self.with_measure(length.seconds(), limit.seconds(), Measure::SECONDS)
    }

    pub(super) fn with_fix(self, fix: String) -> Suspicion {
        Suspicion { fix: Some(fix), ..self }
    }

    pub(super) fn during(self, span: Span) -> Suspicion {
        Suspicion { span, proof: Proof::During { plainest: span, spans: vec![span] }, ..self }
    }

    /// It is at `area` in any frame during `plainest`.
    pub(super) fn shown(self, plainest: Span, area: Rect) -> Suspicion {
        Suspicion { area: Some(area), proof: Proof::During { plainest, spans: vec![self.span] }, ..self }
    }

    /// A caption that is brief, or that leaves a safe zone, reads as well as any.
    pub(super) fn mars_reading(&self) -> bool {
        let kinds = &self.particulars.kinds;
        kinds.is_empty() || kinds.iter().any(|kind| kind != "fleeting" && kind != "outside_safe_zone")
    }

    /// Its span, less any clean stretches between the faults that it joins.
    pub fn faulty_spans(&self) -> Vec<Span> {
        match &self.proof {
            Proof::Frames(_) => vec![self.span],
            Proof::During { spans, .. } => spans.clone(),
        }
    }

    /// Gives `next` back unless it goes on with this one. A stretch that is near the limit goes with one that is well
    /// past it, so that the score does not hang on which side of the margin each caption falls.
    fn absorb(&mut self, next: Suspicion) -> Option<Suspicion> {
        if self.span.gap(next.span) > ONE_FAULT {
            return Some(next);
        }
        match (&mut self.proof, &next.proof) {
            (Proof::Frames(frames), Proof::Frames(more)) => frames.extend(more),
            (Proof::During { spans, .. }, Proof::During { spans: more, .. }) => spans.extend(more),
            _ => return Some(next),
        }
        self.span = self.span.union(next.span);
        self.particulars.absorb(next.particulars);
        self.is_beyond_judge |= next.is_beyond_judge;
        self.is_past_margin |= next.is_past_margin;
        self.witnesses.extend(next.witnesses);
        None
    }
}

fn suspicions_in(checks: &mut [Check]) -> impl Iterator<Item = &mut Suspicion> {
    checks.iter_mut().filter_map(|check| match check {
        Check::Suspected(suspicion) => Some(suspicion),
        Check::Clean | Check::Unknown(..) => None,
    })
}

/// A fault that a renderer repeats is its own witness. `checks` has one entry for each caption.
pub(super) fn witnessed_by_each_other(mut checks: Vec<Check>) -> Vec<Check> {
    let mut counts: BTreeMap<Vec<String>, usize> = BTreeMap::new();
    for suspicion in suspicions_in(&mut checks) {
        *counts.entry(suspicion.particulars.kinds.clone()).or_default() += 1;
    }
    for suspicion in suspicions_in(&mut checks).filter(|suspicion| counts[&suspicion.particulars.kinds] > 1) {
        suspicion.witnesses.insert(Witness::OtherCaptions);
    }
    checks
}

/// Reports a fault that goes on from one cue or frame to the next once, in the first one's words.
pub(super) fn lasting(checks: impl IntoIterator<Item = Check>) -> Vec<Check> {
    let mut others = Vec::new();
    let mut suspicions = Vec::new();
    for check in checks {
        match check {
            Check::Suspected(suspicion) => suspicions.push(suspicion),
            other => others.push(other),
        }
    }
    suspicions.sort_by_key(|suspicion| suspicion.span.start);
    // Only those with the same doubts are joined, so that no finding takes in a guess.
    let mut runs: BTreeMap<(BTreeSet<Doubt>, bool), Vec<Suspicion>> = BTreeMap::new();
    for suspicion in suspicions {
        let joined = runs.entry((suspicion.doubts.clone(), suspicion.witnesses.is_empty())).or_default();
        let apart = match joined.last_mut() {
            Some(open) => open.absorb(suspicion),
            None => Some(suspicion),
        };
        joined.extend(apart);
    }
    others.extend(runs.into_values().flatten().map(Check::Suspected));
    others
}
