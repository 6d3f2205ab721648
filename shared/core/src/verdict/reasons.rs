//! What every output says beside a score: why the film passed or did not.

use super::{Finding, Status, Verdict};
use crate::language::{Language, Phrase};
use crate::rule::{Rule, Severity};
use std::collections::BTreeSet;

fn titles(rules: impl Iterator<Item = Rule>, language: Language) -> String {
    let titles = rules.collect::<BTreeSet<_>>().into_iter().map(|rule| language.text(rule.title()));
    titles.collect::<Vec<_>>().join(", ")
}

impl Verdict {
    pub fn reason_in(&self, language: Language) -> String {
        if let Some(error) = &self.error {
            return error.clone();
        }
        let (score, mark) = (self.score.unwrap_or(0), self.fail_under);
        let is_error = |finding: &&Finding| finding.severity == Severity::Error;
        let errors = titles(self.counted().filter(is_error).map(|finding| finding.rule), language);
        let unjudged = self.frames.iter().filter(|frame| frame.score.is_none()).count();
        if !errors.is_empty() {
            language.say(Phrase::FailsByError, &[&errors])
        } else if self.has_failing_findings() {
            language.say(Phrase::FailsByScore, &[&score, &mark])
        } else if self.failed() {
            language.say(Phrase::FailsByChange, &[])
        } else if let Some(codec) = &self.missing_decoder {
            language.say(Phrase::DecoderMissing, &[codec])
        } else if unjudged > 0 || self.frames.is_empty() {
            language.say(Phrase::FramesUnjudged, &[&unjudged, &self.frames.len()])
        } else if !self.missing_models.is_empty() {
            language.say(Phrase::ModelMissing, &[&self.missing_models.join(", ")])
        } else if self.status != Status::Complete {
            language.say(Phrase::RepeatsUnfinished, &[])
        } else if !self.required_unchecked.is_empty() {
            let rules = titles(self.required_unchecked.iter().copied(), language);
            language.say(Phrase::LacksRequiredRule, &[&rules])
        } else if score < mark || self.defects().any(|finding| is_error(&finding)) {
            language.say(Phrase::PassesWithOldDefects, &[])
        } else if !self.unverified.is_empty() {
            let gaps: Vec<&str> = self.unverified.iter().map(|gap| language.text(gap.phrase())).collect();
            language.say(Phrase::PassesUnverified, &[&gaps.join("; ")])
        } else {
            language.say(Phrase::PassesByScore, &[&score, &mark])
        }
    }
}
