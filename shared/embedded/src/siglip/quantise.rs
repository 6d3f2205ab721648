//! Makes the 8-bit file of SigLIP2's weights from the published 32-bit one, which is four times as large.

use crate::Memo;
use crate::int8::{BLOCK, quantise_row, rotate};
use crate::parameters::{Parameters, SOURCE_HASH, scales_name};
use crate::unfinished;
use crate::weights::{Models, SIGLIP, SIGLIP_INT8, WeightsError};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

struct Tensor {
    name: String,
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Models {
    /// Brings the 8-bit file up to date with any 32-bit one in the folder, which stays: it may be the user's own.
    /// It blocks.
    pub fn quantise_siglip(&self, memo: &Memo) -> Result<(), WeightsError> {
        if self.lacks(&SIGLIP) {
            return Ok(());
        }
        let sha256 = self.sha256(&SIGLIP, memo)?;
        let outcome = bring_up_to_date(&self.path(&SIGLIP), &sha256, &self.path(&SIGLIP_INT8));
        outcome.map_err(|cause| self.error(&SIGLIP_INT8, format!("cannot be made from {}: {cause}", SIGLIP.file)))
    }
}

fn bring_up_to_date(source: &Path, sha256: &str, target: &Path) -> io::Result<()> {
    let is_made = || Parameters::map(target, 0.0).is_ok_and(|made| made.source_sha256().is_some_and(|of| of == sha256));
    if is_made() {
        return Ok(());
    }
    let lock = unfinished::lock_of(target)?;
    // Some network file systems have no locks.
    let _ = lock.lock();
    if is_made() { Ok(()) } else { quantise(source, sha256, target) }
}

/// `target` appears whole or not at all. The caller holds its lock.
pub(crate) fn quantise(source: &Path, sha256: &str, target: &Path) -> io::Result<()> {
    let mut file = BufReader::with_capacity(1 << 20, File::open(source)?);
    let mut tensors = Vec::new();
    for (name, listed) in Parameters::map(source, 0.0).map_err(io::Error::other)?.listing() {
        file.seek(SeekFrom::Start(listed.data_offsets.0 as u64))?;
        tensors.extend(converted(name, listed, &mut file)?);
    }
    let output = tempfile::TempPath::try_from_path(unfinished::conversion_of(target))?;
    write(tensors, sha256, &output)?;
    Ok(output.persist(target)?)
}

/// The library's own writer goes through a file with a random name, which nothing would remove after a kill.
fn write(mut tensors: Vec<Tensor>, sha256: &str, path: &Path) -> io::Result<()> {
    // Floats are used where they lie, so the widest types come first, after a header of a multiple of 8 bytes.
    tensors.sort_by_key(|tensor| Reverse(tensor.dtype.bitsize()));
    let (mut listing, mut end) = (Vec::new(), 0);
    for Tensor { name, dtype, shape, bytes } in &tensors {
        let data_offsets = (end, end + bytes.len());
        listing.push((name.clone(), TensorInfo { dtype: *dtype, shape: shape.clone(), data_offsets }));
        end += bytes.len();
    }
    let about = HashMap::from([(SOURCE_HASH.to_owned(), sha256.to_owned())]);
    let mut header = serde_json::to_vec(&Metadata::new(Some(about), listing).map_err(io::Error::other)?)?;
    header.resize(header.len().next_multiple_of(8), b' ');

    let mut file = File::create(path)?;
    file.write_all(&(header.len() as u64).to_le_bytes())?;
    file.write_all(&header)?;
    for tensor in &tensors {
        file.write_all(&tensor.bytes)?;
    }
    file.sync_all()
}

/// The encoders' matrices and the table of words are 97% of the file. The rest is copied.
fn converted(name: &str, listed: &TensorInfo, file: &mut impl Read) -> io::Result<Vec<Tensor>> {
    let is_layer = name.contains(".encoder.layers.");
    let is_large = listed.dtype == Dtype::F32 && (is_layer || name.contains(".token_embedding."));
    let (rows, columns) = match listed.shape[..] {
        [rows, columns] if is_large && columns % BLOCK == 0 => (rows, columns),
        _ => {
            let mut bytes = vec![0; listed.data_offsets.1 - listed.data_offsets.0];
            file.read_exact(&mut bytes)?;
            return Ok(vec![Tensor { name: name.into(), dtype: listed.dtype, shape: listed.shape.clone(), bytes }]);
        }
    };
    let mut bytes = Vec::with_capacity(rows * columns);
    let mut scales = Vec::new();
    let mut row = vec![0_f32; columns];
    for _ in 0..rows {
        file.read_exact(bytemuck::cast_slice_mut(&mut row))?;
        if is_layer {
            rotate(&mut row, 1);
        }
        scales.extend(quantise_row(&row, &mut bytes).to_le_bytes());
    }
    Ok(vec![
        Tensor { name: name.into(), dtype: Dtype::U8, shape: vec![rows, columns], bytes },
        Tensor { name: scales_name(name), dtype: Dtype::F32, shape: vec![rows], bytes: scales },
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transformer::Tokens;
    use safetensors::tensor::TensorView;

    const LAYER: &str = "text_model.encoder.layers.0.mlp.fc1";
    const WORDS: &str = "text_model.embeddings.token_embedding.weight";

    /// A 32-bit file with one layer and a table of `words` rows.
    fn write_source(models: &Models, words: usize) -> Vec<u8> {
        let values: Vec<f32> = (0..8 * BLOCK).map(|at| (at as f32 * at as f32).sin()).collect();
        let view = |shape: Vec<usize>| {
            let values = &values[..shape.iter().product()];
            TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(values)).unwrap()
        };
        let tensors = [
            (format!("{LAYER}.weight"), view(vec![8, BLOCK])),
            (format!("{LAYER}.bias"), view(vec![8])),
            (WORDS.to_owned(), view(vec![words, BLOCK])),
        ];
        std::fs::create_dir_all(models.path(&SIGLIP).parent().unwrap()).unwrap();
        safetensors::serialize_to_file(tensors, None, &models.path(&SIGLIP)).unwrap();
        std::fs::read(models.path(&SIGLIP)).unwrap()
    }

    #[test]
    fn a_conversion_takes_over_what_a_killed_one_left() {
        let folder = tempfile::tempdir().unwrap();
        let models = Models { folder: folder.path().into() };
        write_source(&models, 3);
        let target = models.path(&SIGLIP_INT8);
        std::fs::write(unfinished::conversion_of(&target), vec![7; 1 << 20]).unwrap();
        models.quantise_siglip(&Memo::default()).unwrap();

        assert!(Parameters::map(&target, 0.0).is_ok());
        let files = std::fs::read_dir(target.parent().unwrap()).unwrap();
        let mut names: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, ["model.int8.safetensors", "model.int8.safetensors.lock", "model.safetensors"]);
    }

    #[test]
    fn a_users_file_stays_and_its_copy_follows_it() {
        let folder = tempfile::tempdir().unwrap();
        let models = Models { folder: folder.path().into() };
        for words in [3, 5] {
            let source = write_source(&models, words);
            assert!(!models.lacks(&SIGLIP_INT8), "a folder with the 32-bit file needs no download");
            models.quantise_siglip(&Memo::default()).unwrap();
            assert_eq!(std::fs::read(models.path(&SIGLIP)).unwrap(), source);

            let [exact, near] = [&SIGLIP, &SIGLIP_INT8].map(|file| Parameters::map(&models.path(file), 0.0).unwrap());
            assert_eq!(near.source_sha256(), Some(&models.sha256(&SIGLIP, &Memo::default()).unwrap()));
            let [exact, near] = [exact, near].map(|model| {
                let word = Tokens { count: 1, values: model.word(WORDS, words - 1, BLOCK).unwrap() };
                model.linear(LAYER, &word).unwrap().values
            });
            assert!(exact != near && exact.iter().zip(&near).all(|(a, b)| (a - b).abs() < 0.5), "{exact:?} {near:?}");
        }
        std::fs::remove_file(models.path(&SIGLIP)).unwrap();
        models.quantise_siglip(&Memo::default()).unwrap();
        assert!(!models.lacks(&SIGLIP_INT8));
    }
}
