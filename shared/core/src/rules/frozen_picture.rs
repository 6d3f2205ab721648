use super::{Definition, Evidence, Report, Rule, seconds};
use crate::policy::Severity;

pub(super) const RULE: Definition = Definition {
    name: "frozen_picture",
    title: "Frozen picture",
    severity: Severity::Warning,
    what: "Moving footage stalls, or ends, while the voice goes on.",
    not: "A still in a slideshow, a move that eases to rest, or a screen that waits.",
    how: "Within one shot, with the subtitle masked, motion stops dead for a second and a half or more.",
    cause: "A clip that is shorter than its narration, whose last frame is held.",
    check,
};

fn check(evidence: &Evidence) -> Report {
    if !evidence.manifest.has_sound && evidence.manifest.frames.iter().all(|frame| frame.cue.is_none()) {
        return evidence.not_checked("the film has no sound");
    }
    let message = |span| evidence.say("The picture stands still for {0} s while the voice goes on.", &[&seconds(span)]);
    evidence.lapses(Rule::FrozenPicture, message)
}
