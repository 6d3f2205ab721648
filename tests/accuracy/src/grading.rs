//! One verdict against its label.

use crate::labels::{Absent, Defect, Label};
use frameaudit_core::rule::{Rule, Severity};
use frameaudit_core::time::{Span, Time};
use frameaudit_core::verdict::{Finding, Verdict};

/// To touch a defect's edge is not to point at it.
const EDGE: Time = Time::from_millis(100);
/// A finding that is longer than twice the faulty seconds, and this, points at nothing.
const SPARE: Time = Time::from_millis(6000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Found,
    Missed,
    False,
    /// The label neither has it nor rules it out.
    Unsettled,
    Note,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub mark: Mark,
    pub rule: Rule,
    pub span: Span,
    pub message: String,
}

pub struct Grade {
    pub entries: Vec<Entry>,
    /// It is fit to ship, and did not pass.
    pub is_rejected: bool,
}

impl Grade {
    pub fn of(verdict: &Verdict, label: &Label) -> Grade {
        let mut entries = Vec::new();
        for defect in label.expect.iter().filter(|defect| !defect.settled) {
            let Some(rule) = defect.rule() else { continue };
            let hit =
                verdict.defects().find(|finding| finding.rule == rule && points_at(finding.span(), defect, label));
            let mark = if hit.is_some() { Mark::Found } else { Mark::Missed };
            entries.push(Entry { mark, rule, span: defect.span(), message: hit.map(described).unwrap_or_default() });
        }
        for finding in &verdict.findings {
            let entry =
                |mark: Mark| Entry { mark, rule: finding.rule, span: finding.span(), message: described(finding) };
            entries.extend(mark_unexpected(finding, label).map(entry));
        }
        Grade { entries, is_rejected: label.ship == Some(true) && !verdict.passed }
    }

    pub fn count(&self, mark: Mark) -> usize {
        self.entries.iter().filter(|entry| entry.mark == mark).count()
    }
}

fn described(finding: &Finding) -> String {
    format!("{} {}", finding.frames.first().map_or("", String::as_str), finding.message)
}

fn points_at(found: Span, defect: &Defect, label: &Label) -> bool {
    let others = label.expect.iter().filter(|other| other.rule() == defect.rule() && !std::ptr::eq(*other, defect));
    let faulty = defect.span().length() + others.map(|other| other.span().overlap(found)).sum();
    let is_inside = found.start < defect.span().end - EDGE && found.end > defect.span().start + EDGE;
    is_inside && found.length() <= faulty * 2 + SPARE
}

/// `None` for a finding that a labelled defect explains.
fn mark_unexpected(finding: &Finding, label: &Label) -> Option<Mark> {
    let is_explained = label.expect.iter().any(|defect| points_at(finding.span(), defect, label));
    let is_labelled = |defect: &Defect| defect.rule() == Some(finding.rule) && defect.span().meets(finding.span());
    let is_ruled_out = match &label.absent {
        // One defect may well trip a second rule: a blank picture also fails its narration.
        Absent::Every(_) => !is_explained,
        Absent::These(rules) => {
            rules.iter().any(|rule| rule == finding.rule.name()) && !label.expect.iter().any(is_labelled)
        }
    };
    match finding.severity {
        Severity::Note => Some(Mark::Note),
        _ if is_ruled_out => Some(Mark::False),
        _ if is_explained => None,
        _ => Some(Mark::Unsettled),
    }
}

#[test]
fn a_finding_counts_where_it_points_and_is_false_only_where_the_label_is_sure() {
    let label = r#"{"film": "a.mp4", "absent": ["blank_picture", "frozen_picture"], "expect": [
        {"rule": "blank_picture", "start": 4, "end": 6}, {"rule": "a_later_rule", "start": 20, "end": 22}]}"#;
    let label: Label = serde_json::from_str(label).unwrap();
    let marks = |rule: &str, severity: &str, start: f64, end: f64| {
        let finding = serde_json::json!({"rule": rule, "severity": severity, "start": start, "end": end,
            "message": "", "frames": ["f01"], "basis": "measured", "points": 60});
        let verdict = Verdict { findings: vec![serde_json::from_value(finding).unwrap()], ..Verdict::default() };
        Grade::of(&verdict, &label).entries.iter().map(|entry| entry.mark).collect::<Vec<_>>()
    };
    assert_eq!(marks("blank_picture", "error", 4.2, 6.1), [Mark::Found]);
    assert_eq!(marks("blank_picture", "note", 4.2, 6.1), [Mark::Missed, Mark::Note]);
    assert_eq!(marks("blank_picture", "error", 0.0, 60.0), [Mark::Missed, Mark::Unsettled]);
    assert_eq!(marks("blank_picture", "error", 6.0, 9.0), [Mark::Missed, Mark::False]);
    assert_eq!(marks("frozen_picture", "warning", 4.0, 6.0), [Mark::Missed, Mark::False]);
    assert_eq!(marks("subtitle_wrong", "error", 8.0, 9.0), [Mark::Missed, Mark::Unsettled]);
}
