use super::{Check, Definition, Facts, Suspicion, Witness, lasting, seconds};
use crate::language::Phrase;
use crate::time::Span;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitlePictureFlashes,
    what: "Black or white frames, or frames of another shot, stray into a shot, or the picture flashes more than three times in a second.",
    not: "One flash as a transition between two pictures.",
    how: "A tiny picture of every frame is compared with those around it, and with the ends of each shot. \
          This is not a certified photosensitivity test: it does \
          not look for red flashes, for patterns, or for a flash in a small part of the picture.",
    cause: "Frames that a renderer dropped or captured before they were drawn, or a strobe effect.",
    fix: |kind| match kind {
        "strobe" => Phrase::FixStrobe,
        _ => Phrase::FixStray,
    },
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
    let of_other_shot =
        |&span: &Span| Suspicion::new(span, facts.say(Phrase::StrayShot, &[&span.start])).of_kind("other_shot");
    let strays = picture.stray_frames.iter().map(stray).chain(picture.stray_shots.iter().map(of_other_shot));
    let flashes = picture.strobes.iter().map(strobe).chain(strays);
    lasting(flashes.map(|flash| Check::Suspected(flash.seen_by(Witness::Measurement))))
}
