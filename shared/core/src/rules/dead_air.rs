use super::{Check, Definition, Doubt, Facts, Suspicion, Why, Witness, seconds};
use crate::language::Phrase;
use crate::time::{SECOND, Span, Time, total_length, uncovered};
use crate::voice::curve::mean_level;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleDeadAir,
    what: "A narrated film has no sound at all for 5 s or more, also at its end or after its sound track stops.",
    not: "A pause under music, a silent title or end card of 5 s, or a film with no narration.",
    how: "The level is measured every 20 ms. Under --judge none, a film counts as narrated only if its script has narration.",
    cause: "An animation or a clip that is longer than its narration, or a sound track that ends early.",
    fix: |_| Phrase::FixDeadAir,
    is_about_sound: true,
    check,
};

const SHORTEST: Time = Time::from_millis(5000);
/// A silent title or end card of 5 s, with the breath between it and the voice.
const LONGEST_CARD: Time = Time::from_millis(5500);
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
    let dead: Vec<Span> =
        uncovered(&sound.audible, Span::new(Time::ZERO, tracks.end())).into_iter().filter(is_dead).collect();
    let is_card = |span: &Span| (span.start == Time::ZERO || span.end == tracks.end()) && span.length() <= LONGEST_CARD;
    let suspect = |&span: &Span| {
        let suspicion = Suspicion::new(span, facts.say(Phrase::NoSoundFor, &[&seconds(span.length())]));
        let suspicion = suspicion.lasting_over(SHORTEST).doubted_if(Doubt::MayBeMeant, dead.iter().all(is_card));
        Check::Suspected(suspicion.seen_by(Witness::Measurement))
    };
    dead.iter().map(suspect).collect()
}
