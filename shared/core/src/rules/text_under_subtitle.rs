use super::{Accusation, Definition, Evidence, Report, Rule, Seen, quoted};
use crate::observation::TextLine;
use crate::policy::Severity;
use crate::rect::Rect;
use crate::subtitle;
use crate::words::{letters, likeness};

pub(super) const RULE: Definition = Definition {
    name: "text_under_subtitle",
    title: "Text under the subtitle",
    severity: Severity::Error,
    what: "The subtitle covers other text, or collides with it.",
    not: "A title or watermark elsewhere in the frame, or a karaoke highlight.",
    how: "The subtitle is located by reading the frame. Other text counts when its box meets the subtitle's, in this \
          frame or in a frame of the same shot between two cues, or when it sticks out from under two cues.",
    cause: "A lower third, a source line or a slide's footer inside the subtitle's safe area.",
    check,
};

/// Texture is sometimes read as a few uncertain letters.
const SURE_READING: f32 = 0.85;
const DOUBTFUL_READING: f32 = 0.6;
const LEAST_LETTERS: usize = 4;
/// Share of the smaller line's height. The boxes of two well-spaced lines overlap by less than 0.2.
const LEAST_OVERLAP: f32 = 0.3;

fn check(evidence: &Evidence) -> Report {
    let message = |covered: &str| match covered.trim() {
        "" => evidence.say("The subtitle is drawn over other text.", &[]),
        _ => evidence.say("The subtitle is drawn over other text: {0}", &[&quoted(covered)]),
    };
    evidence.check_subtitles(|seen| {
        let (covered, accusation) = match collision(evidence, seen) {
            Some((line, area)) => (&line.text, Accusation::of_subtitle(seen, Some(area), message(&line.text))),
            None => {
                let covered = &seen.observation.opinion.as_ref()?.covered_text;
                (covered, seen.claim(Rule::TextUnderSubtitle, message(covered))?)
            }
        };
        (!subtitle::is_among(covered, evidence.policy.renderer.watermark.as_slice())).then_some(accusation)
    })
}

/// The covered line, and the box around it and the subtitle.
pub(super) fn collision<'a>(evidence: &Evidence, seen: Seen<'a>) -> Option<(&'a TextLine, Rect)> {
    let (reading, frame) = (seen.observation.text.as_ref()?, seen.frame);
    let drawn = subtitle::locate_even_garbled(&reading.lines, &frame.subtitle, evidence.manifest.subtitle_zone)?;
    // A subtitle that is drawn early is in both frames, in the same place. A title may have the same words elsewhere.
    let is_part_of = |line: &TextLine, own: &TextLine| {
        let is_in_place = own.area.intersection(line.area).area() * 10 >= line.area.area() * 8
            && line.area.height * 4 >= own.area.height * 3;
        // The two readings of one line may be padded very differently.
        let is_twin = line.area.contains(own.area.centre().0, own.area.centre().1)
            && likeness(&letters(&own.text), &letters(&line.text)) >= 0.9;
        is_twin || (is_in_place && subtitle::quotes_any(&line.text, &frame.nearby_cues))
    };
    let is_a_whole_cue =
        |line: &TextLine| frame.nearby_cues.iter().any(|cue| likeness(&letters(cue), &letters(&line.text)) >= 0.8);
    let is_foreign = |line: &&TextLine| !is_a_whole_cue(line) && !drawn.lines.iter().any(|own| is_part_of(line, own));
    let beside =
        reading.lines.iter().filter(|line| !drawn.holds(line) && !subtitle::is_among(&line.text, &frame.nearby_cues));
    let mut foreign = reading
        .beneath
        .iter()
        .filter(is_foreign)
        .chain(beside)
        .filter(|line| is_legible(line) || is_read_again(evidence, seen, line));
    let covered = foreign.find(|line| drawn.lines.iter().any(|own| collides(own.area, line.area)))?;
    Some((covered, drawn.area.union(covered.area)))
}

fn is_legible(line: &TextLine) -> bool {
    line.confidence >= SURE_READING && letters(&line.text).len() >= LEAST_LETTERS
}

/// Half-covered text is read with doubt. It is text if much the same is read under another cue of the shot.
fn is_read_again(evidence: &Evidence, seen: Seen, line: &TextLine) -> bool {
    let is_doubtful =
        |line: &TextLine| line.confidence >= DOUBTFUL_READING && letters(&line.text).len() >= 2 * LEAST_LETTERS;
    let is_twin = |other: &TextLine| {
        is_doubtful(other)
            && other.area.touches(line.area)
            && likeness(&letters(&other.text), &letters(&line.text)) >= 0.6
    };
    let others = evidence.subtitled().filter(|other| {
        other.frame.shot == seen.frame.shot
            && other.frame.bare_image.is_none()
            && other.frame.subtitle != seen.frame.subtitle
    });
    is_doubtful(line) && others.filter_map(|other| other.reading()).any(|reading| reading.beneath.iter().any(is_twin))
}

fn collides(subtitle: Rect, other: Rect) -> bool {
    // A box is taller than its letters by a fifth on each side, and a whole line of small print fits in that margin.
    let subtitle = if other.height * 2 <= subtitle.height { subtitle.grown(0, -subtitle.height / 5) } else { subtitle };
    let (shared, height) = (subtitle.intersection(other), subtitle.height.min(other.height));
    shared.height as f32 >= height as f32 * LEAST_OVERLAP && shared.width >= height
}
