use crate::fixture::*;
use frameaudit_core::align::place_untimed;
use frameaudit_core::align::tracks::{ScriptKind, ScriptTrack};
use frameaudit_core::rule::Rule;
use frameaudit_core::rules::Doubt;
use frameaudit_core::script::Scene;
use frameaudit_core::time::Span;
use frameaudit_core::voice::{Passage, VoiceTrack};

fn later(span: Span, seconds: f64) -> Span {
    Span::new(span.start + at(seconds), span.end + at(seconds))
}

fn with_captions_later(mut film: Fixture, seconds: [f64; 3]) -> Fixture {
    film.picture.end = at(14.0);
    film.text.lines.iter_mut().zip(seconds).for_each(|(line, by)| line.span = later(line.span, by));
    film
}

#[test]
fn a_shift_is_found_from_a_second_with_its_way_and_size_and_never_under_0_4() {
    for film in [Fixture::new(), Fixture::unscripted()] {
        assert_eq!(with_captions_later(film.clone(), [0.35; 3]).found(), NOTHING);
        let late = with_captions_later(film.clone(), [1.0; 3]);
        assert!(late.found() == ["subtitle_out_of_sync 2-13"] && late.message().contains("1.0 s behind the voice"));
        let drifting = with_captions_later(film, [0.0, -0.3, -1.2]);
        assert!(drifting.found() == ["subtitle_out_of_sync 7-10"] && drifting.message().contains("1.2 s ahead"));
    }
}

#[test]
fn a_caption_may_wait_through_a_pause() {
    let mut film = Fixture::unscripted();
    film.text.lines[1].span.start = at(3.5);
    film.text.lines[2].span.start = at(7.5);
    assert_eq!(film.found(), NOTHING);
}

#[test]
fn with_no_voice_to_hear_the_script_gives_the_times() {
    let late = with_captions_later(Fixture { said: None, ..Fixture::new() }, [1.1; 3]);
    assert!(late.found() == ["subtitle_out_of_sync 2-13"] && late.message().contains("behind the script"));
}

#[test]
fn a_voice_that_says_other_sentences_is_quoted_beside_what_is_written() {
    for mut film in [Fixture::new(), Fixture::unscripted()] {
        film.said.as_mut().unwrap()[1].0 = "Gulls follow every ferry across this bay.".into();
        assert_eq!(film.found(), ["voice_mismatch 5-8"]);
        assert!(film.message().contains("Gulls follow") && film.message().contains("The baker"));
    }
}

#[test]
fn a_mishearing_a_poor_voice_and_a_translation_are_no_mismatch() {
    let mut misheard = Fixture::new();
    misheard.said.as_mut().unwrap()[1].0 = "The baker cells forty-nine loves before noon.".into();
    assert_eq!(misheard.found(), NOTHING);

    let mut other = Fixture::new();
    other.said.as_mut().unwrap()[1].0 = "Gulls follow every ferry across this bay.".into();
    let with_voice = |change: &dyn Fn(&mut VoiceTrack)| {
        let mut tracks = other.tracks();
        change(tracks.voice.as_mut().unwrap());
        verdict_on(tracks, &other.policy)
    };
    let robotic = with_voice(&|voice| voice.passages[0].words.iter_mut().for_each(|word| word.probability = 0.3));
    assert!(robotic.findings.is_empty() && !robotic.coverage.unwrap().heard);
    let tried = Passage { span: turn(1), words: spoken(SENTENCES[1], turn(1)), ..Passage::default() };
    assert!(
        with_voice(&|voice| voice.forced = vec![tried.clone()]).findings.is_empty(),
        "a second listen found the words"
    );

    let mut translated = Fixture::unscripted();
    let german = [
        "Frisches Brot kommt im Morgengrauen aus dem Ofen.",
        "Der Bäcker verkauft noch vor Mittag alles.",
        "Am Abend ist nichts mehr übrig geblieben.",
    ];
    translated.text.lines = (0..3).map(|scene| line(german[scene], turn(scene), SUBTITLE_ROW)).collect();
    assert_eq!(translated.found(), NOTHING);
    assert!(translated.unknown(Rule::VoiceMismatch)[0].0.contains("different languages"));
}

#[test]
fn a_voice_in_another_language_than_the_scripts_and_one_that_repeats_itself_are_mismatches() {
    let mut film = Fixture::new();
    film.text.lines.clear();
    let script = film.script.as_mut().unwrap();
    script.language = Some("de-DE".into());
    script.cues.iter_mut().for_each(|cue| cue.text = "Frisches Brot kommt im Morgengrauen aus dem Ofen.".into());
    assert_eq!(film.found(), ["voice_mismatch 0-12"]);

    let mut twice = Fixture::new();
    twice.text.lines.clear();
    twice.script.as_mut().unwrap().cues.remove(1);
    twice.said.as_mut().unwrap()[1].0 = SENTENCES[0].into();
    assert!(twice.found() == ["voice_mismatch 5-8"] && twice.message().contains("2 times"), "{:?}", twice.found());
}

#[test]
fn a_short_caption_that_comes_and_goes_in_silence_is_early() {
    let mut film = Fixture::unscripted();
    film.said.as_mut().unwrap()[1] = ("All sold.".into(), span(5.8, 6.6));
    film.text.lines[1] = line("All sold.", span(4.5, 5.7), SUBTITLE_ROW);
    assert!(
        film.found() == ["subtitle_out_of_sync 5-6"] && film.message().contains("1.3 s ahead"),
        "{:?}",
        film.found()
    );
}

#[test]
fn a_recording_that_loops_under_captions_that_go_on_is_a_mismatch() {
    let phrases =
        [("Who is there?", span(0.6, 1.2)), ("Just a moment.", span(1.5, 2.4)), ("Leave it.", span(2.9, 3.4))];
    let mut film = Fixture::unscripted();
    let round = |round: u8| phrases.map(|(text, span)| (text.to_owned(), later(span, 4.0 * f64::from(round))));
    film.said = Some((0..3).flat_map(round).collect());
    assert!(
        film.found() == ["voice_mismatch 5-11"] && film.message().contains("same 4.0 s again"),
        "{:?}",
        film.found()
    );

    let drill = |scene: usize| line("Who is there? Just a moment. Leave it.", turn(scene), SUBTITLE_ROW);
    film.text.lines = (0..3).map(drill).collect();
    assert_eq!(film.found(), NOTHING);
}

#[test]
fn a_sentence_lost_under_music_is_missing_whatever_its_speaker_label() {
    let labelled = format!("[Baker] {}", SENTENCES[1]);
    for mut film in [Fixture::new().rewritten(&labelled).redrawn(&labelled), Fixture::unscripted()] {
        film.said.as_mut().unwrap().remove(1);
        film.sound.as_mut().unwrap().audible = vec![span(0.0, 12.0)];
        let found = film.found();
        // With captions alone, the stretch runs from the last word heard to the next.
        assert!(found == ["voice_missing 5-8"] || found == ["voice_missing 4-9"], "{found:?}");
    }
    let mut aside = Fixture::new().rewritten("[music]").redrawn("[music]");
    aside.said.as_mut().unwrap().remove(1);
    assert_eq!(aside.found(), NOTHING);
}

#[test]
fn words_lost_from_a_paragraph_that_stays_are_missing() {
    let mut film = Fixture::unscripted();
    film.text.lines = (0..3).map(|row| line(SENTENCES[row], span(0.0, 12.0), 400 + 52 * row as i32)).collect();
    film.said.as_mut().unwrap().remove(1);
    assert_eq!(film.found(), ["voice_missing 4-9"]);
}

#[test]
fn a_silent_film_is_faulty_only_if_its_script_promises_a_voice() {
    let mut film = Fixture { sound: None, said: None, ..Fixture::new() };
    assert_eq!(film.found(), NOTHING);
    film.script.as_mut().unwrap().kind = ScriptKind::Transcript;
    assert_eq!(film.found(), ["voice_missing 1-12"]);
}

#[test]
fn an_end_in_mid_sentence_is_found_with_no_script_and_a_hard_end_on_a_whole_one_is_not() {
    let mut film = Fixture::unscripted();
    film.picture.end = at(11.5);
    film.sound.as_mut().unwrap().end = at(11.5);
    film.sound.as_mut().unwrap().closing_drop = 5;
    assert_eq!(film.found(), NOTHING);
    film.said.as_mut().unwrap()[2].0 = "Nothing is left when the shop closes".into();
    assert_eq!(film.found(), NOTHING, "the caption has the stop that the listener left out");
    film.said.as_mut().unwrap()[2].0 = "Nothing is left when the".into();
    assert!(film.found() == ["film_truncated 11-12"] && film.message().contains("when the"));
}

#[test]
fn sound_that_is_too_quiet_or_clips_is_found_and_a_few_peaks_are_not() {
    let with = |loudness: f32, clipped: Vec<Span>| {
        let mut film = Fixture::new();
        let sound = film.sound.as_mut().unwrap();
        sound.loudness = loudness;
        sound.clipped = clipped;
        film.found()
    };
    assert_eq!(with(-36.0, vec![]), ["sound_level 0-12"]);
    assert_eq!(with(-33.0, vec![span(1.0, 1.02), span(2.0, 2.04)]), NOTHING);
    assert_eq!(with(-5.0, vec![span(1.0, 1.4), span(2.0, 2.3), span(2.8, 3.0)]), ["sound_level 1-3"]);
}

#[test]
fn plain_text_gets_the_times_of_the_voice() {
    let tracks = Fixture::unscripted().tracks();
    let cues = place_untimed(&SENTENCES.join(" ").replace("49", "forty-nine"), &tracks).unwrap();
    assert_eq!(cues.iter().map(|cue| cue.span()).collect::<Vec<_>>(), [0, 1, 2].map(turn));
    assert_eq!(place_untimed("Gulls follow every ferry across this bay.", &tracks), None);
}

#[test]
fn a_listener_that_repeats_its_own_guess_has_not_understood() {
    let mut words = spoken(&"some wrong guess ".repeat(6), span(0.0, 9.0));
    words.iter_mut().enumerate().for_each(|(at, word)| word.probability = if at < 4 { 0.3 } else { 0.99 });
    let passage = frameaudit_core::voice::Passage { words, language_probability: 0.99, ..Default::default() };
    assert!(!passage.is_understood());
}

#[test]
fn a_word_that_is_stretched_over_a_skipped_sentence_times_no_subtitle() {
    let mut film = Fixture::new();
    let said = film.said.as_mut().unwrap();
    said[1] = ("Nothing".into(), turn(1));
    said[2].0 = "is left when the shop closes.".into();
    assert!(!film.found().concat().contains("out_of_sync"), "{:?}", film.found());
}

#[test]
fn a_caption_in_silence_is_early_though_its_first_syllable_begins_under_it() {
    let mut film = Fixture::unscripted();
    film.said.as_mut().unwrap()[1] = ("All sold.".into(), span(5.6, 6.6));
    film.text.lines[1] = line("All sold.", span(4.5, 5.8), SUBTITLE_ROW);
    assert_eq!(film.found(), ["subtitle_out_of_sync 5-6"]);
}

#[test]
fn the_time_of_a_word_that_the_listener_guessed_is_not_held_against_a_caption() {
    let film = Fixture::new();
    let with_early_first_word = |probability: f32| {
        let mut tracks = film.tracks();
        let words = &mut tracks.voice.as_mut().unwrap().passages[0].words;
        let first = words.iter_mut().find(|word| word.span.start == turn(1).start).unwrap();
        (first.span, first.probability) = (span(3.3, 3.5), probability);
        first.text.push(',');
        verdict_on(tracks, &film.policy).findings.len()
    };
    assert_eq!([0.9, 0.05].map(with_early_first_word), [1, 0]);
}

#[test]
fn a_second_listen_that_reaches_into_the_sentence_before_makes_no_caption_late() {
    let mut film = Fixture::new();
    film.said.as_mut().unwrap()[1].0 = "Gulls follow every ferry across this bay.".into();
    let mut tried = Passage { span: span(3.2, 8.5), words: spoken(SENTENCES[1], turn(1)), ..Passage::default() };
    tried.words[0].span = span(3.2, 3.5);
    let mut tracks = film.tracks();
    tracks.voice.as_mut().unwrap().forced = vec![tried];
    assert!(verdict_on(tracks, &film.policy).findings.is_empty());
}

#[test]
fn a_caption_that_is_not_drawn_in_a_pause_between_its_words_is_not_late() {
    let mut film = Fixture::unscripted();
    film.text.lines.extend([span(5.7, 6.3), span(6.8, 7.5)].map(|piece| line(SENTENCES[1], piece, SUBTITLE_ROW)));
    film.text.lines[1].span.end = at(5.2);
    assert_eq!(film.found(), NOTHING);
}

#[test]
fn the_end_of_a_phrase_that_the_detector_loses_is_not_missing_unless_it_is_silent() {
    let mut film = Fixture::new();
    film.said.as_mut().unwrap()[1] = ("The".into(), span(4.5, 4.7));
    let found_if_audible_until = |end: f64| {
        let mut tracks = film.tracks();
        tracks.voice.as_mut().unwrap().speech[1] = span(4.5, 5.1);
        tracks.sound.as_mut().unwrap().audible[1] = span(4.5, end);
        verdict_on(tracks, &film.policy).defects().any(|finding| finding.rule == Rule::VoiceMissing)
    };
    assert_eq!([5.1, 5.7].map(found_if_audible_until), [true, false]);
}

#[test]
fn one_short_caption_that_the_listener_did_not_catch_is_late_by_its_script() {
    let mut film = Fixture::new().rewritten("All loaves are sold.");
    film.said.as_mut().unwrap()[1] = ("Hall lows arse old".into(), span(4.5, 5.5));
    film.script.as_mut().unwrap().cues[1].end = at(5.5);
    film.text.lines[1] = line("All loaves are sold.", span(7.0, 8.0), SUBTITLE_ROW);
    assert_eq!(film.found(), ["subtitle_out_of_sync 7-8"]);
}

#[test]
fn a_cue_that_waits_for_the_one_before_it_to_end_is_not_late() {
    let mut film = Fixture { said: None, ..Fixture::new() };
    film.script.as_mut().unwrap().cues[0].end = at(5.6);
    (film.text.lines[0].span.end, film.text.lines[1].span.start) = (at(5.6), at(5.6));
    assert_eq!(film.found(), NOTHING);
}

#[test]
fn a_short_word_that_is_stranded_before_a_pause_makes_no_caption_late() {
    let film = Fixture::new().rewritten("We sell 49 loaves before noon.").redrawn("We sell 49 loaves before noon.");
    let mut tracks = film.tracks();
    let words = &mut tracks.voice.as_mut().unwrap().passages[0].words;
    words.iter_mut().find(|word| word.text == "We").unwrap().span = span(3.3, 3.5);
    assert_eq!(verdict_on(tracks, &film.policy).findings, []);
}

#[test]
fn an_end_on_a_full_stop_is_truncated_if_written_sentences_are_still_to_come() {
    let mut film = Fixture { text: Default::default(), ..Fixture::unscripted() };
    (film.picture.end, film.sound.as_mut().unwrap().end) = (at(11.7), at(11.7));
    let with_narration = |narration: String| {
        let scenes = vec![Scene { end: at(11.7), narration, ..Scene::default() }];
        let script = ScriptTrack { kind: ScriptKind::Untimed, scenes, ..ScriptTrack::default() };
        Fixture { script: Some(script), ..film.clone() }.found().concat().contains("film_truncated")
    };
    let said = SENTENCES.join(" ");
    assert!(with_narration(format!("{said} Tomorrow there will be twice as much bread to go round.")));
    assert!(!with_narration(said));
}

#[test]
fn a_full_stop_that_is_heard_as_a_word_of_its_own_is_no_word_cut_short() {
    let mut film = Fixture { text: Default::default(), ..Fixture::unscripted() };
    film.sound.as_mut().unwrap().end = at(11.5);
    film.said.as_mut().unwrap()[2].0 = "Nothing is left when the shop closes 。".into();
    assert_eq!(film.found(), NOTHING);
}

#[test]
fn a_late_caption_is_a_note_if_something_unread_came_into_its_place_before_it() {
    let mut film = Fixture::new();
    film.text.lines[1].span = span(5.7, 7.5);
    assert_eq!(film.found(), ["subtitle_out_of_sync 6-8"]);
    let mut half_typed = line("T-e b k r", span(4.9, 7.5), SUBTITLE_ROW);
    (half_typed.reading.confidence, half_typed.area) = (0.4, film.text.lines[1].area.grown(0, 40));
    assert_eq!(film.with_line(half_typed).found(), NOTHING);
}

#[test]
fn a_voice_that_breaks_off_long_after_the_picture_is_reported_at_its_end() {
    let mut film = Fixture { text: Default::default(), ..Fixture::unscripted() };
    film.said.as_mut().unwrap()[2] = ("Nothing is left when the".into(), span(10.0, 12.0));
    film.sound.as_mut().unwrap().closing_drop = 0;
    let mut tracks = film.tracks();
    (tracks.picture.end, tracks.picture.cuts) = (at(4.0), Vec::new());
    assert_eq!(found_in(&verdict_on(tracks, &film.policy)), ["frozen_picture 4-12", "film_truncated 8-12"]);
}

#[test]
fn a_last_cue_may_overrun_a_film_that_ends_just_after_its_last_word() {
    let mut film = Fixture::new();
    (film.picture.end, film.sound.as_mut().unwrap().end) = (at(11.6), at(11.6));
    film.script.as_mut().unwrap().cues[2].end = at(13.2);
    assert!(!film.found().concat().contains("film_truncated"));
    film.said.as_mut().unwrap()[2].0 = "Nothing is left when".into();
    assert!(film.found().concat().contains("film_truncated"));
}

#[test]
fn a_text_or_two_that_nobody_says_may_be_labels_and_three_are_captions() {
    let under_other_words = |shown: [usize; 3]| {
        let mut film = Fixture::unscripted();
        let said = [
            "Our trains now run every ten minutes.",
            "Tickets can be bought on any phone.",
            "Children always travel without paying.",
        ];
        film.said = Some(said.into_iter().enumerate().map(|(scene, text)| (text.to_owned(), turn(scene))).collect());
        film.text.lines = (0..3).map(|scene| line(SENTENCES[shown[scene]], turn(scene), SUBTITLE_ROW)).collect();
        (film.found(), film.notes())
    };
    assert_eq!(under_other_words([0, 1, 2]), (vec!["voice_mismatch 1-12".to_owned()], vec![]));
    assert_eq!(under_other_words([0, 1, 0]), (vec![], vec![(Rule::VoiceMismatch, Doubt::MayBeNoCaption)]));
}
