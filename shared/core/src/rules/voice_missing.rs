use super::{Accusation, Check, Definition, Facts, Why, lasting, quoted, seconds};
use crate::align::tracks::ScriptKind;
use crate::align::{Token, Utterance};
use crate::language::Phrase;
use crate::time::{Span, Time, covered, uncovered};
use crate::words::joined;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleVoiceMissing,
    what: "No voice is heard where the script has narration, or where the captions of a narrated film go on.",
    not: "A silent or music-only film that has only subtitles, which gets one remark, or a cue such as [music].",
    how: "A voice activity detector tells speech from music and noise. Written words are reported if they are not \
          heard anywhere, and there is no speech at their time. Under --judge none, only complete silence is found.",
    cause: "A speech request that failed, or a sound track that ends early.",
    is_about_sound: true,
    check,
};

/// A shorter silence may be a subtitle that is a little out of step.
const SHORTEST_SILENCE: Time = Time::from_millis(1000);
/// Latin letters: three or four words. A listener misses fewer now and then.
const LEAST_LOST: usize = 14;

fn check(facts: &Facts) -> Vec<Check> {
    let (film, tracks) = (facts.film, facts.film.tracks);
    let promises_voice = tracks.script.as_ref().is_some_and(|script| {
        script.kind.is_speech() || script.scenes.iter().any(|scene| !scene.narration.trim().is_empty())
    });
    let sounds = match (facts.voice(), &tracks.sound) {
        _ if film.meant.is_empty() => return Why::NothingWritten.for_whole_film(),
        (Ok(voice), _) if is_narrated(&voice.speech, &film.meant) || promises_voice => {
            tracks.sound.as_ref().map_or(voice.speech.clone(), |sound| sound.whole_phrases(&voice.speech))
        }
        (Err(Why::NoListener), Some(sound)) if tracks.script.is_some() => sound.audible.clone(),
        (Err(Why::NoSound | Why::NoVoice), _) if promises_voice => Vec::new(),
        (voice, _) => return voice.err().unwrap_or(Why::NoVoice).for_whole_film(),
    };
    let end = tracks.sound.as_ref().map_or(tracks.picture.end, |sound| sound.end.max(tracks.picture.end));
    let fault = |span: Span, text: &str| {
        let message = match text.is_empty() {
            true => facts.say(Phrase::NoVoiceUnderCaptions, &[&seconds(span.length())]),
            false => facts.say(Phrase::NoVoiceForWords, &[&seconds(span.length()), &quoted(text)]),
        };
        Check::Fault(Accusation::measured(span, message).with_expected(text))
    };
    let mut checks = vec![Check::Clean];
    for utterance in film.meant.iter().filter(|_| tracks.script_kind() != Some(ScriptKind::Untimed)) {
        let span = utterance.span.intersection(Span::new(Time::ZERO, end));
        let is_legible = utterance.caption.is_none_or(|at| film.captions.main[at].is_legible());
        if covered(&sounds, span) * 10 <= span.length() && span.length() > Time::ZERO && utterance.share_heard() < 0.5 {
            checks.push(fault(span, if is_legible { &utterance.text } else { "" }));
        }
    }
    checks.extend(lost_runs(&film.meant, &sounds).into_iter().map(|(span, text)| fault(span, &text)));
    // Captions alone, none of whose words are heard, give the times of the speech only roughly.
    let is_rough = tracks.script.is_none() && film.meant.iter().all(|utterance| utterance.share_heard() < 0.5);
    let shortest = if is_rough { SHORTEST_SILENCE * 2 } else { SHORTEST_SILENCE };
    let mut checks = lasting(checks);
    checks.retain(|check| match check {
        Check::Fault(fault) => fault.faulty_spans().iter().map(|span| span.length()).sum::<Time>() >= shortest,
        _ => true,
    });
    checks
}

/// Whether a fair part of the written words have speech under them. A sung line or a sound effect is not narration.
fn is_narrated(speech: &[Span], meant: &[Utterance]) -> bool {
    let spoken: Time = meant.iter().map(|utterance| covered(speech, utterance.span)).sum();
    spoken * 5 >= meant.iter().map(|utterance| utterance.span.length()).sum()
}

/// Runs of written words that lie between two that are heard, with a pause in their place.
fn lost_runs(meant: &[Utterance], speech: &[Span]) -> Vec<(Span, String)> {
    let words: Vec<(&Token, Option<Span>)> =
        meant.iter().flat_map(|utterance| utterance.words.iter().zip(utterance.heard.iter().copied())).collect();
    let heard: Vec<(usize, Span)> =
        words.iter().enumerate().filter_map(|(at, (_, heard))| Some((at, (*heard)?))).collect();
    let mut lost = Vec::new();
    for pair in heard.windows(2) {
        let ((before, earlier), (after, later)) = (pair[0], pair[1]);
        let (run, between) = (&words[before + 1..after], Span::new(earlier.end, later.start));
        let weight: usize = run.iter().map(|(word, _)| word.weight()).sum();
        // The fastest speech has 25 letters a second, so what speech there is cannot hold them.
        let unspoken = weight.saturating_sub((covered(speech, between).seconds() * 25.0) as usize);
        let pause = uncovered(speech, between).into_iter().max_by_key(|pause| pause.length());
        if let Some(pause) = pause.filter(|pause| unspoken >= LEAST_LOST && pause.length() >= SHORTEST_SILENCE * 3 / 2)
        {
            lost.push((pause, joined(run.iter().map(|(word, _)| word.text.as_str()))));
        }
    }
    lost
}
