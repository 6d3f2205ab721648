//! A tiny picture of every frame, as a further output of a film's one decode.

use super::{Probe, Tools, UnnamedFile};
use frameaudit_core::film::flashes::{FlashWatch, Miniature, SIDE};
use frameaudit_core::time::Time;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::process::Command;

pub(super) struct Miniatures(UnnamedFile);

impl Miniatures {
    /// Adds the output to ffmpeg's command. It takes single pixels, since averaging would cost half as much as decoding.
    pub fn start(command: &mut Command, probe: &Probe, tools: &Tools) -> io::Result<Miniatures> {
        let file = UnnamedFile::new()?;
        let scale = format!("{},scale={SIDE}:{SIDE}:flags=neighbor:out_range=tv,format=yuv420p", probe.untagging);
        command
            .args(["-map", &format!("0:{}", probe.video_stream), "-vf", &scale])
            .args(tools.every_frame())
            .args(file.as_output());
        Ok(Miniatures(file))
    }

    /// `times` has each frame's.
    pub fn watch(self, times: impl Iterator<Item = Time>) -> io::Result<FlashWatch> {
        let (mut file, mut watch) = (BufReader::new(File::open(self.0.path())?), FlashWatch::default());
        let (mut luma, mut tints): (Miniature, _) = ([0; SIDE * SIDE], [0; SIDE * SIDE / 2]);
        // YUV4MPEG2 is a header line, then for each frame a line and its planes.
        file.skip_until(b'\n')?;
        for time in times {
            file.skip_until(b'\n')?;
            if file.read_exact(&mut luma).and_then(|()| file.read_exact(&mut tints)).is_err() {
                break;
            }
            watch.see(time, &luma);
        }
        Ok(watch)
    }
}
