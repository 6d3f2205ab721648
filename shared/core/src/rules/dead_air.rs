use super::{Check, Definition, Facts, Suspicion, Why, Witness, seconds};
use crate::language::Phrase;
use crate::time::{SECOND, Span, Time, total_length, uncovered};
use crate::voice::curve::mean_level;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleDeadAir,
    what: "A narrated film has no sound at all for 5 s or more, also at its end or after its sound track stops.",
    not: "A pause under music, or a film with no narration.",
    how: "The level is measured every 20 ms. Under --judge none, a film counts as narrated only if its script has narration.",
    cause: "An animation or a clip that is longer than its narration, or a sound track that ends early.",
    fix: |_| Phrase::FixDeadAir,
    is_about_sound: true,
    check,
};

const SHORTEST: Time = Time::from_millis(5000);
/// In LUFS. Music that is far under the voice, or a room's tone, is over this.
const INAUDIBLE: f32 = -55.0;

fn check(facts: &Facts) -> Vec<Check> {
    let tracks = facts.film.tracks;
    let sound = match (facts.voice(), &tracks.sound) {
        (Ok(voice), Some(sound)) if total_length(&voice.speech) >= SECOND => sound,
        (Err(Why::NoSpeechRecognition), Some(sound)) if tracks.promises_voice() => sound,
        (voice, _) => return voice.err().unwrap_or(Why::NotNarrated).for_whole_film(),
    };
    let is_dead = |span: &Span| {
        span.length() >= SHORTEST && mean_level(sound.curve.levels(*span)).is_none_or(|level| level < INAUDIBLE)
    };
    let suspect = |span: Span| {
        let suspicion = Suspicion::new(span, facts.say(Phrase::NoSoundFor, &[&seconds(span.length())]));
        let suspicion = suspicion.lasting_over(SHORTEST);
        Check::Suspected(suspicion.seen_by(Witness::Measurement))
    };
    uncovered(&sound.audible, Span::new(Time::ZERO, tracks.end())).into_iter().filter(is_dead).map(suspect).collect()
}
