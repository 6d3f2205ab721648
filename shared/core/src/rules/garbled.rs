//! A voice that is unclear, or reads markup, also parts from its written words. So do captions in another language, and
//! a row of boxes is a subtitle that is not found. Each is reported once, as what it is.

use super::{Check, Why, Witness};
use crate::rule::Rule;
use crate::share::MOST;
use crate::time::{SECOND, Span, Time, merged, share_covered};
use std::collections::BTreeMap;

pub(super) fn report_once(by_rule: &mut BTreeMap<Rule, Vec<Check>>) {
    let unclear = spans_found(by_rule, &[Rule::VoiceUnclear]);
    let garbled = spans_found(by_rule, &[Rule::VoiceUnclear, Rule::VoiceReadsMarkup]);
    let foreign = spans_found(by_rule, &[Rule::WrongLanguage]);
    let wrong = by_rule[&Rule::SubtitleWrong].iter().filter_map(Check::finding);
    let boxes = wrong.filter(|finding| finding.particulars.kinds == ["boxes"]);
    let boxes = merged(boxes.map(|finding| finding.span.widened(SECOND)), Time::ZERO);
    for (rule, checks) in by_rule {
        for check in checks {
            let Check::Suspected(suspicion) = check else { continue };
            let (explaining, why) = match rule {
                Rule::VoiceMissing | Rule::VoiceMismatch => (&garbled, Why::NotUnderstood),
                Rule::SubtitleOutOfSync | Rule::KaraokeOffWord if !suspicion.witnesses.contains(&Witness::Script) => {
                    (&unclear, Why::NotUnderstood)
                }
                Rule::SubtitleWrong if suspicion.particulars.kinds == ["words"] => (&foreign, Why::Translated),
                Rule::SubtitleMissing => (&boxes, Why::Marred),
                _ => continue,
            };
            if share_covered(explaining, suspicion.span) >= MOST {
                *check = why.during(suspicion.span);
            }
        }
    }
}

fn spans_found(by_rule: &BTreeMap<Rule, Vec<Check>>, rules: &[Rule]) -> Vec<Span> {
    let findings = rules.iter().flat_map(|rule| &by_rule[rule]).filter_map(Check::finding);
    merged(findings.map(|finding| finding.span.widened(SECOND)), Time::ZERO)
}
