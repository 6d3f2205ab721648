mod contents;
mod figures;

use super::{Check, Definition, Facts, Suspicion, Why};
use crate::language::Phrase;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleOffSpec,
    what: "The film departs from the config's [spec]: in its size, aspect, frame rate, length or loudness, by having no \
           voice or no captions, in the language of its voice, or by not showing a text.",
    not: "29.97 frames a second for 30, an aspect that is under 1% off, or a loudness that is within 0.5 LU of its limit.",
    how: "The file's figures are measured, and need no model. The voice and the text are taken from speech recognition \
          and OCR. Each departure gives what was expected, what the film has, and a fix.",
    cause: "Export settings or a template that were meant for another platform or another language.",
    fix: |_| Phrase::FixSpec,
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let mut checks = figures::check(facts);
    checks.extend(contents::check(facts));
    if checks.is_empty() {
        return Why::NoSpec.for_whole_film();
    }
    checks
}

/// `key` is the spec's. The message and the fix both take what was expected, and then what the film has.
fn departure(facts: &Facts, key: &str, [message, fix]: [Phrase; 2], expected: &str, actual: &str) -> Suspicion {
    let say = |phrase: Phrase| facts.say(phrase, &[&expected, &actual]);
    let suspicion = Suspicion::new(facts.film.tracks.picture.span(), say(message)).of_kind(key);
    suspicion.with_expected(expected).with_actual(actual).with_fix(say(fix))
}

/// One key that cannot be checked leaves the others checked.
fn unknown(facts: &Facts, why: Why) -> Check {
    why.during(facts.film.tracks.picture.span())
}
