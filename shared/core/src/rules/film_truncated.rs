use super::{Check, Definition, Facts, Suspicion, Why, Witness, quoted};
use crate::align::tracks::{ScriptKind, ScriptTrack};
use crate::film::scan::TICK;
use crate::language::Phrase;
use crate::time::{MOMENT, SECOND, Span, Time};
use crate::words::{SENTENCE, ends_sentence};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleFilmTruncated,
    what: "The film ends before its script does, or in the middle of a word or a sentence.",
    not: "A last subtitle that lingers a little after the voice has finished, or an excerpt that ends on a whole sentence.",
    how: "The length of the picture and the sound is compared with the script's last scene and last cue. The end of \
          the sound is also checked for speech that is still going on.",
    cause: "A render that stops with its shortest input, or a script from a longer render.",
    is_about_sound: true,
    check,
};

/// A script's last scene or cue often overhangs its film by some frames.
const OVERHANG: Time = Time::from_millis(750);
/// A last sentence.
const CLOSING: Time = Time::from_millis(3000);
/// Decibels under the film's loud passages. Real films that stop in a word end within 5, and after one, 10 or more.
const STILL_SPEAKING: i32 = 8;
/// The same, where the words make a whole sentence: the next one has begun.
const IN_MID_VOWEL: i32 = 3;

fn check(facts: &Facts) -> Vec<Check> {
    let tracks = facts.film.tracks;
    // A player holds the last frame for as long as the sound goes on.
    let end = tracks.sound.as_ref().map_or(tracks.picture.end, |sound| sound.end.max(tracks.picture.end));
    let last_second = Span::new((tracks.picture.end - SECOND).max(Time::ZERO), end);
    let last_frame = Span::new(tracks.picture.end - TICK, tracks.picture.end);
    let fault = |span: Span, message: String, witness: Witness| {
        let suspicion = Suspicion::new(span, message).seen_by(witness);
        vec![Check::Suspected(Suspicion {
            proof: super::Proof::During { plainest: last_frame, spans: Vec::new() },
            ..suspicion
        })]
    };
    if let Some(script_end) = tracks.script.as_ref().and_then(|script| lost_ending(facts, script, end)) {
        let message = facts.say(Phrase::EndsBeforeScript, &[&end, &script_end]);
        return fault(Span::new(last_second.start, script_end), message, Witness::Script);
    }
    match broken_off(facts) {
        Ok(Some(heard)) => fault(last_second, facts.say(Phrase::VoiceBreaksOff, &[&quoted(&heard)]), Witness::Voice),
        Err(why) if tracks.script.is_none() => why.for_whole_film(),
        _ => vec![Check::Clean],
    }
}

/// When the script ends, if that is well after the film.
fn lost_ending(facts: &Facts, script: &ScriptTrack, end: Time) -> Option<Time> {
    let parts = || script.scenes.iter().map(|scene| scene.span()).chain(script.cues.iter().map(|cue| cue.span()));
    let script_end = parts().map(|part| part.end).max()?;
    // A last subtitle may be left to linger after the voice has finished.
    let sound = facts.film.tracks.sound.as_ref();
    let last_spoken = facts.voice().ok().and_then(|voice| voice.speech.last()).map(|span| span.end);
    let has_finished = last_spoken.or(sound.map(|sound| sound.last_heard())).is_some_and(|last| last + MOMENT < end);
    let is_roughly_timed = script.kind == ScriptKind::Untimed;
    let only_lingers = has_finished && parts().all(|part| part.start < end);
    let allowed = if is_roughly_timed || only_lingers { CLOSING } else { OVERHANG };
    (script_end - end > allowed).then_some(script_end)
}

/// Whether the voice's `last_speech` is written words that are far from the last.
fn has_sentences_to_come(facts: &Facts, last_speech: Span) -> bool {
    let words = facts.film.meant.iter().flat_map(|utterance| utterance.words.iter().zip(&utterance.heard));
    let to_come = words.clone().rev().take_while(|(_, heard)| heard.is_none()).map(|(word, _)| word.letter_count());
    let last_heard = words.filter_map(|(_, heard)| *heard).next_back();
    to_come.sum::<usize>() >= SENTENCE && last_heard.is_some_and(|heard| last_speech.end - heard.end <= MOMENT)
}

/// The last words that are heard, if the sound stops in the middle of them.
fn broken_off(facts: &Facts) -> Result<Option<String>, Why> {
    let voice = facts.voice()?;
    let Some((sound, speech)) = facts.film.tracks.sound.as_ref().zip(voice.speech.last()) else { return Ok(None) };
    let closing = Span::new(sound.end - CLOSING, sound.end + MOMENT);
    if sound.end - speech.end < SECOND && has_sentences_to_come(facts, *speech) {
        return Ok(Some(voice.text_in(closing)));
    }
    if sound.end - speech.end > MOMENT / 2 {
        return Ok(None);
    }
    // The last passage may be only a word or two that did not fit the one before.
    if !voice.passages.iter().any(|passage| passage.span.meets(closing) && passage.is_understood()) {
        return Err(Why::NotUnderstood);
    }
    let heard = voice.text_in(closing);
    // The speech model gives most fragments a stop, and in some languages no sentence one. Written words know better.
    let last_written = facts.film.meant.last().filter(|last| last.is_heard());
    let lacks_written_end =
        last_written.is_some_and(|last| last.heard.last() == Some(&None) && last.span.end > sound.end + TICK);
    let has_written_end =
        last_written.is_some_and(|last| last.heard.last() != Some(&None) && ends_sentence(&last.text));
    let is_cut = lacks_written_end || sound.closing_drop <= if has_written_end { IN_MID_VOWEL } else { STILL_SPEAKING };
    Ok(is_cut.then_some(heard))
}
