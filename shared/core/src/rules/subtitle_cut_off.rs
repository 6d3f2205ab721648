use super::{Accusation, Definition, Evidence, Report, Rule, Seen};
use crate::looks::words_of;
use crate::policy::Severity;
use crate::rect::Rect;
use crate::subtitle::Drawn;
use crate::words::{fit, letters};

pub(super) const RULE: Definition = Definition {
    name: "subtitle_cut_off",
    title: "Subtitle cut off",
    severity: Severity::Error,
    what: "The subtitle is clipped by the edge of the frame or by its own box, or leaves a declared safe zone.",
    not: "A subtitle that is close to the edge but whole.",
    how: "The subtitle is located in the frame. It counts when its strokes run into the edge, or the ends of its cue are lost.",
    cause: "A landscape layout cropped to vertical, or a long line that does not wrap.",
    check,
};

/// Pixels. Boxes are found at a half or a quarter of the frame's size.
const AT_EDGE: i32 = 3;

fn check(evidence: &Evidence) -> Report {
    let message = || evidence.say("The subtitle is cut off.", &[]);
    evidence.check_subtitles(|seen| {
        let measured = clipped(evidence, seen).map(|area| Accusation::of_subtitle(seen, Some(area), message()));
        measured.or_else(|| seen.claim(Rule::SubtitleCutOff, message())).or_else(|| outside_safe_zone(evidence, seen))
    })
}

pub(super) fn clipped(evidence: &Evidence, seen: Seen) -> Option<Rect> {
    let (reading, inside) = (seen.reading()?, evidence.manifest.bounds().grown(-AT_EDGE, -AT_EDGE));
    let at_side = |area: Rect| area.x < inside.x || area.right() > inside.right();
    let at_foot_or_head = |area: Rect| area.y < inside.y || area.bottom() > inside.bottom();
    let Some(drawn) = seen.drawn() else {
        // Half a line of letters cannot be read, and still comes and goes with its cue.
        let is_edge_of_line = |area: &Rect| {
            (at_foot_or_head(*area) && area.height * 8 < inside.height)
                || (at_side(*area) && area.width * 2 < inside.width)
        };
        let is_ground = |area: &Rect| evidence.manifest.subtitle_zone.is_some_and(|zone| area.height > zone.height * 2);
        return seen
            .frame
            .lettering
            .filter(|area| is_edge_of_line(area) && !is_ground(area) && evidence.manifest.script.is_some());
    };
    let is_sliced = reading.looks.as_ref().is_some_and(|looks| looks.is_sliced);
    let (lost_start, lost_end) = lost_letters(&drawn, &seen.frame.subtitle);
    // Of two lines, one may be whole and the other too far gone to be read.
    let line = drawn.lines[0].area.height;
    let has_sliver = seen.frame.lettering.is_some_and(|area| {
        at_foot_or_head(area) && area.touches(drawn.area) && area.height <= drawn.area.height + line
    });
    let loses_letters =
        (at_side(drawn.area) || at_foot_or_head(drawn.area) || has_sliver) && lost_start + lost_end >= 2;
    // Captions that are typed out end in mid-word, but none begins there.
    let starts_in_a_word =
        words_of(&seen.frame.subtitle).iter().any(|word| word.start + 2 <= lost_start && lost_start < word.end);
    let is_boxed_in = starts_in_a_word && lost_end >= 2 && drawn.lines.iter().all(|line| line.confidence >= 0.9);
    (is_sliced || loses_letters || breaks_at_side(&drawn, &seen.frame.subtitle, inside) || is_boxed_in)
        .then_some(drawn.area)
}

/// Whether a word breaks off within a letter of the frame's side: a reader's box may leave out the letter that is cut.
fn breaks_at_side(drawn: &Drawn, cue: &str, bounds: Rect) -> bool {
    let ((lost_start, lost_end), letter) = (lost_letters(drawn, cue), drawn.lines[0].area.height * 2 / 3);
    let breaks_a_word = |at: usize| words_of(cue).iter().any(|word| word.start < at && at < word.end);
    (drawn.area.x < bounds.x + letter && lost_start >= 2 && breaks_a_word(lost_start))
        || (drawn.area.right() > bounds.right() - letter
            && lost_end >= 2
            && breaks_a_word(letters(cue).len() - lost_end))
}

/// How many of the cue's letters are not drawn, at its start and at its end.
fn lost_letters(drawn: &Drawn, cue: &str) -> (usize, usize) {
    let (read, meant) = (letters(&drawn.text()), letters(cue));
    let found = fit(&read, &meant);
    // Each line of a subtitle that runs over the edge loses its own ends.
    let lost = meant.len().saturating_sub(read.len());
    let start = found.within.start.min(lost);
    (start, lost - start)
}

fn outside_safe_zone(evidence: &Evidence, seen: Seen) -> Option<Accusation> {
    let (percent, bounds) = (evidence.policy.renderer.safe_margin?, evidence.manifest.bounds());
    let margin = |side: i32| -(side as f32 * percent / 100.0) as i32;
    let (safe, drawn) = (bounds.grown(margin(bounds.width), margin(bounds.height)), seen.drawn()?);
    // A line's box is wider than its letters by about a sixth of its height.
    let letters = drawn.area.grown(-drawn.lines[0].area.height / 6, -drawn.lines[0].area.height / 6);
    let message = evidence.say("The subtitle leaves the safe zone.", &[]);
    (safe.intersection(letters) != letters).then(|| Accusation::of_subtitle(seen, Some(drawn.area), message))
}

#[test]
fn a_word_that_breaks_off_counts_only_near_a_side() {
    for (text, x, expected) in [
        ("ling the arena", 19, true),
        ("Filling the are", 330, true),
        ("ling the arena", 170, false),
        ("the arena", 19, false),
        ("Filling the arena", 19, false),
    ] {
        let area = Rect { x, y: 600, width: 370, height: 60 };
        let line = crate::observation::TextLine { text: text.into(), area, ..Default::default() };
        let drawn = Drawn { lines: vec![&line], area };
        assert_eq!(breaks_at_side(&drawn, "Filling the arena", Rect::of_size(720, 1280)), expected, "{text} at {x}");
    }
}
