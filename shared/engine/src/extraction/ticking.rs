//! Turns frames at any rate into exactly one picture a tick, and measures each.

use crate::media::{Decoder, Ending, MediaError};
use crate::sheets::Sheets;
use frameaudit_core::film::scan::{Scan, Scanner, TICK, Tick};
use frameaudit_core::picture::grey::Grey;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::record::{Sheet, TileTaker};
use frameaudit_core::time::Time;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

#[derive(Clone)]
pub(super) struct Decoded {
    timestamp: Time,
    pub frame: Arc<Yuv>,
    pub sketch: Arc<Grey>,
}

impl Decoded {
    fn new((timestamp, frame): (Time, Yuv)) -> Decoded {
        let sketch = Arc::new(Grey::sketch(frame.luma(), frame.width, frame.height));
        Decoded { timestamp, frame: Arc::new(frame), sketch }
    }
}

pub(super) struct Scanned {
    pub scan: Scan,
    pub sheets: Vec<Sheet>,
    pub ending: Ending,
}

/// Sends each tick on once it is measured, and stops if nobody takes it.
pub(super) fn scan(
    mut decoder: Decoder,
    expected_length: Time,
    measured: SyncSender<(Tick, Decoded)>,
) -> Result<Scanned, MediaError> {
    let Some(first) = decoder.next()?.map(Decoded::new) else {
        decoder.finish()?;
        return Err(MediaError::NoPicture);
    };
    let mut ticker = Ticker {
        scanner: Scanner::new(first.frame.width, first.frame.height),
        tiles: TileTaker::new(expected_length),
        sheets: Sheets::default(),
        on_screen: first.clone(),
        unmeasured: first.clone(),
        next_tick: Time::ZERO,
        measured,
    };
    ticker.show(first)?;
    while let Some(next) = decoder.next()? {
        ticker.show(Decoded::new(next))?;
    }
    ticker.finish(decoder.finish()?)
}

struct Ticker {
    scanner: Scanner,
    tiles: TileTaker,
    sheets: Sheets,
    on_screen: Decoded,
    /// The frame of the tick that the scanner has yet to measure.
    unmeasured: Decoded,
    next_tick: Time,
    measured: SyncSender<(Tick, Decoded)>,
}

impl Ticker {
    /// A tick's picture is its first frame, or else the one still on screen.
    fn show(&mut self, decoded: Decoded) -> Result<(), MediaError> {
        let timestamp = decoded.timestamp;
        while self.next_tick + TICK <= timestamp {
            self.tick(self.next_tick)?;
        }
        self.on_screen = decoded;
        if timestamp >= self.next_tick { self.tick(timestamp) } else { Ok(()) }
    }

    fn tick(&mut self, time: Time) -> Result<(), MediaError> {
        self.next_tick = self.next_tick + TICK;
        let decoded = std::mem::replace(&mut self.unmeasured, self.on_screen.clone());
        let tick = self.scanner.push(time, self.on_screen.timestamp, self.on_screen.sketch.clone()).cloned();
        tick.map_or(Ok(()), |tick| self.pass_on(tick, decoded))
    }

    fn pass_on(&mut self, tick: Tick, decoded: Decoded) -> Result<(), MediaError> {
        if let Some(tile) = self.tiles.see(tick.time, &decoded.frame, &decoded.sketch) {
            self.sheets.push(tile);
        }
        self.measured.send((tick, decoded)).map_err(|_| MediaError::Cancelled)
    }

    fn finish(mut self, ending: Ending) -> Result<Scanned, MediaError> {
        while self.next_tick + TICK / 2 < ending.picture_end {
            self.tick(self.next_tick)?;
        }
        if let Some(last) = self.scanner.flush().cloned() {
            self.pass_on(last, self.unmeasured.clone())?;
        }
        Ok(Scanned { scan: self.scanner.finish(ending.picture_end), sheets: self.sheets.finish(), ending })
    }
}
