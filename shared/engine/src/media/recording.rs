//! A film's sound, as a second output of its one decode. It waits on disk.

use frameaudit_core::limits::LONGEST_FILM;
use frameaudit_core::time::{Span, Time};
use frameaudit_core::voice::{Gauge, SAMPLE_RATE, SoundTrack};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::process::Command;
use tempfile::NamedTempFile;

pub(crate) struct Recording {
    /// One channel of 16-bit samples: 115 MB an hour.
    file: NamedTempFile,
    /// From the container's first packet to the film's first frame.
    picture_delay: Time,
}

fn bytes_in(time: Time) -> u64 {
    time.millis().max(0) as u64 * SAMPLE_RATE as u64 / 1000 * 2
}

impl Recording {
    /// Adds the output to ffmpeg's command. Gaps in the sound become silence, so that it keeps time with the picture.
    pub(super) fn start(command: &mut Command, stream: usize, picture_delay: Time) -> io::Result<Recording> {
        let file = NamedTempFile::with_prefix("frameaudit-")?;
        let mut output = OsString::from("file:");
        output.push(file.path());
        let resample = format!("aresample={SAMPLE_RATE}:async=1:min_hard_comp=0.01:first_pts=0");
        command.args(["-y", "-map", &format!("0:{stream}"), "-af", &resample, "-ac", "1"]);
        command.args(["-t", &LONGEST_FILM.seconds().to_string(), "-f", "s16le"]).arg(output);
        Ok(Recording { file, picture_delay })
    }

    pub fn is_empty(&self) -> bool {
        self.file.as_file().metadata().is_ok_and(|about| about.len() == 0)
    }

    fn from(&self, start: Time) -> io::Result<BufReader<File>> {
        let mut file = self.file.reopen()?;
        file.seek(SeekFrom::Start(bytes_in(self.picture_delay + start)))?;
        Ok(BufReader::new(file))
    }

    /// `None` for a film in which nothing is heard. `channels` is how many the film has.
    pub fn track(&self, channels: usize) -> io::Result<Option<SoundTrack>> {
        let (mut file, mut gauge) = (self.from(Time::ZERO)?, Gauge::default());
        let mut step = [[0; 2]; Gauge::STEP_SAMPLES];
        while file.read_exact(step.as_flattened_mut()).is_ok() {
            gauge.push(&step.map(i16::from_le_bytes));
        }
        Ok(gauge.finish(channels))
    }

    /// From -1 to 1, times `gain`.
    pub fn samples(&self, span: Span, gain: f32) -> io::Result<impl Iterator<Item = f32> + Send + use<>> {
        let mut file = self.from(span.start)?.take(bytes_in(span.length()));
        Ok(std::iter::from_fn(move || {
            let mut sample = [0; 2];
            file.read_exact(&mut sample).ok()?;
            Some((f32::from(i16::from_le_bytes(sample)) * gain / 32768.0).clamp(-1.0, 1.0))
        }))
    }
}
