use super::{Check, Definition, Doubt, Facts, Suspicion, Why, Witness, lasting, quoted};
use crate::align::{Buried, Dispute};
use crate::language::Phrase;
use crate::share::{MOST, NEARLY_ALL, share};
use crate::time::{MOMENT, SECOND, Span, covered, merged, uncovered};
use crate::voice::trials::{SURELY_UNSAID, text_of};
use crate::voice::{HeardWord, SoundTrack, USUAL_LETTER, VoiceTrack, room_in, sureness};
use crate::words::{PHRASE, is_latin, letter_count, letters};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleVoiceUnclear,
    what: "The voice is drowned by music, gabbled at twice the usual pace, or spoken over by its own next sentence.",
    not: "Music well under the voice, a song, a brisk pace, people in conversation, or a film that has only music and subtitles.",
    how: "Speech has a quiet moment at every consonant, and what is left in those is the music. Written words that are \
          not understood under music as loud as the voice are scored against the sound, and against the same sound \
          played backwards, which tells whether a voice is there at all. Pace is letters over the time of their speech. \
          Two sentences overlap if the end of one and the start of the next neither fit the sound nor have time in it.",
    cause: "Music that was not turned down under the narration, or a recording that was sped up to fit its scene.",
    fix: |kind| match kind {
        "gabbled" => Phrase::FixGabble,
        "overlap" => Phrase::FixOverlap,
        _ => Phrase::FixDrowned,
    },
    is_about_sound: true,
    check,
};

/// Decibels that the sound rises over its ground. A voice adds 3 to steady music of its own level.
const DROWNED: f32 = 8.0;
/// Of the odds for the words in the sound over the sound backwards, as a logarithm. Music alone gives up to 2.
const VOICE_IS_THERE: f32 = 10.0;

fn check(facts: &Facts) -> Vec<Check> {
    let tracks = facts.film.tracks;
    let Some((voice, sound)) = tracks.voice.as_ref().zip(tracks.sound.as_ref()) else {
        return facts.voice().err().unwrap_or(Why::NoVoice).for_whole_film();
    };
    let buried = facts.film.buried_lines();
    let is_any_spoken = buried.iter().any(|lines| is_spoken(lines, voice));
    let is_drowned = |lines: &&Buried| if lines.trials.is_some() { is_spoken(lines, voice) } else { is_any_spoken };
    let drowned = buried.iter().filter(is_drowned).map(|lines| drowned(facts, sound, lines));
    let overlaps = facts.film.disputes().iter().filter_map(|dispute| overlapping(facts, voice, dispute));
    let mut checks = facts.resting_on_written_words(drowned.chain(overlaps).map(Check::Suspected).collect());
    checks.extend(
        merged(voice.speech.iter().copied(), MOMENT / 2).into_iter().filter_map(|phrase| gabbled(facts, voice, phrase)),
    );
    match facts.voice() {
        Err(why) if checks.is_empty() => why.for_whole_film(),
        Ok(voice) if checks.is_empty() && voice.understood().next().is_none() => Why::NotUnderstood.for_whole_film(),
        _ => lasting(checks),
    }
}

fn is_spoken(lines: &Buried, voice: &VoiceTrack) -> bool {
    let score = |at: usize| voice.log_probabilities(&lines.trials.as_ref()?[at])?.first().copied();
    score(0).zip(score(1)).is_some_and(|(forwards, backwards)| forwards - backwards >= VOICE_IS_THERE)
}

fn drowned(facts: &Facts, sound: &SoundTrack, lines: &Buried) -> Suspicion {
    let is_past_margin = sound.rise_over_ground(lines.span).is_some_and(|rise| rise <= DROWNED);
    // Singing is about as loud as its music, and slower than any narration.
    let is_slow = lines.span.length() > USUAL_LETTER * 3 / 2 * letter_count(&letters(&lines.text)) as i64;
    let suspicion = Suspicion::new(lines.span, facts.say(Phrase::VoiceDrowned, &[&quoted(&lines.text)]));
    let suspicion = suspicion.of_kind("drowned").with_expected(&lines.text).past_margin_if(is_past_margin);
    suspicion
        .seen_by(Witness::ForcedScore)
        .doubted_if(Doubt::MayBeMeant, is_slow && !facts.film.tracks.promises_voice())
}

fn overlapping(facts: &Facts, voice: &VoiceTrack, dispute: &Dispute) -> Option<Suspicion> {
    let is_unbroken = uncovered(&voice.speech, dispute.span).iter().all(|pause| pause.length() < MOMENT);
    if !dispute.merges_sentences()
        || !is_unbroken
        || dispute.share_of_time > MOST
        || dispute.log_odds(voice)? < SURELY_UNSAID
    {
        return None;
    }
    let [written, heard] = &dispute.in_context;
    let message = facts.say(Phrase::VoiceSpeaksOverItself, &[&quoted(written), &quoted(heard)]);
    let suspicion = Suspicion::new(dispute.span, message).of_kind("overlap").with_expected(written).with_actual(heard);
    Some(suspicion.seen_by(Witness::ForcedScore))
}

fn gabbled(facts: &Facts, voice: &VoiceTrack, phrase: Span) -> Option<Check> {
    let words: Vec<&HeardWord> = voice.words_in(phrase).collect();
    let (heard, speech) = (text_of(&words), covered(&voice.speech, phrase));
    let said = letter_count(&letters(&heard));
    // No recording is played twice as fast again. The detector has then missed most of the voice, as it does singing.
    let is_gabbled = (room_in(speech) + 1..2 * room_in(speech)).contains(&said);
    // The usual pace is known only for Latin letters.
    if said < PHRASE + PHRASE / 2 || !is_gabbled || !letters(&heard).into_iter().all(is_latin) {
        return None;
    }
    // A speech model that cannot follow may make up more words than there are.
    let lines = facts.film.meant.iter().filter(|line| line.span.meets(phrase) && facts.film.was_read(line));
    let is_written = lines.map(|line| line.letter_count()).sum::<usize>() > room_in(speech);
    let pace = said as f64 / speech.seconds();
    let message = facts.say(Phrase::VoiceGabbles, &[&quoted(&heard), &format!("{:.1}", pace * USUAL_LETTER.seconds())]);
    let suspicion = Suspicion::new(phrase.at_least(SECOND), message).of_kind("gabbled");
    let suspicion = suspicion.with_actual(&heard).seen_by_if(Witness::Script, is_written);
    let suspicion = suspicion.past_margin_if(share(room_in(speech), said) <= NEARLY_ALL);
    Some(Check::Suspected(suspicion.seen_by_if(Witness::Voice, sureness(words) >= MOST)))
}
