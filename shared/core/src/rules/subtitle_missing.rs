use super::{Accusation, Definition, Evidence, Report, Seen, quoted};
use crate::policy::Severity;
use crate::wording::{self, Wording};

pub(super) const RULE: Definition = Definition {
    name: "subtitle_missing",
    severity: Severity::Error,
    what: "No subtitle is drawn where the script has one.",
    not: "A film whose subtitles are a separate track, or a subtitle drawn a little early or late.",
    how: "A frame from well inside the cue is read. It counts only if other cues of the film are drawn.",
    cause: "A caption layer that ends early, or a cue that the renderer dropped.",
    check,
};

fn check(evidence: &Evidence) -> Report {
    if let Some(reason) = evidence.why_subtitles_unseen() {
        return Report::not_checked(reason);
    }
    Report::lasting(evidence, evidence.subtitled().filter_map(accuse))
}

fn accuse(seen: Seen) -> Option<Accusation> {
    let is_absent = |sighting| wording::compare(sighting, &seen.frame.subtitle) == Wording::Absent;
    let sightings = &seen.observation.opinion.as_ref()?.sightings;
    let message = format!("No subtitle is drawn where the script has {}", quoted(&seen.frame.subtitle));
    is_absent(sightings.first()?)
        .then(|| Accusation::of_subtitle(seen, None, message).by_opinion(sightings.iter().all(is_absent)))
}
