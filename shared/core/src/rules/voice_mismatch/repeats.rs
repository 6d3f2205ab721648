//! A voice that says the same again.

use crate::align::Utterance;
use crate::language::Phrase;
use crate::rules::{Doubt, Facts, Suspicion, Witness, quoted, seconds};
use crate::share::{HALF, share};
use crate::time::{Span, covered, meeting};
use crate::voice::trials::text_of;
use crate::voice::{HeardWord, Repetition, VoiceTrack, room_in};
use crate::words::{SENTENCE, WORD, letter_count, letters, likeness};

/// Words that are said more often in a row than they are written.
pub(super) fn said_again(facts: &Facts) -> Vec<Suspicion> {
    // Either hearing may have tidied a repetition away.
    let hearings = facts.film.tracks.voice.iter().chain(&facts.film.best_heard);
    hearings
        .map(|voice| repetitions_in(facts, voice))
        .max_by_key(|found| found.iter().filter(|own| own.is_confirmed()).count())
        .unwrap_or_default()
}

fn repetitions_in(facts: &Facts, voice: &VoiceTrack) -> Vec<Suspicion> {
    let words: Vec<&HeardWord> = voice.words().collect();
    let unwritten = facts.film.unwritten_words(voice);
    let suspect = |repetition: Repetition| {
        let (all, again) = (repetition.words(), &words[repetition.first.end..repetition.words().end]);
        let (span, said) = (again[0].span.union(again[again.len() - 1].span), letter_count(&letters(&text_of(again))));
        let extra: usize =
            unwritten.iter().map(|run| run.end.min(all.end).saturating_sub(run.start.max(all.start))).sum();
        // Nobody says a long sentence twice on purpose, unless the script has it so. Captions may be made from the voice.
        let is_needless = facts.film.tracks.script.is_none() && said >= 2 * SENTENCE * (repetition.times - 1);
        let is_unwritten = share(extra, again.len()) > HALF;
        // A speech model that is stuck writes a sentence again over no speech of its own.
        if said <= WORD || !(is_unwritten || is_needless) || room_in(covered(&voice.speech, span)) < said {
            return None;
        }
        let once = text_of(&words[repetition.first]);
        let message = facts.say(Phrase::VoiceSaysAgain, &[&quoted(&once), &repetition.times]);
        // People say a few words twice, and their subtitles leave that out.
        let may_be_a_stumble = repetition.times == 2 && said < SENTENCE && !facts.film.tracks.promises_voice();
        let suspicion = Suspicion::new(span, message).of_kind("twice").with_actual(&once).seen_by(Witness::Voice);
        Some(suspicion.doubted_if(Doubt::MayBeMeant, may_be_a_stumble))
    };
    voice.repetitions().into_iter().filter_map(suspect).collect()
}

/// A recording that plays again while what is written goes on. A lesson that repeats a phrase shows it again too.
pub(super) fn looped(facts: &Facts, voice: &VoiceTrack) -> Option<Suspicion> {
    let (film, found) = (facts.film, voice.longest_loop()?);
    let written_at = |span: Span| film.meant.iter().find(|utterance| utterance.span.contains(span.middle()));
    let differ = |a: &Utterance, b: &Utterance| match a.caption.zip(b.caption) {
        Some((a, b)) => film.captions.main[a].differs_from(&film.captions.main[b]),
        None => likeness(&letters(&a.text), &letters(&b.text)) < HALF,
    };
    let phrases = meeting(&voice.speech, found.span);
    let pairs = phrases.iter().filter_map(|&phrase| written_at(phrase).zip(written_at(found.before(phrase))));
    let goes_on = share(pairs.filter(|(now, before)| differ(now, before)).count(), phrases.len()) > HALF;
    goes_on.then(|| {
        Suspicion::new(found.span, facts.say(Phrase::VoiceLoops, &[&seconds(found.period)]))
            .of_kind("loop")
            .seen_by(Witness::Voice)
    })
}
