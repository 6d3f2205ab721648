use super::{Accusation, Definition, Evidence, Report, Seen, quoted, subtitle_cut_off, text_under_subtitle};
use crate::looks::words_of;
use crate::observation::{Sighting, TextLine};
use crate::policy::Severity;
use crate::rect::Rect;
use crate::subtitle;
use crate::wording::{self, Wording};

pub(super) const RULE: Definition = Definition {
    name: "subtitle_wrong",
    title: "Subtitle wrong",
    severity: Severity::Error,
    what: "The subtitle shows other words than the script's, boxes for letters, Ã© for é, or no spaces.",
    not: "Letter case, line breaks, punctuation, or a subtitle drawn a little early or late.",
    how: "The subtitle is read from the frame, and compared in code with its cue and the cues just before and after. \
          With no script, only boxes and garbled accents can be found.",
    cause: "A stale subtitle file, a font that lacks the glyphs, or UTF-8 read as Latin-1.",
    check,
};

/// Real words are read with more confidence than this, and a collision or a texture with less.
const SURE_READING: f32 = 0.9;

fn check(evidence: &Evidence) -> Report {
    let mut report = evidence.check_subtitles(|seen| measured(evidence, seen).or_else(|| claimed(evidence, seen)));
    if evidence.manifest.script.is_none() && report.abstentions.is_empty() {
        report.abstentions =
            evidence.not_checked("there is no script, so only garbled letters were looked for").abstentions;
    }
    report
}

fn fault(evidence: &Evidence, seen: Seen, sighting: &Sighting) -> Option<String> {
    let (drawn, meant) = (quoted(&sighting.text), quoted(&seen.frame.subtitle));
    let wording = match evidence.manifest.script {
        Some(_) => wording::compare(sighting, &seen.frame.subtitle),
        None => wording::garbling(&sighting.text)?,
    };
    Some(match wording {
        Wording::Boxes => evidence.say("The subtitle shows boxes in place of letters.", &[]),
        Wording::Mojibake => evidence.say("The subtitle's accents are garbled: {0}", &[&drawn]),
        Wording::LostSpaces => evidence.say("The subtitle has lost its spaces: {0}", &[&drawn]),
        Wording::OtherWords if !subtitle::quotes_any(&sighting.text, &seen.frame.timely_cues) => {
            evidence.say("The subtitle reads {0} where the script has {1}", &[&drawn, &meant])
        }
        _ => return None,
    })
}

fn claimed(evidence: &Evidence, seen: Seen) -> Option<Accusation> {
    let sightings = &seen.observation.opinion.as_ref()?.sightings;
    let held = sightings.iter().all(|sighting| fault(evidence, seen, sighting).is_some());
    Some(Accusation::of_subtitle(seen, None, fault(evidence, seen, sightings.first()?)?).by_opinion(held))
}

fn measured(evidence: &Evidence, seen: Seen) -> Option<Accusation> {
    let reading = seen.reading().filter(|_| wording::is_readable(&seen.frame.subtitle))?;
    // A clipped or covered subtitle is misread, and has its own rule.
    if subtitle_cut_off::clipped(evidence, seen).is_some() || text_under_subtitle::collision(evidence, seen).is_some() {
        return None;
    }
    let mut lines: Vec<&TextLine> = match seen.drawn() {
        Some(drawn) => drawn.lines,
        // Whatever came with the cue is the subtitle, whatever it says.
        None => {
            let is_unplaced = evidence.manifest.subtitle_zone.is_none() && seen.is_well_inside_cue();
            let place = seen.frame.lettering.or_else(|| evidence.subtitle_zone().filter(|_| is_unplaced));
            reading.lines.iter().filter(|line| place.is_some_and(|area| is_within(line.area, area))).collect()
        }
    };
    subtitle::sort_for_reading(&mut lines);
    let text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
    let is_sure = lines.iter().all(|line| line.confidence >= SURE_READING);
    let wording = wording::compare(&Sighting { text: text.clone(), ..Sighting::default() }, &seen.frame.subtitle);
    // The windows of a house behind a subtitle that reads well are no boxes.
    let reads_well = is_sure && wording == Wording::Same;
    // A reader misses the spaces that thick outlines bridge, so they must be missing from the pixels too.
    let has_gaps =
        reading.looks.as_ref().is_none_or(|looks| looks.gaps * 2 + 1 >= words_of(&seen.frame.subtitle).len());
    let is_misread = wording == Wording::LostSpaces && has_gaps;
    let text = if reading.has_boxes && !reads_well {
        "□".repeat(3)
    } else {
        Some(text).filter(|text| (is_sure && !is_misread) || wording::garbling(text).is_some())?
    };
    let message = fault(evidence, seen, &Sighting { text, ..Sighting::default() })?;
    let area = lines.iter().map(|line| line.area).reduce(Rect::union).or(seen.frame.lettering);
    Some(Accusation::of_subtitle(seen, area, message))
}

fn is_within(line: Rect, lettering: Rect) -> bool {
    line.intersection(lettering).area() * 3 >= line.area().min(lettering.area() * 2)
}
