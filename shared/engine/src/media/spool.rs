//! The frames kept during a decode. They wait on disk, so that memory does not grow with the film.

use crate::colour::{Colour, yuv_of};
use crate::picture;
use frameaudit_core::picture::yuv::Yuv;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Writing a frame raw is twenty times cheaper than encoding it, and most kept frames are never used.
/// Past this many bytes, disk space matters more.
const RAW_BYTES: u64 = 512 << 20;

/// `None` for a JPEG.
type RawSize = Option<(usize, usize)>;

struct Entry {
    offset: u64,
    length: usize,
    raw_size: RawSize,
}

pub(crate) struct Spool {
    /// It has no name, so it cannot be left behind.
    file: Mutex<File>,
    written: u64,
    entries: BTreeMap<usize, Entry>,
    colour: Colour,
}

impl Spool {
    pub fn new(colour: Colour) -> io::Result<Spool> {
        Ok(Spool { file: tempfile::tempfile()?.into(), written: 0, entries: BTreeMap::new(), colour })
    }

    /// Every frame must be kept before any is read.
    pub fn keep(&mut self, tick: usize, frame: &Yuv) -> io::Result<()> {
        let jpeg = (self.written >= RAW_BYTES).then(|| self.colour.jpeg(frame));
        let bytes = jpeg.as_deref().unwrap_or(&frame.planes);
        self.file().write_all(bytes)?;
        let raw_size = jpeg.is_none().then_some((frame.width, frame.height));
        self.entries.insert(tick, Entry { offset: self.written, length: bytes.len(), raw_size });
        self.written += bytes.len() as u64;
        Ok(())
    }

    pub fn frame(&self, tick: usize) -> io::Result<Yuv> {
        match self.read(tick)? {
            (planes, Some((width, height))) => Ok(Yuv { width, height, planes }),
            (jpeg, None) => Ok(yuv_of(&picture::decode(&jpeg).map_err(io::Error::other)?)),
        }
    }

    pub fn jpeg(&self, tick: usize) -> io::Result<Vec<u8>> {
        Ok(match self.read(tick)? {
            (planes, Some((width, height))) => self.colour.jpeg(&Yuv { width, height, planes }),
            (jpeg, None) => jpeg,
        })
    }

    fn file(&self) -> MutexGuard<'_, File> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, tick: usize) -> io::Result<(Vec<u8>, RawSize)> {
        let entry = self.entries.get(&tick).ok_or_else(|| io::Error::other("that frame was not kept"))?;
        let mut bytes = vec![0; entry.length];
        let mut file = self.file();
        file.seek(SeekFrom::Start(entry.offset))?;
        file.read_exact(&mut bytes)?;
        Ok((bytes, entry.raw_size))
    }
}
