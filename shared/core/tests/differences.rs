//! Differences between two renders that are written out as plain data, with the noise that real ones have.

use frameaudit_core::differences::{Render, What, between};
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::record::{Record, SIDE, Spectrum, Tile, Word, Writing, key_tiles};
use frameaudit_core::time::{Span, Time};
use frameaudit_core::voice::SAMPLE_RATE;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SENTENCES: [&str; 5] = [
    "Fresh bread leaves the oven at dawn",
    "The baker sells 49 loaves before noon",
    "Nothing is left when the shop closes",
    "Tomorrow everything will begin once more",
    "Flour arrives from a nearby watermill",
];

#[derive(Clone, Debug)]
struct Scene {
    /// Which pattern its picture is.
    picture: usize,
    ticks: usize,
    said: String,
    title: String,
    /// Of a letter of the title, in thousandths of the frame.
    letter_width: i32,
    has_logo: bool,
    /// Of the voice, in Hz.
    pitch: f32,
}

fn scene(number: usize) -> Scene {
    let (said, title) = (SENTENCES[number].into(), format!("From ${number}9 a day"));
    Scene { picture: number, ticks: 40, said, title, letter_width: 30, has_logo: true, pitch: 120.0 }
}

fn film() -> Vec<Scene> {
    (0..4).map(scene).collect()
}

fn tick(number: usize) -> Time {
    Time::from_millis(number as i64 * 100)
}

/// From -3 to 3.
fn noise(seed: usize) -> i32 {
    (seed.wrapping_mul(2_654_435_761) >> 13) as i32 % 4 * 2 - 3
}

/// The picture pans once across its scene, however long that is.
fn tile(scene: &Scene, at: usize, seed: usize) -> Yuv {
    let (pan, number) = (4.0 * at as f32 / scene.ticks as f32, scene.picture as f32);
    Yuv::from_fn(SIDE, SIDE, |x, y| {
        let wave =
            ((x as f32 + pan) * (0.11 + 0.07 * number) + number).sin() * (y as f32 * (0.31 - 0.05 * number)).cos();
        let level = if scene.has_logo && (57..60).contains(&x) && (3..7).contains(&y) {
            235
        } else {
            (110.0 + 70.0 * wave) as i32
        };
        let letter =
            x.checked_sub(6).and_then(|x| scene.title.as_bytes().get(x * 1000 / SIDE / scene.letter_width as usize));
        let level = letter.filter(|_| (27..30).contains(&y)).map_or(level, |&letter| 40 + i32::from(letter) * 37 % 160);
        [(level + noise(seed + at * 4099 + y * SIDE + x)) as u8, 128, 128]
    })
}

/// Each `seed` is another encoding, in which the listener has slipped on other words.
fn render(scenes: &[Scene], seed: usize) -> Render {
    let mut record = Record { sha256: seed.to_string(), aspect: 1.78, language: "en".into(), ..Record::default() };
    let (mut tiles, mut lines, mut heard, mut samples) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for scene in scenes {
        let span = Span::new(tick(tiles.len()), tick(tiles.len() + scene.ticks));
        record.cuts.extend((!tiles.is_empty()).then_some(span.start));
        tiles.extend((0..scene.ticks).map(|at| Tile { time: span.start + tick(at), picture: tile(scene, at, seed) }));
        let width = scene.letter_width * scene.title.len() as i32 + noise(seed + lines.len());
        let area = Rect { x: 100, y: 400, width, height: 90 };
        lines.push(Writing { text: scene.title.clone(), span, area, width, is_certain: true, ..Writing::default() });
        for (at, word) in scene.said.split(' ').enumerate() {
            let start = span.start + tick(3 + 4 * at) + Time::from_millis(30 * i64::from(noise(seed + heard.len())));
            let slips = (heard.len() + seed).is_multiple_of(11) && word.len() > 3;
            let text = if slips { format!("{word}s") } else { word.to_owned() };
            heard.push(Word { text, span: Span::new(start, start + tick(3)), sureness: 90 });
        }
        record.speech.push(span);
        let sawtooth = |at: usize| 0.2 * ((at as f32 * scene.pitch / SAMPLE_RATE as f32).fract() - 0.5);
        let tilt = if scene.pitch > 150.0 { 0.9 } else { 0.0 };
        samples.extend((1..=scene.ticks * SAMPLE_RATE / 10).map(|at| sawtooth(at) - tilt * sawtooth(at - 1)));
    }
    let (duration, spectrum) = (tick(tiles.len()), Spectrum::of(samples.into_iter()));
    Render { record: Record { duration, spectrum, lines: Some(lines), heard: Some(heard), ..record }, tiles }
}

fn approved(scenes: &[Scene]) -> Render {
    let Render { record, tiles } = render(scenes, 1);
    let copy = |key: &Tile| Tile { time: key.time, picture: key.picture.reduced(key.picture.bounds(), 1) };
    Render { tiles: key_tiles(&tiles, &record.cuts).into_iter().map(copy).collect(), record }
}

/// What has changed, with its whole seconds in the new render.
fn after(edit: impl Fn(&mut Vec<Scene>)) -> Vec<(What, [i64; 2])> {
    let mut scenes = film();
    edit(&mut scenes);
    let seconds = |span: Span| [span.start, span.end].map(|time| time.seconds().round() as i64);
    between(&approved(&film()), &render(&scenes, 2)).into_iter().map(|own| (own.what, seconds(own.spans[1]))).collect()
}

#[test]
fn another_take_with_other_lengths_and_other_slips_is_no_difference() {
    assert_eq!(
        after(|scenes| scenes.iter_mut().zip([43, 38, 44, 42]).for_each(|(scene, ticks)| scene.ticks = ticks)),
        []
    );
}

#[test]
fn each_change_is_listed_once_at_its_own_seconds() {
    assert_eq!(after(|scenes| scenes[1].picture = 4), [(What::Picture, [4, 8])]);
    assert_eq!(after(|scenes| scenes[2].has_logo = false), [(What::Part, [8, 12])]);
    assert_eq!(after(|scenes| scenes[1].title = "From $0 a day".into()), [(What::Text, [4, 8])]);
    assert_eq!(after(|scenes| scenes[3].letter_width = 36), [(What::Look, [12, 16])]);
    assert_eq!(after(|scenes| scenes[1].said = SENTENCES[1].replace("49", "94")), [(What::Words, [5, 6])]);
    assert_eq!(after(|scenes| scenes.iter_mut().for_each(|scene| scene.pitch = 220.0)), [(What::Voice, [0, 16])]);
}

#[test]
fn a_scene_that_is_added_removed_moved_or_lengthened_is_one_difference() {
    assert_eq!(after(|scenes| scenes.insert(1, scene(4))), [(What::Added, [4, 8])]);
    assert_eq!(after(|scenes| drop(scenes.remove(1))), [(What::Removed, [4, 4])]);
    assert_eq!(after(|scenes| scenes.rotate_left(1)), [(What::Moved, [12, 16])]);
    let [(What::Length, [start, end])] = after(|scenes| scenes[1].ticks = 70)[..] else {
        panic!("{:?}", after(|scenes| scenes[1].ticks = 70))
    };
    assert!(start >= 4 && end <= 12);
}

#[test]
fn a_change_through_the_whole_film_hides_no_other() {
    let edit = |scenes: &mut Vec<Scene>| {
        scenes.iter_mut().for_each(|scene| scene.has_logo = false);
        scenes[2].title = "From $0 a day".into();
    };
    assert_eq!(after(edit), [(What::Part, [0, 16]), (What::Text, [8, 12])]);
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(26), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_two_cuts_differ_only_if_they_are_others_and_only_within_the_film(
        [before, now] in [prop::collection::vec(0..5_usize, 1..4), prop::collection::vec(0..5_usize, 1..4)]
    ) {
        let scenes = |numbers: &[usize]| numbers.iter().copied().map(scene).collect::<Vec<_>>();
        let new = render(&scenes(&now), 2);
        let changes = between(&approved(&scenes(&before)), &new);
        prop_assert_eq!(changes.is_empty(), before == now);
        prop_assert!(changes.iter().all(|own| own.spans[1].start >= Time::ZERO && own.spans[1].end <= new.record.duration));
    }
}

/// What has changed once `edit` has been made to each render, which it is told is the new one or not.
fn with(edit: impl Fn(&mut Record, bool), scenes: &[Scene]) -> Vec<What> {
    let (mut before, mut after) = (approved(&film()), render(scenes, 2));
    edit(&mut before.record, false);
    edit(&mut after.record, true);
    between(&before, &after).into_iter().map(|own| own.what).collect()
}

fn writing(text: &str, ticks: [usize; 2], area: Rect) -> Writing {
    let span = Span::new(tick(ticks[0]), tick(ticks[1]));
    Writing { text: text.into(), span, area, width: area.width, is_certain: true, ..Writing::default() }
}

#[test]
fn a_logo_with_letters_that_one_scene_lacks_is_a_difference() {
    let mut scenes = film();
    scenes[1].has_logo = false;
    let lettered = |record: &mut Record, is_new: bool| {
        let stays: &[[usize; 2]] = if is_new { &[[0, 46], [74, 160]] } else { &[[0, 160]] };
        let area = Rect { x: 880, y: 45, width: 60, height: 65 };
        let lines = record.lines.as_mut().unwrap();
        lines.extend(stays.iter().map(|&ticks| writing("Atlas", ticks, area)));
        lines.sort_by_key(|line| line.span.start);
    };
    assert_eq!(with(lettered, &scenes).len(), 1);
}

#[test]
fn a_terminal_that_is_caught_at_other_rows_is_no_difference() {
    let rolling = |record: &mut Record, is_new: bool| {
        let line = |at: usize| {
            let area = Rect { x: 600, y: 550 + 50 * (at % 8) as i32, width: 200, height: 45 };
            writing(&format!("ok {} ms", 100 + 2 * at + usize::from(is_new)), [40 + at, 48 + at], area)
        };
        let lines = record.lines.as_mut().unwrap();
        lines.extend((0..32).map(line));
        lines.sort_by_key(|line| line.span.start);
    };
    assert_eq!(with(rolling, &film()), []);
}

#[test]
fn a_number_that_is_heard_in_doubt_does_not_outweigh_its_caption() {
    let mut scenes = film();
    scenes[1].said = SENTENCES[1].replace("49", "94");
    for (has_caption, expected) in [(true, &[][..]), (false, &[What::Words])] {
        let doubtful = |record: &mut Record, _: bool| {
            record.heard.iter_mut().flatten().for_each(|word| word.sureness = 50);
            let caption = writing(SENTENCES[1], [40, 80], Rect { x: 200, y: 850, width: 600, height: 70 });
            let lines = record.lines.as_mut().unwrap();
            lines.extend(has_caption.then_some(Writing { is_caption: true, ..caption }));
            lines.sort_by_key(|line| line.span.start);
        };
        assert_eq!(with(doubtful, &scenes), expected);
    }
}

#[test]
fn a_menu_that_repeats_a_heading_and_is_read_in_one_render_is_no_other_look() {
    let with_menu = |record: &mut Record, is_new: bool| {
        let entry = writing(&scene(1).title, [40, 80], Rect { x: 700, y: 100, width: 120, height: 35 });
        let lines = record.lines.as_mut().unwrap();
        lines.extend(is_new.then_some(entry));
        lines.sort_by_key(|line| line.span.start);
    };
    let mut scenes = film();
    scenes[1].ticks = 44;
    assert_eq!(with(with_menu, &scenes), []);
}
