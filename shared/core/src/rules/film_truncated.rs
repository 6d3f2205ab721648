use super::{Check, Definition, Doubt, Facts, Proof, Suspicion, Why, Witness, quoted};
use crate::align::tracks::{ScriptKind, ScriptTrack};
use crate::film::scan::TICK;
use crate::language::Phrase;
use crate::share::{HALF, share};
use crate::statistics::percentile;
use crate::time::{MOMENT, SECOND, Span, Time, covered, uncovered};
use crate::voice::curve::mean_level;
use crate::voice::{HeardWord, SoundTrack, VoiceTrack, room_in};
use crate::words::{SENTENCE, ends_sentence, letters};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleFilmTruncated,
    what: "The film ends before its script does, or in the middle of a word or a sentence.",
    not: "A last subtitle that lingers a little after the voice has finished, or an end on a whole sentence, even \
          with a blip or music after it.",
    how: "The length of the picture and the sound is compared with the script's last scene and last cue. The end of \
          the sound is also checked for speech that is still going on.",
    cause: "A render that stops with its shortest input, or a script from a longer render.",
    fix: |_| Phrase::FixTruncated,
    is_about_sound: true,
    check,
};

/// A script's last scene or cue often overhangs its film by some frames.
const OVERHANG: Time = Time::from_millis(750);
/// A last sentence.
const CLOSING: Time = Time::from_millis(3000);
/// Decibels under the film's loud passages. Real films that stop in a word end within 5, and after one, 10 or more.
const STILL_SPEAKING: i32 = 8;

fn check(facts: &Facts) -> Vec<Check> {
    let tracks = facts.film.tracks;
    let end = tracks.end();
    // The sound may go on long after the picture has ended.
    let last_second = Span::new((tracks.picture.end.max(end - CLOSING) - SECOND).max(Time::ZERO), end);
    let last_frame = Span::new(tracks.picture.end - TICK, tracks.picture.end);
    let suspect = |span: Span, message: String| Suspicion {
        proof: Proof::During { plainest: last_frame, spans: Vec::new() },
        ..Suspicion::new(span, message)
    };
    if let Some(script_end) = tracks.script.as_ref().and_then(|script| lost_ending(facts, script, end)) {
        let message = facts.say(Phrase::EndsBeforeScript, &[&end, &script_end]);
        let span = Span::new(last_second.start, script_end.min(end + CLOSING));
        let suspicion =
            suspect(span, message).with_measure(end.seconds(), script_end.seconds(), super::Measure::SECONDS);
        return vec![Check::Suspected(suspicion.seen_by(Witness::Script))];
    }
    match broken_off(facts) {
        Ok(Some(LastWords { heard, may_be_whole })) => {
            let suspicion =
                suspect(last_second, facts.say(Phrase::VoiceBreaksOff, &[&quoted(&heard)])).with_actual(&heard);
            vec![Check::Suspected(suspicion.seen_by(Witness::Voice).doubted_if(Doubt::MayBeMeant, may_be_whole))]
        }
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
    // A film may also end on the very breath after its last written word.
    let is_all_heard = facts.film.meant.last().is_some_and(|last| last.heard.last().is_some_and(Option::is_some));
    let has_finished = has_finished || (is_all_heard && sound.is_some_and(|sound| sound.closing_drop > STILL_SPEAKING));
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

/// Whether the last of the sound is no louder than what plays in the voice's pauses.
fn ends_in_music(sound: &SoundTrack, voice: &VoiceTrack) -> bool {
    let pauses = uncovered(&voice.speech, Span::new(sound.end - CLOSING * 3, sound.end));
    let music = percentile(pauses.into_iter().flat_map(|pause| sound.curve.levels(pause)), 90);
    let closing = mean_level(sound.curve.levels(Span::new(sound.end - TICK, sound.end)));
    music.zip(closing).is_some_and(|(music, closing)| closing <= (music + STILL_SPEAKING / 2) as f32)
}

struct LastWords {
    heard: String,
    /// They end a sentence, and nothing is known to follow it.
    may_be_whole: bool,
}

/// `None` unless the sound stops while the voice is speaking.
fn broken_off(facts: &Facts) -> Result<Option<LastWords>, Why> {
    let voice = facts.voice()?;
    let Some((sound, &speech)) = facts.film.tracks.sound.as_ref().zip(voice.speech.last()) else { return Ok(None) };
    let (closing, breath) = (Span::new(sound.end - CLOSING, sound.end + MOMENT), sound.end - speech.end);
    let heard = voice.text_in(closing);
    if breath <= MOMENT && has_sentences_to_come(facts, speech) {
        return Ok(Some(LastWords { heard, may_be_whole: false }));
    }
    if breath > MOMENT / 2 {
        return Ok(None);
    }
    // The last passage may be only a word or two that did not fit the one before.
    if !voice.passages.iter().any(|passage| passage.span.meets(closing) && passage.is_understood()) {
        return Err(Why::NotUnderstood);
    }
    // The speech model gives many fragments a stop, and in some languages no sentence one. Written words know better.
    let written = facts.film.meant.last().filter(|last| last.is_heard());
    let lacks_last_word = written.is_some_and(|last| last.heard.last() == Some(&None));
    let is_still_due = lacks_last_word && written.is_some_and(|last| last.span.end > sound.end + TICK);
    let is_fading = sound.closing_drop > STILL_SPEAKING / 2 || ends_in_music(sound, voice);
    let has_stop = ends_sentence(&heard) || (is_fading && written.is_some_and(|last| ends_sentence(&last.text)));
    let last_word = voice.words_in(closing).filter(|word| !letters(&word.text).is_empty()).last();
    let may_have_ended = is_fading || written.is_some_and(|last| ends_sentence(&last.text));
    // A brief sound by itself after the last word may be a chime or a breath, as well as another word.
    let is_blip = |word: &HeardWord| {
        word.span.end <= speech.start && covered(&voice.speech, Span::new(word.span.end, sound.end)) < SECOND
    };
    let goes_on =
        last_word.is_some_and(|word| sound.end - word.span.end > MOMENT && !(is_blip(word) && may_have_ended));
    // It also completes a word of which there was time to say only half.
    let is_squeezed = |word: &HeardWord| share(room_in(word.span.length()), letters(&word.text).len()) <= HALF;
    let ends_in_a_word = last_word.is_some_and(|word| is_squeezed(word) && sound.end - word.span.end <= TICK);
    let may_be_whole = has_stop && !lacks_last_word && !goes_on && !ends_in_a_word;
    let is_all_said = facts.film.tracks.script.is_some() && written.is_some_and(|last| ends_sentence(&last.text));
    if may_be_whole && is_all_said {
        return Ok(None);
    }
    Ok((is_still_due || ends_in_a_word || sound.closing_drop <= STILL_SPEAKING)
        .then_some(LastWords { heard, may_be_whole }))
}
