//! Streams a decode through the scan and the text tracker, and keeps the frames that may be wanted afterwards.

use crate::media::{Decoder, Ending, MediaError, Probe, Spool, Tools, Wanted};
use crate::sheets::Sheets;
use frameaudit_core::film::candidates::{Candidate, Keeper};
use frameaudit_core::film::flashes::FlashWatch;
use frameaudit_core::film::scan::{Scan, Scanner, TICK, Tick};
use frameaudit_core::picture::grey::Grey;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::record::{Sheet, TileTaker};
use frameaudit_core::script::Script;
use frameaudit_core::text::{Ocr, TextTrack, TickFrame, Tracker};
use frameaudit_core::time::{Span, Time};
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::Instant;

/// So that ffmpeg goes on while the OCR works. A frame takes up to 3 MB, or 5.5 if it is square.
const FRAMES_AHEAD: usize = 12;

pub(super) struct Pass {
    pub scan: Scan,
    pub kept: Kept,
    pub frame_rate: f64,
    pub complaint: Option<String>,
    /// The stretches that damage has cost.
    pub lost: Vec<Span>,
    pub flashes: FlashWatch,
    pub text: Option<TextTrack>,
    pub sheets: Vec<Sheet>,
}

/// The full-size frames that wait on disk.
pub(crate) struct Kept {
    /// In order.
    pub candidates: Vec<Candidate>,
    pub spool: Spool,
}

impl Kept {
    /// Of the frames during `span`, the one whose time has the greatest `score`.
    pub fn best_during<T: Ord>(
        &mut self,
        span: Span,
        scan: &Scan,
        score: impl Fn(Time) -> T,
    ) -> Result<Option<(Time, Yuv)>, MediaError> {
        let time = |candidate: &Candidate| scan.ticks[candidate.tick].time;
        let from = &self.candidates[self.candidates.partition_point(|candidate| time(candidate) < span.start)..];
        let during = from.iter().take_while(|candidate| time(candidate) < span.end);
        let Some(best) = during.max_by_key(|candidate| score(time(candidate))) else { return Ok(None) };
        Ok(Some((time(best), self.spool.frame(best.tick).map_err(MediaError::Scratch)?)))
    }
}

struct Decoded {
    timestamp: Time,
    frame: Arc<Yuv>,
    sketch: OnceCell<Arc<Grey>>,
}

impl Decoded {
    fn sketch(&self) -> Arc<Grey> {
        let Yuv { width, height, .. } = *self.frame;
        self.sketch.get_or_init(|| Arc::new(Grey::sketch(self.frame.luma(), width, height))).clone()
    }
}

pub(super) struct Plan<'a> {
    pub probe: &'a Probe,
    pub script: Option<&'a Script>,
    pub ocr: Option<&'a dyn Ocr>,
    /// When reading must stop.
    pub deadline: Option<Instant>,
    pub tools: &'a Tools,
    pub progress: &'a dyn Fn(Time, Option<Time>),
}

impl Plan<'_> {
    pub fn run(&self) -> Result<Pass, MediaError> {
        let outcome = match self.decode() {
            Err(MediaError::Damaged(cause)) if self.tools.adapt_to(&cause) => self.decode(),
            outcome => outcome,
        };
        outcome.map_err(|error| match error {
            MediaError::NoDecoder(_) => {
                MediaError::NoDecoder(format!("its picture's codec, {}", self.probe.video_codec))
            }
            other => other,
        })
    }

    fn decode(&self) -> Result<Pass, MediaError> {
        let mut decoder = Decoder::start(self.probe, Wanted::Ticks, self.tools)?;
        let mut ticker: Option<Ticker> = None;
        std::thread::scope(|scope| {
            let (ahead, frames) = mpsc::sync_channel(FRAMES_AHEAD);
            let mut decoded = std::iter::from_fn(|| decoder.next().transpose());
            scope.spawn(move || decoded.try_for_each(|frame| ahead.send(frame).ok()));
            for next in frames {
                let (timestamp, frame) = next?;
                (self.progress)(timestamp, self.probe.expected_length);
                let decoded = Rc::new(Decoded { timestamp, frame: Arc::new(frame), sketch: OnceCell::new() });
                let ticker = match &mut ticker {
                    Some(ticker) => ticker,
                    None => ticker.insert(Ticker::new(decoded.clone(), self)?),
                };
                ticker.show(decoded)?;
            }
            Ok::<_, MediaError>(())
        })?;
        let ending = decoder.finish()?;
        ticker.ok_or(MediaError::NoPicture)?.finish(ending)
    }
}

/// Turns frames at any rate into exactly one picture a tick: the tick's first frame, or else the one still on screen.
struct Ticker<'a> {
    scanner: Scanner,
    tracker: Option<Tracker<'a>>,
    deadline: Option<Instant>,
    /// The first tick that there was no time to read.
    unread_from: Option<Time>,
    keeper: Keeper<Rc<Decoded>>,
    kept: Kept,
    tiles: TileTaker,
    sheets: Sheets,
    on_screen: Rc<Decoded>,
    /// The frame of the tick that the scanner has yet to measure.
    unmeasured: Rc<Decoded>,
    next_tick: Time,
}

impl<'a> Ticker<'a> {
    fn new(first: Rc<Decoded>, plan: &Plan<'a>) -> Result<Ticker<'a>, MediaError> {
        Ok(Ticker {
            scanner: Scanner::new(first.frame.width, first.frame.height),
            tracker: plan.ocr.map(Tracker::new),
            deadline: plan.deadline,
            unread_from: None,
            keeper: Keeper::new(plan.script, plan.probe.expected_length.unwrap_or_default()),
            kept: Kept { candidates: Vec::new(), spool: Spool::new(plan.probe.colour).map_err(MediaError::Scratch)? },
            tiles: TileTaker::new(plan.probe.expected_length.unwrap_or_default()),
            sheets: Sheets::default(),
            on_screen: first.clone(),
            unmeasured: first,
            next_tick: Time::ZERO,
        })
    }

    fn show(&mut self, decoded: Rc<Decoded>) -> Result<(), MediaError> {
        let timestamp = decoded.timestamp;
        while self.next_tick + TICK <= timestamp {
            self.tick(self.next_tick)?;
        }
        self.on_screen = decoded;
        if timestamp >= self.next_tick { self.tick(timestamp) } else { Ok(()) }
    }

    fn tick(&mut self, time: Time) -> Result<(), MediaError> {
        self.next_tick = self.next_tick + TICK;
        let measured = std::mem::replace(&mut self.unmeasured, self.on_screen.clone());
        let tick = self.scanner.push(time, self.on_screen.timestamp, self.on_screen.sketch()).cloned();
        tick.map_or(Ok(()), |tick| self.take(&tick, measured))
    }

    fn take(&mut self, tick: &Tick, decoded: Rc<Decoded>) -> Result<(), MediaError> {
        let mut has_new_text = false;
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.unread_from.get_or_insert(tick.time);
        } else if let Some(tracker) = &mut self.tracker {
            let (frame, sketch) = (decoded.frame.clone(), decoded.sketch());
            let shown = TickFrame { time: tick.time, frame, sketch, appeared: tick.appeared, jumped: tick.jumped };
            has_new_text = tracker.see(shown).map_err(MediaError::Model)?;
        }
        if let Some(tile) = self.tiles.see(tick.time, &decoded.frame, &decoded.sketch()) {
            self.sheets.push(tile);
        }
        let kept = self.keeper.push(tick, has_new_text, decoded);
        self.keep(kept)
    }

    fn keep(&mut self, kept: Option<(Candidate, Rc<Decoded>)>) -> Result<(), MediaError> {
        let Some((candidate, decoded)) = kept else { return Ok(()) };
        self.kept.candidates.push(candidate);
        self.kept.spool.keep(candidate.tick, &decoded.frame).map_err(MediaError::Scratch)
    }

    fn finish(
        mut self,
        Ending { picture_end: end, frame_rate, complaint, lost, flashes }: Ending,
    ) -> Result<Pass, MediaError> {
        while self.next_tick + TICK / 2 < end {
            self.tick(self.next_tick)?;
        }
        if let Some(last) = self.scanner.flush().cloned() {
            self.take(&last, self.unmeasured.clone())?;
        }
        let last = self.keeper.close(end);
        self.keep(last)?;
        let text = self.tracker.map(|tracker| tracker.finish(self.unread_from.unwrap_or(end)));
        let text = text.transpose().map_err(MediaError::Model)?;
        let text = text.map(|text| TextTrack { unread_from: self.unread_from, ..text });
        Ok(Pass {
            scan: self.scanner.finish(end),
            kept: self.kept,
            frame_rate,
            complaint,
            lost,
            flashes,
            text,
            sheets: self.sheets.finish(),
        })
    }
}
