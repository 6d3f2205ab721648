//! What a job changed for one film.

use crate::service::Plan;
use crate::service::plan::Origin;
use frameaudit_core::cost::budget::Quote;
use frameaudit_core::cost::money::Money;
use frameaudit_core::document::Document;
use frameaudit_core::language::Language;
use frameaudit_core::rule::Severity;
use frameaudit_core::verdict::changes::{Baseline, Changes, Defect, Weight};
use frameaudit_core::verdict::{Coverage, Status, Verdict};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    version: u32,
    pub film: String,
    pub audit: String,
    /// `None` in a dry run.
    pub status: Option<Status>,
    pub old_score: Option<u32>,
    pub new_score: Option<u32>,
    pub gained: Vec<Defect>,
    pub lost: Vec<Defect>,
    /// Found before, and not looked for this time.
    pub not_checked: Vec<Defect>,
    /// In a dry run, what is expected.
    pub cost_usd: Money,
    pub error: Option<String>,
    #[serde(default)]
    pub old_passed: Option<bool>,
    #[serde(default)]
    pub new_passed: Option<bool>,
    /// Why the new verdict passed or did not.
    #[serde(default)]
    pub reason: String,
    #[serde(default)]
    pub coverage: Option<Coverage>,
    /// What moved the score or the result besides the defects that came and went, each in a sentence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_causes: Vec<String>,
    /// It passed, though much of it could not be checked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partly_verified: bool,
}

impl Document for Row {
    const KIND: &'static str = "film's result";
}

impl Row {
    fn new(audit: &str, film: &str, cost_usd: Money) -> Row {
        Row { version: Row::VERSION, film: film.to_owned(), audit: audit.to_owned(), cost_usd, ..Row::default() }
    }

    pub(super) fn priced(audit: &str, film: &str, quote: Quote) -> Row {
        Row::new(audit, film, quote.expected_usd)
    }

    pub(super) fn ended(plan: &Plan, verdict: &Verdict, charged: Money) -> Row {
        let none = Baseline::default();
        let baseline =
            if let Origin::Rescore { baseline: Some(baseline), .. } = &plan.origin { baseline } else { &none };
        let changes = baseline.changes_in(verdict);
        Row {
            status: Some(verdict.status),
            other_causes: other_causes(baseline, &changes, verdict),
            partly_verified: verdict.is_partly_verified(),
            old_score: changes.old_score,
            new_score: verdict.score,
            gained: changes.new,
            lost: changes.fixed,
            not_checked: changes.not_checked,
            error: verdict.error.clone(),
            old_passed: baseline.passed,
            new_passed: Some(verdict.passed),
            reason: verdict.reason_in(Language::En),
            coverage: verdict.coverage,
            ..Row::new(&plan.id, &plan.source.film.key, charged)
        }
    }

    pub fn change(&self) -> Option<i64> {
        Some(i64::from(self.new_score?) - i64::from(self.old_score?))
    }

    /// Whether it passes now, if that has changed.
    pub fn flip(&self) -> Option<bool> {
        self.new_passed.filter(|&passes| self.old_passed == Some(!passes))
    }

    /// In a word.
    pub fn result(&self) -> &'static str {
        match (self.status, self.new_passed) {
            (None, _) => "priced",
            (Some(Status::Failed), _) => "unusable",
            (Some(Status::Complete), Some(true)) => "passed",
            (Some(Status::Complete), Some(false)) => "failed",
            (Some(status), _) => status.name(),
        }
    }

    pub fn results_in_words(&self) -> String {
        match self.flip() {
            Some(true) => "failed → passed".into(),
            Some(false) => format!("passed → {}", self.result()),
            None => self.result().into(),
        }
    }

    pub fn scores_in_words(&self) -> String {
        let new = self.new_score.map(|score| score.to_string());
        match self.old_score {
            Some(old) => format!("{old} → {}", new.unwrap_or("none".into())),
            None => new.unwrap_or_default(),
        }
    }
}

fn other_causes(baseline: &Baseline, changes: &Changes, verdict: &Verdict) -> Vec<String> {
    let in_words = |weight: Weight| match weight.severity {
        Severity::Note => "a note, which costs nothing".to_owned(),
        Severity::Warning => format!("a warning of {} points", weight.points),
        Severity::Error => format!("an error of {} points", weight.points),
    };
    let reweighed = changes.still_there.iter().chain(&changes.excused).filter_map(|defect| {
        let (was, is) = (in_words(defect.old_weight?), in_words(defect.weight?));
        Some(format!("{} was {was}, and is now {is}.", titled(std::slice::from_ref(defect))))
    });
    let old_mark = baseline.fail_under.filter(|&mark| mark != verdict.fail_under);
    let mark = old_mark.map(|old| format!("The pass mark was {old}, and is now {}.", verdict.fail_under));
    mark.into_iter().chain(reweighed).collect()
}

/// As a report's cards call them.
pub(super) fn titled(defects: &[Defect]) -> String {
    defects.iter().map(|defect| format!("{} at {}", defect.rule.title(), defect.start)).collect::<Vec<_>>().join("; ")
}

/// By the rules' names.
pub fn listed(defects: &[Defect]) -> String {
    defects.iter().map(|defect| format!("{} at {}", defect.rule.name(), defect.start)).collect::<Vec<_>>().join("; ")
}
