use super::{Check, Definition, Facts, Suspicion, Witness, lasting, seconds};
use crate::language::Phrase;
use crate::time::Span;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitlePictureFlashes,
    what: "Black or white frames stray into a shot, or the picture flashes more than three times in a second.",
    not: "One flash as a transition between two pictures.",
    how: "The average brightness of every frame is measured. This is not a certified photosensitivity test: it does \
          not look for red flashes, for patterns, or for a flash in a small part of the picture.",
    cause: "Frames that a renderer dropped or captured before they were drawn, or a strobe effect.",
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let picture = &facts.film.tracks.picture;
    let stray = |&span: &Span| Suspicion::new(span, facts.say(Phrase::StrayFrame, &[&span.start])).of_kind("stray");
    let strobe = |&span: &Span| {
        let message = facts.say(Phrase::Strobe, &[&seconds(span.length())]);
        Suspicion::new(span, message).of_kind("strobe")
    };
    let flashes = picture.strobes.iter().map(strobe).chain(picture.stray_frames.iter().map(stray));
    lasting(flashes.map(|flash| Check::Suspected(flash.seen_by(Witness::Measurement))))
}
