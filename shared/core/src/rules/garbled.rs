//! A voice that is unclear, or reads markup, also parts from its written words. That is reported once, as what it is.

use super::{Check, Why, Witness};
use crate::rule::Rule;
use crate::share::MOST;
use crate::time::{SECOND, Span, Time, merged, share_covered};
use std::collections::BTreeMap;

pub(super) fn report_once(by_rule: &mut BTreeMap<Rule, Vec<Check>>) {
    let unclear = spans_found(by_rule, &[Rule::VoiceUnclear]);
    let garbled = spans_found(by_rule, &[Rule::VoiceUnclear, Rule::VoiceReadsMarkup]);
    for (rule, checks) in by_rule {
        for check in checks {
            let Check::Suspected(suspicion) = check else { continue };
            let explaining = match rule {
                Rule::VoiceMissing | Rule::VoiceMismatch => &garbled,
                Rule::SubtitleOutOfSync | Rule::KaraokeOffWord if !suspicion.witnesses.contains(&Witness::Script) => {
                    &unclear
                }
                _ => continue,
            };
            if share_covered(explaining, suspicion.span) >= MOST {
                *check = Why::NotUnderstood.during(suspicion.span);
            }
        }
    }
}

fn spans_found(by_rule: &BTreeMap<Rule, Vec<Check>>, rules: &[Rule]) -> Vec<Span> {
    let findings = rules.iter().flat_map(|rule| &by_rule[rule]).filter_map(Check::finding);
    merged(findings.map(|finding| finding.span.widened(SECOND)), Time::ZERO)
}
