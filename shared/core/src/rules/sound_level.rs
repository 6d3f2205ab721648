use super::{Check, Definition, Facts, Measure, Suspicion, Witness};
use crate::language::Phrase;
use crate::time::{Span, Time, covered, merged};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSoundLevel,
    what: "The sound is under -35 LUFS, or clips audibly.",
    not: "A silent film, or a few peaks at full scale.",
    how: "Loudness is measured over all channels as in BS.1770, up to 8 kHz. Sound counts as clipped when any \
          channel keeps flattening at full scale for a second or more.",
    cause: "A gain that was applied twice, or a mix that was never normalised.",
    is_about_sound: true,
    check,
};

/// In LUFS. Platforms play at about -14, and broadcast at -23.
const QUIETEST: f32 = -35.0;
const SECOND: Time = Time::from_millis(1000);

fn check(facts: &Facts) -> Vec<Check> {
    let Some(sound) = &facts.film.tracks.sound else { return facts.why_no_sound().for_whole_film() };
    // Clicks or a chime in a film that is meant to be silent have no level to keep.
    let audible: Time = sound.audible.iter().map(|span| span.length()).sum();
    let has_speech = facts.voice().is_ok() || audible * 4 >= sound.end;
    if sound.loudness < QUIETEST && has_speech {
        let message = facts.say(Phrase::TooQuiet, &[&sound.loudness.round()]);
        let fault =
            Suspicion::new(facts.film.tracks.picture.span(), message).of_kind("quiet").seen_by(Witness::Measurement);
        let loudness = (f64::from(sound.loudness) * 10.0).round() / 10.0;
        return vec![Check::Suspected(fault.with_measure(loudness, QUIETEST.into(), Measure::LOUDNESS))];
    }
    let is_audible = |span: &Span| span.length() >= SECOND && covered(&sound.clipped, *span) * 10 >= span.length();
    let stretches = merged(sound.clipped.iter().copied(), SECOND * 2).into_iter().filter(is_audible);
    stretches
        .map(|span| {
            Check::Suspected(
                Suspicion::new(span, facts.say(Phrase::Clipped, &[])).of_kind("clipped").seen_by(Witness::Measurement),
            )
        })
        .collect()
}
