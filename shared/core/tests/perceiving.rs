//! The scan and the text tracker, on pictures that are drawn here.

use frameaudit_core::film::scan::{Scanner, TICK};
use frameaudit_core::picture::grey::Grey;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::text::{Line, Ocr, Reading, TickFrame, Tracker};
use frameaudit_core::time::{Span, Time};
use std::sync::Arc;

const WIDTH: usize = 160;
const HEIGHT: usize = 90;

/// `level` gives each pixel of each of 90 ticks.
fn stalls(level: impl Fn(usize, usize, usize) -> u8) -> Vec<Span> {
    let mut scanner = Scanner::new(WIDTH, HEIGHT);
    for tick in 0..90 {
        let time = TICK * tick as i64;
        scanner.push(time, time, Arc::new(Grey::from_fn(WIDTH, HEIGHT, |x, y| level(tick, x, y))));
    }
    scanner.flush();
    let scan = scanner.finish(TICK * 90);
    let mut track = scan.track(&[]);
    scan.measure_behind(&scan.masks(&[]), &mut track);
    track.stalls
}

fn panned(by: usize, x: usize, y: usize) -> u8 {
    (128.0 + 80.0 * ((x + 2 * by) as f32 / 7.0).sin() * (y as f32 / 5.0).cos()) as u8
}

#[test]
fn a_stall_lasts_through_an_overlay_that_changes_and_ends_when_the_footage_goes_on() {
    let under_overlay = |tick: usize, x: usize, y: usize| match x < 30 && y > 60 {
        true => 60 * (tick.clamp(54, 57) - 53) as u8,
        false => panned(tick.min(30), x, y),
    };
    assert_eq!(stalls(under_overlay), [Span::new(TICK * 31, TICK * 90)]);

    let resumed = |tick: usize, x: usize, y: usize| panned(tick.min(30) + tick.clamp(54, 57) - 54, x, y);
    assert_eq!(stalls(resumed), [Span::new(TICK * 31, TICK * 55)]);
}

const LINE: Rect = Rect { x: 20, y: 50, width: 120, height: 24 };

/// They find and read one line, in the frames that their function accepts.
struct OcrFor(fn(&Yuv) -> bool);

impl Ocr for OcrFor {
    fn find(&self, frame: &Yuv, _: Rect, _: f32) -> Result<Vec<Rect>, String> {
        Ok(if self.0(frame) { vec![LINE] } else { Vec::new() })
    }

    fn read(&self, frame: &Yuv, _: Rect) -> Result<Reading, String> {
        let text = if self.0(frame) { "Gulls ride" } else { "" };
        Ok(Reading { text: text.into(), confidence: 1.0, ..Reading::default() })
    }
}

/// `level` gives each pixel of each tick.
fn followed(ocr: &dyn Ocr, ticks: i64, level: impl Fn(i64, usize, usize) -> u8) -> Vec<Line> {
    let mut tracker = Tracker::new(ocr);
    for tick in 0..ticks {
        let sketch = Grey::from_fn(WIDTH, HEIGHT, |x, y| level(tick, x, y));
        let mut planes = sketch.pixels.clone();
        planes.resize(Yuv::length(WIDTH, HEIGHT), 128);
        let frame = Arc::new(Yuv { width: WIDTH, height: HEIGHT, planes });
        let shown = TickFrame { time: TICK * tick, frame, sketch: Arc::new(sketch), appeared: None, jumped: false };
        tracker.see(shown).unwrap();
    }
    tracker.finish(TICK * ticks).unwrap().lines
}

/// Upright strokes, `pitch` pixels apart.
fn lettered(x: usize, y: usize, pitch: usize, ink: u8) -> u8 {
    if LINE.grown(-4, -4).contains(x as i32, y as i32) && x % pitch < 3 { ink } else { 16 }
}

#[test]
fn a_line_that_is_found_as_it_fades_was_not_faint_before() {
    let once_faded = OcrFor(|frame| frame.luma().iter().all(|&level| level < 100));
    let lines = followed(&once_faded, 21, |tick, x, y| lettered(x, y, 8, if tick < 19 { 235 } else { 46 }));
    assert_eq!(lines[0].span, Span::new(Time::ZERO, TICK * 21));
    assert_eq!(lines[0].fainter_than(56), [Span::new(TICK * 19, TICK * 21)]);
}

#[test]
fn outlined_letters_that_fade_in_from_black_are_not_faint() {
    let level = |tick: i64, x: usize, y: usize| match x % 16 {
        _ if !LINE.grown(-4, -4).contains(x as i32, y as i32) => 66,
        3..7 if tick > 0 => 235,
        0..10 => 16,
        _ => 66,
    };
    let lines = followed(&OcrFor(|_| true), 20, level);
    assert_eq!(lines[0].span, Span::new(Time::ZERO, TICK * 20));
    assert_eq!(lines[0].fainter_than(56), [Span::new(Time::ZERO, TICK * 3)]);
}

#[test]
fn a_line_that_is_last_read_in_a_cross_fade_does_not_live_on_in_the_next_pictures_edges() {
    let while_marked = OcrFor(|frame| frame.luma()[0] == 235);
    let level = |tick: i64, x: usize, y: usize| match (x, y) {
        (0, 0) if tick <= 10 => 235,
        _ => lettered(x, y, if tick < 10 { 8 } else { 13 }, 235),
    };
    assert_eq!(followed(&while_marked, 50, level)[0].span, Span::new(Time::ZERO, TICK * 10));
}
