//! What every output says beside a score: why the film passed or did not, and how much of it was checked.

use super::{Coverage, Finding, Status, Verdict};
use crate::language::Language;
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
            language.say("An error fails a film whatever its score, and this one has: {0}.", &[&errors])
        } else if self.failed() {
            language.say("Its score of {0} is under the pass mark of {1}.", &[&score, &mark])
        } else if unjudged > 0 || self.frames.is_empty() {
            language.say("{0} of {1} sampled frames could not be judged.", &[&unjudged, &self.frames.len()])
        } else if self.status != Status::Complete {
            language.say("The search for repeated shots could not be finished.", &[])
        } else if !self.required_unchecked.is_empty() {
            let rules = names(self.required_unchecked.iter().copied());
            language.say("A required rule was not checked for the whole film: {0}.", &[&rules])
        } else if score < mark || self.defects().any(|finding| is_error(&finding)) {
            language.say("It passes only because none of the defects that would fail it is new.", &[])
        } else {
            language.say("It has no error, and its score of {0} reaches the pass mark of {1}.", &[&score, &mark])
        }
    }
}

impl Coverage {
    pub fn in_words(&self, language: Language) -> String {
        let mut parts = vec![language.say("{0} of {1} rules checked", &[&self.rules_checked, &self.rules])];
        if self.cues > 0 {
            parts.push(language.say("{0} of {1} cues read", &[&self.cues_checked, &self.cues]));
        }
        parts.push(if self.heard { language.say("voice heard", &[]) } else { language.say("voice not heard", &[]) });
        parts.join(" · ")
    }

    /// Whether the score says little: a third of the rules or of the cues went unchecked.
    pub fn is_thin(&self) -> bool {
        self.rules_checked * 3 < self.rules * 2 || self.cues_checked * 3 < self.cues * 2
    }
}
