use super::{Check, Definition, Facts, Measure, Proof, Suspicion, Why, Witness, lasting, quoted, seconds};
use crate::align::tracks::ScriptKind;
use crate::align::{Seen, Utterance};
use crate::language::Phrase;
use crate::statistics::median;
use crate::time::{Span, Time, covered};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSubtitleOutOfSync,
    what: "The subtitles are ahead of the voice or behind it. An offset of 1 s or more is always reported, and one \
           under 0.4 s never is.",
    not: "A subtitle that comes up during the pause before its words, or stays through the pause after them.",
    how: "The time at which each subtitle appears is compared with the time at which its words are spoken. If the \
          voice cannot be understood, it is compared with the script's times instead.",
    cause: "Cues that were spread evenly over the narration, or a voice track that was trimmed after they were timed.",
    is_about_sound: true,
    check,
};

/// A whole film is out of step if half of its subtitles are off the same way by this much.
const FILM_OFF: Time = Time::from_millis(600);
/// A stretch of it is, if two subtitles or more in a row are off by this much. Heard times are good to about 0.15 s.
const STRETCH_OFF: Time = Time::from_millis(800);
/// One subtitle alone is, if it is off by this much.
const ONE_OFF: Time = Time::from_millis(1000);
/// Latin letters that a stretch must have. One short caption may be matched with the wrong word.
const LEAST_LETTERS: usize = 24;
/// The listener sometimes skips a sentence, and stretches a word of the next one over it. Its time then means nothing.
const LONGEST_WORD: Time = Time::from_millis(2000);

/// What subtitles are timed against.
struct Clock {
    witness: Witness,
    /// For subtitles that are early, and for late ones.
    phrases: [Phrase; 2],
    /// Latin letters that a stretch must have to be surely matched with its own words.
    least_letters: usize,
}

const OF_VOICE: Clock = Clock {
    witness: Witness::Voice,
    phrases: [Phrase::AheadOfVoice, Phrase::BehindVoice],
    least_letters: LEAST_LETTERS,
};
/// A script has no misheard words to be matched with.
const OF_SCRIPT: Clock = Clock {
    witness: Witness::Script,
    phrases: [Phrase::AheadOfScript, Phrase::BehindScript],
    least_letters: LEAST_LETTERS / 2,
};

/// One subtitle against the time of its words.
struct Timing<'a> {
    span: Span,
    text: &'a str,
    weight: usize,
    /// When its first word is spoken.
    spoken_at: Time,
    /// How late a viewer finds it. Negative for early.
    lateness: Time,
    /// It comes and goes in silence, which bears out that its words are spoken at another time.
    is_in_silence: bool,
}

fn check(facts: &Facts) -> Vec<Check> {
    let film = facts.film;
    let sliding: Time =
        film.shown.iter().filter(|utterance| utterance.slides).map(|utterance| utterance.span.length()).sum();
    if sliding * 2 > film.shown.iter().map(|utterance| utterance.span.length()).sum() {
        return Why::SlidingCaptions.for_whole_film();
    }
    let speech = facts.voice().map(|voice| &voice.speech[..]);
    let heard: Vec<Timing> = film.shown.iter().filter_map(|utterance| against_voice(utterance, speech.ok()?)).collect();
    let scripted = against_script(facts);
    if !heard.is_empty() && heard.len() * 4 >= film.shown.len() {
        let unheard =
            film.shown.iter().filter(|utterance| utterance.share_heard() < 0.5 && utterance.weight() >= LEAST_LETTERS);
        let unknown = unheard.map(|utterance| Why::NotUnderstood.during(utterance.span));
        let mut checks = stretches(facts, &heard, OF_VOICE);
        checks.extend(unheard_against_script(facts, scripted, &heard));
        return lasting(facts.resting_on_captions(checks).into_iter().chain(unknown));
    }
    if scripted.is_empty() {
        let why = if film.is_translated(&film.shown) { Why::Translated } else { Why::NotUnderstood };
        return if film.shown.is_empty() {
            facts.text().err().unwrap_or(Why::NoCaptions)
        } else {
            speech.err().unwrap_or(why)
        }
        .for_whole_film();
    }
    lasting(facts.resting_on_captions(stretches(facts, &scripted, OF_SCRIPT)))
}

/// A script that most subtitles keep to also times those that the listener did not catch.
fn unheard_against_script(facts: &Facts, scripted: Vec<Timing>, heard: &[Timing]) -> Vec<Check> {
    if median(scripted.iter().map(|timing| timing.lateness.distance(Time::ZERO))) >= Some(FILM_OFF) {
        return Vec::new();
    }
    let is_heard = |timing: &Timing| heard.binary_search_by_key(&timing.span.start, |other| other.span.start).is_ok();
    let runs = scripted.chunk_by(|a, b| is_heard(a) == is_heard(b)).filter(|run| !is_heard(&run[0]));
    runs.flat_map(|run| stretches(facts, run, OF_SCRIPT)).collect()
}

fn against_voice<'a>(utterance: &'a Utterance, speech: &[Span]) -> Option<Timing<'a>> {
    let heard = utterance.timed.iter().flatten().copied().reduce(Span::union)?;
    if utterance.share_heard() < 0.5 || utterance.heard.iter().flatten().any(|word| word.length() > LONGEST_WORD) {
        return None;
    }
    // Words at either end that have no sure time take their time too.
    let unheard = |words: &mut dyn Iterator<Item = (&crate::align::Token, &Option<Span>)>| {
        let letters: usize = words.take_while(|(_, heard)| heard.is_none()).map(|(word, _)| word.weight()).sum();
        Time::from_millis(70) * letters as i64
    };
    let words = || utterance.words.iter().zip(&utterance.timed);
    let spoken = Span::new(heard.start - unheard(&mut words()), heard.end + unheard(&mut words().rev()));
    let others_spoken_under = covered(speech, Span::new(utterance.span.start, spoken.start));
    let is_in_silence = stands_in_silence(utterance.span, spoken, speech);
    let lateness = match is_in_silence {
        true => utterance.span.start - spoken.start,
        false => lateness(utterance.span, spoken, others_spoken_under),
    };
    Some(Timing {
        span: utterance.span,
        text: &utterance.text,
        weight: utterance.weight(),
        spoken_at: spoken.start,
        lateness,
        is_in_silence,
    })
}

/// Whether a subtitle misses nearly all of its own words, and has no others under it either.
fn stands_in_silence(shown: Span, spoken: Span, speech: &[Span]) -> bool {
    let own = shown.intersection(spoken);
    let others = covered(speech, shown) - covered(speech, own);
    shown.length() >= ONE_OFF && own.length() * 4 <= spoken.length() && others * 8 <= shown.length()
}

/// A subtitle is late when its words begin without it. It is early only in so far as it stands over other words, or
/// leaves before its own are over: one that waits through a pause disturbs nobody.
fn lateness(shown: Span, spoken: Span, others_spoken_under: Time) -> Time {
    if shown.start >= spoken.start {
        return shown.start - spoken.start;
    }
    let earliness = others_spoken_under.max(spoken.end - shown.end);
    Time::ZERO - earliness.min(spoken.start - shown.start)
}

fn against_script<'a>(facts: &'a Facts) -> Vec<Timing<'a>> {
    let (film, tracks) = (facts.film, facts.film.tracks);
    let timing = |span: Span, text: &'a str, due: Span| Timing {
        span,
        text,
        weight: text.len(),
        spoken_at: due.start,
        lateness: lateness(span, due, Time::ZERO),
        is_in_silence: false,
    };
    if tracks.text.is_none()
        && tracks.script_kind() == Some(ScriptKind::Subtitles)
        && tracks.picture.lettering_zone.is_some()
    {
        let delay = tracks.picture.lettering_delay;
        let drawn = |span: Span| Span::new(span.start + delay, span.end + delay);
        return tracks.cues().iter().map(|cue| timing(drawn(cue.span()), &cue.text, cue.span())).collect();
    }
    let mut timings = Vec::new();
    let mut free_from = Time::ZERO;
    for showing in film.showings.iter().filter(|_| tracks.script_kind() != Some(ScriptKind::Untimed)) {
        // Part of a cue has a time of its own only where the script times its words.
        let is_timed = showing.is_whole || film.is_timed(&film.script_words[showing.words.start]);
        if let (Seen::Drawn(caption), true) = (showing.seen, is_timed) {
            // A renderer may hold a cue back until the one before it is over.
            let shown = film.captions.main[caption].span;
            let due = Span::new(showing.due.start.max(free_from.min(shown.start)), showing.due.end);
            timings.push(timing(shown, &showing.written, due));
            free_from = showing.due.end;
        }
    }
    timings
}

fn stretches(facts: &Facts, timings: &[Timing], clock: Clock) -> Vec<Check> {
    let size = |timing: &Timing| timing.lateness.distance(Time::ZERO);
    let weight = |run: &[Timing]| run.iter().map(|timing| timing.weight).sum::<usize>();
    let offset = |timing: &Timing| timing.span.start - timing.spoken_at;
    let usual = median(timings.iter().map(offset)).unwrap_or_default();
    let is_even =
        timings.iter().filter(|timing| offset(timing).distance(usual) <= FILM_OFF).count() * 10 >= timings.len() * 7;
    // Subtitles that linger hide part of a shift from the viewer, and those that only wait through pauses all of it.
    let felt = median(timings.iter().map(size)).unwrap_or_default();
    let is_shifted = is_even && (felt >= FILM_OFF || (usual.distance(Time::ZERO) >= ONE_OFF && felt >= FILM_OFF / 2));
    if is_shifted && weight(timings) >= LEAST_LETTERS && timings.len() >= 2 {
        return vec![Check::Suspected(suspect(facts, timings, &clock).seen_by(clock.witness))];
    }
    let way = |timing: &Timing| (timing.lateness >= STRETCH_OFF, timing.lateness <= Time::ZERO - STRETCH_OFF);
    let judge = |run: &[Timing]| {
        if size(&run[0]) < if run.len() == 1 { ONE_OFF } else { STRETCH_OFF } {
            return Check::Clean;
        }
        let is_matched = weight(run) >= clock.least_letters || run.iter().all(|timing| timing.is_in_silence);
        Check::Suspected(suspect(facts, run, &clock).seen_by_if(clock.witness, is_matched))
    };
    timings.chunk_by(|a, b| way(a) == way(b)).map(judge).collect()
}

fn suspect(facts: &Facts, run: &[Timing], clock: &Clock) -> Suspicion {
    let offset = |timing: &Timing| timing.span.start - timing.spoken_at;
    let usual = median(run.iter().map(offset)).unwrap_or_default();
    let example = run.iter().min_by_key(|timing| offset(timing).distance(usual)).unwrap_or(&run[0]);
    let values: [&dyn std::fmt::Display; 4] =
        [&seconds(usual), &quoted(example.text), &example.span.start, &example.spoken_at];
    let message = facts.say(clock.phrases[usize::from(usual > Time::ZERO)], &values);
    let span = Span::new(run[0].span.start, run[run.len() - 1].span.end);
    let proof = Proof::During { plainest: example.span, spans: vec![span] };
    let fault = Suspicion { proof, ..Suspicion::new(span, message) };
    let kind = if usual > Time::ZERO { "late" } else { "early" };
    fault.of_kind(kind).with_measure(usual.seconds().abs(), FILM_OFF.seconds(), Measure::SECONDS)
}
