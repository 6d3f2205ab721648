//! What changed between two verdicts on one film: after a new judge, or after a new render.

use crate::language::{Language, Phrase};
use crate::rule::Rule;
use crate::rule::Severity;
use crate::rules::Particulars;
use crate::time::{Span, Time, merged};
use crate::verdict::sameness::{Known, particulars_of};
use crate::verdict::scoring;
use crate::verdict::{Finding, ScoredFrame, Status, Verdict};
use crate::words::letters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap};

const LEAST_NARRATION: Time = Time::from_millis(2000);

/// As much of a finding as is needed to know it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Defect {
    pub rule: Rule,
    pub start: Time,
    pub end: Time,
    pub message: String,
    /// What is said over it. It stays when a new render moves the scene in time.
    pub narration: String,
    #[serde(flatten)]
    pub particulars: Particulars,
    /// For a defect that is new because it has grown: what it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grown_from: Option<Box<Defect>>,
    /// Absent from what the first releases stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight: Option<Weight>,
    /// For a defect that is still there, and has another weight now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_weight: Option<Weight>,
}

/// What a finding counts for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Weight {
    pub severity: Severity,
    pub points: u32,
}

/// As much of a verdict as a later one is compared with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub score: Option<u32>,
    pub defects: Vec<Defect>,
    /// Those that failed the film as new. They stay new for as long as they are there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<Defect>,
    /// Absent from what the first release stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passed: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fail_under: Option<u32>,
    /// The next render must have a voice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub had_voice: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Changes {
    pub old_score: Option<u32>,
    pub new: Vec<Defect>,
    pub fixed: Vec<Defect>,
    pub still_there: Vec<Defect>,
    /// Still there too, but accepted, or now only a note.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excused: Vec<Defect>,
    /// Found before, and not looked for this time.
    pub not_checked: Vec<Defect>,
}

impl Changes {
    fn note_again(&mut self, old: &Defect, defect: Option<Defect>, is_rejected: bool) {
        match defect {
            Some(defect) if is_rejected => self.new.push(defect),
            Some(defect) if old.has_grown_to(&defect) => {
                self.new.push(Defect { grown_from: Some(Box::new(old.clone())), ..defect });
            }
            defect => self.still_there.extend(defect.map(|defect| defect.after(old))),
        }
    }

    /// The earlier defects that are not in the new verdict, each with what became of it.
    pub fn gone(&self) -> impl Iterator<Item = (Phrase, &Defect)> {
        self.fixed
            .iter()
            .map(|defect| (Phrase::Fixed, defect))
            .chain(self.not_checked.iter().map(|defect| (Phrase::NotCheckedThisTime, defect)))
    }

    pub fn summary(&self, language: Language) -> String {
        let [new, fixed, still, unchecked] =
            [&self.new, &self.fixed, &self.still_there, &self.not_checked].map(Vec::len);
        let still = match self.excused.len() {
            0 => still.to_string(),
            excused => language.say(Phrase::OfWhichExcused, &[&(still + excused), &excused]),
        };
        language.say(Phrase::ChangeCounts, &[&new, &fixed, &still, &unchecked])
    }
}

impl Defect {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    /// As the same defect as `old`.
    fn after(self, old: &Defect) -> Defect {
        Defect { old_weight: old.weight.filter(|&weight| Some(weight) != self.weight), ..self }
    }

    fn known(&self) -> Known<'_> {
        Known { rule: self.rule, particulars: &self.particulars, length: self.span().length() }
    }

    fn is_same_fault(&self, later: &Defect) -> bool {
        self.known().is_same_fault(&later.particulars)
    }

    fn has_grown_to(&self, later: &Defect) -> bool {
        self.known().has_grown_to(&later.particulars, later.span().length())
    }

    /// What it is known by in another render. `None` where nothing is said.
    fn words(&self) -> Option<Vec<char>> {
        (!self.narration.is_empty()).then(|| letters(&self.narration))
    }
}

fn defects_of<'a>(findings: impl Iterator<Item = &'a Finding>, verdict: &Verdict) -> Vec<Defect> {
    let frames = verdict.frames_by_id();
    let defect = |finding: &Finding| {
        let frame = finding.frames.last().and_then(|id| frames.get(id.as_str()));
        Defect {
            rule: finding.rule,
            start: finding.start,
            end: finding.end,
            message: finding.message.clone(),
            narration: frame.map(|frame| frame.narration.clone()).unwrap_or_default(),
            particulars: particulars_of(finding),
            grown_from: None,
            weight: Some(Weight { severity: finding.severity, points: finding.points }),
            old_weight: None,
        }
    };
    findings.map(defect).collect()
}

impl Verdict {
    /// Whether the next render must have a voice. A voice that is gone stays owed until its loss is accepted.
    pub fn promises_voice(&self) -> bool {
        let speech: Time = self.speech.iter().map(|stretch| stretch.span().length()).sum();
        // A sung line or a sound effect is not narration.
        let is_narrated = speech >= LEAST_NARRATION && speech * 5 >= self.duration;
        let is_waived = |finding: &Finding| finding.rule == Rule::VoiceMissing && finding.accepted.is_some();
        is_narrated || (self.had_voice && !self.findings.iter().any(is_waived))
    }

    pub fn forget_changes(&mut self) {
        self.changes = None;
        self.findings.iter_mut().for_each(|finding| finding.new = None);
        scoring::tally(self);
    }
}

impl Baseline {
    pub fn of(verdict: &Verdict) -> Baseline {
        let defects = defects_of(verdict.defects(), verdict);
        Baseline {
            score: verdict.score,
            defects,
            rejected: Vec::new(),
            passed: Some(verdict.passed),
            fail_under: Some(verdict.fail_under),
            had_voice: verdict.promises_voice(),
        }
    }

    /// With the defects that this verdict did not look for, which are not new when a later one finds them again.
    pub fn carried_on_from(verdict: &Verdict) -> Baseline {
        let mut baseline = Baseline::of(verdict);
        baseline.defects.extend(verdict.changes.iter().flat_map(|changes| changes.not_checked.clone()));
        baseline
    }

    /// For the audit that takes the place of `last`. If that failed for new findings, trying again must not pass.
    pub fn after(last: &Verdict, next: &Verdict) -> Baseline {
        let mut baseline = Baseline::carried_on_from(last);
        // A film's very first verdict is all new, and is the baseline for its next render.
        let is_retry = last.changes.is_some() || last.film.sha256 == next.film.sha256;
        if last.fail_on_new && last.failed() && is_retry {
            let is_new = |finding: &&Finding| finding.new != Some(false);
            baseline.rejected = defects_of(last.defects().filter(is_new), last);
            baseline.defects = defects_of(last.defects().filter(|finding| !is_new(finding)), last);
            baseline.defects.extend(last.changes.iter().flat_map(|changes| changes.not_checked.clone()));
            // One that had grown is held to its old size, so that going back to that passes.
            for grown in last.changes.iter().flat_map(|changes| &changes.new) {
                let Some(old) = &grown.grown_from else { continue };
                baseline.rejected.retain(|defect| (defect.rule, defect.span()) != (grown.rule, grown.span()));
                baseline.defects.push(Defect::clone(old));
            }
        }
        baseline
    }

    /// Records in `verdict` what has changed since this baseline.
    pub fn mark(&self, verdict: &mut Verdict, fail_on_new: bool) {
        let changes = self.changes_in(verdict);
        let mut is_new = BTreeMap::new();
        for (defects, are_new) in [(&changes.still_there, false), (&changes.new, true)] {
            is_new.extend(defects.iter().map(|defect| ((defect.rule, defect.start, defect.end), are_new)));
        }
        for finding in &mut verdict.findings {
            finding.new = is_new.get(&(finding.rule, finding.start, finding.end)).copied();
        }
        verdict.changes = Some(changes);
        verdict.fail_on_new = fail_on_new;
        scoring::tally(verdict);
    }

    pub fn changes_in(&self, verdict: &Verdict) -> Changes {
        let render = Render::of(verdict);
        let mut changes = Changes { old_score: self.score, ..Changes::default() };
        let mut present = Unmatched::of(Baseline::of(verdict).defects);
        // By the words first. By the time only where the words cannot tell: they are absent, or were rewritten.
        let earlier = self.defects.iter().map(|old| (old, false)).chain(self.rejected.iter().map(|old| (old, true)));
        let mut unworded = Vec::new();
        for (old, is_rejected) in earlier {
            match present.with_words_of(old) {
                Some(at) => changes.note_again(old, present.take(at), is_rejected),
                None => unworded.push((old, is_rejected)),
            }
        }
        // One that has been accepted since, or is now only a note, is neither fixed nor a defect.
        let notes = verdict.findings.iter().filter(|finding| finding.severity == Severity::Note);
        let accepted = notes.clone().enumerate().filter(|(_, note)| note.accepted.is_some()).map(|(at, _)| at);
        let notes = Unmatched::of(defects_of(notes, verdict));
        let mut excused: BTreeMap<usize, Defect> = accepted.map(|at| (at, notes.defects[&at].clone())).collect();
        for (old, is_rejected) in unworded {
            let goes_by_time = render.frames_saying(old).is_empty();
            if goes_by_time && let Some(at) = present.at_time_of(old) {
                changes.note_again(old, present.take(at), is_rejected);
            } else if let Some(at) = notes.with_words_of(old).or(notes.at_time_of(old).filter(|_| goes_by_time)) {
                excused.insert(at, notes.defects[&at].clone().after(old));
            } else if render.has_looked_for(old) {
                changes.fixed.push(old.clone());
            } else {
                changes.not_checked.push(old.clone());
            }
        }
        changes.new.extend(present.defects.into_values());
        changes.excused = excused.into_values().collect();
        changes
    }
}

/// The defects of the new verdict that no earlier one has been matched with, each under its place in the verdict.
#[derive(Default)]
struct Unmatched {
    defects: BTreeMap<usize, Defect>,
    by_words: BTreeSet<(Rule, Option<Vec<char>>, usize)>,
    by_end: BTreeSet<(Rule, Time, usize)>,
}

impl Unmatched {
    fn of(defects: Vec<Defect>) -> Unmatched {
        let mut unmatched = Unmatched::default();
        for (at, defect) in defects.into_iter().enumerate() {
            unmatched.by_words.insert((defect.rule, defect.words(), at));
            unmatched.by_end.insert((defect.rule, defect.end, at));
            unmatched.defects.insert(at, defect);
        }
        unmatched
    }

    fn with_words_of(&self, old: &Defect) -> Option<usize> {
        let words = Some(old.words()?);
        let alike = self.by_words.range((old.rule, words.clone(), 0)..(old.rule, words, usize::MAX));
        let mut same = alike.map(|(_, _, at)| *at).filter(|at| old.is_same_fault(&self.defects[at]));
        same.clone().find(|at| !old.has_grown_to(&self.defects[at])).or_else(|| same.next())
    }

    /// Findings of one rule hardly overlap, so only the first to end after `old` starts is tried.
    fn at_time_of(&self, old: &Defect) -> Option<usize> {
        let &(rule, _, at) = self.by_end.range((old.rule, old.start, usize::MAX)..).next()?;
        let defect = &self.defects[&at];
        (rule == old.rule && defect.span().overlap(old.span()) > Time::ZERO && old.is_same_fault(defect)).then_some(at)
    }

    fn take(&mut self, at: usize) -> Option<Defect> {
        let defect = self.defects.remove(&at)?;
        self.by_words.remove(&(defect.rule, defect.words(), at));
        self.by_end.remove(&(defect.rule, defect.end, at));
        Some(defect)
    }
}

/// What the new verdict looked at.
struct Render<'a> {
    verdict: &'a Verdict,
    frames_by_words: HashMap<Vec<char>, Vec<&'a ScoredFrame>>,
    abstentions: BTreeMap<Rule, Abstentions<'a>>,
}

#[derive(Default)]
struct Abstentions<'a> {
    are_for_whole_film: bool,
    frames: BTreeSet<&'a str>,
    /// In order and apart.
    spans: Vec<Span>,
}

impl<'a> Render<'a> {
    fn of(verdict: &'a Verdict) -> Render<'a> {
        let mut render = Render { verdict, frames_by_words: HashMap::new(), abstentions: BTreeMap::new() };
        for frame in verdict.frames.iter().filter(|frame| !frame.narration.is_empty()) {
            render.frames_by_words.entry(letters(&frame.narration)).or_default().push(frame);
        }
        for skipped in &verdict.not_checked {
            let own = render.abstentions.entry(skipped.rule).or_default();
            own.are_for_whole_film |= skipped.is_about_whole_film();
            own.frames.extend(skipped.frames.iter().map(String::as_str));
            own.spans.extend(skipped.span());
        }
        for own in render.abstentions.values_mut() {
            own.spans = merged(std::mem::take(&mut own.spans), Time::ZERO);
        }
        render
    }

    fn frames_saying(&self, old: &Defect) -> &[&'a ScoredFrame] {
        old.words().and_then(|words| self.frames_by_words.get(&words)).map_or(&[], Vec::as_slice)
    }

    /// Those with its words or, failing that, at its time.
    fn frames_of(&self, old: &Defect) -> Vec<&'a ScoredFrame> {
        let by_words = self.frames_saying(old);
        if !by_words.is_empty() {
            return by_words.to_vec();
        }
        let frames = &self.verdict.frames;
        let from = &frames[frames.partition_point(|frame| frame.time < old.start)..];
        from.iter().take_while(|frame| old.span().contains(frame.time)).collect()
    }

    fn has_looked_for(&self, old: &Defect) -> bool {
        let frames = self.frames_of(old);
        let is_judged = match self.verdict.status {
            Status::Complete => true,
            // A repeat has a second showing, and a pass of its own, either of which may be what went unjudged.
            Status::Partial => {
                old.rule != Rule::RepeatedShot && !frames.is_empty() && frames.iter().all(|frame| frame.score.is_some())
            }
            Status::Inconclusive | Status::Failed | Status::Superseded => false,
        };
        is_judged && !self.has_abstained_on(old, &frames)
    }

    fn has_abstained_on(&self, old: &Defect, frames: &[&ScoredFrame]) -> bool {
        let Some(abstentions) = self.abstentions.get(&old.rule) else { return false };
        let instants = frames.iter().map(|frame| Span::new(frame.time, frame.time + Time::from_millis(1)));
        let place = match instants.reduce(Span::union) {
            // Where its words have moved, the fault would be as far from their frames as it was long.
            Some(moved_to) if !moved_to.meets(old.span()) => moved_to.widened(old.span().length()),
            _ => old.span(),
        };
        let spans = &abstentions.spans;
        let next = spans.get(spans.partition_point(|span| span.end <= place.start));
        abstentions.are_for_whole_film
            || frames.iter().any(|frame| abstentions.frames.contains(frame.id.as_str()))
            || next.is_some_and(|span| span.meets(place))
    }
}
