use super::{Accusation, Definition, Evidence, Report, Rule, Seen, quoted};
use crate::observation::TextLine;
use crate::policy::Severity;
use crate::rect::Rect;
use crate::subtitle::{self, Drawn};
use crate::words::letters;

pub(super) const RULE: Definition = Definition {
    name: "text_under_subtitle",
    severity: Severity::Error,
    what: "The subtitle covers other text, or collides with it.",
    not: "A title or watermark elsewhere in the frame, or a karaoke highlight.",
    how: "The subtitle is located by reading the frame. Other text counts when its box meets the subtitle's, in this \
          frame or in a frame of the same shot between two cues.",
    cause: "A lower third, a source line or a slide's footer inside the subtitle's safe area.",
    check,
};

/// Texture is sometimes read as a few uncertain letters.
const SURE_READING: f32 = 0.85;
const LEAST_LETTERS: usize = 4;
/// Share of the smaller line's height. The boxes of two well-spaced lines overlap by less than 0.2.
const LEAST_OVERLAP: f32 = 0.3;

fn check(evidence: &Evidence) -> Report {
    if let Some(reason) = evidence.why_subtitles_unseen() {
        return Report::not_checked(reason);
    }
    Report::lasting(
        evidence,
        evidence.subtitled().filter_map(|seen| measured(evidence, seen).or_else(|| claimed(seen))),
    )
}

fn message(covered: &str) -> String {
    match covered.trim() {
        "" => "The subtitle is drawn over other text.".into(),
        _ => format!("The subtitle is drawn over other text: {}", quoted(covered)),
    }
}

fn claimed(seen: Seen) -> Option<Accusation> {
    seen.claim(Rule::TextUnderSubtitle, message(&seen.observation.opinion.as_ref()?.covered_text))
}

fn measured(evidence: &Evidence, seen: Seen) -> Option<Accusation> {
    let reading = seen.observation.text.as_ref()?;
    let drawn = subtitle::locate_even_garbled(&reading.lines, &seen.frame.subtitle, evidence.manifest.subtitle_zone)?;
    let others = reading.beneath.iter().chain(reading.lines.iter().filter(|line| !drawn.holds(line)));
    let mut foreign =
        others.filter(|line| is_legible(line) && !subtitle::is_among(&line.text, &seen.frame.nearby_cues));
    let covered = foreign.find(|line| collides(&drawn, line.area))?;
    Some(Accusation::of_subtitle(seen, Some(drawn.area.union(covered.area)), message(&covered.text)))
}

fn is_legible(line: &TextLine) -> bool {
    line.confidence >= SURE_READING && letters(&line.text).len() >= LEAST_LETTERS
}

fn collides(drawn: &Drawn, other: Rect) -> bool {
    drawn.lines.iter().any(|line| {
        let (shared, height) = (line.area.intersection(other), line.area.height.min(other.height));
        shared.height as f32 >= height as f32 * LEAST_OVERLAP && shared.width >= height
    })
}
