//! The scan and the text follower, on pictures that are drawn here.

use frameaudit_core::film::scan::{Scanner, TICK};
use frameaudit_core::picture::grey::Grey;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::text::{Eyes, Follower, Glimpse, Reading};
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

/// They find the line only once it has faded.
struct LateEyes;

impl Eyes for LateEyes {
    fn find(&self, frame: &Yuv, _: Rect, _: f32) -> Result<Vec<Rect>, String> {
        Ok(if frame.luma().iter().all(|&level| level < 100) { vec![LINE] } else { Vec::new() })
    }

    fn read(&self, _: &Yuv, _: Rect) -> Result<Reading, String> {
        Ok(Reading { text: "Gulls ride".into(), confidence: 1.0, ..Reading::default() })
    }
}

#[test]
fn a_line_that_is_found_as_it_fades_was_not_faint_before() {
    let mut follower = Follower::new(&LateEyes);
    for tick in 0..=20 {
        let ink = if tick < 19 { 235 } else { 46 };
        let is_stroke = |x: usize, y: usize| LINE.grown(-4, -4).contains(x as i32, y as i32) && x % 8 < 3;
        let sketch = Grey::from_fn(WIDTH, HEIGHT, |x, y| if is_stroke(x, y) { ink } else { 16 });
        let mut planes = sketch.pixels.clone();
        planes.resize(Yuv::length(WIDTH, HEIGHT), 128);
        let frame = Arc::new(Yuv { width: WIDTH, height: HEIGHT, planes });
        let glimpse = Glimpse { time: TICK * tick, frame, sketch: Arc::new(sketch), appeared: None, jumped: false };
        follower.see(glimpse).unwrap();
    }
    let lines = follower.finish(TICK * 21).lines;
    assert_eq!(lines[0].span, Span::new(Time::ZERO, TICK * 21));
    assert_eq!(lines[0].fainter_than(56), [Span::new(TICK * 19, TICK * 21)]);
}
