//! What changed between two verdicts on one film: after a new judge, or after a new render.

use crate::language::Language;
use crate::rule::Rule;
use crate::rule::Severity;
use crate::time::{Span, Time};
use crate::verdict::scoring;
use crate::verdict::{Finding, Status, Verdict};
use crate::words::letters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// As much of a finding as is needed to know it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Changes {
    pub old_score: Option<u32>,
    pub new: Vec<Defect>,
    pub fixed: Vec<Defect>,
    pub still_there: Vec<Defect>,
    /// Found before, and not looked for this time.
    pub not_checked: Vec<Defect>,
}

impl Changes {
    /// The earlier defects that are not in the new verdict, each with what became of it.
    pub fn gone(&self) -> impl Iterator<Item = (&'static str, &Defect)> {
        self.fixed
            .iter()
            .map(|defect| ("fixed", defect))
            .chain(self.not_checked.iter().map(|defect| ("not checked this time", defect)))
    }

    pub fn summary(&self, language: Language) -> String {
        let [new, fixed, still, unchecked] =
            [&self.new, &self.fixed, &self.still_there, &self.not_checked].map(Vec::len);
        language.say(
            "New: {0}. Fixed: {1}. Still there: {2}. Not checked this time: {3}.",
            &[&new, &fixed, &still, &unchecked],
        )
    }
}

impl Defect {
    fn of(finding: &Finding, verdict: &Verdict) -> Defect {
        let frame = finding.frames.last().and_then(|id| verdict.frame(id));
        let narration = frame.map(|frame| frame.narration.clone()).unwrap_or_default();
        Defect {
            rule: finding.rule,
            start: finding.start,
            end: finding.end,
            message: finding.message.clone(),
            narration,
        }
    }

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
        Baseline {
            score: verdict.score,
            defects: verdict.defects().map(|finding| Defect::of(finding, verdict)).collect(),
        }
    }

    /// With the defects that this verdict did not look for, which are not new when a later one finds them again.
    pub fn carried_on_from(verdict: &Verdict) -> Baseline {
        let mut baseline = Baseline::of(verdict);
        baseline.defects.extend(verdict.changes.iter().flat_map(|changes| changes.not_checked.clone()));
        baseline
    }

    /// Records in `verdict` what has changed since this baseline.
    pub fn mark(&self, verdict: &mut Verdict, fail_on_new: bool) {
        let changes = self.changes_in(verdict);
        for finding in &mut verdict.findings {
            let is_among = |defects: &[Defect]| {
                defects.iter().any(|defect| defect.rule == finding.rule && defect.span() == finding.span())
            };
            finding.new = Some(is_among(&changes.new)).filter(|&new| new || is_among(&changes.still_there));
        }
        (verdict.changes, verdict.fail_on_new) = (Some(changes), fail_on_new);
        scoring::tally(verdict);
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
        // One that has been accepted since, or is now only a note, is neither fixed nor a defect.
        let notes: Vec<Defect> = verdict
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Note)
            .map(|note| Defect::of(note, verdict))
            .collect();
        earlier.retain(|old| {
            !notes.iter().any(|note| note.rule == old.rule && (same_words(old, note) || same_time(old, note)))
        });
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
    let place = there.iter().map(|frame| Span::new(frame.time, frame.time + Time::from_millis(1))).reduce(Span::union);
    // Where its words have moved, the fault would be as far from their frames as it was long.
    let place =
        place.map_or(
            old.span(),
            |place| if place.meets(old.span()) { old.span() } else { place.widened(old.span().length()) },
        );
    let abstained = abstentions.any(|skipped| {
        let has_its_frame = there.iter().any(|frame| skipped.frames.contains(&frame.id));
        skipped.is_about_whole_film() || has_its_frame || skipped.span().is_some_and(|span| span.meets(place))
    });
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
