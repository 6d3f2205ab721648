use super::{Accusation, Definition, Evidence, Report, Seen, quoted};
use crate::policy::Severity;
use crate::rect::Rect;
use crate::subtitle;
use crate::wording::{self, Wording};

pub(super) const RULE: Definition = Definition {
    name: "subtitle_missing",
    title: "Subtitle missing",
    severity: Severity::Error,
    what: "No subtitle is drawn where the script has one.",
    not: "A film whose subtitles are a separate track, or a subtitle drawn a little early or late.",
    how: "A frame from well inside the cue is read, and no lettering comes or goes with the cue. It counts only if \
          other cues of the film are drawn.",
    cause: "A caption layer that ends early, or a cue that the renderer dropped.",
    check,
};

fn check(evidence: &Evidence) -> Report {
    if let Some(reason) = evidence.why_no_script() {
        return evidence.not_checked(reason);
    }
    evidence.check_subtitles(|seen| {
        let message = evidence.say("No subtitle is drawn where the script has {0}", &[&quoted(&seen.frame.subtitle)]);
        let accusation = Accusation::of_subtitle(seen, evidence.subtitle_zone(), message);
        if is_unread(evidence, seen) { Some(accusation) } else { Some(accusation.by_opinion(claim_held(seen)?)) }
    })
}

fn is_unread(evidence: &Evidence, seen: Seen) -> bool {
    let (frame, zone) = (seen.frame, evidence.subtitle_zone());
    let Some(reading) = seen.reading().filter(|_| seen.is_well_inside_cue() && seen.drawn().is_none()) else {
        return false;
    };
    let in_zone = |area: Rect| zone.is_none_or(|zone| zone.grown(zone.width, 0).touches(area));
    let shows_a_neighbour = frame.nearby_cues.iter().any(|cue| subtitle::locate(&reading.lines, cue, zone).is_some());
    // Texture is read with little confidence, if at all.
    let has_other_words = zone.is_some()
        && reading
            .lines
            .iter()
            .any(|line| in_zone(line.area) && line.confidence >= 0.5 && line.text.chars().count() >= 3);
    // A zoom that moves in steps looks like lettering, but over far more rows than a subtitle has.
    let is_line = |area: &Rect| zone.is_none_or(|zone| area.height <= zone.height * 5 / 2);
    let has_lettering = frame.lettering.filter(is_line).is_some_and(in_zone)
        || super::subtitle_cut_off::clipped(evidence, seen).is_some();
    wording::is_readable(&frame.subtitle) && !shows_a_neighbour && !has_other_words && !has_lettering
}

/// `None` unless a model saw no subtitle.
fn claim_held(seen: Seen) -> Option<bool> {
    let is_absent = |sighting| wording::compare(sighting, &seen.frame.subtitle) == Wording::Absent;
    let sightings = &seen.observation.opinion.as_ref()?.sightings;
    is_absent(sightings.first()?).then(|| sightings.iter().all(is_absent) && seen.is_well_inside_cue())
}
