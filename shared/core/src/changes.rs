//! What changed between two verdicts on one film: after a new judge, or after a new render.

use crate::policy::Severity;
use crate::rules::Rule;
use crate::time::{Span, Time};
use crate::verdict::{Status, Verdict};
use crate::words::letters;
use serde::{Deserialize, Serialize};

/// As much of a finding as is needed to know it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Defect {
    pub rule: Rule,
    pub start: Time,
    pub end: Time,
    pub message: String,
    /// What is said over it. It stays when a new render moves the scene in time.
    pub narration: String,
}

/// As much of a verdict as a later one is compared with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub score: Option<u32>,
    pub defects: Vec<Defect>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub old_score: Option<u32>,
    pub new: Vec<Defect>,
    pub fixed: Vec<Defect>,
    pub still_there: Vec<Defect>,
    /// Found before, and not looked for this time.
    pub not_checked: Vec<Defect>,
}

impl Defect {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    fn is_about(&self, narration: &str) -> bool {
        !narration.is_empty() && letters(&self.narration) == letters(narration)
    }

    fn overlaps(&self, span: Span) -> bool {
        self.span().overlap(span) > Time::ZERO
    }
}

impl Baseline {
    pub fn of(verdict: &Verdict) -> Baseline {
        let counted = verdict.findings.iter().filter(|finding| finding.severity != Severity::Note);
        let defects = counted.map(|finding| {
            let frame = finding.frames.last().and_then(|id| verdict.frame(id));
            let narration = frame.map(|frame| frame.narration.clone()).unwrap_or_default();
            Defect {
                rule: finding.rule,
                start: finding.start,
                end: finding.end,
                message: finding.message.clone(),
                narration,
            }
        });
        Baseline { score: verdict.score, defects: defects.collect() }
    }

    pub fn changes_in(&self, verdict: &Verdict) -> Changes {
        let mut changes = Changes { old_score: self.score, new: Baseline::of(verdict).defects, ..Changes::default() };
        let mut earlier: Vec<&Defect> = self.defects.iter().collect();
        // By the words first. By the time only where the words cannot tell: they are absent, or were rewritten.
        let still_spoken = |old: &Defect| verdict.frames.iter().any(|frame| old.is_about(&frame.narration));
        let same_words = |old: &Defect, now: &Defect| old.is_about(&now.narration);
        let same_time = |old: &Defect, now: &Defect| !still_spoken(old) && old.overlaps(now.span());
        for is_same in [&same_words as &dyn Fn(&Defect, &Defect) -> bool, &same_time] {
            earlier.retain(|old| {
                let found = changes.new.iter().position(|now| now.rule == old.rule && is_same(old, now));
                changes.still_there.extend(found.map(|at| changes.new.remove(at)));
                found.is_none()
            });
        }
        (changes.fixed, changes.not_checked) =
            earlier.into_iter().cloned().partition(|old| was_looked_for(old, verdict));
        changes
    }
}

fn was_looked_for(old: &Defect, verdict: &Verdict) -> bool {
    let by_words: Vec<_> = verdict.frames.iter().filter(|frame| old.is_about(&frame.narration)).collect();
    let there = match by_words.is_empty() {
        true => verdict.frames.iter().filter(|frame| old.span().contains(frame.time)).collect(),
        false => by_words,
    };
    let mut abstentions = verdict.not_checked.iter().filter(|skipped| skipped.rule == old.rule);
    let abstained = abstentions
        .any(|skipped| skipped.frames.is_empty() || there.iter().any(|frame| skipped.frames.contains(&frame.id)));
    let judged = match verdict.status {
        Status::Complete => true,
        // A repeat has a second showing, and a pass of its own, either of which may be what went unjudged.
        Status::Partial => {
            old.rule != Rule::RepeatedShot && !there.is_empty() && there.iter().all(|frame| frame.score.is_some())
        }
        Status::Inconclusive | Status::Failed | Status::Superseded => false,
    };
    judged && !abstained
}
