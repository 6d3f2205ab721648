mod repeats;
mod single_words;

use super::{Check, Definition, Facts, Suspicion, Why, Witness, lasting, quoted};
use crate::align::{Dispute, Utterance};
use crate::language::Phrase;
use crate::share::{HALF, MOST, share, share_of};
use crate::spec::LanguageCode;
use crate::time::{SECOND, Span, Time, covered, merged};
use crate::voice::{HeardWord, VoiceTrack, sureness};
use crate::words::{SENTENCE, joined, letter_count, letters};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleVoiceMismatch,
    what: "The voice says other sentences or another number than the script or the captions, adds words to its \
           narration, repeats itself, or is not in the script's language.",
    not: "Translated subtitles, captions that give only key phrases, a number that is written one way and said another, \
          small mishearings, or a voice too robotic to recognise.",
    how: "The voice is transcribed and matched word by word with the script or the captions. Where they part, the \
          speech model scores the written words against the sound, so that a poor transcription alone is not reported.",
    cause: "A voice track or captions from another render, or a transcriber that got stuck on one line.",
    fix: |kind| match kind {
        "twice" | "loop" => Phrase::FixRepeatedSpeech,
        "language" => Phrase::FixVoiceLanguage,
        _ => Phrase::FixSpokenWords,
    },
    is_about_sound: true,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let film = facts.film;
    let voice = match facts.voice() {
        Err(why) => return why.for_whole_film(),
        Ok(voice) => voice,
    };
    if let Some(fault) = wrong_language(facts, voice).or_else(|| repeats::looped(facts, voice)) {
        return facts.resting_on_written_words(vec![Check::Suspected(fault)]);
    }
    if voice.understood().next().is_none() && voice.scored.is_empty() {
        return Why::NotUnderstood.for_whole_film();
    }
    let repeats = repeats::said_again(facts);
    let written: Vec<&Utterance> = film.meant.iter().filter(|utterance| film.was_read(utterance)).collect();
    let why_not_compared = match () {
        _ if film.meant.is_empty() => Some(Why::NothingWritten),
        _ if share(written.len(), film.meant.len()) <= HALF => Some(Why::TooFewWordsRead),
        _ => film.is_translated(&film.meant).then_some(Why::Translated),
    };
    if let Some(why) = why_not_compared {
        return repeats.into_iter().map(Check::Suspected).chain(why.for_whole_film()).collect();
    }
    let matched = merged(film.meant.iter().flat_map(|utterance| utterance.heard.iter().flatten().copied()), Time::ZERO);
    let runs = written.chunk_by(|a, b| a.is_unheard() == b.is_unheard());
    let mut checks: Vec<Check> = runs
        .map(|run| if run[0].is_unheard() { judge_run(facts, voice, run, &matched) } else { Check::Clean })
        .collect();
    let is_repeat = |dispute: &&Dispute| repeats.iter().any(|repeat| repeat.span.gap(dispute.span) <= SECOND);
    checks
        .extend(film.disputes().iter().filter(|own| !is_repeat(own)).map(|own| single_words::judge(facts, voice, own)));
    let checks = facts.unless_on_labels(lasting(facts.resting_on_written_words(checks)));
    lasting(checks.into_iter().chain(repeats.into_iter().map(Check::Suspected)))
}

/// `run` is written and not heard. It is a fault if other words are plainly heard in its place.
fn judge_run(facts: &Facts, voice: &VoiceTrack, run: &[&Utterance], matched: &[Span]) -> Check {
    let span = Span::new(run[0].span.start, run[run.len() - 1].span.end);
    let written_letters: usize = run.iter().map(|utterance| utterance.letter_count()).sum();
    let instead: Vec<&HeardWord> =
        voice.words_in(span).filter(|word| covered(matched, word.span) == Time::ZERO).collect();
    let heard = joined(instead.iter().map(|word| word.text.as_str()));
    let heard_letters = letter_count(&letters(&heard));
    // Key phrases are far shorter than what is said under them. With no speech at all, the voice is missing.
    if written_letters.min(heard_letters) < SENTENCE || share(written_letters, heard_letters) < HALF {
        return Check::Clean;
    }
    let is_understood = voice.passage_at(span.middle()).is_some_and(|passage| passage.is_understood());
    if !is_understood || sureness(instead.iter().copied()) < MOST {
        return Why::NotUnderstood.during(span);
    }
    let written = joined(run.iter().map(|utterance| utterance.text.as_str()));
    let message = facts.say(Phrase::VoiceSaysOtherwise, &[&quoted(&heard), &quoted(&written)]);
    Check::Suspected(
        Suspicion::new(span, message)
            .of_kind("words")
            .seen_by(Witness::Voice)
            .with_actual(&heard)
            .with_expected(&written),
    )
}

fn wrong_language(facts: &Facts, voice: &VoiceTrack) -> Option<Suspicion> {
    let film = facts.film;
    let named = LanguageCode::parse(film.tracks.script.as_ref()?.language.as_ref()?)?.as_str();
    // Neighbouring languages are taken for each other, and then the script's words are heard all the same.
    let is_heard = share_of(&film.meant, Utterance::is_unheard) < HALF;
    if is_heard || facts.spec.spoken_language.is_some() {
        return None;
    }
    let (first, span) = voice.in_other_language(named)?;
    let phrase = Phrase::VoiceInOtherLanguage;
    let message = facts.say(phrase, &[&quoted(named), &quoted(&first.language), &quoted(&first.text())]);
    Some(
        Suspicion::new(span, message)
            .of_kind("language")
            .seen_by(Witness::Voice)
            .with_actual(&first.language)
            .with_expected(named),
    )
}
