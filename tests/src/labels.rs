//! Labelled films, and how a verdict is held against its label. docs/accuracy.md describes the format.

use frameaudit_core::rule::Rule;
use frameaudit_core::time::{Span, Time};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub struct Label {
    pub film: String,
    pub script: Option<String>,
    #[serde(default)]
    pub expect: Vec<Defect>,
    pub absent: Absent,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Defect {
    pub rule: Rule,
    pub start: Time,
    pub end: Time,
}

/// The rules that the film is known not to break, away from its expected defects.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Absent {
    These(Vec<Rule>),
    Every(All),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum All {
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Count {
    pub expected: usize,
    pub found: usize,
    pub false_alarms: usize,
}

#[derive(Default)]
pub struct Tally {
    pub films: usize,
    pub accused_films: usize,
    pub rules: BTreeMap<Rule, Count>,
}

impl Defect {
    fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    /// To touch a defect's edge is not to point at it.
    fn overlaps(&self, other: &Defect) -> bool {
        self.span().overlap(other.span().widened(Time::from_millis(100))) > Time::from_millis(200)
            || self.span().contains(other.span().middle())
    }
}

impl Tally {
    pub fn add(&mut self, label: &Label, findings: &[Defect]) {
        for expected in &label.expect {
            let of_its_rule = label.expect.iter().filter(|other| other.rule == expected.rule);
            let faulty_millis: i64 = of_its_rule.map(|other| other.span().length().millis()).sum();
            // A finding that covers far more than is faulty points at nothing.
            let is_hit = |found: &Defect| {
                found.rule == expected.rule
                    && expected.overlaps(found)
                    && found.span().length().millis() <= 2 * faulty_millis + 6000
            };
            let count = self.rules.entry(expected.rule).or_default();
            count.expected += 1;
            count.found += usize::from(findings.iter().any(is_hit));
        }
        let is_absent = |rule: Rule| match &label.absent {
            Absent::These(rules) => rules.contains(&rule),
            Absent::Every(All::All) => true,
        };
        // One defect may well trip a second rule, so only findings away from it are false.
        let is_false = |found: &&Defect| is_absent(found.rule) && !label.expect.iter().any(|own| own.overlaps(found));
        let false_alarms: Vec<&Defect> = findings.iter().filter(is_false).collect();
        false_alarms.iter().for_each(|found| self.rules.entry(found.rule).or_default().false_alarms += 1);
        self.films += 1;
        self.accused_films += usize::from(!false_alarms.is_empty());
    }

    pub fn table(&self) -> String {
        let row = |(rule, count): (&Rule, &Count)| {
            format!("| `{}` | {} of {} | {} |\n", rule.name(), count.found, count.expected, count.false_alarms)
        };
        let rows: String = self.rules.iter().map(row).collect();
        let (accused, films) = (self.accused_films, self.films);
        format!(
            "| Rule | Found | False alarms |\n| --- | --- | --- |\n{rows}\nFalse alarms in {accused} of {films} films."
        )
    }
}

#[test]
fn a_finding_counts_where_it_points_and_is_false_only_where_the_label_is_sure() {
    let label = r#"{"film": "a.mp4", "expect": [{"rule": "blank_picture", "start": 4, "end": 6}],
        "absent": ["blank_picture", "frozen_picture"]}"#;
    let label: Label = serde_json::from_str(label).unwrap();
    let count = |rule: Rule, start: i64, end: i64| {
        let mut tally = Tally::default();
        tally.add(&label, &[Defect { rule, start: Time::from_millis(start), end: Time::from_millis(end) }]);
        (tally.rules[&Rule::BlankPicture].found, tally.accused_films)
    };
    assert_eq!(count(Rule::BlankPicture, 4200, 6100), (1, 0));
    assert_eq!(count(Rule::BlankPicture, 0, 60_000), (0, 0));
    assert_eq!(count(Rule::BlankPicture, 6000, 9000), (0, 1));
    assert_eq!(count(Rule::FrozenPicture, 4000, 6000), (0, 0));
    assert_eq!(count(Rule::SubtitleWrong, 8000, 9000), (0, 0));
}
