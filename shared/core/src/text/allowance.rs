//! How much the OCR may be used. Captions and slides never need all of it. Text that scrolls, counts or is written
//! out stroke by stroke would need ten times as much, and nobody reads that until it rests.

use super::{Ocr, Reading};
use crate::picture::rect::Rect;
use crate::picture::yuv::Yuv;
use crate::time::Time;
use std::cell::Cell;

/// In pixels given to the detector: four whole frames for each second of film.
const A_SECOND: i64 = 900_000;
/// What can be saved up, or owed: enough to read a dense slide.
const MOST_SAVED: i64 = 4_000_000;
/// Reading a square of a line, about two letters, takes as long as searching this many pixels.
const A_SQUARE: i64 = 9000;

pub(super) struct Allowance<'a> {
    ocr: &'a dyn Ocr,
    left: Cell<i64>,
    renewed_at: Time,
}

impl<'a> Allowance<'a> {
    pub fn new(ocr: &'a dyn Ocr) -> Allowance<'a> {
        Allowance { ocr, left: MOST_SAVED.into(), renewed_at: Time::ZERO }
    }

    pub fn renew(&mut self, now: Time) {
        let earned = (now - self.renewed_at).millis() * A_SECOND / 1000;
        self.left.set((self.left.get() + earned).clamp(-MOST_SAVED, MOST_SAVED));
        self.renewed_at = now;
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() <= 0
    }

    fn spend(&self, pixels: i64) {
        self.left.set(self.left.get() - pixels);
    }
}

impl Ocr for Allowance<'_> {
    fn find(&self, frame: &Yuv, area: Rect, scale: f32) -> Result<Vec<Rect>, String> {
        self.spend(area.scaled(scale).area().into());
        self.ocr.find(frame, area, scale)
    }

    fn read(&self, frame: &Yuv, area: Rect) -> Result<Reading, String> {
        self.spend(A_SQUARE * i64::from(area.width) / i64::from(area.height.max(1)));
        self.ocr.read(frame, area)
    }
}
