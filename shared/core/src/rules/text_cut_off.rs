use super::{Check, Definition, Doubt, Facts, Suspicion, Witness, lasting, quoted};
use crate::align::roles::Role;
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
          Over a photo, it must also come or go independently of the photo, or be among text that the voice reads \
          out, which tells a title from a sign in the picture. Otherwise it is a note.",
    cause: "A heading that is longer than its template allows for, and does not wrap.",
    is_about_sound: false,
    check,
};

const LEAST_STANDING: Time = Time::from_millis(1000);
/// Latin letters. A shorter word at the edge is a logo or a button.
const LEAST_LETTERS: usize = 10;

fn check(facts: &Facts) -> Vec<Check> {
    let text = match facts.text() {
        Ok(text) => text,
        Err(why) => return why.for_whole_film(),
    };
    let captions = &facts.film.captions;
    let doubtful_captions = captions.main.iter().filter(|_| !captions.are_sure);
    let lines = captions.other_text.iter().chain(doubtful_captions).flat_map(|block| block.lines.iter().copied());
    let cut = lines.filter(|line| !line.moves && line.span.length() >= LEAST_STANDING && runs_off(facts, line));
    lasting(facts.as_far_as_read(text, cut.map(|line| judge(facts, line)).chain([Check::Clean])))
}

fn judge(facts: &Facts, line: &Line) -> Check {
    let role = facts.film.role_of(line);
    if role.answer == Role::Print && role.is_sure {
        return Check::Clean;
    }
    let message = facts.say(Phrase::TextRunsOff, &[&quoted(&line.reading.text)]);
    let suspicion = Suspicion::new(line.span, message).shown(line.span, line.area).with_actual(&line.reading.text);
    Check::Suspected(suspicion.seen_by(Witness::OtherFrames).doubted_if(Doubt::MayBeMeant, role.answer == Role::Print))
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
