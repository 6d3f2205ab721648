use crate::fixture::*;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::text::Line;
use frameaudit_core::text::appearance::Side;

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
fn letters_sliced_by_their_box_are_cut_off_and_one_odd_line_is_not() {
    let slice = |line: &mut Line| (line.appearance.open_rounds, line.appearance.closed_rounds) = (2, 0);
    let mut film = Fixture::unscripted();
    slice(&mut film.text.lines[1]);
    assert_eq!(film.found(), NOTHING);
    film.text.lines.iter_mut().for_each(slice);
    assert_eq!(film.found(), ["subtitle_cut_off 1-12"]);
    for (line, rounds) in film.text.lines.iter_mut().zip([(5, 3), (4, 0), (2, 1)]) {
        (line.appearance.open_rounds, line.appearance.closed_rounds) = rounds;
    }
    assert_eq!(film.found(), NOTHING, "small serif type loses many of its feet");
}

#[test]
fn last_lines_that_are_lower_than_the_lines_above_are_sliced_unless_their_type_is_smaller() {
    let with_last_lines = |change: &dyn Fn(&mut Line)| {
        let mut film = Fixture::unscripted();
        film.text.lines.clear();
        for (scene, sentence) in SENTENCES.map(str::to_uppercase).iter().enumerate() {
            let (first, rest) = sentence.split_at(sentence[..20].rfind(' ').unwrap());
            let mut last = line(rest.trim(), turn(scene), SUBTITLE_ROW);
            last.appearance.closed_rounds = 0;
            change(&mut last);
            film.text.lines.extend([line(first, turn(scene), SUBTITLE_ROW - 56), last]);
        }
        film.found()
    };
    let lower = |line: &mut Line| line.appearance.ink.as_mut().unwrap().height = 21;
    let smaller = |line: &mut Line| {
        lower(line);
        line.area = line.area.grown(-line.area.width * 3 / 20, 0);
    };
    assert_eq!(with_last_lines(&|_| ()), NOTHING);
    assert_eq!(with_last_lines(&lower), ["subtitle_cut_off 1-12"]);
    assert_eq!(with_last_lines(&smaller), NOTHING);
}

#[test]
fn a_line_wider_than_the_frame_is_cut_off_and_one_with_no_margin_is_not() {
    let mut film = Fixture::unscripted().redrawn("ker sells 49 loaves befo");
    let wide = &mut film.text.lines[1];
    wide.area = Rect { x: 0, width: 1280, ..wide.area };
    wide.appearance.ink = Some(wide.area.grown(-3, -10));
    assert_eq!(film.found(), NOTHING);
    film.text.lines[1].appearance.touches = vec![Side::Left];
    assert_eq!(film.found(), ["subtitle_cut_off 5-8"]);
}

#[test]
fn a_line_is_cut_off_when_the_word_at_the_edge_is_highlighted() {
    let mut film = Fixture::new().redrawn("ker sells 49 loaves before noon.");
    let rest = &mut film.text.lines[1];
    rest.area.x = 0;
    rest.appearance.ink = Some(Rect { x: 90, width: rest.area.width - 98, ..rest.area.grown(0, -10) });
    assert_eq!(film.found(), ["subtitle_cut_off 5-8"]);
}

#[test]
fn a_texture_that_is_boxed_for_a_moment_is_no_caption_that_is_cut_off() {
    let mut lattice = line("w", span(7.3, 7.5), 670);
    lattice.reading.confidence = 0.3;
    assert_eq!(Fixture::new().with_line(lattice).found(), NOTHING);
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
fn a_line_at_the_edge_that_merely_cannot_be_read_is_cut_off_only_if_others_are_too() {
    let with_unread = |count: usize| {
        let mut film = Fixture::new();
        film.text.lines = (0..3).map(|scene| line(SENTENCES[scene], turn(scene), 670)).collect();
        film.text.lines[..count].iter_mut().for_each(|line| line.reading.confidence = 0.5);
        film.found()
    };
    assert_eq!([1, 2].map(with_unread), [vec![], vec!["subtitle_cut_off 1-8"]]);
}

#[test]
fn garbled_lines_whose_ink_runs_into_the_foot_of_the_frame_are_cut_off_with_no_script() {
    let mut film = Fixture::unscripted();
    film.text.lines = (0..3).map(|scene| line(SENTENCES[scene], turn(scene), 670)).collect();
    film.text.lines.iter_mut().for_each(|line| line.reading.confidence = 0.5);
    assert_eq!(film.found(), NOTHING);
    film.text.lines.iter_mut().for_each(|line| line.appearance.touches = vec![Side::Bottom]);
    assert_eq!(film.found(), ["subtitle_cut_off 1-12"]);
}
