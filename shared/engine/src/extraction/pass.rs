//! Streams a decode through the scan and the text tracker, and keeps the frames that may be wanted afterwards.

use super::ticking::{self, Decoded, Scanned};
use crate::media::{Decoder, Ending, MediaError, Probe, Spool, Tools, Wanted};
use frameaudit_core::film::candidates::{Candidate, Keeper};
use frameaudit_core::film::flashes::FlashWatch;
use frameaudit_core::film::scan::{Scan, Tick};
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::record::Sheet;
use frameaudit_core::script::Script;
use frameaudit_core::text::{Ocr, TextTrack, TickFrame, Tracker};
use frameaudit_core::time::{Span, Time};
use std::sync::{Arc, mpsc};
use std::time::Instant;

/// So that ffmpeg and the scan go on while the OCR works. A frame takes up to 3 MB, or 5.5 if it is square.
const TICKS_AHEAD: usize = 12;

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
        &self,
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
        let decoder = Decoder::start(self.probe, Wanted::Ticks, self.tools)?;
        let expected_length = self.probe.expected_length;
        let mut reader = Reader::new(self)?;
        let Scanned { scan, sheets, ending } = std::thread::scope(|scope| {
            let (ahead, ticks) = mpsc::sync_channel(TICKS_AHEAD);
            let scanner = scope.spawn(move || ticking::scan(decoder, expected_length.unwrap_or_default(), ahead));
            for (tick, decoded) in ticks {
                (self.progress)(tick.time, expected_length);
                reader.take(&tick, decoded)?;
            }
            scanner.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        let Ending { picture_end, frame_rate, complaint, lost, flashes } = ending;
        let (text, kept) = reader.finish(picture_end)?;
        Ok(Pass { scan, kept, frame_rate, complaint, lost, flashes, text, sheets })
    }
}

/// Reads the text of each tick, and keeps some of their frames.
struct Reader<'a> {
    tracker: Option<Tracker<'a>>,
    deadline: Option<Instant>,
    /// The first tick that there was no time to read.
    unread_from: Option<Time>,
    keeper: Keeper<Arc<Yuv>>,
    kept: Kept,
}

impl<'a> Reader<'a> {
    fn new(plan: &Plan<'a>) -> Result<Reader<'a>, MediaError> {
        Ok(Reader {
            tracker: plan.ocr.map(Tracker::new),
            deadline: plan.deadline,
            unread_from: None,
            keeper: Keeper::new(plan.script, plan.probe.expected_length.unwrap_or_default()),
            kept: Kept { candidates: Vec::new(), spool: Spool::new(plan.probe.colour).map_err(MediaError::Scratch)? },
        })
    }

    fn take(&mut self, tick: &Tick, Decoded { frame, sketch, .. }: Decoded) -> Result<(), MediaError> {
        let mut has_new_text = false;
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.unread_from.get_or_insert(tick.time);
        } else if let Some(tracker) = &mut self.tracker {
            let Tick { time, appeared, jumped, .. } = *tick;
            let shown = TickFrame { time, frame: frame.clone(), sketch, appeared, jumped };
            has_new_text = tracker.see(shown).map_err(MediaError::Model)?;
        }
        let kept = self.keeper.push(tick, has_new_text, frame);
        self.keep(kept)
    }

    fn keep(&mut self, kept: Option<(Candidate, Arc<Yuv>)>) -> Result<(), MediaError> {
        let Some((candidate, frame)) = kept else { return Ok(()) };
        self.kept.candidates.push(candidate);
        self.kept.spool.keep(candidate.tick, &frame).map_err(MediaError::Scratch)
    }

    fn finish(mut self, end: Time) -> Result<(Option<TextTrack>, Kept), MediaError> {
        let last = self.keeper.close(end);
        self.keep(last)?;
        let text = self.tracker.map(|tracker| tracker.finish(self.unread_from.unwrap_or(end)));
        let text = text.transpose().map_err(MediaError::Model)?;
        Ok((text.map(|text| TextTrack { unread_from: self.unread_from, ..text }), self.kept))
    }
}
