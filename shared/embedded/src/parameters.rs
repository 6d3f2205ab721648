//! A model's weights, memory-mapped from a safetensors file of 32-bit floats or of 8-bit integers.

use crate::int8::{Layer, ZERO};
use crate::transformer::{Tokens, affine};
use memmap2::Mmap;
use safetensors::tensor::TensorInfo;
use safetensors::{Dtype, SafeTensors};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

/// In the header of an 8-bit file: the SHA-256 of the file that it was made from.
pub(crate) const SOURCE_HASH: &str = "source_sha256";

/// An 8-bit tensor has this one beside it, with a scale for each row.
pub(crate) fn scales_name(tensor: &str) -> String {
    format!("{tensor}.scales")
}

struct Stored {
    /// With offsets from the start of the file.
    listed: TensorInfo,
    /// Of an 8-bit matrix, once it has been used.
    layer: OnceLock<Result<Layer, String>>,
}

pub(crate) struct Parameters {
    map: Mmap,
    file: Mutex<File>,
    tensors: BTreeMap<String, Stored>,
    source_sha256: Option<String>,
    /// Added to a variance before normalising by it.
    pub epsilon: f32,
}

impl Parameters {
    /// Mapped, not read: half of SigLIP2 is a table of words, of which an audit touches a few hundred rows.
    pub fn map(path: &Path, epsilon: f32) -> Result<Parameters, String> {
        let file = File::open(path).map_err(|error| error.to_string())?;
        // SAFETY: the mapping is sound while nobody writes to the file in place, and downloads replace it by renaming.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(&file) }.map_err(|error| error.to_string())?;
        let (header_length, header) = SafeTensors::read_metadata(&map).map_err(|error| error.to_string())?;
        let first = size_of::<u64>() + header_length;
        let mut tensors = BTreeMap::new();
        for (name, listed) in header.tensors() {
            let data_offsets = (first + listed.data_offsets.0, first + listed.data_offsets.1);
            let listed = TensorInfo { data_offsets, ..listed.clone() };
            tensors.insert(name, Stored { listed, layer: OnceLock::new() });
        }
        let source_sha256 = header.metadata().as_ref().and_then(|about| about.get(SOURCE_HASH)).cloned();
        Ok(Parameters { map, file: Mutex::new(file), tensors, source_sha256, epsilon })
    }

    /// Takes the file's pages out of this process. They come back from the system's cache when they are next read.
    pub fn page_out(&self) {
        // SAFETY: the mapping is of a file and read-only, so every page comes back with the same bytes.
        #[cfg(unix)]
        #[allow(unsafe_code)]
        let _ = unsafe { self.map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }

    pub fn source_sha256(&self) -> Option<&String> {
        self.source_sha256.as_ref()
    }

    pub fn listing(&self) -> impl Iterator<Item = (&String, &TensorInfo)> {
        self.tensors.iter().map(|(name, stored)| (name, &stored.listed))
    }

    fn stored(&self, name: &str, dtype: Dtype) -> Option<&Stored> {
        self.tensors.get(name).filter(|stored| stored.listed.dtype == dtype)
    }

    fn bytes(&self, stored: &Stored) -> &[u8] {
        let (start, end) = stored.listed.data_offsets;
        self.map.get(start..end).unwrap_or_default()
    }

    pub fn tensor(&self, name: &str) -> Result<&[f32], String> {
        let bytes = self.stored(name, Dtype::F32).map(|stored| self.bytes(stored));
        let values = bytes.and_then(|bytes| bytemuck::try_cast_slice(bytes).ok());
        values.ok_or_else(|| format!("it has no 32-bit tensor {name}"))
    }

    /// One row of a table of words.
    pub fn word(&self, table: &str, id: usize, width: usize) -> Result<Vec<f32>, String> {
        let place = id * width..(id + 1) * width;
        let unlisted = "the tokenizer and the model do not belong together";
        let Some(stored) = self.stored(table, Dtype::U8) else {
            return self.part_of(table, place)?.ok_or(unlisted.into());
        };
        let scale = self.tensor(&scales_name(table))?.get(id).ok_or(unlisted)?;
        let row = self.bytes(stored).get(place).ok_or(unlisted)?;
        Ok(row.iter().map(|&byte| (f32::from(byte) - f32::from(ZERO)) * scale).collect())
    }

    /// Some values of a 32-bit tensor, or `None` if it has not so many.
    pub fn part_of(&self, name: &str, place: Range<usize>) -> Result<Option<Vec<f32>>, String> {
        if place.end > self.tensor(name)?.len() {
            return Ok(None);
        }
        let start = self.tensors[name].listed.data_offsets.0 + place.start * size_of::<f32>();
        let mut values = vec![0.0; place.len()];
        self.read(start, bytemuck::cast_slice_mut(&mut values))?;
        Ok(Some(values))
    }

    /// Whisper's keys have no bias.
    pub fn linear(&self, name: &str, input: &Tokens) -> Result<Tokens, String> {
        let (weights, biases) = (format!("{name}.weight"), format!("{name}.bias"));
        let Some(stored) = self.stored(&weights, Dtype::U8) else {
            return affine(self.tensor(&weights)?, self.tensor(&biases).ok(), input);
        };
        let layer = stored.layer.get_or_init(|| self.layer(&weights, stored));
        layer.as_ref()?.apply(input, self.tensor(&biases)?)
    }

    fn layer(&self, name: &str, stored: &Stored) -> Result<Layer, String> {
        let (start, end) = stored.listed.data_offsets;
        let mut bytes = vec![0; end - start];
        self.read(start, &mut bytes)?;
        Layer::new(&bytes, self.tensor(&scales_name(name))?)
    }

    /// For what is copied or used once. Through the mapping, its pages and their neighbours would stay in memory.
    fn read(&self, start: usize, bytes: &mut [u8]) -> Result<(), String> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start as u64)).map_err(|error| error.to_string())?;
        file.read_exact(bytes).map_err(|error| error.to_string())
    }
}
