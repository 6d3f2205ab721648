use super::{Accusation, Check, Definition, Facts, lasting, quoted};
use crate::language::Phrase;
use crate::picture::rect::Rect;
use crate::text::Line;
use crate::text::looks::Side;
use crate::time::Time;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleTextCutOff,
    what: "A title or a slide's text stands still with letters outside the frame.",
    not: "A ticker, text that slides in, a zoomed screen recording, or print in a photo.",
    how: "A line is reported if it stays still for a second while it touches the left or right edge of the frame. \
          Over a photo, it must also appear or disappear independently of the photo, which tells a title from a sign \
          in the picture.",
    cause: "A heading that is longer than its template allows for, and does not wrap.",
    is_about_sound: false,
    check,
};

const LEAST_STANDING: Time = Time::from_millis(1000);
/// A picture with this many lines is a screen or a page.
const LINES_OF_A_SCREEN: usize = 12;
/// Latin letters. A shorter word at the edge is a logo or a button.
const LEAST_LETTERS: usize = 10;

fn check(facts: &Facts) -> Vec<Check> {
    let text = match facts.text() {
        Ok(text) => text,
        Err(why) => return why.for_whole_film(),
    };
    let lines = facts.film.captions.other_text.iter().flat_map(|block| block.lines.iter().copied());
    let cut = lines.filter(|line| runs_off(facts, line) && is_laid_out(facts, line, &text.lines));
    let fault = |line: &Line| {
        let message = facts.say(Phrase::TextRunsOff, &[&quoted(&line.reading.text)]);
        Check::Fault(
            Accusation::measured(line.span, message).shown(line.span, line.area).with_actual(&line.reading.text),
        )
    };
    lasting(facts.as_far_as_read(text, cut.map(fault).chain([Check::Clean])))
}

/// The edge may fall in the space between two words, so a line that ends less than a space from it counts, if it is
/// long and has a margin at its other end.
fn runs_off(facts: &Facts, line: &Line) -> bool {
    let (bounds, area) = (facts.film.tracks.picture.bounds, line.letters_area());
    let margins = [(Side::Left, area.x), (Side::Right, bounds.right() - area.right())];
    let is_long = area.width * 2 >= bounds.width && line.looks.ink.is_some();
    let is_cut = |(side, margin): (Side, i32), other_margin: i32| {
        let is_flush = margin * 2 <= area.height && other_margin >= area.height * 3 / 2;
        (is_long && is_flush && side == Side::Right)
            || (runs_into(line, side, bounds) && (is_long || side == Side::Right))
    };
    let is_text = line.reading.is_legible() && line.reading.weight() >= LEAST_LETTERS;
    is_text && (is_cut(margins[0], margins[1].1) || is_cut(margins[1], margins[0].1))
}

/// Ink at the edge that is outside the reader's box is a bar or a border beside the line.
fn runs_into(line: &Line, side: Side, bounds: Rect) -> bool {
    let margin = if side == Side::Left { line.area.x } else { bounds.right() - line.area.right() };
    line.looks.touches.contains(&side) && margin * 8 <= line.area.height
}

/// Whether the renderer set it, as opposed to a camera or a screen recorder having caught it.
fn is_laid_out(facts: &Facts, line: &Line, all: &[Line]) -> bool {
    let picture = &facts.film.tracks.picture;
    // Small print is left unread. What was read as a letter or two is a texture.
    let is_text = |other: &&Line| other.contrasts.is_empty() || other.reading.weight() >= 3;
    let on_screen = all.iter().filter(|other| other.span.contains(line.span.middle())).filter(is_text).count();
    let is_overlay = !picture.is_at_cut(line.span.start) || !picture.is_at_cut(line.span.end);
    let stands = !line.moves && line.span.length() >= LEAST_STANDING;
    stands && if picture.is_slide_during(line.span) { on_screen < LINES_OF_A_SCREEN } else { is_overlay }
}
