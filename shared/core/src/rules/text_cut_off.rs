use super::{Check, Definition, Doubt, Facts, Suspicion, Witness, lasting, quoted};
use crate::align::roles::{Guess, PictureKind, Role};
use crate::language::Phrase;
use crate::picture::rect::Rect;
use crate::rule::Rule;
use crate::share::{HALF, LITTLE, share};
use crate::text::Line;
use crate::text::appearance::Side;
use crate::time::SECOND;
use crate::words::WORD;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleTextCutOff,
    what: "A title or a slide's text stands still with letters outside the frame.",
    not: "A ticker, text that slides in, a zoomed screen recording, or print in a photo.",
    how: "A line is reported if it stays still for a second while its letters run into an edge of the frame. Over a \
          photo, it must also be long, and come or go independently of the photo or be among text that the voice reads \
          out, which tells a title from a sign in the picture. Otherwise it is a note.",
    cause: "A heading that is longer than its template allows for, and does not wrap.",
    fix: |_| Phrase::FixCutText,
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    facts.with_judge(Rule::TextCutOff, lasting(measured(facts)), |judged, claim| {
        Some(facts.claim_about_text(judged, claim, facts.say(Phrase::TextPartlyOutside, &[])))
    })
}

fn measured(facts: &Facts) -> Vec<Check> {
    let text = match facts.text() {
        Ok(text) => text,
        Err(why) => return why.for_whole_film(),
    };
    let captions = &facts.film.captions;
    let doubtful_captions = captions.main.iter().filter(|_| !captions.are_sure);
    let lines = captions.other_text.iter().chain(doubtful_captions).flat_map(|block| block.lines.iter().copied());
    let standing = lines.filter(|line| !line.moves && line.span.length() >= SECOND);
    let suspicions = standing.filter_map(|line| suspect(facts, line)).map(Check::Suspected);
    facts.as_far_as_read(text, suspicions.chain([Check::Clean]))
}

fn suspect(facts: &Facts, line: &Line) -> Option<Suspicion> {
    let bounds = facts.film.tracks.picture.bounds;
    let is_long = line.appearance.ink.is_some_and(|ink| share(ink.width, bounds.width) >= HALF);
    let side = cut_side(line, bounds, is_long)?;
    let role = facts.film.role_of(line);
    let is_on_card = facts.film.tracks.picture_during(line.span).answer == PictureKind::Card;
    // A word or two at the edge is a logo or a button. What cannot be read is surely letters only on a plain ground.
    let is_text = line.letter_count() >= 2 * WORD && (line.reading.is_legible() || is_on_card);
    if !is_text || role == (Guess { answer: Role::Print, is_sure: true }) {
        return None;
    }
    let words = if line.reading.is_legible() { line.reading.text.as_str() } else { "" };
    let message = match side {
        Side::Left | Side::Right if !words.is_empty() => facts.say(Phrase::TextRunsOff, &[&quoted(words)]),
        _ => facts.say(Phrase::TextPartlyOutside, &[]),
    };
    let suspicion = Suspicion::new(line.span, message).shown(line.span, line.area).with_actual(words);
    // A picture's own credit may be set flush with its edge.
    let is_set_by_renderer = is_on_card || is_long || facts.film.tracks.picture.has_cut_within(line.span);
    // Print in a photo is not what the voice says, less the letters that are outside the frame.
    let is_named = !words.is_empty() && facts.film.is_partly_said(line);
    let may_be_meant = (role.answer == Role::Print || !is_set_by_renderer) && !is_named;
    Some(suspicion.seen_by(Witness::OtherFrames).doubted_if(Doubt::MayBeMeant, may_be_meant))
}

fn cut_side(line: &Line, bounds: Rect, is_long: bool) -> Option<Side> {
    let (area, ink) = (line.area, line.letters_area());
    // Ink at the edge that is outside the OCR's box is a bar or a border beside the line.
    let runs_into = |side, margin| line.appearance.touches.contains(&side) && share(margin, area.height) <= LITTLE;
    // The edge may fall in the space between two words or letters.
    let ends_flush = is_long && share(bounds.right() - ink.right(), ink.height) <= HALF;
    // A short line may be set flush with the left edge, but then it begins as a line does.
    let lacks_capital = line.reading.text.starts_with(char::is_lowercase) && line.reading.text.contains(' ');
    let sides = [
        (Side::Right, runs_into(Side::Right, bounds.right() - area.right()) || ends_flush),
        (Side::Left, runs_into(Side::Left, area.x) && (is_long || lacks_capital)),
        (Side::Top, runs_into(Side::Top, area.y)),
        (Side::Bottom, runs_into(Side::Bottom, bounds.bottom() - area.bottom())),
    ];
    sides.into_iter().find(|&(_, is_cut)| is_cut).map(|(side, _)| side)
}
