//! The one decode of a film's picture: upright frames with square pixels, each with its own timestamp.

use super::child::Running;
use super::miniatures::Miniatures;
use super::progress::{LONGEST_STALL, Output};
use super::{MediaError, Probe, Tools};
use frameaudit_core::film::damage::DecodeLog;
use frameaudit_core::film::flashes::FlashWatch;
use frameaudit_core::film::scan::TICK;
use frameaudit_core::limits::LONGEST_FILM;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::time::{Span, Time};
use std::io::{BufRead, BufReader, Read};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

/// Pixels on the long side of a stored frame.
const LARGEST_FRAME: u32 = 1920;

impl Tools {
    /// For an output that gets each frame as it is, whatever its timestamp.
    pub(super) fn every_frame(&self) -> [&'static str; 8] {
        let option = if self.lacks_fps_mode.load(Ordering::Relaxed) { "-vsync" } else { "-fps_mode" };
        [option, "passthrough", "-enc_time_base", "1:90000", "-flush_packets", "0", "-f", "yuv4mpegpipe"]
    }

    /// Whether a decode failed for an option that this ffmpeg lacks. Later ones then use its older name.
    pub(crate) fn adapt_to(&self, complaint: &str) -> bool {
        let lacks_it = complaint.contains("fps_mode");
        self.lacks_fps_mode.fetch_or(lacks_it, Ordering::Relaxed);
        lacks_it
    }
}

/// What ffmpeg has printed.
#[derive(Default)]
struct Printed {
    /// Of all frames, passed on or not, in microseconds.
    timestamps: Vec<i64>,
    /// How many frames there were at each error.
    errors_after: Vec<usize>,
}

impl Printed {
    fn note_error(&mut self, line: &str) {
        // The first comes late, and the second is about an output of our own.
        let is_about_input = !line.contains("Last message repeated") && !line.contains("monoton");
        if is_about_input && self.errors_after.last() != Some(&self.timestamps.len()) {
            self.errors_after.push(self.timestamps.len());
        }
    }
}

pub(crate) struct Decoder {
    running: Running,
    frames: BufReader<Output>,
    passed: mpsc::Receiver<i64>,
    printed: Arc<Mutex<Printed>>,
    size: Option<(usize, usize)>,
    is_full_range: bool,
    first: Option<i64>,
    expected_length: Option<Time>,
    miniatures: Option<Miniatures>,
}

#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    /// A frame for each tick at least, and a miniature of every frame.
    Ticks,
    /// Only these frames, counting from 0.
    Numbers(&'a [usize]),
}

/// How a decode ended.
pub(crate) struct Ending {
    /// When the last frame leaves the screen.
    pub picture_end: Time,
    /// The mean, in frames a second.
    pub frame_rate: f64,
    /// Damage that ffmpeg met and got past.
    pub complaint: Option<String>,
    /// The stretches that it cost.
    pub lost: Vec<Span>,
    pub flashes: FlashWatch,
}

impl Decoder {
    pub fn start(probe: &Probe, wanted: Wanted, tools: &Tools) -> Result<Decoder, MediaError> {
        // Each thread holds frames of its own.
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(8);
        let options = ["-nostdin", "-nostats", "-filter_threads", "1", "-threads", &threads.to_string()];
        let mut command = tools.command("ffmpeg", &options, &probe.path);
        command.args(["-map", &format!("0:{}", probe.video_stream), "-vf", &filters(wanted, probe)]);
        command.args(tools.every_frame()).arg("pipe:1");

        let miniatures = matches!(wanted, Wanted::Ticks).then(|| Miniatures::start(&mut command, probe, tools));
        let miniatures = miniatures.transpose().map_err(MediaError::Scratch)?;

        let (pass, passed) = mpsc::channel();
        let printed = Arc::<Mutex<Printed>>::default();
        let (shared, mut timestamp) = (printed.clone(), 0_i64);
        // The `metadata` filter prints two lines a frame: `frame:0 pts:0 pts_time:0`, then `key=value`.
        let take_line = move |line: &str| {
            let mut printed = shared.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some((_, rest)) = line.split_once(" pts:").filter(|_| line.contains("frame:")) {
                timestamp = rest.split(' ').next().and_then(|micros| micros.parse().ok()).unwrap_or(timestamp);
            } else if line.ends_with("passed=1") {
                let _ = pass.send(timestamp);
            } else if line.ends_with("decoded=1") {
                printed.timestamps.push(timestamp);
            } else {
                printed.note_error(line);
                return false;
            }
            true
        };
        let (running, stdout) = tools.spawn(command, LONGEST_STALL, take_line)?;
        Ok(Decoder {
            running,
            frames: BufReader::new(stdout),
            passed,
            printed,
            size: None,
            is_full_range: probe.is_full_range,
            first: None,
            expected_length: probe.expected_length,
            miniatures,
        })
    }

    /// The next frame and its time from the first; `None` when ffmpeg has no more, for whatever reason.
    pub fn next(&mut self) -> Result<Option<(Time, Yuv)>, MediaError> {
        let Some(mut frame) = self.read_frame() else { return Ok(None) };
        if self.is_full_range {
            limit_range(&mut frame);
        }
        let silent = || MediaError::ToolDied { tool: "ffmpeg".into(), cause: "a frame has no timestamp".into() };
        let micros = self.passed.recv_timeout(LONGEST_STALL).map_err(|_| silent())?;
        let time = since(*self.first.get_or_insert(micros), micros);
        if time > LONGEST_FILM {
            return Err(MediaError::TooLong);
        }
        Ok(Some((time, frame)))
    }

    /// YUV4MPEG2 is a header line with the size, then for each frame a line and its planes.
    fn read_frame(&mut self) -> Option<Yuv> {
        let mut line = String::new();
        self.frames.read_line(&mut line).ok()?;
        if self.size.is_none() {
            let field = |letter: char| line.split(' ').find_map(|field| field.strip_prefix(letter)?.parse().ok());
            self.size = Some((field('W')?, field('H')?));
            return self.read_frame();
        }
        let (width, height) = self.size?;
        let length = Yuv::length(width, height);
        let mut planes = Vec::with_capacity(length);
        let read = self.frames.by_ref().take(length as u64).read_to_end(&mut planes).ok()?;
        (read == length).then_some(Yuv { width, height, planes })
    }

    pub fn finish(self) -> Result<Ending, MediaError> {
        drop(self.frames);
        let complaint = self.running.finish()?;
        let printed = std::mem::take(&mut *self.printed.lock().unwrap_or_else(PoisonError::into_inner));
        let all = &printed.timestamps;
        let Some((first, &last)) = self.first.zip(all.last()) else {
            return Err(MediaError::Damaged(
                complaint.map_or("no frame could be decoded".into(), |cause| format!("ffmpeg: {cause}")),
            ));
        };
        let gaps = || all.windows(2).map(|pair| since(pair[0], pair[1]));
        let longest_gap = gaps().max().unwrap_or_default();
        let decoded = since(first, last) + gaps().next_back().unwrap_or_default().clamp(Time::from_millis(1), TICK);
        let expected = self.expected_length.unwrap_or(decoded);
        let times: Vec<Time> = all.iter().map(|&micros| since(first, micros)).collect();
        let log = DecodeLog { times: &times, errors_after: &printed.errors_after };
        let mut lost = log.gaps();
        if complaint.is_some() && expected - decoded > Time::from_millis(500).max(longest_gap * 2) {
            lost.push(log.closed_gap(expected - decoded).ok_or(MediaError::Truncated { expected, decoded })?);
        }
        // No timestamp tells how long the last frame is held. The container does, and is believed where frames are
        // held at all.
        let holds_frames = first == last || longest_gap > TICK * 2;
        let picture_end = if holds_frames && expected > decoded { expected } else { decoded };
        let flashes = self.miniatures.map(|miniatures| miniatures.watch(times.into_iter())).transpose();
        let flashes = flashes.map_err(MediaError::Scratch)?.unwrap_or_default();
        let frame_rate = match all.len() - 1 {
            steps if last > first && !holds_frames => steps as f64 * 1e6 / last.saturating_sub(first) as f64,
            _ => all.len() as f64 / picture_end.seconds(),
        };
        Ok(Ending { picture_end, frame_rate, complaint, lost, flashes })
    }
}

/// From levels of 0 to 255, to 16 to 235 for luma and 16 to 240 for the colour differences.
fn limit_range(frame: &mut Yuv) {
    let (luma, tints) = frame.planes.split_at_mut(frame.width * frame.height);
    for (levels, steps) in [(luma, 219), (tints, 224)] {
        for level in levels {
            *level = ((u16::from(*level) * steps + 127) / 255 + 16) as u8;
        }
    }
}

fn since(from_micros: i64, to_micros: i64) -> Time {
    Time::from_millis(to_micros.saturating_sub(from_micros).saturating_add(500).max(0) / 1000)
}

fn filters(wanted: Wanted, probe: &Probe) -> String {
    let print = |key: &str| format!(r"metadata=add:key={key}:value=1,metadata=print:key={key}:direct=1:file='pipe\:2'");
    // Only at a constant rate is it safe to drop frames here: otherwise a dropped one may be held for seconds.
    let tick = |pts: &str| format!("floor(({pts}-start_pts+500)/{})", TICK.millis() * 1000);
    let thin = match wanted {
        Wanted::Numbers(numbers) => {
            format!(
                "select='{}',",
                numbers.iter().map(|number| format!("eq(n,{number})")).collect::<Vec<_>>().join("+")
            )
        }
        _ if probe.constant_rate => format!("select='isnan(prev_pts)+gt({},{})',", tick("pts"), tick("prev_pts")),
        _ => String::new(),
    };
    let even = |side: &str| format!("2*max(8,round({side}*min(1,{LARGEST_FRAME}/max(iw*sar,ih))/2))");
    // ffmpeg takes longer to change a frame's range than to decode it, so that is left to `limit_range`.
    let levels = if probe.is_full_range { "pc,format=yuvj420p" } else { "tv,format=yuv420p" };
    let scale = format!("scale=w='{}':h='{}':out_range={levels}", even("iw*sar"), even("ih"));
    format!("settb=1/1000000,{},{thin}{},{scale},setsar=1,{}", print("decoded"), probe.untagging, print("passed"))
}
