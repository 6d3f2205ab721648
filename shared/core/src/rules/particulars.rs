//! What tells one defect from another of the same rule, in any language and any render.

use crate::time::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Particulars {
    /// Which of its rule's faults it is, such as `quiet` or `clipped`. Absent for a rule that has only one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<String>,
    /// The words that should be shown or said, with a line for each fault that the finding joins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// The words that are shown or said, likewise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measure: Option<Measure>,
}

/// A figure that is past its limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Measure {
    pub value: f64,
    pub limit: f64,
    /// Such as `s` or `LUFS`.
    pub unit: String,
}

/// How subtitles are mistimed: one that is shown at `t` is late by `offset + drift × (t − start)`, from the finding's start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Shift {
    /// Negative for subtitles that are early.
    pub offset: Time,
    /// In seconds a second. 0 where one offset mends them all.
    pub drift: f64,
}

impl Measure {
    pub const SECONDS: &str = "s";
    pub const LOUDNESS: &str = "LUFS";

    /// How far it is past its limit.
    pub fn excess(&self) -> f64 {
        (self.value - self.limit).abs()
    }
}

impl Particulars {
    /// Takes in those of a fault that is joined to this one.
    pub(super) fn absorb(&mut self, next: Particulars) {
        for kind in next.kinds {
            if !self.kinds.contains(&kind) {
                self.kinds.push(kind);
            }
        }
        add_line(&mut self.expected, next.expected);
        add_line(&mut self.actual, next.actual);
        let measures = self.measure.take().into_iter().chain(next.measure);
        self.measure = measures.max_by(|a, b| a.excess().total_cmp(&b.excess()));
    }
}

fn add_line(lines: &mut Option<String>, line: Option<String>) {
    let Some(line) = line else { return };
    match lines {
        Some(lines) if lines.lines().next_back() == Some(&line) => {}
        Some(lines) => lines.extend(["\n", &line]),
        None => *lines = Some(line),
    }
}
