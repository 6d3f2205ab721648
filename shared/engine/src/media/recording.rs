//! A film's sound, decoded. It waits on disk.

use super::progress::LONGEST_STALL;
use super::{MediaError, Probe, Tools, UnnamedFile};
use frameaudit_core::limits::LONGEST_FILM;
use frameaudit_core::time::{Span, Time};
use frameaudit_core::voice::{Gauge, Layout, SAMPLE_RATE, SoundTrack};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

/// Samples of each channel over which it is decided whether they cancel: half a second, which has a word or two.
const MIXED_AT_ONCE: usize = SAMPLE_RATE / 2;

pub(crate) struct Recording {
    /// Interleaved 16-bit samples: 115 MB an hour for each channel.
    file: UnnamedFile,
    layout: Layout,
    /// From the container's first packet to the film's first frame.
    picture_delay: Time,
}

/// The next `count` samples, or as many as are left.
fn read_samples(file: &mut impl Read, count: usize) -> io::Result<Vec<i16>> {
    let mut bytes = Vec::with_capacity(count * 2);
    file.take(count as u64 * 2).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
}

impl Recording {
    /// With what ffmpeg complained of on the way. Gaps in the sound become silence, so that it keeps time with the picture.
    pub fn of(probe: &Probe, stream: usize, tools: &Tools) -> Result<(Recording, Option<String>), MediaError> {
        let (layout, picture_delay) = (Layout::holding(probe.sound_channels), probe.picture_delay);
        let file = UnnamedFile::new().map_err(MediaError::Scratch)?;
        let mut command = tools.command("ffmpeg", &["-nostdin", "-progress", "pipe:1"], &probe.path);
        let resample = format!("aresample={SAMPLE_RATE}:async=1:min_hard_comp=0.01:first_pts=0");
        command.args(["-map", &format!("0:{stream}"), "-af", &resample, "-ac", &layout.count().to_string()]);
        command.args(["-t", &LONGEST_FILM.seconds().to_string(), "-f", "s16le"]).args(file.as_output());
        // In MPEG-TS, ffmpeg counts time from the first of the streams that it is asked for.
        command.args(["-map", &format!("0:{}", probe.video_stream), "-c", "copy", "-f", "null", "-"]);
        let (running, mut progress) = tools.spawn(command, LONGEST_STALL, |_| false)?;
        io::copy(&mut progress, &mut io::sink()).map_err(MediaError::Unreadable)?;
        Ok((Recording { file, layout, picture_delay }, running.finish()?))
    }

    pub fn is_empty(&self) -> bool {
        self.file.path().metadata().is_ok_and(|about| about.len() == 0)
    }

    fn bytes_in(&self, time: Time) -> u64 {
        time.millis().max(0) as u64 * SAMPLE_RATE as u64 / 1000 * 2 * self.layout.count() as u64
    }

    fn from(&self, start: Time) -> io::Result<BufReader<File>> {
        let mut file = File::open(self.file.path())?;
        file.seek(SeekFrom::Start(self.bytes_in(self.picture_delay + start)))?;
        Ok(BufReader::new(file))
    }

    /// `None` for a film in which nothing is heard.
    pub fn track(&self) -> io::Result<Option<SoundTrack>> {
        let (mut file, mut gauge) = (self.from(Time::ZERO)?, Gauge::new(self.layout));
        let count = Gauge::STEP_SAMPLES * self.layout.count();
        loop {
            let step = read_samples(&mut file, count)?;
            if step.len() < count {
                return Ok(gauge.finish());
            }
            gauge.push(&step);
        }
    }

    /// One channel to listen to, from -1 to 1, times `gain`.
    pub fn samples(&self, span: Span, gain: f32) -> io::Result<impl Iterator<Item = f32> + Send + use<>> {
        let (mut file, layout) = (self.from(span.start)?.take(self.bytes_in(span.length())), self.layout);
        let next = move || read_samples(&mut file, MIXED_AT_ONCE * layout.count()).ok().filter(|read| !read.is_empty());
        let mixed = std::iter::from_fn(next).flat_map(move |interleaved| layout.to_listen_to(&interleaved));
        Ok(mixed.map(move |sample| (sample * gain).clamp(-1.0, 1.0)))
    }
}
