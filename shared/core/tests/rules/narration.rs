//! Plain text, and the last render, held against the voice.

use crate::fixture::*;
use frameaudit_core::align::place_untimed;
use frameaudit_core::align::tracks::{ScriptKind, ScriptTrack};
use frameaudit_core::rule::Rule;
use frameaudit_core::script::Scene;
use frameaudit_core::verdict::acceptance::{self, Acceptance};

const UNSAID: &str = "Nobody has counted the coins today.";

/// With `text` as its script, timed as extraction times it.
fn narrated(film: Fixture, text: &str) -> Fixture {
    let mut script = ScriptTrack { kind: ScriptKind::Untimed, ..ScriptTrack::default() };
    match place_untimed(text, &film.tracks()) {
        Some(cues) => script.cues = cues,
        None => script.scenes = vec![Scene { end: film.picture.end, narration: text.into(), ..Scene::default() }],
    }
    Fixture { script: Some(script), ..film }
}

fn with_inserted(words: &str, place: usize) -> String {
    let mut sentences = SENTENCES.to_vec();
    sentences.insert(place, words);
    sentences.join(" ")
}

#[test]
fn a_mute_film_lacks_the_voice_of_its_plain_text() {
    let silent = Fixture { sound: None, said: None, ..Fixture::unscripted() };
    let music_only = Fixture { said: Some(Vec::new()), ..Fixture::unscripted() };
    let uncaptioned = Fixture { text: Default::default(), ..silent.clone() };
    for film in [silent, music_only, uncaptioned] {
        assert_eq!(narrated(film, &SENTENCES.join(" ")).found(), ["voice_missing 0-12"]);
    }
}

#[test]
fn plain_text_is_not_checked_with_no_listener() {
    let film = narrated(Fixture { said: None, ..Fixture::unscripted() }, &SENTENCES.join(" "));
    assert!(film.found() == NOTHING && film.unknown(Rule::VoiceMissing)[0].0.contains("not listened to"));
}

#[test]
fn a_sentence_that_the_voice_skips_is_missing_wherever_it_stands() {
    for (place, seconds) in [(0, "0-1"), (1, "4-5"), (3, "11-12")] {
        let film =
            narrated(Fixture { text: Default::default(), ..Fixture::unscripted() }, &with_inserted(UNSAID, place));
        assert_eq!(film.found(), [format!("voice_missing {seconds}")]);
        assert_eq!(film.verdict().findings[0].particulars.expected.as_deref(), Some(UNSAID));
    }
}

#[test]
fn a_heading_a_direction_and_a_sentence_that_the_listener_skips_are_not_missing() {
    for (words, place) in [("# Mornings behind our counter", 0), ("(Gentle piano music fades slowly.)", 1)] {
        assert_eq!(narrated(Fixture::unscripted(), &with_inserted(words, place)).found(), NOTHING, "{words}");
    }
    for is_stretched in [false, true] {
        let mut tracks = Fixture { text: Default::default(), ..Fixture::unscripted() }.tracks();
        let words = &mut tracks.voice.as_mut().unwrap().passages[0].words;
        words.retain(|word| !turn(1).contains(word.span.middle()));
        if is_stretched {
            words.iter_mut().find(|word| word.text == "Nothing").unwrap().span.start = turn(1).start;
        }
        let cues = place_untimed(&SENTENCES.join(" "), &tracks).unwrap();
        tracks.script = Some(ScriptTrack { kind: ScriptKind::Untimed, cues, ..ScriptTrack::default() });
        assert_eq!(verdict_on(tracks, &Default::default()).findings, []);
    }
}

#[test]
fn a_voice_that_the_last_render_had_is_owed_until_its_loss_is_accepted() {
    let voiced = Fixture::unscripted();
    let mut mute = Fixture { said: Some(Vec::new()), text: Default::default(), ..Fixture::unscripted() };
    assert!(mute.found() == NOTHING && !mute.verdict().promises_voice() && voiced.verdict().promises_voice());

    mute.policy.had_voice = true;
    assert_eq!(mute.found(), ["voice_missing 0-12"]);
    assert_eq!(Fixture { policy: mute.policy.clone(), ..voiced }.found(), NOTHING);
    let unheard = Fixture { said: None, ..mute.clone() }.verdict();
    assert!(unheard.passed && unheard.promises_voice(), "an audit with no listener forgets nothing");

    let mut verdict = mute.verdict();
    assert!(verdict.promises_voice());
    verdict.frames.iter_mut().for_each(|frame| frame.picture = "0f".repeat(16));
    let entry = Acceptance::of(&verdict.findings[0], &verdict, "Now without words").unwrap();
    acceptance::apply(&mut verdict, &[entry]);
    assert!(verdict.passed && !verdict.promises_voice());
}
