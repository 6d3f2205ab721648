//! What every output says beside a score: why the film passed or did not, and how much of it was checked.

use super::{Coverage, Finding, Status, Verdict};
use crate::language::{Language, Phrase};
use crate::rule::{Rule, Severity};
use std::collections::BTreeSet;

fn names(rules: impl Iterator<Item = Rule>) -> String {
    rules.collect::<BTreeSet<_>>().into_iter().map(Rule::name).collect::<Vec<_>>().join(", ")
}

impl Verdict {
    pub fn reason_in(&self, language: Language) -> String {
        if let Some(error) = &self.error {
            return error.clone();
        }
        let (score, mark) = (self.score.unwrap_or(0), self.fail_under);
        let is_error = |finding: &&Finding| finding.severity == Severity::Error;
        let errors = names(self.counted().filter(is_error).map(|finding| finding.rule));
        let unjudged = self.frames.iter().filter(|frame| frame.score.is_none()).count();
        if !errors.is_empty() {
            language.say(Phrase::FailsByError, &[&errors])
        } else if self.failed() {
            language.say(Phrase::FailsByScore, &[&score, &mark])
        } else if let Some(codec) = &self.missing_decoder {
            language.say(Phrase::DecoderMissing, &[codec])
        } else if unjudged > 0 || self.frames.is_empty() {
            language.say(Phrase::FramesUnjudged, &[&unjudged, &self.frames.len()])
        } else if !self.missing_models.is_empty() {
            language.say(Phrase::ModelMissing, &[&self.missing_models.join(", ")])
        } else if self.status != Status::Complete {
            language.say(Phrase::RepeatsUnfinished, &[])
        } else if !self.required_unchecked.is_empty() {
            let rules = names(self.required_unchecked.iter().copied());
            language.say(Phrase::LacksRequiredRule, &[&rules])
        } else if score < mark || self.defects().any(|finding| is_error(&finding)) {
            language.say(Phrase::PassesWithOldDefects, &[])
        } else {
            language.say(Phrase::PassesByScore, &[&score, &mark])
        }
    }
}

impl Coverage {
    pub fn in_words(&self, language: Language) -> String {
        let mut parts = vec![language.say(Phrase::RulesChecked, &[&self.rules_checked, &self.rules])];
        if self.cues > 0 {
            parts.push(language.say(Phrase::CuesRead, &[&self.cues_checked, &self.cues]));
        }
        parts.push(if self.heard {
            language.say(Phrase::VoiceHeard, &[])
        } else {
            language.say(Phrase::VoiceNotHeard, &[])
        });
        parts.join(" · ")
    }

    /// Whether the score says little: a third of the rules or of the cues went unchecked.
    pub fn is_thin(&self) -> bool {
        self.rules_checked * 3 < self.rules * 2 || self.cues_checked * 3 < self.cues * 2
    }
}
