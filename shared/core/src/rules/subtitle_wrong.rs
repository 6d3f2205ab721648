use super::{Accusation, Definition, Evidence, Report, Seen, quoted};
use crate::observation::Sighting;
use crate::policy::Severity;
use crate::subtitle;
use crate::wording::{self, Wording};

pub(super) const RULE: Definition = Definition {
    name: "subtitle_wrong",
    severity: Severity::Error,
    what: "The subtitle shows other words than the script's, boxes for letters, Ã© for é, or no spaces.",
    not: "Letter case, line breaks, punctuation, or a subtitle drawn a little early or late.",
    how: "The subtitle is read from the frame, and compared in code with its cue and the cues just before and after.",
    cause: "A stale subtitle file, a font that lacks the glyphs, or UTF-8 read as Latin-1.",
    check,
};

fn check(evidence: &Evidence) -> Report {
    if let Some(reason) = evidence.why_subtitles_unseen() {
        return Report::not_checked(reason);
    }
    Report::lasting(evidence, evidence.subtitled().filter_map(accuse))
}

fn fault(seen: Seen, sighting: &Sighting) -> Option<String> {
    let (drawn, meant) = (quoted(&sighting.text), quoted(&seen.frame.subtitle));
    match wording::compare(sighting, &seen.frame.subtitle) {
        Wording::Boxes => Some(format!("The subtitle shows boxes for letters where the script has {meant}")),
        Wording::Mojibake => Some(format!("The subtitle's accents are garbled: {drawn} for {meant}")),
        Wording::LostSpaces => Some(format!("The subtitle has lost its spaces: {drawn}")),
        Wording::OtherWords if !subtitle::is_among(&sighting.text, &seen.frame.nearby_cues) => {
            Some(format!("The subtitle reads {drawn} where the script has {meant}"))
        }
        _ => None,
    }
}

fn accuse(seen: Seen) -> Option<Accusation> {
    let sightings = &seen.observation.opinion.as_ref()?.sightings;
    let held = sightings.iter().all(|sighting| fault(seen, sighting).is_some());
    Some(Accusation::of_subtitle(seen, None, fault(seen, sightings.first()?)?).by_opinion(held))
}
