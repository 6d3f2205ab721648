//! What a render pipeline is told when a film's latest verdict changes.

use super::{Latest, keys};
use frameaudit_core::cost::money::Money;
use frameaudit_core::rule::{Rule, Severity};
use frameaudit_core::time::Time;
use frameaudit_core::verdict::{Coverage, Status, Verdict};
use serde::{Deserialize, Serialize};

const FIRST_FINDINGS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Announcement {
    pub version: u32,
    pub audit: String,
    pub film: String,
    /// Of two announcements about one film, the later has the higher one.
    pub revision: u64,
    pub status: Status,
    pub passed: bool,
    pub score: Option<u32>,
    /// How many there are.
    pub findings: usize,
    pub first_findings: Vec<Headline>,
    /// How many there are from the approved render. Null if none has been approved.
    #[serde(default)]
    pub differences: Option<usize>,
    pub coverage: Option<Coverage>,
    pub error: Option<String>,
    pub cost_usd: Money,
    /// In the state bucket.
    pub verdict_key: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Headline {
    pub rule: Rule,
    pub severity: Severity,
    pub start: Time,
    pub end: Time,
    pub message: String,
}

impl Announcement {
    pub(super) fn of(latest: &Latest, verdict: &Verdict) -> Announcement {
        let headlines = verdict.findings.iter().take(FIRST_FINDINGS).map(|finding| Headline {
            rule: finding.rule,
            severity: finding.severity,
            start: finding.start,
            end: finding.end,
            message: finding.message.clone(),
        });
        Announcement {
            version: 1,
            audit: latest.audit.clone(),
            film: latest.source.film.key.clone(),
            revision: latest.revision,
            status: verdict.status,
            passed: verdict.passed,
            score: verdict.score,
            findings: verdict.findings.len(),
            first_findings: headlines.collect(),
            differences: verdict.differences.as_ref().map(Vec::len),
            coverage: verdict.coverage,
            error: verdict.error.clone(),
            cost_usd: verdict.cost_usd,
            verdict_key: keys::verdict(&latest.audit),
        }
    }
}
