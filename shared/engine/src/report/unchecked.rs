//! What a verdict did not check, gathered for people to read.

use frameaudit_core::rule::Rule;
use frameaudit_core::time::{Span, Time, merged};
use frameaudit_core::verdict::Verdict;

/// Stretches that are named. The verdict has them all.
const MOST_NAMED: usize = 4;

/// The rules that one reason kept from being checked.
pub struct Unchecked<'a> {
    pub reason: &'a str,
    pub rules: Vec<Rule>,
    /// Empty for the whole film.
    spans: Vec<Span>,
}

impl Unchecked<'_> {
    pub fn of(verdict: &Verdict) -> Vec<Unchecked<'_>> {
        let mut groups: Vec<Unchecked> = Vec::new();
        for skipped in &verdict.not_checked {
            let is_its_group = |group: &Unchecked| {
                group.reason == skipped.reason && group.spans.is_empty() == skipped.span().is_none()
            };
            let at = groups.iter().position(is_its_group).unwrap_or_else(|| {
                groups.push(Unchecked { reason: &skipped.reason, rules: Vec::new(), spans: Vec::new() });
                groups.len() - 1
            });
            groups[at].spans.extend(skipped.span());
            if !groups[at].rules.contains(&skipped.rule) {
                groups[at].rules.push(skipped.rule);
            }
        }
        groups
    }

    /// To follow the reason: `, 0:04.0–0:08.0`, or nothing for the whole film.
    pub fn stretches(&self) -> String {
        let spans = merged(self.spans.iter().copied(), Time::ZERO);
        let named: String = spans.iter().take(MOST_NAMED).map(|span| format!(", {span}")).collect();
        if spans.len() > MOST_NAMED { named + ", …" } else { named }
    }
}
