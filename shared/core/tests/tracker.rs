//! The text tracker, on pictures that are drawn here.

use frameaudit_core::film::scan::TICK;
use frameaudit_core::picture::grey::Grey;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::text::{Line, Ocr, Reading, TickFrame, Tracker};
use frameaudit_core::time::{Span, Time};
use std::cell::Cell;
use std::sync::Arc;

const WIDTH: usize = 160;
const HEIGHT: usize = 90;
const LINE: Rect = Rect { x: 20, y: 50, width: 120, height: 24 };
const BLACK: u8 = 16;
const READINGS: [(&str, f32); 5] =
    [("", 0.0), ("Gulls ride", 1.0), ("Gulls hide", 1.0), ("Gulls ride high", 1.0), ("Gu1ls rda", 0.6)];
const NOTHING: usize = 0;
const RIDE: usize = 1;
const HIDE: usize = 2;
const RIDE_HIGH: usize = 3;
const GARBLED: usize = 4;

/// The corner pixel of a line's box says which of the readings it gets.
struct MarkedOcr;

impl Ocr for MarkedOcr {
    fn find(&self, frame: &Yuv, _: Rect, _: f32) -> Result<Vec<Rect>, String> {
        Ok(if frame.level(LINE.x, LINE.y) > BLACK { vec![LINE] } else { Vec::new() })
    }

    fn read(&self, frame: &Yuv, area: Rect) -> Result<Reading, String> {
        let (text, confidence) = READINGS[usize::from(frame.level(area.x, area.y) - BLACK)];
        Ok(Reading { text: text.into(), confidence, ..Reading::default() })
    }
}

/// `reading` gives what each tick reads as, and `level` each column of its letters.
fn tracked(ticks: i64, reading: impl Fn(i64) -> usize, level: impl Fn(i64, usize) -> u8) -> Vec<Line> {
    let mut tracker = Tracker::new(&MarkedOcr);
    for tick in 0..ticks {
        let sketch = Grey::from_fn(WIDTH, HEIGHT, |x, y| match (x as i32, y as i32) {
            corner if corner == (LINE.x, LINE.y) => BLACK + reading(tick) as u8,
            (across, down) if LINE.grown(-4, -4).contains(across, down) => level(tick, x),
            _ => BLACK,
        });
        let frame = Arc::new(Yuv::from_fn(WIDTH, HEIGHT, |x, y| [sketch.at(x, y), 128, 128]));
        let appeared = (reading(tick) != reading(tick - 1)).then_some(LINE);
        tracker.see(TickFrame { time: TICK * tick, frame, sketch: Arc::new(sketch), appeared, jumped: false }).unwrap();
    }
    tracker.finish(TICK * ticks).unwrap().lines
}

/// Upright strokes, `pitch` pixels apart.
fn strokes(x: usize, pitch: usize, ink: u8) -> u8 {
    if x % pitch < 3 { ink } else { BLACK }
}

fn told(lines: &[Line]) -> Vec<(&str, i64, i64)> {
    let ticks = |time: Time| time.millis() / TICK.millis();
    lines.iter().map(|line| (line.reading.text.as_str(), ticks(line.span.start), ticks(line.span.end))).collect()
}

#[test]
fn a_line_with_new_strokes_is_the_same_line_only_if_it_has_its_words() {
    let after_a_second = |next: usize| {
        tracked(
            20,
            |tick| if tick < 10 { RIDE } else { next },
            |tick, x| strokes(x, if tick < 10 { 8 } else { 13 }, 235),
        )
    };
    assert_eq!(told(&after_a_second(RIDE)), [("Gulls ride", 0, 20)]);
    assert_eq!(told(&after_a_second(RIDE_HIGH)), [("Gulls ride high", 0, 20)]);
    assert_eq!(told(&after_a_second(HIDE)), [("Gulls ride", 0, 10), ("Gulls hide", 10, 20)]);
}

#[test]
fn a_line_that_is_misread_in_its_first_frame_is_read_in_the_median_of_all() {
    let level = |tick: i64, x: usize| strokes(x, 8, 235).max(if tick == 0 { strokes(x, 13, 60) } else { BLACK });
    assert_eq!(told(&tracked(15, |tick| if tick == 0 { GARBLED } else { RIDE }, level)), [("Gulls ride", 0, 15)]);
}

#[test]
fn a_line_that_is_found_as_it_fades_was_not_faint_before() {
    let level = |tick: i64, x: usize| strokes(x, 8, if tick < 18 { 235 } else { 46 });
    let lines = tracked(20, |tick| if tick < 18 { NOTHING } else { RIDE }, level);
    assert_eq!(told(&lines), [("Gulls ride", 0, 20)]);
    assert_eq!(lines[0].fainter_than(56), [Span::new(TICK * 18, TICK * 20)]);
}

#[test]
fn outlined_letters_that_fade_in_from_black_are_not_faint() {
    let level = |tick: i64, x: usize| match x % 16 {
        3..7 if tick > 0 => 235,
        0..10 => BLACK,
        _ => 66,
    };
    let lines = tracked(20, |_| RIDE, level);
    assert_eq!(told(&lines), [("Gulls ride", 0, 20)]);
    assert_eq!(lines[0].fainter_than(56), [Span::new(Time::ZERO, TICK)]);
}

#[test]
fn a_line_that_is_last_read_in_a_cross_fade_does_not_live_on_in_the_next_pictures_edges() {
    let level = |tick: i64, x: usize| match tick {
        ..10 => strokes(x, 8, 235),
        10 => strokes(x, 13, 235).max(strokes(x, 8, 50)),
        _ => strokes(x, 13, 235),
    };
    assert_eq!(told(&tracked(50, |tick| if tick <= 10 { RIDE } else { NOTHING }, level)), [("Gulls ride", 0, 13)]);
}

/// Twelve rows of strokes that scroll up by `speed` pixels a tick, and rest from tick 30 on. It counts its readings.
struct Page {
    speed: usize,
    /// Every row has other strokes at every tick, until they rest.
    is_rewritten: bool,
    tick: Cell<usize>,
    readings: Cell<usize>,
}

impl Page {
    fn row(&self, number: usize) -> Rect {
        Rect {
            x: 20,
            y: (100 + 20 * number - self.speed * self.tick.get().min(30)) as i32,
            width: 600 - 10 * number as i32,
            height: 18,
        }
    }

    fn tracked(&self) -> Vec<Line> {
        let mut tracker = Tracker::new(self);
        for tick in 0..50 {
            self.tick.set(tick);
            let pitch = |row: usize| 7 + (row + if self.is_rewritten { 5 * tick.min(30) } else { 0 }) % 13;
            let level = |x: usize, y: usize| {
                let row = (0..12).find(|&row| self.row(row).grown(-2, -4).contains(x as i32, y as i32));
                row.map_or(BLACK, |row| strokes(x + 2 * (y - self.row(row).y as usize), pitch(row), 235))
            };
            let frame = Arc::new(Yuv::from_fn(640, 360, |x, y| [level(x, y), 128, 128]));
            let (sketch, appeared) =
                (Arc::new(Grey::sketch(frame.luma(), 640, 360)), (tick <= 30).then_some(frame.bounds()));
            tracker.see(TickFrame { time: TICK * tick as i64, frame, sketch, appeared, jumped: false }).unwrap();
        }
        tracker.finish(TICK * 50).unwrap().lines
    }
}

impl Ocr for Page {
    fn find(&self, _: &Yuv, area: Rect, _: f32) -> Result<Vec<Rect>, String> {
        Ok((0..12).map(|row| self.row(row)).filter(|row| row.touches(area)).collect())
    }

    fn read(&self, _: &Yuv, area: Rect) -> Result<Reading, String> {
        self.readings.set(self.readings.get() + 1);
        let text = "gulls ride wind over cold harbour boats until every fish sank deep"
            .split(' ')
            .nth((600 - area.width as usize) / 10);
        Ok(Reading { text: text.unwrap().repeat(3), confidence: 1.0, ..Reading::default() })
    }
}

#[test]
fn text_that_scrolls_or_keeps_changing_is_not_read_at_every_tick_and_is_all_read_once_it_rests() {
    for (speed, is_rewritten, most_readings) in [(3, false, 30), (0, true, 70)] {
        let page = Page { speed, is_rewritten, tick: Cell::new(0), readings: Cell::new(0) };
        let lines = page.tracked();
        let at_rest = lines.iter().filter(|line| line.span.contains(TICK * 49) && line.reading.is_legible());
        assert_eq!(at_rest.count(), 12);
        assert!(page.readings.get() <= most_readings, "{} of 360 lines were read", page.readings.get());
    }
}
