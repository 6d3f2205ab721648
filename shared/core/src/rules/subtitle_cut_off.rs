use super::{Definition, Evidence, Report, Rule};
use crate::policy::Severity;

pub(super) const RULE: Definition = Definition {
    name: "subtitle_cut_off",
    severity: Severity::Error,
    what: "The subtitle is clipped by the edge of the frame, or by its own box.",
    not: "A subtitle that is close to the edge but whole.",
    how: "The subtitle is located in the frame. It counts when its letters reach the edge, or the ends of its cue are lost.",
    cause: "A landscape layout cropped to vertical, or a long line that does not wrap.",
    check,
};

const MESSAGE: &str = "The subtitle is cut off.";

fn check(evidence: &Evidence) -> Report {
    if let Some(reason) = evidence.why_subtitles_unseen() {
        return Report::not_checked(reason);
    }
    Report::lasting(evidence, evidence.subtitled().filter_map(|seen| seen.claim(Rule::SubtitleCutOff, MESSAGE.into())))
}
