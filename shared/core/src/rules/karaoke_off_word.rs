use super::{Caption, Check, Definition, Facts, Judged, Suspicion, Why, Witness, quoted, witnessed_by_each_other};
use crate::align::{Lit, Token};
use crate::film::scan::TICK;
use crate::language::Phrase;
use crate::share::{MOST, share};
use crate::statistics::median;
use crate::text::agreement;
use crate::time::{MOMENT, Span, Time};
use crate::words::{SENTENCE, letter_count, letters};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleKaraokeOffWord,
    what: "The highlight, a colour or a box, is on another word than the one being spoken.",
    not: "A highlight that is under 0.15 s off, a sweep that crosses each word while it is spoken, or a subtitle \
          that colours the same words throughout.",
    how: "The colour of each word and of its background is tracked ten times a second. The moment at which a word \
          lights up is compared with the script's word timings or, if there are none, with the voice. The voice \
          is heard less exactly, so it must disagree in more than one subtitle, or through a paragraph.",
    cause: "Words counted differently by the renderer and the timings, or a highlight that is spread evenly over its line.",
    fix: |_| Phrase::FixHighlight,
    is_about_sound: true,
    check,
};

/// The contract's bounds are 0.15 s and 0.3 s. A frame is taken every 0.1 s.
const OFF_SCRIPT: Time = Time::from_millis(200);
/// One heard word in 15 is over 0.15 s off, and a line has few words.
const OFF_VOICE: Time = Time::from_millis(400);
/// A change is seen half a tick after it happens, on average.
const SEEN_LATE: Time = Time::from_millis(50);

/// A lit word, and when it is spoken.
struct Beat {
    lit: Lit,
    word: String,
    spoken: Span,
}

impl Beat {
    /// A word takes the colour of a sweep once that has crossed half of it.
    fn lateness(&self, sweeps: bool) -> Time {
        self.lit.span.start - SEEN_LATE - if sweeps { self.spoken.middle() } else { self.spoken.start }
    }
}

/// The lit words of a caption whose times are known.
struct Beats {
    beats: Vec<Beat>,
    /// The times are the script's, and not the voice's.
    are_scripted: bool,
}

fn check(facts: &Facts) -> Vec<Check> {
    let film = facts.film;
    let sweeps = sweeps(facts);
    let mut measured = witnessed_by_each_other(facts.each_caption(|caption| judge_caption(facts, caption, sweeps)));
    if film.highlights.is_empty() && !film.captions.main.is_empty() {
        measured = Why::NoHighlight.for_whole_film();
    }
    let mut sightings =
        facts.judged().flat_map(|judged| &judged.observation.opinion).flat_map(|opinion| &opinion.sightings);
    if film.highlights.is_empty()
        && sightings.all(|sighting| sighting.highlighted.is_empty())
        && !facts.are_subtitles_separate()
    {
        return measured;
    }
    facts.with_opinions_of_subtitles(measured, |judged| claimed(facts, judged).filter(|_| film.highlights.is_empty()))
}

fn beats_of(facts: &Facts, caption: usize) -> Option<Beats> {
    let (film, block) = (facts.film, &facts.film.captions.main[caption]);
    let lit = film.highlights.get(caption).map_or(&[][..], Vec::as_slice);
    let scripted = film.cue_match_of(caption).map(|cue_match| &film.script_words[cue_match.words.clone()]);
    let timed = scripted.filter(|words| words.iter().all(|word| film.is_timed(word)));
    let (words, times): (&[Token], Vec<Option<Span>>) = match timed {
        Some(words) => (words, words.iter().map(|word| Some(word.span)).collect()),
        None => {
            let utterance = film.shown.iter().find(|utterance| utterance.caption == Some(caption))?;
            (&utterance.words, utterance.timed.clone())
        }
    };
    // By their letters, since OCR may drop a space.
    let mut drawn: Vec<(String, Option<Span>)> = Vec::new();
    let mut next = 0;
    for token in Token::spread(&block.text, block.span, 0) {
        let found =
            words[next..].iter().take(3).position(|word| word.letters == token.letters).map(|ahead| next + ahead);
        next = found.map_or(next, |at| at + 1);
        drawn.push((token.text, found.and_then(|at| times[at])));
    }
    let beat = |&lit: &Lit| {
        let (word, spoken) = drawn.get(lit.word)?.clone();
        Some(Beat { lit, word, spoken: spoken? })
    };
    let beats: Vec<Beat> = lit.iter().filter_map(beat).collect();
    (lit.is_empty() || !beats.is_empty()).then_some(Beats { beats, are_scripted: timed.is_some() })
}

/// A highlight that steps is as late for a short word as for a long one. One that sweeps keeps to their middles.
fn sweeps(facts: &Facts) -> bool {
    let captions = (0..facts.film.highlights.len()).filter_map(|caption| beats_of(facts, caption));
    let beats: Vec<Beat> = captions.flat_map(|caption| caption.beats).collect();
    let scatter = |sweeps: bool| {
        let usual = median(beats.iter().map(|beat| beat.lateness(sweeps))).unwrap_or_default();
        beats.iter().map(|beat| beat.lateness(sweeps).distance(usual)).sum::<Time>()
    };
    scatter(true) < scatter(false)
}

fn judge_caption(facts: &Facts, caption: Caption, sweeps: bool) -> Check {
    let Some(Beats { beats, are_scripted }) = beats_of(facts, caption.at) else {
        let is_timed = facts.film.tracks.cues().iter().any(|cue| !cue.words.is_empty());
        return if is_timed { Why::UnmatchedWords } else { Why::NoWordTimes }.during(caption.block.span);
    };
    let tolerance = if are_scripted { OFF_SCRIPT } else { OFF_VOICE };
    // A word that is lit from its caption's start, or until its end, may be so through a pause.
    let offset = |beat: &Beat| {
        let late = match beat.lateness(false) {
            late if late > Time::ZERO => beat.lateness(sweeps).max(Time::ZERO),
            early => early,
        };
        let is_first = beat.lit.span.start <= caption.block.span.start + TICK;
        let leaves_early = beat.lit.span.end - SEEN_LATE - beat.spoken.end;
        let felt = if is_first && late < Time::ZERO { late.max(leaves_early).min(Time::ZERO) } else { late };
        felt.distance(Time::ZERO)
    };
    let usual = median(beats.iter().map(offset)).unwrap_or_default();
    let off: Vec<&Beat> = beats.iter().filter(|beat| offset(beat) >= tolerance).collect();
    let Some(plainest) = off.iter().max_by_key(|beat| beat.lit.span.length()) else { return Check::Clean };
    if usual < tolerance || off.len() == 1 {
        return Check::Clean;
    }
    let values: [&dyn std::fmt::Display; 3] =
        [&quoted(&plainest.word), &plainest.lit.span.start, &plainest.spoken.start];
    let suspicion = Suspicion::new(caption.block.span, facts.say(Phrase::HighlightMistimed, &values));
    let suspicion = suspicion.shown(plainest.lit.span, caption.block.area).seen_by_if(Witness::Script, are_scripted);
    let phrase = if plainest.lateness(sweeps) > Time::ZERO { Phrase::FixLightEarlier } else { Phrase::FixLightLater };
    let suspicion = Suspicion { word: Some(plainest.word.clone()), ..suspicion };
    let suspicion = suspicion.with_fix(facts.say(phrase, &[&caption.block.span.start, &super::seconds(usual)]));
    let suspicion = suspicion.with_measure(usual.seconds(), tolerance.seconds(), super::Measure::SECONDS);
    let suspicion = suspicion.past_margin_if(usual >= OFF_SCRIPT + SEEN_LATE);
    // A paragraph has as many words as several subtitles, and they bear each other out as those would.
    let is_off_throughout = off.iter().map(|beat| letter_count(&letters(&beat.word))).sum::<usize>() >= 2 * SENTENCE;
    let is_off_alone = share(off.len(), beats.len()) >= MOST && off.len() > 2 && is_pinned(facts, caption);
    Check::Suspected(suspicion.seen_by_if(Witness::Voice, is_off_throughout || is_off_alone))
}

/// Whether its words are heard from when it comes, so that the speech model has not misplaced them all.
fn is_pinned(facts: &Facts, caption: Caption) -> bool {
    let shown = facts.film.shown.iter().find(|utterance| utterance.caption == Some(caption.at));
    shown
        .and_then(|utterance| utterance.heard_span())
        .is_some_and(|heard| heard.start.distance(caption.block.span.start) <= MOMENT)
}

fn claimed(facts: &Facts, judged: Judged) -> Option<Suspicion> {
    let (sightings, spoken) = (&judged.opinion()?.sightings, judged.frame.spoken_word());
    let is_off = |highlighted: &str| agreement::is_highlight_off(highlighted, spoken);
    let first = sightings.first().filter(|first| is_off(&first.highlighted))?;
    let message = facts.say(Phrase::HighlightOnOtherWord, &[&quoted(&first.highlighted), &quoted(spoken)]);
    Some(judged.suspect_subtitle(message, sightings.iter().all(|sighting| is_off(&sighting.highlighted))))
}
