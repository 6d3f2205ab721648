use super::{Check, Definition, Facts, Measure, Suspicion, Witness};
use crate::language::Phrase;
use crate::share::{LITTLE, SOME, share};
use crate::time::{SECOND, Span, merged, share_covered, total_length};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSoundLevel,
    what: "The sound is under -35 LUFS, or clips audibly.",
    not: "A silent film, or a few peaks at full scale.",
    how: "Loudness is measured over all channels as in BS.1770, up to 8 kHz. Sound counts as clipped when any \
          channel keeps having flat peaks for a second or more, even if it was turned down afterwards.",
    cause: "A gain that was applied twice, or a mix that was never normalised.",
    is_about_sound: true,
    check,
};

/// In LUFS. Platforms play at about -14, and broadcast at -23.
const QUIETEST: f32 = -35.0;

fn check(facts: &Facts) -> Vec<Check> {
    let Some(sound) = &facts.film.tracks.sound else { return facts.why_no_sound().for_whole_film() };
    // Clicks or a chime in a film that is meant to be silent have no level to keep.
    let has_speech = facts.voice().is_ok() || share(total_length(&sound.audible), sound.end) >= SOME;
    if sound.loudness < QUIETEST && has_speech {
        let message = facts.say(Phrase::TooQuiet, &[&sound.loudness.round()]);
        let fault =
            Suspicion::new(facts.film.tracks.picture.span(), message).of_kind("quiet").seen_by(Witness::Measurement);
        let loudness = (f64::from(sound.loudness) * 10.0).round() / 10.0;
        return vec![Check::Suspected(fault.with_measure(loudness, QUIETEST.into(), Measure::LOUDNESS))];
    }
    let is_audible = |span: &Span| span.length() >= SECOND && share_covered(&sound.clipped, *span) >= LITTLE;
    let stretches = merged(sound.clipped.iter().copied(), SECOND * 2).into_iter().filter(is_audible);
    stretches
        .map(|span| {
            Check::Suspected(
                Suspicion::new(span, facts.say(Phrase::Clipped, &[])).of_kind("clipped").seen_by(Witness::Measurement),
            )
        })
        .collect()
}
