//! A script's subtitles against its own narration. A typo agrees with the file that it was burnt from, and not with that.

use crate::align::tracks::ScriptKind;
use crate::language::Phrase;
use crate::rules::{Doubt, Facts, Suspicion, Witness, quoted};
use crate::script::{Cue, Scene};
use crate::share::{HALF, MOST};
use crate::text::differences::{self, Difference};
use crate::text::numbers::{numbers, unmatched};
use crate::words::{WORD, joined, letters, likeness, words};

/// Bytes of a scene's narration. Comparing two texts costs the product of their lengths.
const LONGEST_COMPARED: usize = 10_000;

pub(super) fn contradictions(facts: &Facts) -> Vec<Suspicion> {
    let Some(script) = facts.film.tracks.script.as_ref().filter(|script| script.kind == ScriptKind::Subtitles) else {
        return Vec::new();
    };
    let language = facts.film.written_language().unwrap_or_default();
    let scenes = script.scenes.iter().filter(|scene| scene.narration.len() <= LONGEST_COMPARED);
    scenes.flat_map(|scene| in_scene(facts, scene, &language)).collect()
}

fn in_scene(facts: &Facts, scene: &Scene, language: &str) -> Vec<Suspicion> {
    let cues: Vec<&Cue> =
        facts.film.tracks.cues().iter().filter(|cue| scene.span().contains(cue.span().middle())).collect();
    let subtitles = joined(cues.iter().map(|cue| cue.text.as_str()));
    // Subtitles that shorten or translate their narration owe it no word.
    if subtitles.len() > LONGEST_COMPARED || likeness(&letters(&subtitles), &letters(&scene.narration)) < MOST {
        return Vec::new();
    }
    let mut suspicions: Vec<Suspicion> = Vec::new();
    for difference in differences::between(&subtitles, &scene.narration) {
        let is_number = has_other_number(&difference, language);
        let cue = cues
            .iter()
            .enumerate()
            .find(|&(at, _)| joined(cues[..=at].iter().map(|cue| cue.text.as_str())).len() > difference.place.start);
        let Some((_, cue)) = cue.filter(|_| is_number || is_typo(&difference, language)) else { continue };
        if suspicions.last().is_some_and(|last| last.span == cue.span()) {
            continue;
        }
        let [drawn, narrated] = difference.in_context(&subtitles);
        let message = facts.say(Phrase::ContradictsNarration, &[&quoted(&drawn), &quoted(&narrated)]);
        // A name is often spelt as it sounds, for the voice's sake.
        let is_name =
            !is_number && difference.drawn.starts_with(char::is_uppercase) && subtitles.contains(char::is_lowercase);
        let suspicion =
            Suspicion::new(cue.span(), message).of_kind("narration").with_expected(&narrated).with_actual(&drawn);
        suspicions.push(suspicion.seen_by(Witness::Script).doubted_if(Doubt::MayBeMeant, is_name));
    }
    suspicions
}

fn has_other_number(difference: &Difference, language: &str) -> bool {
    let Some((drawn, narrated)) = numbers(&difference.drawn, language).zip(numbers(&difference.written, language))
    else {
        return false;
    };
    !unmatched(&drawn, &narrated).is_empty() && !unmatched(&narrated, &drawn).is_empty()
}

/// Word for word much the same. An abbreviation, a contraction or a word that is spelt out for the voice is none.
fn is_typo(difference: &Difference, language: &str) -> bool {
    let (drawn, narrated) = (words(&difference.drawn), words(&difference.written));
    let is_plain =
        |word: &str| word.trim_matches(|mark: char| mark.is_ascii_punctuation()).chars().all(char::is_alphabetic);
    let is_slip = |(drawn, narrated): (&&str, &&str)| {
        let (own, meant) = (letters(drawn), letters(narrated));
        let is_shortened = meant.len() > own.len() + 2;
        is_plain(drawn) && is_plain(narrated) && own.len() >= WORD && !is_shortened && likeness(&own, &meant) > HALF
    };
    let has_number = numbers(&difference.written, language).is_some_and(|found| !found.is_empty());
    !drawn.is_empty() && drawn.len() == narrated.len() && !has_number && drawn.iter().zip(&narrated).all(is_slip)
}
