use super::{Accusation, Definition, Evidence, Report, Rule, Seen};
use crate::policy::Severity;

pub(super) const RULE: Definition = Definition {
    name: "subtitle_unreadable",
    title: "Subtitle hard to read",
    severity: Severity::Warning,
    what: "The subtitle is too faint or too small to read.",
    not: "A pale subtitle with a dark outline or box, or one caught while it fades in.",
    how: "The subtitle is located in the frame, and the size and the contrast of its letters are measured.",
    cause: "White letters with no outline over a bright picture, or a font size meant for a smaller frame.",
    check,
};

/// Levels at the edge of a stroke. Outlined and boxed subtitles have over 120, and white on a blue sky about 70.
const FAINT: u8 = 45;
/// The width of a character, as a share of the frame's shorter side. Usual subtitles have 0.02 to 0.05. A reader pads
/// the boxes of small print too much for their height to tell.
const TINY: f32 = 0.0105;

fn check(evidence: &Evidence) -> Report {
    evidence.check_subtitles(|seen| {
        let claimed = || {
            seen.claim(Rule::SubtitleUnreadable, evidence.say("The subtitle is too faint or too small to read.", &[]))
        };
        measured(evidence, seen).or_else(claimed)
    })
}

fn measured(evidence: &Evidence, seen: Seen) -> Option<Accusation> {
    let (looks, drawn, bounds) = (seen.reading()?.looks.as_ref()?, seen.drawn()?, evidence.manifest.bounds());
    let pitch = drawn
        .lines
        .iter()
        .map(|line| line.area.width as f32 / line.text.chars().count().max(1) as f32)
        .fold(0.0, f32::max);
    let has_settled = seen.frame.cue?.depth(seen.frame.shown_at).seconds() >= 0.3;
    // The times of captions that were read from the picture are too rough to rule out a fade in any one frame.
    let faint_frames = || {
        evidence
            .subtitled()
            .filter_map(|seen| seen.reading()?.looks.as_ref())
            .filter(|looks| looks.contrast < FAINT)
            .count()
    };
    let message = match () {
        _ if looks.contrast < FAINT && has_settled && (evidence.manifest.script.is_some() || faint_frames() >= 2) => {
            "The subtitle is too faint to read."
        }
        _ if pitch < bounds.width.min(bounds.height) as f32 * TINY && !looks.is_sliced => {
            "The subtitle is too small to read."
        }
        _ => return None,
    };
    Some(Accusation::of_subtitle(seen, Some(drawn.area), evidence.say(message, &[])))
}
