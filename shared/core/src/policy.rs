//! What each finding costs, and what passes.

use crate::rules::Rule;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }

    fn usual_points(self) -> u32 {
        match self {
            Severity::Error => 60,
            Severity::Warning => 30,
            Severity::Note => 0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub fail_under: u32,
    pub repeat_penalty: u32,
    /// Where a rule's severity is not its usual one.
    pub severities: BTreeMap<Rule, Severity>,
    /// Where a rule's cost is not its severity's.
    pub points: BTreeMap<Rule, u32>,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy { fail_under: 80, repeat_penalty: 15, severities: BTreeMap::new(), points: BTreeMap::new() }
    }
}

impl Policy {
    pub fn severity(&self, rule: Rule) -> Severity {
        self.severities.get(&rule).copied().unwrap_or(rule.definition().severity)
    }

    /// What a finding costs each frame that it cites, or, for a repeat, the film.
    pub fn points(&self, rule: Rule, severity: Severity) -> u32 {
        match (rule, severity) {
            (_, Severity::Note) => 0,
            (Rule::RepeatedShot, _) => self.repeat_penalty,
            _ => self.points.get(&rule).copied().unwrap_or(severity.usual_points()),
        }
    }
}
