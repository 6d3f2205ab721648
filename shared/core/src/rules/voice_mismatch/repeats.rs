//! A voice that says the same again.

use crate::align::{Dispute, Utterance};
use crate::language::Phrase;
use crate::rules::{Doubt, Facts, Suspicion, Witness, quoted, seconds};
use crate::share::{HALF, MOST, share};
use crate::time::{Span, covered, meeting};
use crate::voice::trials::text_of;
use crate::voice::{HeardWord, VoiceTrack, room_in};
use crate::words::{SENTENCE, letter_count, letters, likeness, share_within};

/// Words that are not written, and that are those just before them or just after, once or several times over.
pub(super) fn said_again(facts: &Facts, voice: &VoiceTrack, dispute: &Dispute) -> Option<Suspicion> {
    let (words, run): (Vec<&HeardWord>, _) = (voice.words().collect(), dispute.heard_words.clone());
    let spelt = |words: &[&HeardWord]| letters(&text_of(words));
    let said = spelt(&words[run.clone()]);
    let is_repeated = |times: &usize| {
        let (count, reach) = (run.len().div_ceil(*times), run.len().div_ceil(*times) + 1);
        let sides =
            [&words[run.start.saturating_sub(reach)..run.start], &words[run.end..(run.end + reach).min(words.len())]];
        let is_copy_of = |side: &[&HeardWord]| {
            words[run.clone()].chunks(count).all(|copy| share_within(&spelt(copy), &spelt(side)) >= MOST)
        };
        sides.into_iter().any(is_copy_of)
    };
    let times = (1..=run.len()).find(is_repeated)?;
    let span = words[run.start].span.union(words[run.end - 1].span);
    // A speech model that is stuck writes a sentence again over no speech of its own.
    if room_in(covered(&voice.speech, span)) < letter_count(&said) {
        return None;
    }
    let message =
        facts.say(Phrase::VoiceSaysAgain, &[&quoted(&dispute.in_context[1]), &quoted(&dispute.in_context[0])]);
    // People say a few words twice, and their subtitles leave that out.
    let may_be_a_stumble = times == 1 && letter_count(&said) < SENTENCE && !facts.film.tracks.promises_voice();
    let suspicion = Suspicion::new(span, message).of_kind("twice").with_actual(&dispute.heard).seen_by(Witness::Voice);
    Some(suspicion.doubted_if(Doubt::MayBeMeant, may_be_a_stumble))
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
