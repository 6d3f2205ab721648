use crate::fixture::*;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::rule::Rule;
use frameaudit_core::rules::Doubt;
use frameaudit_core::text::{Contrast, Line};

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
    assert_eq!(spoilt(&faint_from(6.6)), NOTHING, "it fades out, or a highlight passes");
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
    rest.appearance.ink = Some(rest.area.grown(-8, -10));
    assert_eq!(hidden.found(), ["subtitle_unreadable 5-8"]);
}

#[test]
fn centred_captions_behind_one_obstacle_are_hidden_and_the_columns_of_a_table_are_not() {
    let with_ends = |ends: [[&str; 2]; 3], looseness: i32| {
        let mut film = Fixture { said: None, ..Fixture::unscripted() };
        film.text.lines.clear();
        for (scene, [start, end]) in ends.into_iter().enumerate() {
            let [mut left, mut right] = [start, end].map(|text| line(text, turn(scene), SUBTITLE_ROW));
            (left.area.x, right.area.x) = (540 - left.area.width, 740);
            let boxed = |own: Line| Line { appearance: Default::default(), area: own.area.grown(0, looseness), ..own };
            film.text.lines.extend([left, right].map(boxed));
        }
        film.found()
    };
    let hidden = [["Fresh bread le", "en at the dawn"], ["The bake", "ore noon"], ["Nothing is", "op closes."]];
    for looseness in [0, 25] {
        assert_eq!(with_ends(hidden, looseness), ["subtitle_unreadable 1-12"], "boxes {looseness} px too tall");
    }
    assert_eq!(
        with_ends([["Sourdough bread", "4 euros"], ["Rye", "3 euros a loaf"], ["Poppy rolls", "free"]], 0),
        NOTHING
    );
}

#[test]
fn a_contrast_near_the_limit_is_a_note_unless_it_goes_on_from_one_well_past_it() {
    let mut film = Fixture::new();
    film.text.lines[1].contrasts[0].levels = 52;
    assert_eq!((film.found(), film.notes()), (vec![], vec![(Rule::SubtitleUnreadable, Doubt::NarrowMargin)]));
    film.text.lines[2].contrasts[0].levels = 30;
    assert_eq!(film.found(), ["subtitle_unreadable 5-12"]);
}
