//! The scan, on pictures that are drawn here.

use frameaudit_core::film::scan::{Scanner, TICK};
use frameaudit_core::picture::grey::Grey;
use frameaudit_core::time::Span;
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
