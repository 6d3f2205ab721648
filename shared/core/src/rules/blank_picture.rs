use super::{Check, Definition, Doubt, Facts, Suspicion, Witness, seconds};
use crate::align::Block;
use crate::film::Flat;
use crate::film::scan::INK;
use crate::language::Phrase;
use crate::rule::Rule;
use crate::share::{HALF, NEARLY_ALL, share};
use crate::statistics::median;
use crate::time::{MOMENT, SECOND, Span, Time, covered, merged, share_covered};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleBlankPicture,
    what: "The picture is black or flat for half a second or more, with or without a subtitle over it.",
    not: "A fade, a dark photo, a title card, a moment between two scenes of an animation, or a film whose design is large words on a plain ground.",
    how: "Ten frames a second are checked for any detail. Black bars, captions and watermarks are ignored, so a \
          subtitle on a flat screen still counts as blank, even if the whole film is so. Text that is not surely a \
          subtitle makes the picture a card.",
    cause: "A clip that is shorter than its scene, or a picture that failed to load.",
    fix: |_| Phrase::FixBlank,
    is_about_sound: false,
    check,
};

/// Half a second, less what frames that fall between ticks take off.
const SHORTEST: Time = Time::from_millis(460);
/// A fade may rest this long at its darkest, and an animation between two of its scenes.
const LONGEST_REST: Time = Time::from_millis(1500);

/// The box of an ordinary subtitle's line, as a share of the frame's shorter side. Display type has more.
const TALLEST_SUBTITLE: f32 = 0.15;

fn check(facts: &Facts) -> Vec<Check> {
    facts.with_judge(Rule::BlankPicture, measured(facts), |judged, claim| {
        // Whether it is flat, and for how long, is measured. What is left to a model is whether that is meant.
        let flats = &facts.film.tracks.picture.flats;
        let flat = flats.iter().find(|flat| flat.span.contains(judged.frame.shown_at));
        let is_lasting = flat.is_some_and(|flat| flat.span.length() > LONGEST_REST);
        let suspicion = judged.suspect(facts.say(Phrase::LooksBlank, &[]), claim.held);
        Some(suspicion.doubted_if(Doubt::Overruled, !is_lasting))
    })
}

fn measured(facts: &Facts) -> Vec<Check> {
    let design = flat_design(facts);
    let captions = merged(facts.film.shown.iter().map(|utterance| utterance.span), Time::ZERO);
    let is_design = |flat: &Flat| design.is_some_and(|level| flat.has_words || flat.level.abs_diff(level) <= INK);
    let is_blank = |flat: &&Flat| {
        flat.span.length() >= SHORTEST && !is_fade(facts, flat, &captions) && !is_card(facts, flat) && !is_design(flat)
    };
    let blanks = facts.film.tracks.picture.flats.iter().filter(is_blank).map(|flat| flat.span);
    let suspect = |span: Span| {
        let message = facts.say(Phrase::BlankFor, &[&seconds(span.length())]);
        let is_pause = is_between_slides(facts, span);
        let has_words = facts.film.tracks.picture.flats.iter().any(|flat| flat.has_words && flat.span.meets(span));
        let suspicion = Suspicion::new(span, message).lasting_over(SECOND / 2).seen_by(Witness::Measurement);
        Check::Suspected(suspicion.doubted_if(Doubt::MayBeMeant, is_pause).beyond_judge_if(is_pause || !has_words))
    };
    merged(blanks, Time::ZERO).into_iter().map(suspect).collect()
}

fn is_fade(facts: &Facts, flat: &Flat, captions: &[Span]) -> bool {
    let is_unspoken =
        facts.film.tracks.voice.as_ref().is_some_and(|voice| covered(&voice.speech, flat.span) == Time::ZERO);
    let is_ending = flat.span.end >= facts.film.tracks.picture.end && is_unspoken;
    (flat.fades || is_ending) && flat.span.length() <= LONGEST_REST && covered(captions, flat.span) < SHORTEST
}

/// An animation clears its ground before it draws the next scene.
fn is_between_slides(facts: &Facts, blank: Span) -> bool {
    let picture = &facts.film.tracks.picture;
    let around = blank.widened(SECOND).intersection(picture.span());
    let has_next_scene = blank.end < picture.end;
    has_next_scene && blank.length() <= LONGEST_REST && share_covered(&picture.graphic, around) >= NEARLY_ALL
}

/// The words that were masked as a caption may be a title, and then they are the picture.
fn is_card(facts: &Facts, flat: &Flat) -> bool {
    let film = facts.film;
    let mut captions = film.captions.main.iter().zip(&film.captions.out_of_place);
    let has_title = captions.any(|(block, &is_out_of_place)| is_out_of_place && flat.span.share_in(block.span) >= HALF);
    // The captions' rows are masked for a little longer than they stand, and a card's words may be in them.
    let is_cards_own = |block: &Block| {
        let shares_an_end =
            block.span.start.distance(flat.span.start).min(block.span.end.distance(flat.span.end)) <= MOMENT;
        block.is_legible() && shares_an_end && flat.span.share_in(block.span) >= HALF && flat.span.length() < SECOND
    };
    let has_title = has_title || film.captions.other_text.iter().any(is_cards_own);
    match &film.tracks.text {
        Some(text) if !text.is_weak => flat.has_words && (has_title || !film.captions.are_sure),
        _ => flat.words_stand && film.tracks.cues().is_empty(),
    }
}

/// The ground's level, in a film whose words hardly ever stand over a picture. Ordinary subtitles on a flat ground are no
/// design: that film has lost its pictures.
fn flat_design(facts: &Facts) -> Option<u8> {
    let picture = &facts.film.tracks.picture;
    let level = median(picture.flats.iter().filter(|flat| flat.has_words).map(|flat| flat.level))?;
    let slides = match has_ordinary_subtitles(facts) {
        Some(true) => return None,
        // Display type is itself what the slides show.
        Some(false) => &picture.graphic[..],
        None => &[],
    };
    let flats = picture.flats.iter().map(|flat| flat.span);
    let flat = merged(flats.chain(slides.iter().copied()), Time::ZERO);
    let places = merged(facts.film.caption_places().into_iter().map(|(span, _)| span), Time::ZERO);
    let captioned: Time = places.iter().map(|span| span.intersection(picture.span()).length()).sum();
    let on_flat: Time = places.iter().map(|&span| covered(&flat, span)).sum();
    (share(on_flat, captioned) >= NEARLY_ALL).then_some(level)
}

/// `None` if no caption was read.
fn has_ordinary_subtitles(facts: &Facts) -> Option<bool> {
    let (captions, frame) = (&facts.film.captions.main, facts.film.tracks.picture.bounds);
    let tallest = frame.width.min(frame.height) as f32 * TALLEST_SUBTITLE;
    let is_ordinary = captions.iter().map(|block| block.is_at_foot(frame) && block.line_height() as f32 <= tallest);
    median(is_ordinary)
}
