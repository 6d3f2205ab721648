//! A film's sound, as a second output of its one decode.

use frameaudit_core::limits::LONGEST_FILM;
use frameaudit_core::scan::TICK;
use frameaudit_core::sound;
use frameaudit_core::time::Time;
use std::ffi::OsString;
use std::io::{self, BufReader, Read};
use std::process::Command;
use tempfile::NamedTempFile;

/// Most of a voice's power is under 2 kHz, and four hours then take 115 MB.
const SAMPLE_RATE: usize = 4000;

pub(super) struct Recording {
    file: NamedTempFile,
    /// From the container's first packet to the film's first frame.
    picture_delay: Time,
}

impl Recording {
    /// Adds the output to ffmpeg's command. Gaps in the sound become silence, so that it keeps time with the picture.
    pub fn start(command: &mut Command, stream: usize, picture_delay: Time) -> io::Result<Recording> {
        let file = NamedTempFile::with_prefix("frameaudit-")?;
        let mut output = OsString::from("file:");
        output.push(file.path());
        let resample = format!("aresample={SAMPLE_RATE}:async=1:first_pts=0:filter_size=4");
        command.args(["-y", "-map", &format!("0:{stream}"), "-af", &resample, "-ac", "1"]);
        command.args(["-t", &LONGEST_FILM.seconds().to_string(), "-f", "s16le"]).arg(output);
        Ok(Recording { file, picture_delay })
    }

    /// One level for each tick from the film's first frame.
    pub fn levels(self) -> io::Result<Vec<f32>> {
        let bytes_in = |time: Time| time.millis() as u64 * SAMPLE_RATE as u64 / 1000 * 2;
        let mut samples = BufReader::new(self.file.reopen()?);
        io::copy(&mut samples.by_ref().take(bytes_in(self.picture_delay)), &mut io::sink())?;
        let (mut levels, mut tick) = (Vec::new(), vec![0; bytes_in(TICK) as usize]);
        while samples.read_exact(&mut tick).is_ok() {
            levels.push(sound::level(tick.chunks_exact(2).map(|pair| i16::from_le_bytes([pair[0], pair[1]]))));
        }
        Ok(levels)
    }
}
