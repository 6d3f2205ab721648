//! Streams a decode through the scan, and keeps the frames that may be wanted afterwards.

use crate::media::{Decoder, Decoding, Ending, MediaError, Probe, Spool, Tools, Yuv};
use frameaudit_core::candidates::{Candidate, Keeper};
use frameaudit_core::grey::Grey;
use frameaudit_core::scan::{Scan, Scanner, TICK};
use frameaudit_core::script::Script;
use frameaudit_core::sound::Sound;
use frameaudit_core::time::Time;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

pub(super) struct Pass {
    pub scan: Scan,
    pub candidates: Vec<Candidate>,
    pub spool: Spool,
    pub complaint: Option<String>,
    /// `None` for a film in which nothing is heard.
    pub sound: Option<Sound>,
}

struct Decoded {
    timestamp: Time,
    frame: Yuv,
    sketch: OnceCell<Arc<Grey>>,
}

pub(super) fn run(
    probe: &Probe,
    script: Option<&Script>,
    tools: &Tools,
    progress: &dyn Fn(Time, Option<Time>),
) -> Result<Pass, MediaError> {
    let mut decoding = Decoding { sound_stream: probe.sound_stream, skips_frames: probe.has_spare_frames };
    let mut lost_sound = None;
    loop {
        match decode(probe, decoding, script, tools, progress) {
            Err(MediaError::TooFewFrames) => decoding.skips_frames = false,
            // Sound that cannot be decoded must not cost the picture its audit.
            Err(MediaError::Damaged(cause)) if decoding.sound_stream.take().is_some() => {
                lost_sound = Some(format!("its sound cannot be decoded: {cause}"))
            }
            outcome => return outcome.map(|pass| Pass { complaint: lost_sound.or(pass.complaint), ..pass }),
        }
    }
}

fn decode(
    probe: &Probe,
    decoding: Decoding,
    script: Option<&Script>,
    tools: &Tools,
    progress: &dyn Fn(Time, Option<Time>),
) -> Result<Pass, MediaError> {
    let mut decoder = Decoder::start(probe, decoding, tools)?;
    let mut ticker: Option<Ticker> = None;
    while let Some((timestamp, frame)) = decoder.next()? {
        progress(timestamp, probe.expected_length);
        let decoded = Rc::new(Decoded { timestamp, frame, sketch: OnceCell::new() });
        let ticker = match &mut ticker {
            Some(ticker) => ticker,
            None => ticker.insert(Ticker::new(decoded.clone(), probe, script)?),
        };
        ticker.show(decoded)?;
    }
    let ending = decoder.finish()?;
    ticker.ok_or(MediaError::NoPicture)?.finish(ending)
}

/// Turns frames at any rate into exactly one picture a tick: the tick's first frame, or else the one still on screen.
struct Ticker {
    scanner: Scanner,
    keeper: Keeper<Rc<Decoded>>,
    spool: Spool,
    candidates: Vec<Candidate>,
    on_screen: Rc<Decoded>,
    /// The frame of the tick that the scanner has yet to measure.
    unmeasured: Rc<Decoded>,
    next_tick: Time,
}

impl Ticker {
    fn new(first: Rc<Decoded>, probe: &Probe, script: Option<&Script>) -> Result<Ticker, MediaError> {
        Ok(Ticker {
            scanner: Scanner::new(first.frame.width, first.frame.height),
            keeper: Keeper::new(script, probe.expected_length.unwrap_or_default()),
            spool: Spool::new(probe.colour).map_err(MediaError::Scratch)?,
            candidates: Vec::new(),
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
        let Decoded { timestamp, frame, sketch } = &*self.on_screen;
        let sketch = sketch.get_or_init(|| Arc::new(Grey::sketch(frame.luma(), frame.width, frame.height)));
        let measured = std::mem::replace(&mut self.unmeasured, self.on_screen.clone());
        let kept =
            self.scanner.push(time, *timestamp, sketch.clone()).and_then(|tick| self.keeper.push(tick, measured));
        self.keep(kept)
    }

    fn keep(&mut self, kept: Option<(Candidate, Rc<Decoded>)>) -> Result<(), MediaError> {
        let Some((candidate, decoded)) = kept else { return Ok(()) };
        self.candidates.push(candidate);
        self.spool.keep(candidate.tick, &decoded.frame).map_err(MediaError::Scratch)
    }

    fn finish(mut self, Ending { picture_end: end, complaint, levels }: Ending) -> Result<Pass, MediaError> {
        while self.next_tick + TICK / 2 < end {
            self.tick(self.next_tick)?;
        }
        let kept = self.scanner.flush().and_then(|tick| self.keeper.push(tick, self.unmeasured.clone()));
        self.keep(kept)?;
        let last = self.keeper.close(end);
        self.keep(last)?;
        Ok(Pass {
            scan: self.scanner.finish(end),
            candidates: self.candidates,
            spool: self.spool,
            complaint,
            sound: Sound::new(&levels),
        })
    }
}
