use super::{Accusation, Check, Definition, Facts, lasting, seconds};
use crate::time::Span;

pub(super) const RULE: Definition = Definition {
    title: "Film damaged",
    what: "A stretch of the picture, or the whole of the sound, cannot be decoded.",
    not: "A complaint from ffmpeg that costs no frame. It is listed under the verdict's warnings.",
    how: "Frames are missing from the decode, at a place where ffmpeg reports an error.",
    cause: "An upload or a copy that was interrupted, or a file that was read while it was being written.",
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let tracks = facts.film.tracks;
    let lost_picture = |&span: &Span| {
        Accusation::measured(span, facts.say("{0} s of the picture cannot be decoded.", &[&seconds(span.length())]))
    };
    let mut checks = lasting(tracks.damage.picture.iter().map(lost_picture).map(Check::Fault));
    if tracks.damage.has_lost_sound {
        let message = facts.say("The sound cannot be decoded.", &[]);
        checks.push(Check::Fault(Accusation::measured(tracks.picture.span(), message)));
    }
    checks
}
