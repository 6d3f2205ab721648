mod skipped_words;

use super::{Check, Definition, Facts, Suspicion, Why, Witness, lasting, quoted, seconds};
use crate::align::tracks::ScriptKind;
use crate::align::{Parting, Token, Utterance};
use crate::language::Phrase;
use crate::share::{LITTLE, NEARLY_ALL, SOME, share};
use crate::time::{MOMENT, SECOND, Span, Time, covered, share_covered, total_length, uncovered};
use crate::voice::{USUAL_LETTER, room_in};
use crate::words::{PHRASE, ends_sentence, joined};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleVoiceMissing,
    what: "No voice is heard where the script has narration, where the captions of a narrated film go on, or in a film \
           whose last render had one. Or the voice leaves out three written words, or a number.",
    not: "A silent or music-only film that has only subtitles, which gets one remark, or a cue such as [music].",
    how: "A voice activity detector tells speech from music and noise. Written words are reported if they are not \
          heard anywhere, and there is no speech at their time. Plain text has no times, so a sentence of it is \
          reported if there is too little speech between its neighbours to hold it. A few words \
          that are not heard are scored against the sound, and reported if they neither fit it nor have time in it. Under --judge none, only \
          complete silence is found.",
    cause: "A speech request that failed, or a sound track that ends early.",
    fix: |kind| match kind {
        "skipped" => Phrase::FixSpokenWords,
        _ => Phrase::FixMissingVoice,
    },
    is_about_sound: true,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let (film, tracks) = (facts.film, facts.film.tracks);
    let promises_voice = tracks.promises_voice();
    if facts.evidence.policy.had_voice && !promises_voice && facts.is_voiceless() {
        let fault = Suspicion::new(tracks.picture.span(), facts.say(Phrase::VoiceIsGone, &[]));
        return vec![Check::Suspected(fault.of_kind("gone").seen_by(Witness::Measurement))];
    }
    let sounds = match (facts.voice(), &tracks.sound) {
        _ if film.meant.is_empty() => return Why::NothingWritten.for_whole_film(),
        (Ok(voice), _) if is_narrated(&voice.speech, &film.meant) || promises_voice => {
            tracks.sound.as_ref().map_or(voice.speech.clone(), |sound| sound.whole_phrases(&voice.speech))
        }
        (Err(Why::NoSpeechRecognition), Some(sound)) if tracks.script.is_some() => sound.audible.clone(),
        (Err(Why::NoSound | Why::NoVoice), _) if promises_voice => Vec::new(),
        (voice, _) => return voice.err().unwrap_or(Why::NotNarrated).for_whole_film(),
    };
    let end = tracks.end();
    let fault = |span: Span, text: &str| {
        let message = match text.is_empty() {
            true => facts.say(Phrase::NoVoiceUnderCaptions, &[&seconds(span.length())]),
            false => facts.say(Phrase::NoVoiceForWords, &[&seconds(span.length()), &quoted(text)]),
        };
        Check::Suspected(Suspicion::new(span, message).with_expected(text).seen_by(Witness::Measurement))
    };
    if tracks.script_kind() == Some(ScriptKind::Untimed) {
        let whole = Span::new(Time::ZERO, end);
        return match lost_from_plain_text(facts, &sounds, whole) {
            Ok(lost) => with_skipped_words(facts, lost.into_iter().map(|(span, text)| fault(span, &text)).collect()),
            Err(why) => why.for_whole_film(),
        };
    }
    let mut checks = vec![Check::Clean];
    for utterance in &film.meant {
        let span = utterance.span.intersection(Span::new(Time::ZERO, end));
        if share_covered(&sounds, span) <= LITTLE && span.length() > Time::ZERO && !utterance.is_heard() {
            checks.push(fault(span, if film.was_read(utterance) { &utterance.text } else { "" }));
        }
    }
    checks.extend(lost_runs(&film.meant, &sounds).into_iter().map(|(span, text)| fault(span, &text)));
    // Captions alone, none of whose words are heard, give the times of the speech only roughly.
    let is_rough = tracks.script.is_none() && !film.meant.iter().any(Utterance::is_heard);
    // A briefer silence may be a subtitle that is a little out of step.
    let shortest = if is_rough { SECOND * 2 } else { SECOND };
    let mut checks = lasting(facts.resting_on_written_words(checks));
    checks.retain(|check| match check {
        Check::Suspected(fault) => total_length(&fault.faulty_spans()) >= shortest,
        _ => true,
    });
    with_skipped_words(facts, checks)
}

/// Adds the clauses and numbers that the voice leaves out without a pause.
fn with_skipped_words(facts: &Facts, mut checks: Vec<Check>) -> Vec<Check> {
    let is_known = |span: Span| checks.iter().any(|check| check.suspects(span));
    let skipped = facts.film.disputes().iter().filter(|own| own.parting == Parting::Skipped && !is_known(own.span));
    let judged = skipped.map(|dispute| skipped_words::judge(facts, dispute)).collect();
    checks.extend(facts.resting_on_written_words(judged));
    facts.unless_on_labels(lasting(checks))
}

/// The words of plain text that the film's speech has no room for, and where they belong.
fn lost_from_plain_text(facts: &Facts, speech: &[Span], whole: Span) -> Result<Vec<(Span, String)>, Why> {
    let meant = &facts.film.meant;
    let is_any_heard = meant.iter().any(|utterance| utterance.heard_span().is_some());
    let letters: usize = meant.iter().map(Utterance::letter_count).sum();
    if !is_any_heard && share(room_in(covered(speech, whole)), letters) < SOME {
        return Ok(vec![(whole, joined(meant.iter().map(|utterance| utterance.text.as_str())))]);
    }
    if facts.voice()?.understood().next().is_none() {
        return Err(Why::NotUnderstood);
    }
    if !is_any_heard || facts.film.is_translated(meant) {
        return Ok(Vec::new());
    }
    let mut lost = lost_runs(meant, speech);
    let is_new = |(span, _): &(Span, String)| !lost.iter().any(|(known, _)| known.meets(*span));
    let skipped: Vec<(Span, String)> = skipped_sentences(meant, speech, whole).into_iter().filter(is_new).collect();
    lost.extend(skipped);
    Ok(lost)
}

/// Runs of words that are not heard, end a sentence, and do not fit the speech between their neighbours. The voice
/// need not pause for them. A heading ends no sentence, and a direction is in brackets.
fn skipped_sentences(meant: &[Utterance], speech: &[Span], whole: Span) -> Vec<(Span, String)> {
    let words = outside_brackets(words_of(meant));
    let mut skipped = Vec::new();
    let mut next = 0;
    for run in words.chunk_by(|a, b| a.1.is_some() == b.1.is_some()) {
        let before = words[..next].last().and_then(|&(word, heard)| Some((word, heard?)));
        next += run.len();
        let after = words.get(next).and_then(|&(word, heard)| Some((word, heard?)));
        if run[0].1.is_some() || !run.iter().any(|(word, _)| ends_sentence(&word.text)) {
            continue;
        }
        let start = before.map_or(whole.start, |(_, heard)| heard.end);
        let between = Span::new(start, after.map_or(whole.end, |(_, heard)| heard.start).max(start));
        // Words that the film has no time left for show that it was cut short, and no lost voice.
        let overruns = run[run.len() - 1].0.span.end > whole.end + SECOND * 3;
        let speaks_to_the_end = speech.last().is_some_and(|last| whole.end - last.end <= MOMENT);
        let is_cut_short = after.is_none() && (overruns || speaks_to_the_end);
        // A speech model that skips a sentence stretches a word beside it over its speech.
        let stretch = |(word, heard): (&Token, Span)| {
            (heard.length() - USUAL_LETTER * word.letter_count() as i64).max(Time::ZERO)
        };
        let spare = covered(speech, between) + before.into_iter().chain(after).map(stretch).sum();
        let letters: usize = run.iter().map(|(word, _)| word.letter_count()).sum();
        if !is_cut_short && letters >= room_in(spare) + PHRASE {
            // Long enough to be listened to.
            let span = between.widened((SECOND - between.length()).max(Time::ZERO) / 2).intersection(whole);
            skipped.push((span, joined(run.iter().map(|(word, _)| word.text.as_str()))));
        }
    }
    skipped
}

/// Each written word, and when it is heard.
fn words_of(meant: &[Utterance]) -> Vec<(&Token, Option<Span>)> {
    meant.iter().flat_map(|utterance| utterance.words.iter().zip(utterance.heard.iter().copied())).collect()
}

/// Without the unheard words that are in round brackets.
fn outside_brackets(mut words: Vec<(&Token, Option<Span>)>) -> Vec<(&Token, Option<Span>)> {
    let mut is_open = false;
    words.retain(|(word, heard)| {
        let is_inside = heard.is_none() && (is_open || word.text.contains('('));
        is_open = is_inside && !word.text.contains(')');
        !is_inside
    });
    words
}

/// Whether a written line is heard, or a fair part of them have speech under them. A sung line or a sound effect is not narration.
fn is_narrated(speech: &[Span], meant: &[Utterance]) -> bool {
    let spoken: Time = meant.iter().map(|utterance| covered(speech, utterance.span)).sum();
    meant.iter().any(|utterance| utterance.share_heard() >= NEARLY_ALL && utterance.words.len() > 2)
        || share(spoken, total_length(meant.iter().map(|utterance| &utterance.span))) >= LITTLE
}

/// Runs of written words that lie between two that are heard, with a pause in their place.
fn lost_runs(meant: &[Utterance], speech: &[Span]) -> Vec<(Span, String)> {
    let words = words_of(meant);
    let heard: Vec<(usize, Span)> =
        words.iter().enumerate().filter_map(|(at, (_, heard))| Some((at, (*heard)?))).collect();
    let mut lost = Vec::new();
    for pair in heard.windows(2) {
        let ((before, earlier), (after, later)) = (pair[0], pair[1]);
        let (run, between) = (&words[before + 1..after], Span::new(earlier.end, later.start));
        let letters: usize = run.iter().map(|(word, _)| word.letter_count()).sum();
        let unspoken = letters.saturating_sub(room_in(covered(speech, between)));
        let pause = uncovered(speech, between).into_iter().max_by_key(|pause| pause.length());
        if let Some(pause) = pause.filter(|pause| unspoken >= PHRASE && pause.length() > SECOND + MOMENT) {
            lost.push((pause, joined(run.iter().map(|(word, _)| word.text.as_str()))));
        }
    }
    lost
}
