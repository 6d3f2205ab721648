use super::{Definition, Evidence, Report, Rule};
use crate::policy::Severity;

pub(super) const RULE: Definition = Definition {
    name: "subtitle_unreadable",
    severity: Severity::Warning,
    what: "The subtitle is too faint or too small to read.",
    not: "A pale subtitle with a dark outline or box, or one caught while it fades in.",
    how: "The subtitle is located in the frame, and its height and the contrast of its letters are measured.",
    cause: "White letters with no outline over a bright picture, or a font size meant for a smaller frame.",
    check,
};

fn check(evidence: &Evidence) -> Report {
    if let Some(reason) = evidence.why_subtitles_unseen() {
        return Report::not_checked(reason);
    }
    let message = "The subtitle is too faint or too small to read.";
    Report::lasting(
        evidence,
        evidence.subtitled().filter_map(|seen| seen.claim(Rule::SubtitleUnreadable, message.into())),
    )
}
