use super::{Check, Definition, Doubt, Facts, Suspicion, Witness, lasting, quoted};
use crate::align::roles::{PictureKind, Role};
use crate::language::Phrase;
use crate::share::{HALF, LITTLE, share};
use crate::text::Line;
use crate::text::appearance::Side;
use crate::time::SECOND;
use crate::words::WORD;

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

fn check(facts: &Facts) -> Vec<Check> {
    let text = match facts.text() {
        Ok(text) => text,
        Err(why) => return why.for_whole_film(),
    };
    let captions = &facts.film.captions;
    let doubtful_captions = captions.main.iter().filter(|_| !captions.are_sure);
    let lines = captions.other_text.iter().chain(doubtful_captions).flat_map(|block| block.lines.iter().copied());
    let cut = lines.filter(|line| !line.moves && line.span.length() >= SECOND && runs_off(facts, line));
    lasting(facts.as_far_as_read(text, cut.map(|line| judge(facts, line)).chain([Check::Clean])))
}

fn judge(facts: &Facts, line: &Line) -> Check {
    let role = facts.film.role_of(line);
    if role.answer == Role::Print && role.is_sure {
        return Check::Clean;
    }
    let message = facts.say(Phrase::TextRunsOff, &[&quoted(&line.reading.text)]);
    let suspicion = Suspicion::new(line.span, message).shown(line.span, line.area).with_actual(&line.reading.text);
    // A credit or a logo may be set flush with the edge of a picture.
    let is_on_card = facts.film.tracks.picture_during(line.span).answer == PictureKind::Card;
    let may_be_meant = role.answer == Role::Print || !(is_on_card || is_long(facts, line));
    Check::Suspected(suspicion.seen_by(Witness::OtherFrames).doubted_if(Doubt::MayBeMeant, may_be_meant))
}

fn is_long(facts: &Facts, line: &Line) -> bool {
    line.appearance.ink.is_some_and(|ink| share(ink.width, facts.film.tracks.picture.bounds.width) >= HALF)
}

fn runs_off(facts: &Facts, line: &Line) -> bool {
    let (bounds, area) = (facts.film.tracks.picture.bounds, line.letters_area());
    // Ink at the edge that is outside the OCR's box is a bar or a border beside the line.
    let runs_into =
        |side: Side, margin: i32| line.appearance.touches.contains(&side) && share(margin, line.area.height) <= LITTLE;
    // The edge may fall in the space between two words of a line that has a margin at its start.
    let ends_flush = share(bounds.right() - area.right(), area.height) <= HALF && area.x > area.height;
    let is_cut = runs_into(Side::Right, bounds.right() - line.area.right())
        || (is_long(facts, line) && (ends_flush || runs_into(Side::Left, line.area.x)));
    // A word or two at the edge is a logo or a button.
    is_cut && line.reading.is_legible() && line.reading.letter_count() > 2 * WORD
}
