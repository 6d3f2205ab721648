use super::{Definition, Evidence, Report, Rule, seconds};
use crate::policy::Severity;

pub(super) const RULE: Definition = Definition {
    name: "blank_picture",
    title: "Blank picture",
    severity: Severity::Error,
    what: "The picture is black or flat for half a second or more, with or without a subtitle over it.",
    not: "A fade, a dark photo or a title card.",
    how: "Ten pictures a second are searched for any mark, with the subtitle and any watermark masked.",
    cause: "A clip that is shorter than its scene, or a picture that failed to load.",
    check,
};

fn check(evidence: &Evidence) -> Report {
    evidence.lapses(Rule::BlankPicture, |span| evidence.say("The picture is blank for {0} s.", &[&seconds(span)]))
}
