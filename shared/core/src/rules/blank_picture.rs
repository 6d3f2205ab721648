use super::{Accusation, Check, Definition, Facts, seconds};
use crate::film::Flat;
use crate::language::Phrase;
use crate::statistics::median;
use crate::time::{Span, Time, covered, merged};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleBlankPicture,
    what: "The picture is black or flat for half a second or more, with or without a subtitle over it.",
    not: "A fade, a dark photo, a title card, or a film that shows only text on a plain background.",
    how: "Ten frames a second are checked for any detail. Black bars, captions and watermarks are ignored, so a \
          subtitle on a black screen still counts as blank.",
    cause: "A clip that is shorter than its scene, or a picture that failed to load.",
    is_about_sound: false,
    check,
};

/// Half a second, less what frames that fall between ticks take off.
const SHORTEST: Time = Time::from_millis(460);
/// A fade may rest this long at its darkest when nothing is being said.
const LONGEST_FADE_REST: Time = Time::from_millis(1500);

fn check(facts: &Facts) -> Vec<Check> {
    let film = facts.film;
    let design = flat_design(facts);
    let captions = merged(film.shown.iter().map(|utterance| utterance.span), Time::ZERO);
    let is_guessed = film.tracks.text.is_none() && film.tracks.cues().is_empty();
    let is_after_speech = |span: Span| facts.voice().is_ok_and(|voice| covered(&voice.speech, span) == Time::ZERO);
    let is_fault = |flat: &&Flat| {
        let is_ending = flat.span.end >= film.tracks.picture.end && is_after_speech(flat.span);
        let is_fade = (flat.fades || is_ending)
            && flat.span.length() <= LONGEST_FADE_REST
            && covered(&captions, flat.span) < SHORTEST;
        let is_title = is_guessed && flat.words_stand;
        let is_design = design.is_some_and(|level| flat.has_words || flat.level.abs_diff(level) <= 8);
        flat.span.length() >= SHORTEST && !is_fade && !is_title && !is_design
    };
    let blanks = film.tracks.picture.flats.iter().filter(is_fault).map(|flat| flat.span);
    let fault =
        |span: Span| Check::Fault(Accusation::measured(span, facts.say(Phrase::BlankFor, &[&seconds(span.length())])));
    merged(blanks, Time::ZERO).into_iter().map(fault).collect()
}

/// The ground's level, in a film whose words hardly ever stand over a picture.
fn flat_design(facts: &Facts) -> Option<u8> {
    let picture = &facts.film.tracks.picture;
    let worded = || picture.flats.iter().filter(|flat| flat.has_words);
    let flat = merged(picture.flats.iter().map(|flat| flat.span), Time::ZERO);
    let places = merged(facts.film.caption_places().into_iter().map(|(span, _)| span), Time::ZERO);
    let captioned: Time = places.iter().map(|span| span.intersection(picture.span()).length()).sum();
    let on_flat: Time = places.iter().map(|&span| covered(&flat, span)).sum();
    median(worded().map(|flat| flat.level)).filter(|_| on_flat * 10 >= captioned * 9)
}
