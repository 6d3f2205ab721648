//! The levels of a film's sound: silence, music over the voice, uneven sentences and one-sided stereo.

use crate::fixture::*;
use frameaudit_core::rule::Rule;
use frameaudit_core::rules::Doubt;
use frameaudit_core::time::{Span, Time};
use frameaudit_core::voice::Balance;
use frameaudit_core::voice::curve::STEP;

/// Each sentence is at its own level, and falls by 25 dB at every fifth step. Under it all is steady `music`.
fn mixed(mut film: Fixture, sentences: [f32; 3], music: f32) -> Fixture {
    let sound = film.sound.as_mut().unwrap();
    for step in 0..film.picture.end.millis() / STEP.millis() {
        let spoken = (0..3).find(|&scene| turn(scene).contains(STEP * step));
        let voice = spoken.map_or(-90.0, |scene| sentences[scene] - if step % 5 == 0 { 25.0 } else { 0.0 });
        sound.curve.push(10.0 * (10f32.powf(voice / 10.0) + 10f32.powf(music / 10.0)).log10());
    }
    if music > -50.0 {
        sound.audible = vec![film.picture.span()];
    }
    film
}

#[test]
fn five_seconds_of_nothing_are_dead_air_unless_music_plays_or_nobody_narrates() {
    let lasting = |end: f64, music: f32| {
        let mut film = Fixture::new();
        film.picture.end = at(end);
        mixed(film, [-18.0; 3], music)
    };
    assert_eq!(lasting(18.0, -90.0).found(), ["dead_air 12-18"]);
    assert_eq!(lasting(16.0, -90.0).found(), NOTHING);
    let with_end_card = lasting(17.0, -90.0);
    assert_eq!((with_end_card.found(), with_end_card.notes()), (vec![], vec![(Rule::DeadAir, Doubt::MayBeMeant)]));
    assert_eq!(lasting(18.0, -52.0).found(), NOTHING);
    assert_eq!(Fixture { said: Some(Vec::new()), ..lasting(18.0, -90.0) }.found(), NOTHING);
    let mut declared = lasting(18.0, -90.0);
    declared.policy.renderer.outro = at(6.5);
    assert_eq!(declared.found(), NOTHING);
}

#[test]
fn a_voice_under_music_is_drowned_only_if_its_words_fit_the_sound_better_than_backwards() {
    let mut film = mixed(Fixture::new(), [-24.0; 3], -18.0);
    film.said = Some(vec![("Tooth speed".into(), span(0.0, 0.4))]);
    let found = |log_odds: Option<f32>| Fixture { log_odds, ..film.clone() }.found();
    assert_eq!(found(Some(40.0)), ["voice_unclear 1-12"]);
    assert!(!found(Some(1.0)).concat().contains("unclear") && !found(None).concat().contains("unclear"));
    assert_eq!(
        Fixture { log_odds: Some(40.0), ..mixed(Fixture::new(), [-18.0; 3], -20.0) }.found(),
        NOTHING,
        "it is understood"
    );
}

#[test]
fn a_sentence_at_well_over_twice_the_usual_pace_is_gabbled() {
    let said_in = |seconds: f64| {
        let mut film = Fixture::new();
        film.said.as_mut().unwrap()[1].1 = span(4.5, 4.5 + seconds);
        film.found()
    };
    assert_eq!(said_in(1.0), ["voice_unclear 5-6"]);
    assert_eq!(said_in(1.6), NOTHING);
    assert!(!said_in(0.3).concat().contains("unclear"), "the detector lost most of it");
}

#[test]
fn sentences_that_differ_by_over_ten_lu_are_uneven() {
    assert_eq!(mixed(Fixture::new(), [-18.0, -31.0, -17.0], -90.0).found(), ["sound_level 5-8"]);
    assert_eq!(mixed(Fixture::new(), [-18.0, -24.0, -16.0], -90.0).found(), NOTHING);
}

#[test]
fn a_voice_in_one_ear_is_a_fault_and_two_speakers_on_two_sides_are_none() {
    let with = |left_only: Vec<Span>, right_only: Vec<Span>| {
        let mut film = Fixture::new();
        film.sound.as_mut().unwrap().balance = Some(Balance { left_only, right_only, cancelling: Vec::new() });
        film.found()
    };
    assert_eq!(with(vec![span(0.0, 12.0)], Vec::new()), ["sound_level 0-12"]);
    assert_eq!(with(vec![span(0.0, 4.0), span(8.0, 12.0)], vec![span(4.0, 8.0)]), NOTHING);
}

#[test]
fn a_whole_last_sentence_is_not_cut_short_by_music_or_a_blip_after_it() {
    let ending = |film: Fixture, end: Time| {
        let mut tracks = film.tracks();
        let sound = tracks.sound.as_mut().unwrap();
        (tracks.picture.end, sound.end, sound.closing_drop) = (end, end, 2);
        tracks
    };
    let mut under_music = mixed(Fixture::unscripted(), [-24.0; 3], -19.0);
    under_music.said.as_mut().unwrap()[2].0 = "Nothing is left when the shop closes".into();
    let mut with_blip = ending(Fixture::new(), at(12.1));
    with_blip.voice.as_mut().unwrap().speech.push(span(11.9, 12.1));
    for tracks in [ending(under_music, at(11.6)), with_blip] {
        assert_eq!(verdict_on(tracks, &Default::default()).defects().count(), 0);
    }
}

#[test]
fn a_new_word_that_the_end_cuts_at_full_level_is_no_blip_where_nothing_is_written() {
    let mut tracks = Fixture { text: Default::default(), ..Fixture::unscripted() }.tracks();
    let sound = tracks.sound.as_mut().unwrap();
    (tracks.picture.end, sound.end, sound.closing_drop) = (at(12.1), at(12.1), 0);
    tracks.voice.as_mut().unwrap().speech.push(span(11.9, 12.1));
    assert_eq!(verdict_on(tracks, &Default::default()).defects().count(), 1);
}

#[test]
fn a_voice_that_is_plainly_heard_to_say_other_words_is_not_drowned() {
    let film = mixed(Fixture::new(), [-18.0; 3], -20.0).saying("Yesterday we walked along a quiet river.");
    assert_eq!(Fixture { log_odds: Some(40.0), ..film }.found(), ["voice_mismatch 5-8"]);
}
