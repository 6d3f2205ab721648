mod pieces;
mod shift;
mod timings;

use super::{Check, Definition, Doubt, Facts, Measure, Proof, Suspicion, Why, Witness, lasting, quoted, seconds};
use crate::align::Utterance;
use crate::language::Phrase;
use crate::share::{HALF, SOME, share};
use crate::statistics::median;
use crate::time::{MOMENT, SECOND, Span, Time, total_length};
use crate::words::{PHRASE, SENTENCE};
use timings::Timing;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSubtitleOutOfSync,
    what: "The subtitles are ahead of the voice or behind it. An offset of 1 s or more is always reported, and one \
           under 0.4 s never is.",
    not: "A subtitle that comes up during the pause before its words, or stays through the pause after them.",
    how: "The time at which each subtitle appears is compared with the time at which its words are spoken or, where \
          the voice cannot be understood, with the script's. One offset is fitted to each stretch of the film. The fewer \
          subtitles a stretch has, the further off it must be.",
    cause: "Cues that were spread evenly over the narration, or a voice track that was trimmed after they were timed.",
    fix: |_| Phrase::FixRetime,
    is_about_sound: true,
    check,
};

/// Subtitles that are this far off are out of step.
const OFF: Time = Time::from_millis(500);
/// The margin for one subtitle. Heard times are good to about 0.15 s, but one in 15 is further off. The margin shrinks
/// with the root of the count, so two subtitles must be 0.82 s off, and twenty 0.6 s.
const MARGIN: Time = Time::from_millis(450);

fn check(facts: &Facts) -> Vec<Check> {
    let film = facts.film;
    let sliding = film.shown.iter().filter(|utterance| utterance.slides).map(|utterance| &utterance.span);
    if share(total_length(sliding), total_length(film.shown.iter().map(|utterance| &utterance.span))) > HALF {
        return Why::SlidingCaptions.for_whole_film();
    }
    let speech = facts.voice().map(|voice| &voice.speech[..]);
    let mut timings = speech.map_or(Vec::new(), |speech| timings::against_voice(film, speech));
    let mut scripted = timings::against_script(film);
    let is_understood = share(timings.len(), film.shown.len()) >= SOME;
    if is_understood {
        // A script that most subtitles keep to also times those that the speech model did not catch.
        let is_kept_to = median(scripted.iter().map(|timing| timing.lateness.distance(Time::ZERO))) < Some(OFF);
        let is_heard = |span: Span| timings.binary_search_by_key(&span.start, |heard| heard.span.start).is_ok();
        scripted.retain(|timing| is_kept_to && !is_heard(timing.span));
    } else {
        timings.clear();
    }
    timings.extend(scripted);
    timings.sort_by_key(|timing| timing.span.start);
    if timings.is_empty() {
        return why_untimed(facts).for_whole_film();
    }
    let pieces = pieces::of(&timings.iter().map(|timing| timing.lateness).collect::<Vec<_>>(), MARGIN);
    let checks = pieces.into_iter().map(|piece| judge(facts, &timings[piece])).collect();
    let is_unheard = |utterance: &&Utterance| !utterance.is_heard() && utterance.letter_count() >= SENTENCE;
    let unheard = film.shown.iter().filter(|utterance| is_understood && is_unheard(utterance));
    let unknown = unheard.map(|utterance| Why::NotUnderstood.during(utterance.span));
    let checks = lasting(facts.resting_on_captions(checks).into_iter().chain(unknown));
    checks.into_iter().map(|check| check.map(|suspicion| shift::with_shift(facts, suspicion, &timings))).collect()
}

fn why_untimed(facts: &Facts) -> Why {
    match (facts.film.shown.is_empty(), facts.text(), facts.voice()) {
        (true, Err(why), _) | (false, _, Err(why)) => why,
        (true, ..) => Why::NoCaptions,
        _ if facts.film.is_translated(&facts.film.shown) => Why::Translated,
        _ => Why::NotUnderstood,
    }
}

fn judge(facts: &Facts, piece: &[Timing]) -> Check {
    let offset = median(piece.iter().map(Timing::offset)).unwrap_or_default();
    let felt = pieces::level(piece.iter().map(|timing| timing.lateness)).distance(Time::ZERO);
    // Subtitles that linger hide part of a shift from the viewer, and those that only wait through pauses all of it.
    let is_shifted = piece.len() > 2 && offset.distance(Time::ZERO) >= SECOND && felt >= MOMENT;
    if felt <= OFF && !is_shifted {
        return Check::Clean;
    }
    let is_past_margin = is_shifted || (felt - OFF).seconds() * (piece.len() as f64).sqrt() >= MARGIN.seconds();
    let example = piece.iter().min_by_key(|timing| timing.offset().distance(offset)).unwrap_or(&piece[0]);
    // One short caption may be matched with the wrong heard word. A script has none.
    let least_letters = if example.clock == Witness::Script { PHRASE } else { SENTENCE };
    let is_matched = piece.iter().map(|timing| timing.letters).sum::<usize>() >= least_letters
        || piece.iter().all(|timing| timing.is_in_silence);
    let (phrase, kind) = match (example.clock, offset > Time::ZERO) {
        (Witness::Script, true) => (Phrase::BehindScript, "late"),
        (Witness::Script, false) => (Phrase::AheadOfScript, "early"),
        (_, true) => (Phrase::BehindVoice, "late"),
        (_, false) => (Phrase::AheadOfVoice, "early"),
    };
    let message = facts.say(phrase, &[&seconds(offset), &quoted(example.text), &example.span.start, &example.due_at]);
    let span = Span::new(piece[0].span.start, piece[piece.len() - 1].span.end);
    let proof = Proof::During { plainest: example.span, spans: vec![span] };
    let suspicion = Suspicion { proof, ..Suspicion::new(span, message) }.of_kind(kind);
    let suspicion = suspicion.with_measure(offset.seconds().abs(), OFF.seconds(), Measure::SECONDS);
    // A caption that is typed out, or fades in over texture, is first tracked as other text.
    let may_have_come_sooner = |timing: &Timing| facts.film.has_unread_text_before(timing.span);
    let suspicion = suspicion.doubted_if(Doubt::MayBeMisread, kind == "late" && piece.iter().all(may_have_come_sooner));
    Check::Suspected(suspicion.past_margin_if(is_past_margin).seen_by_if(example.clock, is_matched))
}
