use super::{Accusation, Caption, Check, Definition, Facts, Judged, Why, quoted};
use crate::align::{Lit, Token};
use crate::language::Phrase;
use crate::statistics::median;
use crate::text::wording;
use crate::time::{Span, Time};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleKaraokeOffWord,
    what: "The highlight, a colour or a box, is on another word than the one being spoken.",
    not: "A highlight that is under 0.15 s off, or a subtitle that colours the same words throughout.",
    how: "The colour of each word and of its background is tracked ten times a second. The moment at which a word \
          lights up is compared with the script's word timings or, if there are none, with the voice.",
    cause: "Words counted differently by the renderer and the timings, or a highlight that is spread evenly over its line.",
    is_about_sound: true,
    check,
};

/// The contract's bounds are 0.15 s and 0.3 s. A frame is taken every 0.1 s.
const OFF_SCRIPT: Time = Time::from_millis(200);
/// One heard word in 15 is over 0.15 s off, and a line has few words.
const OFF_VOICE: Time = Time::from_millis(400);
/// A change is seen half a tick after it happens, on average.
const SEEN_LATE: Time = Time::from_millis(50);

/// A word of a caption, and when it is spoken if that is known.
type DrawnWord = (String, Option<Span>);

/// A lit word, and when it is spoken.
struct Beat<'a> {
    lit: Lit,
    word: &'a str,
    spoken: Span,
}

fn check(facts: &Facts) -> Vec<Check> {
    let film = facts.film;
    let mut measured = facts.each_caption(|caption| judge_caption(facts, caption));
    if film.highlights.is_empty() && !film.captions.main.is_empty() {
        measured = Why::NoHighlight.for_whole_film();
    }
    let mut sightings = facts.judged().flat_map(|own| &own.observation.opinion).flat_map(|opinion| &opinion.sightings);
    if film.highlights.is_empty()
        && sightings.all(|sighting| sighting.highlighted.is_empty())
        && !facts.are_subtitles_separate()
    {
        return measured;
    }
    facts.with_opinions(measured, |judged| claimed(facts, judged).filter(|_| film.highlights.is_empty()))
}

/// Each word of the caption as it was read, with its time, and how far off a highlight may be from such times.
fn spoken_times(facts: &Facts, caption: Caption) -> Option<(Vec<DrawnWord>, Time)> {
    let film = facts.film;
    let drawn = Token::spread(&caption.block.text, caption.block.span, 0);
    let scripted = film.showing_of(caption.at).map(|showing| &film.script_words[showing.words.clone()]);
    let timed = scripted.filter(|words| words.iter().all(|word| film.is_timed(word)));
    let (words, times, tolerance): (&[Token], Vec<Option<Span>>, _) = match timed {
        Some(words) => (words, words.iter().map(|word| Some(word.span)).collect(), OFF_SCRIPT),
        None => {
            let utterance = film.shown.iter().find(|utterance| utterance.caption == Some(caption.at))?;
            (&utterance.words, utterance.timed.clone(), OFF_VOICE)
        }
    };
    // By their letters, since a reader may drop a space.
    let mut next = 0;
    let time_of = |own: Token| {
        let found = words[next..].iter().take(3).position(|word| word.letters == own.letters).map(|ahead| next + ahead);
        next = found.map_or(next, |at| at + 1);
        (own.text, found.and_then(|at| times[at]))
    };
    Some((drawn.into_iter().map(time_of).collect(), tolerance))
}

fn judge_caption(facts: &Facts, caption: Caption) -> Check {
    let lit = facts.film.highlights.get(caption.at).map_or(&[][..], Vec::as_slice);
    let Some((words, tolerance)) = spoken_times(facts, caption) else {
        return Why::NoWordTimes.during(caption.block.span);
    };
    let beat = |&lit: &Lit| words.get(lit.word).and_then(|(word, spoken)| Some(Beat { lit, word, spoken: (*spoken)? }));
    let beats: Vec<Beat> = lit.iter().filter_map(beat).collect();
    if beats.is_empty() && !lit.is_empty() {
        return Why::NoWordTimes.during(caption.block.span);
    }
    // A word that is lit from its caption's start, or until its end, may be so through a pause.
    let offset = |beat: &Beat| {
        let late = beat.lit.span.start - SEEN_LATE - beat.spoken.start;
        let is_first = beat.lit.span.start <= caption.block.span.start + SEEN_LATE * 2;
        let leaves_early = beat.lit.span.end - SEEN_LATE - beat.spoken.end;
        if is_first && late < Time::ZERO { late.max(leaves_early).min(Time::ZERO) } else { late }
    };
    let is_off = |beat: &&Beat| offset(beat).distance(Time::ZERO) >= tolerance;
    let usual = median(beats.iter().map(|beat| offset(beat).distance(Time::ZERO))).unwrap_or_default();
    let off: Vec<&Beat> = beats.iter().filter(is_off).collect();
    let Some(plainest) =
        off.iter().max_by_key(|beat| beat.lit.span.length()).filter(|_| usual >= tolerance && off.len() >= 2)
    else {
        return Check::Clean;
    };
    let values: [&dyn std::fmt::Display; 3] =
        [&quoted(plainest.word), &plainest.lit.span.start, &plainest.spoken.start];
    let message = facts.say(Phrase::HighlightMistimed, &values);
    Check::Fault(Accusation::measured(caption.block.span, message).shown(plainest.lit.span, caption.block.area))
}

fn claimed(facts: &Facts, judged: Judged) -> Option<Accusation> {
    let (sightings, spoken) = (&judged.observation.opinion.as_ref()?.sightings, judged.frame.spoken_word());
    let is_off = |highlighted: &str| wording::is_highlight_off(highlighted, spoken);
    let first = sightings.first().filter(|first| is_off(&first.highlighted))?;
    let message = facts.say(Phrase::HighlightOnOtherWord, &[&quoted(&first.highlighted), &quoted(spoken)]);
    Some(judged.accuse(message, sightings.iter().all(|sighting| is_off(&sighting.highlighted))))
}
