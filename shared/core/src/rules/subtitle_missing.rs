use super::{Check, Definition, Facts, Judged, Suspicion, Why, Witness, quoted, seconds};
use crate::align::{CueMatch, Seen};
use crate::language::Phrase;
use crate::share::{SOME, share};
use crate::text::agreement::{self, Agreement};
use crate::text::is_in_ocr_alphabet;
use crate::time::{MOMENT, Span, Time, covered, merged, total_length};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSubtitleMissing,
    what: "No subtitle is drawn where the script has one, or during two seconds of speech in a captioned film.",
    not: "A film whose subtitles are a separate track, or a subtitle that is drawn early or late.",
    how: "Each cue's words, or without a script the spoken ones, are searched for among the captions, and then again \
          at a higher resolution in case they are very small. A cue is reported only if the film draws its other captions. A heading with some of the words \
          does not count as the subtitle.",
    cause: "A caption layer that ends early, or a cue that the renderer dropped.",
    fix: |_| Phrase::FixMissingSubtitle,
    is_about_sound: false,
    check,
};

/// Speech that is not understood may be a sung line or a sound effect, but not for this long.
const LONGEST_EFFECT: Time = Time::from_millis(6000);

fn check(facts: &Facts) -> Vec<Check> {
    let film = facts.film;
    let mut measured = facts.each_caption(|_| Check::Clean);
    let is_captioned =
        !film.captions.main.is_empty() || (facts.are_subtitles_declared() && !film.cue_matches.is_empty());
    if let Some(text) = facts.text().ok().filter(|text| !text.is_weak && is_captioned) {
        let mut checks: Vec<Check> = film.cue_matches.iter().map(|cue_match| judge_cue(facts, cue_match)).collect();
        match uncaptioned_speech(facts) {
            Ok(faults) => checks.extend(faults.into_iter().map(Check::Suspected).chain([Check::Clean])),
            Err(why) if checks.is_empty() => checks = why.for_whole_film(),
            Err(_) => {}
        }
        measured = facts.resting_on_captions(facts.as_far_as_read(text, checks.into_iter()));
    }
    facts.with_opinions_of_subtitles(measured, |judged| {
        claimed(facts, judged).filter(|_| facts.evidence.manifest.script.is_some())
    })
}

fn judge_cue(facts: &Facts, cue_match: &CueMatch) -> Check {
    let film = facts.film;
    let span = cue_match.due.intersection(film.tracks.picture.span());
    match cue_match.seen {
        Seen::Drawn(_) | Seen::Replaced(_) | Seen::Outstayed(_) => Check::Clean,
        Seen::Absent if film.is_drawn_elsewhere(&cue_match.written, span) => Check::Clean,
        // A brief cue may fall between two of the pictures that are looked at, or be all fade.
        Seen::Absent if span.length() <= MOMENT => Why::Unread.during(span),
        // The words may be in the picture as text that was not understood to be a caption.
        Seen::Absent if !is_in_ocr_alphabet(&cue_match.written) && film.has_text_in_captions_place(span) => {
            Why::OtherAlphabet.during(span)
        }
        Seen::Absent => {
            let message = facts.say(Phrase::NoSubtitleForCue, &[&quoted(&cue_match.written)]);
            let area = film.captions.main.iter().min_by_key(|block| block.span.gap(span)).map(|block| block.area);
            Check::Suspected(
                Suspicion { area, ..Suspicion::new(span, message) }
                    .with_expected(&cue_match.written)
                    .seen_by(Witness::Script),
            )
        }
        Seen::Unclear => Why::Unread.during(span),
    }
}

fn uncaptioned_speech(facts: &Facts) -> Result<Vec<Suspicion>, Why> {
    let (film, voice) = (facts.film, facts.voice()?);
    let captions = &film.captions.main;
    let is_scripted = film.cue_matches.iter().any(|cue_match| cue_match.caption().is_some());
    // A title or two that the voice reads out do not make a captioned film.
    let shown = merged(film.captions.all().map(|block| block.span), MOMENT);
    let captioned: Time = voice.speech.iter().map(|&span| covered(&shown, span)).sum();
    let is_mostly_captioned = captions.len() > 1 && share(captioned, total_length(&voice.speech)) >= SOME;
    if !is_scripted && !is_mostly_captioned && !film.captions.open_film {
        return Err(Why::NoCaptions);
    }
    let suspect = |span: Span| {
        let is_understood = voice.passage_at(span.middle()).is_some_and(|passage| passage.is_understood());
        let heard = if is_understood { voice.text_in(span) } else { String::new() };
        let message = match heard.is_empty() {
            true => facts.say(Phrase::NoSubtitleUnderVoice, &[&seconds(span.length())]),
            false => facts.say(Phrase::NoSubtitleForSpeech, &[&seconds(span.length()), &quoted(&heard)]),
        };
        let is_speech = !heard.is_empty() || covered(&voice.speech, span) >= LONGEST_EFFECT;
        Suspicion::new(span, message).with_expected(&heard).seen_by_if(Witness::Voice, is_speech)
    };
    let is_bare = |&span: &Span| !film.is_drawn_elsewhere(&voice.text_in(span), span);
    Ok(film.uncaptioned_speech().into_iter().filter(is_bare).map(suspect).collect())
}

fn claimed(facts: &Facts, judged: Judged) -> Option<Suspicion> {
    let (frame, sightings) = (judged.frame, &judged.opinion()?.sightings);
    let is_absent = |seen: &str| agreement::compare(seen, &frame.subtitle) == Agreement::Absent;
    let held = sightings.iter().all(|sighting| is_absent(&sighting.text)) && judged.is_well_inside_cue();
    let message = facts.say(Phrase::NoSubtitleForCue, &[&quoted(&frame.subtitle)]);
    is_absent(&sightings.first()?.text)
        .then(|| judged.suspect_subtitle(message, held && !facts.is_read_right_at(frame.shown_at)))
}
