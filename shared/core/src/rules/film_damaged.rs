use super::{Accusation, Check, Definition, Facts, lasting, seconds};
use crate::language::Phrase;
use crate::time::Span;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleFilmDamaged,
    what: "A stretch of the picture, or the whole of the sound, cannot be decoded.",
    not: "An ffmpeg error that loses no frames. That is listed as a remark instead.",
    how: "ffmpeg reports a decoding error, and frames are missing at the same place.",
    cause: "An upload or a copy that was interrupted, or a file that was read while it was being written.",
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let tracks = facts.film.tracks;
    let lost_picture = |&span: &Span| {
        Accusation::measured(span, facts.say(Phrase::PictureUndecodable, &[&seconds(span.length())])).of_kind("picture")
    };
    let mut checks = lasting(tracks.damage.picture.iter().map(lost_picture).map(Check::Fault));
    if tracks.damage.has_lost_sound {
        let message = facts.say(Phrase::SoundUndecodable, &[]);
        checks.push(Check::Fault(Accusation::measured(tracks.picture.span(), message).of_kind("sound")));
    }
    checks
}
