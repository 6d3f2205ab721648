use super::{Check, Definition, Facts, Suspicion, Witness, lasting, seconds};
use crate::language::Phrase;
use crate::time::Span;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleFilmDamaged,
    what: "A stretch of the picture, or the whole of the sound, cannot be decoded.",
    not: "An ffmpeg error that loses no frames. That is listed as a remark instead.",
    how: "ffmpeg reports a decoding error, and frames are missing at the same place.",
    cause: "An upload or a copy that was interrupted, or a file that was read while it was being written.",
    fix: |_| Phrase::FixDamaged,
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let tracks = facts.film.tracks;
    let lost_picture = |&span: &Span| {
        Suspicion::new(span, facts.say(Phrase::PictureUndecodable, &[&seconds(span.length())]))
            .of_kind("picture")
            .seen_by(Witness::Measurement)
    };
    let mut checks = lasting(tracks.damage.picture.iter().map(lost_picture).map(Check::Suspected));
    if tracks.damage.has_lost_sound {
        let message = facts.say(Phrase::SoundUndecodable, &[]);
        checks.push(Check::Suspected(
            Suspicion::new(tracks.picture.span(), message).of_kind("sound").seen_by(Witness::Measurement),
        ));
    }
    checks
}
