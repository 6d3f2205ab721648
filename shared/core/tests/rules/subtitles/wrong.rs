use crate::fixture::*;
use frameaudit_core::align::tracks::ScriptKind;
use frameaudit_core::rule::Rule;
use frameaudit_core::text::Reading;

#[test]
fn one_wrong_digit_name_negation_or_accent_is_found_and_both_are_quoted() {
    for (written, drawn) in [
        (SENTENCES[1], "The baker sells 94 loaves before noon."),
        ("Then Martha sells the loaves before noon.", "Then Bertha sells the loaves before noon."),
        ("The baker does not sell loaves at noon.", "The baker does sell loaves at noon."),
        ("The café sells its loaves before noon.", "The cafe sells its loaves before noon."),
        ("Each loaf weighs 2.5 pounds at noon.", "Each loaf weighs 25 pounds at noon."),
        ("Each loaf costs €4 before noon.", "Each loaf costs $4 before noon."),
        (SENTENCES[1], "Prices include all the usual taxes."),
    ] {
        let film = Fixture::new().rewritten(written).redrawn(drawn);
        assert_eq!(film.found(), ["subtitle_wrong 5-8"], "{drawn}");
        assert!(film.message().contains(written) && film.message().contains(drawn), "{}", film.message());
    }
}

#[test]
fn a_caption_that_is_stuck_through_the_next_cue_is_wrong() {
    let mut film = Fixture::new();
    film.text.lines.remove(1);
    film.text.lines[0].span.end = turn(1).end;
    assert!(film.found() == ["subtitle_wrong 5-8"] && film.message().contains("Fresh bread"), "{:?}", film.found());
    assert_eq!(film.with_line(line(SENTENCES[1], span(4.4, 8.0), 300)).found(), NOTHING, "the cue is drawn above it");
}

#[test]
fn a_readers_slip_is_no_finding() {
    let mut slipped = Fixture::new().redrawn("The baker sells 48 loaves before noon.");
    slipped.text.lines[1].second_reading = Some(reading(SENTENCES[1]));
    assert_eq!((slipped.found(), slipped.unknown(Rule::SubtitleWrong)), (vec![], vec![]));

    let mut doubted = Fixture::new().redrawn("The baker sells 48 loaves before noon.");
    doubt(&mut doubted.text.lines[1].reading, '8', '9');
    assert_eq!(doubted.found(), NOTHING);
    assert_eq!(doubted.unknown(Rule::SubtitleWrong)[0].1, Some(turn(1)));
    assert_eq!(doubted.verdict().coverage.map(|coverage| (coverage.cues, coverage.cues_checked)), Some((3, 2)));
}

#[test]
fn one_ideograph_for_another_is_wrong_only_if_it_was_read_with_no_doubt() {
    let mut film = Fixture::new().rewritten("人生没有白走的路").redrawn("人生没有自走的路");
    assert_eq!(film.found(), ["subtitle_wrong 5-8"]);
    doubt(&mut film.text.lines[1].reading, '自', '白');
    assert_eq!(film.found(), NOTHING);
}

#[test]
fn garbled_accents_lost_spaces_and_a_split_word_are_wrong() {
    let garbled = Fixture::unscripted().redrawn("The cafÃ© sells 49 loaves before noon.");
    let unspaced = Fixture::new().redrawn(&SENTENCES[1].replace(' ', ""));
    let split = Fixture::new().redrawn("aves before noon.").with_line(line(
        "The baker sells 49 lo",
        turn(1),
        SUBTITLE_ROW - 52,
    ));
    for (film, word) in [(garbled, "garbled"), (unspaced, "spaces"), (split, "splits")] {
        assert!(
            film.found() == ["subtitle_wrong 5-8"] && film.message().contains(word),
            "{:?}",
            film.verdict().findings
        );
    }
}

#[test]
fn an_alphabet_that_the_reader_lacks_is_unknown_but_boxes_are_found() {
    let mut film = Fixture { said: None, ..Fixture::new() };
    film.script
        .as_mut()
        .unwrap()
        .cues
        .iter_mut()
        .for_each(|cue| cue.text = "Свежий хлеб выходит из печи на рассвете.".into());
    film.text.lines.iter_mut().for_each(|line| line.reading = Reading::default());
    assert_eq!(film.found(), NOTHING);
    assert_eq!(film.unknown(Rule::SubtitleWrong), [("the OCR model cannot read this alphabet".to_owned(), None)]);
    film.text.lines[1].appearance.has_boxes = true;
    assert_eq!(film.found(), ["subtitle_wrong 5-8"]);
}

#[test]
fn an_accent_is_held_against_a_small_letter_and_not_against_a_capital() {
    assert_eq!(Fixture::new().redrawn("The báker sells 49 loaves before noon.").found(), ["subtitle_wrong 5-8"]);
    assert_eq!(Fixture::new().redrawn("Ťhe baker sells 49 loaves before noon.").found(), NOTHING);
}

#[test]
fn captions_may_translate_a_transcript() {
    let mut film = Fixture::new();
    film.script.as_mut().unwrap().kind = ScriptKind::Transcript;
    let french = [
        "Le pain frais sort du four dès l'aube.",
        "Le boulanger en vend beaucoup avant midi.",
        "Il ne reste rien quand la boutique ferme.",
    ];
    film.text.lines = (0..3).map(|scene| line(french[scene], turn(scene), SUBTITLE_ROW)).collect();
    assert_eq!(film.found(), NOTHING);
}

#[test]
fn a_short_word_that_the_box_left_out_and_a_post_in_a_space_are_slips() {
    let mut film = Fixture::new().redrawn("baker sells 49 loaves before noon.");
    film.text.lines[1].area.x += 40;
    assert_eq!(film.found(), NOTHING);
    assert_eq!(Fixture::new().redrawn("The bakerIsells 49 loaves before noon.").found(), NOTHING);
}

#[test]
fn a_short_first_word_that_the_detector_misses_is_not_lost() {
    for first in ["A", "The"] {
        let film = Fixture::new().rewritten(&format!("{first} baker sells 49 loaves before noon."));
        assert_eq!(film.redrawn("baker sells 49 loaves before noon.").found(), NOTHING);
    }
}

#[test]
fn a_doubt_in_either_reading_clears_a_letter() {
    let mut film = Fixture::new().redrawn("The báker sells 49 loaves before noon.");
    doubt(film.text.lines[1].second_reading.as_mut().unwrap(), 'á', 'a');
    assert_eq!(film.found(), NOTHING);
}

#[test]
fn a_second_layer_with_the_same_words_right_above_the_caption_is_no_part_of_it() {
    assert_eq!(
        Fixture::new().with_line(line("SELLS 49 LOAVES BEFORE NOON. NOTHING", turn(1), SUBTITLE_ROW - 56)).found(),
        NOTHING
    );
}

#[test]
fn one_fault_of_a_caption_hides_another_only_if_it_would_make_it_be_misread() {
    let faint = |drawn: &str| {
        let mut film = Fixture::new().rewritten("The café sells 49 loaves before noon.").redrawn(drawn);
        film.text.lines[1].contrasts[0].levels = 30;
        film.found()
    };
    assert_eq!(faint("The cafÃ© sells 49 loaves before noon."), ["subtitle_wrong 5-8", "subtitle_unreadable 5-8"]);
    assert_eq!(faint("The café sells 48 loaves before noon."), ["subtitle_unreadable 5-8"]);
}

#[test]
fn a_texture_beside_a_caption_does_not_hide_a_wrong_digit() {
    let mut texture = line("iiiiiiiiii", span(3.0, 9.0), SUBTITLE_ROW + 45);
    texture.reading.confidence = 0.5;
    let film = Fixture::new().redrawn("The baker sells 48 loaves before noon.").with_line(texture);
    assert_eq!(film.found(), ["subtitle_wrong 5-8"]);
}
