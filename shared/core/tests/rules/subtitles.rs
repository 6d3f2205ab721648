use crate::fixture::*;
use frameaudit_core::align::tracks::ScriptKind;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::rule::Rule;
use frameaudit_core::script::Word;
use frameaudit_core::text::looks::Side;
use frameaudit_core::text::{Contrast, Line, Reading, Tints};
use frameaudit_core::time::Span;

fn captions(film: &Fixture) -> Vec<String> {
    film.verdict().captions.into_iter().map(|caption| caption.text).collect()
}

#[test]
fn captions_are_told_from_a_title_and_a_watermark_with_a_script_a_voice_or_neither() {
    let titled = |film: Fixture| {
        film.with_line(line("Fresh bread", span(0.0, 4.0), 80)).with_line(line("bakery.example", span(0.0, 12.0), 10))
    };
    for film in [Fixture::new(), Fixture::unscripted(), Fixture { said: None, ..Fixture::unscripted() }].map(titled) {
        assert_eq!(captions(&film), SENTENCES);
        assert_eq!(film.found(), NOTHING);
    }
}

#[test]
fn a_paragraph_single_words_and_a_caption_that_moves_are_all_captions() {
    let mut paragraph = Fixture::unscripted();
    paragraph.text.lines = (0..3).map(|row| line(SENTENCES[row], span(0.0, 12.0), 400 + 52 * row as i32)).collect();
    assert_eq!(captions(&paragraph), [SENTENCES.join(" ")]);

    let mut popping = Fixture::new();
    let words = (0..3).flat_map(|scene| spoken(SENTENCES[scene], turn(scene)));
    popping.text.lines = words.map(|word| line(&word.text.to_uppercase(), word.span, 330)).collect();
    assert_eq!(captions(&popping).join(" "), SENTENCES.join(" ").to_uppercase());

    let mut moving = Fixture::new();
    moving.text.lines[1] = line(SENTENCES[1], turn(1), 60);
    assert_eq!(captions(&moving), SENTENCES);
    assert!([paragraph, popping, moving].iter().all(|film| film.found().is_empty()));
}

#[test]
fn bullets_that_paraphrase_the_voice_are_not_captions() {
    let mut film = Fixture::unscripted();
    film.picture.graphic = vec![span(0.0, 12.0)];
    let bullets = ["Bread: out of the oven early", "Loaves sell fast", "Shop closes empty"];
    let slide = |scene: usize| {
        (0..4).map(move |row| line(bullets[scene], span(scene as f64 * 4.0, scene as f64 * 4.0 + 4.0), 200 + 55 * row))
    };
    film.text.lines = (0..3).flat_map(slide).collect();
    assert_eq!((captions(&film), film.found()), (vec![], vec![]));
}

#[test]
fn a_card_that_is_read_out_is_no_caption_unless_it_stands_alone_or_at_the_foot() {
    let on_slides = |row: i32, label_row: i32| {
        let mut film = Fixture::unscripted();
        film.picture.graphic = vec![span(0.0, 12.0)];
        film.text.lines = (0..3).map(|scene| line(SENTENCES[scene], turn(scene), row)).collect();
        captions(&film.with_line(line("Reply and share", span(0.0, 12.0), label_row))).len()
    };
    assert_eq!([on_slides(300, 400), on_slides(300, 20), on_slides(SUBTITLE_ROW, 520)], [0, 3, 3]);
}

#[test]
fn a_short_caption_at_the_foot_has_no_line_below_the_frame() {
    let drawn = |text: &str| {
        let mut film = Fixture::unscripted();
        film.text.lines = (0..3).map(|scene| line(SENTENCES[scene], turn(scene), 665)).collect();
        film.text.lines[1] = line(text, turn(1), 665);
        film.said.as_mut().unwrap()[1].0 = format!("{text} before the church bell rings");
        film.found()
    };
    assert_eq!(drawn("The baker sells all of his loaves"), ["subtitle_cut_off 5-8"]);
    assert_eq!(drawn("The baker sells loaves"), NOTHING);
}

#[test]
fn a_few_labels_in_one_place_among_much_other_text_are_not_captions() {
    let mut film = Fixture { said: None, ..Fixture::unscripted() };
    let menu = ["Flat white with oat milk", "Granola and blueberries", "Sourdough with lime", "A warm croissant"];
    for (row, dish) in (1..).zip(menu) {
        film.text.lines.push(line(dish, span(0.0, 10.0), 100 * row));
    }
    assert_eq!(captions(&film), NOTHING);
}

#[test]
fn one_wrong_digit_name_negation_or_accent_is_found_and_both_are_quoted() {
    for (written, drawn) in [
        (SENTENCES[1], "The baker sells 94 loaves before noon."),
        ("Then Martha sells the loaves before noon.", "Then Bertha sells the loaves before noon."),
        ("The baker does not sell loaves at noon.", "The baker does sell loaves at noon."),
        ("The café sells its loaves before noon.", "The cafe sells its loaves before noon."),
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
}

#[test]
fn a_readers_slip_is_no_finding() {
    let mut slipped = Fixture::new().redrawn("The baker sells 48 loaves before noon.");
    slipped.text.lines[1].second_reading = Some(reading(SENTENCES[1]));
    assert_eq!((slipped.found(), slipped.unknown(Rule::SubtitleWrong)), (vec![], vec![]));

    let mut doubted = Fixture::new().redrawn("The baker sells 48 loaves before noon.");
    doubted.text.lines[1].reading.doubts = vec![17];
    assert_eq!(doubted.found(), NOTHING);
    assert_eq!(doubted.unknown(Rule::SubtitleWrong)[0].1, Some(turn(1)));
    assert_eq!(doubted.verdict().coverage.map(|coverage| (coverage.cues, coverage.cues_checked)), Some((3, 2)));
}

#[test]
fn one_ideograph_for_another_is_wrong_only_if_it_was_read_with_no_doubt() {
    let mut film = Fixture::new().rewritten("人生没有白走的路").redrawn("人生没有自走的路");
    assert_eq!(film.found(), NOTHING);
    film.text.lines[1].reading.confidence = 0.999;
    assert_eq!(film.found(), ["subtitle_wrong 5-8"]);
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
    film.text.lines[1].looks.has_boxes = true;
    assert_eq!(film.found(), ["subtitle_wrong 5-8"]);
}

#[test]
fn a_weak_reader_clears_nothing_and_misses_no_cue() {
    let mut film = Fixture::new();
    film.text.is_weak = true;
    film.text.lines.remove(1);
    assert_eq!(film.found(), NOTHING);
    assert!(
        [Rule::SubtitleMissing, Rule::SubtitleWrong, Rule::PlaceholderText]
            .iter()
            .all(|&rule| film.unknown(rule)[0].1.is_none())
    );
}

#[test]
fn words_that_a_weak_reader_dropped_are_neither_hidden_nor_cut_off() {
    let found_by_each_reader = |place: &dyn Fn(Rect) -> Rect| {
        [false, true].map(|is_weak| {
            let mut film = Fixture::new().redrawn("loaves before noon.");
            let rest = &mut film.text.lines[1];
            rest.area = place(rest.area);
            rest.looks.ink = Some(rest.area.grown(-8, -10));
            film.text.is_weak = is_weak;
            film.found()
        })
    };
    assert_eq!(found_by_each_reader(&|area| area.moved(210, 0)), [vec!["subtitle_unreadable 5-8"], vec![]]);
    assert_eq!(found_by_each_reader(&|area| Rect { x: 0, ..area }), [vec!["subtitle_cut_off 5-8"], vec![]]);
}

#[test]
fn texture_that_drifts_beside_a_caption_is_no_part_of_it() {
    let mut texture = line("LUHA", turn(1), SUBTITLE_ROW - 50);
    (texture.reading.confidence, texture.moves) = (0.25, true);
    assert_eq!(captions(&Fixture::new().with_line(texture)), SENTENCES);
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
fn a_heading_that_echoes_an_undrawn_cue_is_not_its_caption() {
    let mut film = Fixture::new().with_line(line("The baker sells 49", span(4.0, 8.0), 80));
    film.text.lines.remove(1);
    assert_eq!(film.found(), ["subtitle_missing 5-8"]);
    film.text.lines.clear();
    assert_eq!(film.found(), NOTHING, "the subtitles may be a separate file");
}

#[test]
fn speech_with_no_caption_is_found_where_the_script_stops_too() {
    let mut film = Fixture::new();
    film.text.lines.truncate(1);
    film.script.as_mut().unwrap().cues.truncate(1);
    assert_eq!(film.found(), ["subtitle_missing 5-12"]);
    assert!(film.message().contains("The baker sells"));
}

#[test]
fn letters_sliced_by_their_box_are_cut_off_and_one_odd_line_is_not() {
    let slice = |line: &mut Line| (line.looks.open_rounds, line.looks.closed_rounds) = (2, 0);
    let mut film = Fixture::unscripted();
    slice(&mut film.text.lines[1]);
    assert_eq!(film.found(), NOTHING);
    film.text.lines.iter_mut().for_each(slice);
    assert_eq!(film.found(), ["subtitle_cut_off 1-12"]);
}

#[test]
fn last_lines_that_are_lower_than_the_lines_above_are_sliced_unless_their_type_is_smaller() {
    let with_last_lines = |change: &dyn Fn(&mut Line)| {
        let mut film = Fixture::unscripted();
        film.text.lines.clear();
        for (scene, sentence) in SENTENCES.map(str::to_uppercase).iter().enumerate() {
            let (first, rest) = sentence.split_at(sentence[..20].rfind(' ').unwrap());
            let mut last = line(rest.trim(), turn(scene), SUBTITLE_ROW);
            last.looks.closed_rounds = 0;
            change(&mut last);
            film.text.lines.extend([line(first, turn(scene), SUBTITLE_ROW - 56), last]);
        }
        film.found()
    };
    let lower = |line: &mut Line| line.looks.ink.as_mut().unwrap().height = 21;
    let smaller = |line: &mut Line| {
        lower(line);
        line.area = line.area.grown(-line.area.width * 3 / 20, 0);
    };
    assert_eq!(with_last_lines(&|_| ()), NOTHING);
    assert_eq!(with_last_lines(&lower), ["subtitle_cut_off 1-12"]);
    assert_eq!(with_last_lines(&smaller), NOTHING);
}

#[test]
fn a_line_that_is_boxed_with_a_label_and_half_read_is_not_missing_from_its_caption() {
    let mut boxed_together = line("Te bakr sels Harbur ma", turn(1), SUBTITLE_ROW - 100);
    boxed_together.area.height = 108;
    boxed_together.reading.confidence = 0.5;
    assert_eq!(Fixture::new().redrawn("49 loaves before noon.").with_line(boxed_together).found(), NOTHING);
}

#[test]
fn a_glimpse_of_the_next_caption_in_a_lower_box_is_no_text_under_the_subtitle() {
    let mut glimpse = line("now can we", span(6.0, 6.3), SUBTITLE_ROW + 7);
    glimpse.area.height = 36;
    assert_eq!(Fixture::unscripted().with_line(glimpse).found(), NOTHING);
}

#[test]
fn a_line_wider_than_the_frame_is_cut_off_and_one_with_no_margin_is_not() {
    let mut film = Fixture::unscripted().redrawn("ker sells 49 loaves befo");
    let wide = &mut film.text.lines[1];
    wide.area = Rect { x: 0, width: 1280, ..wide.area };
    wide.looks.ink = Some(wide.area.grown(-3, -10));
    assert_eq!(film.found(), NOTHING);
    film.text.lines[1].looks.touches = vec![Side::Left];
    assert_eq!(film.found(), ["subtitle_cut_off 5-8"]);
}

#[test]
fn a_line_is_cut_off_when_the_word_at_the_edge_is_highlighted() {
    let mut film = Fixture::new().redrawn("ker sells 49 loaves before noon.");
    let rest = &mut film.text.lines[1];
    rest.area.x = 0;
    rest.looks.ink = Some(Rect { x: 90, width: rest.area.width - 98, ..rest.area.grown(0, -10) });
    assert_eq!(film.found(), ["subtitle_cut_off 5-8"]);
}

#[test]
fn a_caption_that_is_faint_tiny_hidden_or_gone_too_fast_is_unreadable() {
    let spoilt = |spoil: &dyn Fn(&mut Line)| {
        let mut film = Fixture::new();
        spoil(&mut film.text.lines[1]);
        film.found()
    };
    let faint_from =
        |seconds: f64| move |line: &mut Line| line.contrasts.push(Contrast { from: at(seconds), levels: 30 });
    assert_eq!(spoilt(&faint_from(6.0)), ["subtitle_unreadable 6-8"]);
    assert_eq!(spoilt(&faint_from(7.2)), NOTHING, "it fades out");
    let texture = |line: &mut Line| {
        faint_from(4.5)(line);
        line.area = Rect { x: 300, y: 300, width: 700, height: 400 };
        line.reading = Default::default();
    };
    assert!(!spoilt(&texture).concat().contains("unreadable"), "a dim picture that the detector boxed is no caption");
    assert_eq!(
        spoilt(&|line| line.area = Rect { x: 520, y: 650, width: 240, height: 14 }),
        ["subtitle_unreadable 5-8"]
    );
    assert_eq!(spoilt(&|line| line.span.end = at(4.9)), ["subtitle_unreadable 5-5"]);

    let mut hidden = Fixture::new().redrawn("loaves before noon.");
    let rest = &mut hidden.text.lines[1];
    rest.area = rest.area.moved(210, 0);
    rest.looks.ink = Some(rest.area.grown(-8, -10));
    assert_eq!(hidden.found(), ["subtitle_unreadable 5-8"]);
}

#[test]
fn centred_captions_behind_one_obstacle_are_hidden_and_the_columns_of_a_table_are_not() {
    let with_ends = |ends: [[&str; 2]; 3]| {
        let mut film = Fixture { said: None, ..Fixture::unscripted() };
        film.text.lines.clear();
        for (scene, [start, end]) in ends.into_iter().enumerate() {
            let [mut left, mut right] = [start, end].map(|text| line(text, turn(scene), SUBTITLE_ROW));
            (left.area.x, right.area.x) = (540 - left.area.width, 740);
            film.text.lines.extend([left, right].map(|own| Line { looks: Default::default(), ..own }));
        }
        film.found()
    };
    let hidden = [["Fresh bread le", "en at the dawn"], ["The bake", "ore noon"], ["Nothing is", "op closes."]];
    assert_eq!(with_ends(hidden), ["subtitle_unreadable 1-12"]);
    assert_eq!(
        with_ends([["Sourdough bread", "4 euros"], ["Rye", "3 euros a loaf"], ["Poppy rolls", "free"]]),
        NOTHING
    );
}

#[test]
fn a_label_that_shows_only_before_and_after_a_boxed_caption_is_beneath_it() {
    let label = |start: f64, end: f64| line("Chapter 3: the morning rush", span(start, end), SUBTITLE_ROW);
    let film = Fixture::new().with_line(label(4.0, 4.5)).with_line(label(7.5, 8.0));
    assert_eq!(film.found(), ["text_under_subtitle 5-8"]);
    assert_eq!(captions(&film), SENTENCES);
}

#[test]
fn a_short_word_that_the_box_left_out_and_a_post_in_a_space_are_slips() {
    let mut film = Fixture::new().redrawn("baker sells 49 loaves before noon.");
    film.text.lines[1].area.x += 40;
    assert_eq!(film.found(), NOTHING);
    assert_eq!(Fixture::new().redrawn("The bakerIsells 49 loaves before noon.").found(), NOTHING);
}

#[test]
fn a_credit_that_sticks_out_from_under_a_caption_collides() {
    let mut film = Fixture::unscripted().redrawn("The baker sells 49 loaves before noon.LANE");
    let mut credit = line("READ BY ANN LANE", span(3.5, 4.5), SUBTITLE_ROW - 10);
    credit.area.x = film.text.lines[1].area.right() - credit.area.width;
    (credit.looks.ink, credit.looks.colour) = (None, Some([120, 128, 128]));
    film.text.lines.push(credit);
    assert_eq!(film.found(), ["text_under_subtitle 5-8"]);
}

#[test]
fn a_lower_third_collides_only_where_its_letters_meet_the_captions() {
    let labelled = |row: i32, span: Span| Fixture::new().with_line(line("Photo: town archive", span, row));
    let film = labelled(SUBTITLE_ROW + 15, span(4.0, 8.0));
    assert!(film.found() == ["text_under_subtitle 5-8"] && film.message().contains("town archive"));
    assert_eq!(labelled(SUBTITLE_ROW + 42, span(4.0, 8.0)).found(), NOTHING);
    assert_eq!(labelled(SUBTITLE_ROW + 15, span(3.6, 4.6)).found(), NOTHING, "it leaves as the caption comes");

    let mut declared = film;
    declared.policy.renderer.watermark = Some("Photo: town archive".into());
    assert_eq!(declared.found(), NOTHING);
}

#[test]
fn two_layers_that_are_read_as_one_line_collide() {
    let yellow = Some([210, 16, 146]);
    let translation = |scene: usize| {
        let mut own = line("面包在黎明时分出炉", turn(scene), SUBTITLE_ROW - 20);
        own.looks.colour = yellow;
        own.looks.ink = Some(Rect { y: SUBTITLE_ROW - 30, height: 30, ..own.area });
        own
    };
    let mut film = Fixture::new().with_line(translation(0)).with_line(translation(2));
    assert_eq!(film.found(), NOTHING);
    film.text.lines[1].looks.mingled_colour = yellow;
    assert_eq!(film.found(), ["text_under_subtitle 5-8"]);

    film.text.lines[0].looks.colour = yellow;
    assert_eq!(film.found(), NOTHING, "it is the colour of the captions' own highlight");
}

#[test]
fn a_label_that_is_lost_under_a_caption_collides_if_its_neighbour_stays() {
    let at_left = |text: &str, span: Span, row: i32| {
        let own = line(text, span, row);
        let area = Rect { x: 150, ..own.area };
        Line { area, looks: Default::default(), ..own }
    };
    let with_neighbour_until = |end: f64| {
        let lost = at_left("Opening hours", span(3.6, 4.5), SUBTITLE_ROW);
        Fixture::new().with_line(lost).with_line(at_left("Market street", span(3.6, end), SUBTITLE_ROW - 60))
    };
    assert_eq!(with_neighbour_until(6.2).found(), ["text_under_subtitle 5-6"]);
    assert_eq!(with_neighbour_until(4.5).found(), NOTHING, "the whole card makes way");
}

/// Every caption has a box of another colour behind the word that is `ahead` of the one being spoken.
fn karaoke(mut film: Fixture, ahead: usize) -> Fixture {
    for (scene, caption) in film.text.lines.iter_mut().enumerate() {
        let words = spoken(SENTENCES[scene], turn(scene));
        let tints = |now: usize| {
            let lit = (now + ahead).min(words.len() - 1);
            let ground = |word: usize| if word == lit { [100, 200, 140] } else { [16, 128, 128] };
            Tints { from: words[now].span.start, words: (0..words.len()).map(|word| [WHITE, ground(word)]).collect() }
        };
        caption.tints = (0..words.len()).map(tints).collect();
        if let Some(script) = &mut film.script {
            let timed =
                words.iter().map(|word| Word { text: word.text.clone(), start: word.span.start, end: word.span.end });
            script.cues[scene].words = timed.collect();
        }
    }
    film
}

#[test]
fn a_box_highlight_that_is_off_in_every_cue_is_found_by_the_script_or_by_the_voice() {
    for film in [Fixture { said: None, ..Fixture::new() }, Fixture::unscripted()] {
        let in_step = karaoke(film.clone(), 0);
        assert_eq!((in_step.found(), in_step.unknown(Rule::KaraokeOffWord)), (vec![], vec![]));
        assert_eq!(karaoke(film, 2).found(), ["karaoke_off_word 1-12"]);
    }
    assert_eq!(Fixture::new().unknown(Rule::KaraokeOffWord)[0].0, "no highlight was seen");
}

#[test]
fn a_texture_that_is_boxed_for_a_moment_is_no_caption_that_is_cut_off() {
    let mut lattice = line("w", span(7.3, 7.5), 670);
    lattice.reading.confidence = 0.3;
    assert_eq!(Fixture::new().with_line(lattice).found(), NOTHING);
}

#[test]
fn a_word_of_one_letter_that_the_box_leaves_out_is_not_lost() {
    let film = Fixture::new().rewritten("A baker sells 49 loaves before noon.");
    assert_eq!(film.redrawn("baker sells 49 loaves before noon.").found(), NOTHING);
}

#[test]
fn a_line_that_lingers_through_a_cross_fade_stays_with_its_caption() {
    let mut lingering = line("The baker sells", turn(1), SUBTITLE_ROW - 56);
    lingering.span.end = lingering.span.end + at(0.7);
    let captions = Fixture::unscripted().redrawn("49 loaves before noon.").with_line(lingering).verdict().captions;
    assert_eq!(captions[1].text, "The baker sells 49 loaves before noon.");
}

#[test]
fn a_safe_zone_has_a_margin_for_each_side() {
    use frameaudit_core::policy::{App, Margins, SafeZone};
    let leaves = |zone: SafeZone, height: usize, row: i32| {
        let mut film = Fixture::unscripted();
        film.picture.bounds = Rect::of_size(1280, height);
        film.text.lines = (0..3).map(|scene| line(SENTENCES[scene], turn(scene), row)).collect();
        film.policy.renderer.safe_zone = Some(zone);
        film.found().concat().contains("subtitle_cut_off")
    };
    let tiktok = SafeZone::Of(App::Tiktok);
    assert!(!leaves(tiktok, 2276, 1700) && leaves(tiktok, 2276, 2000));
    assert!(!leaves(tiktok, 720, SUBTITLE_ROW), "the app shows a landscape film between bars");
    let top = SafeZone::Inside(Margins { top: 40.0, ..Margins::default() });
    assert!(!leaves(top, 720, SUBTITLE_ROW) && leaves(top, 720, 200));
}

#[test]
fn a_lost_cue_is_searched_for_where_captions_stand_even_if_a_crowd_moved_elsewhere() {
    let mut film = Fixture::new();
    film.text.lines.remove(1);
    let tracks = film.tracks();
    let search = frameaudit_core::align::Alignment::of(&tracks).cues_to_search_for().remove(0);
    let rows = |changed: Rect| search.places(Some(changed)).iter().map(|place| place.y).collect::<Vec<_>>();
    let crowd = Rect { x: 0, y: 80, width: 1280, height: 112 };
    assert_eq!(rows(crowd), [80, SUBTITLE_ROW]);
    assert_eq!(rows(Rect { x: 400, y: SUBTITLE_ROW + 5, width: 400, height: 40 }), [SUBTITLE_ROW + 5]);
}

#[test]
fn a_lattice_under_a_caption_is_no_text() {
    let found = |read: &str| {
        let mut beneath = line(read, span(4.0, 8.0), SUBTITLE_ROW + 20);
        beneath.area.height = 24;
        beneath.looks.ink = Some(beneath.area.grown(-2, -2));
        Fixture::new().with_line(beneath).found().concat()
    };
    assert!(found("Jo Smith").contains("text_under_subtitle"));
    assert!(!found("XXXX").contains("text_under_subtitle"));
}

#[test]
fn a_doubt_in_either_reading_clears_a_letter() {
    let mut film = Fixture::new().redrawn("The báker sells 49 loaves before noon.");
    film.text.lines[1].second_reading.as_mut().unwrap().doubts = vec![5];
    assert_eq!(film.found(), NOTHING);
}
