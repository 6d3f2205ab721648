//! Finding and reading script files.

use anyhow::Context;
use frameaudit_core::limits::LARGEST_SCRIPT_BYTES;
use frameaudit_core::script::sidecars::{Chosen, Sidecars};
use frameaudit_core::script::{self, ReadScript};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

fn bytes_of(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.with_context(|| path.display().to_string())?;
    Ok(bytes)
}

pub fn read(path: &Path) -> anyhow::Result<ReadScript> {
    let bytes = bytes_of(path)?;
    // Under any other name, text in no known format is more likely the wrong file than a narration.
    let is_plain = path
        .extension()
        .is_none_or(|extension| ["txt", "text", "md"].iter().any(|own| extension.eq_ignore_ascii_case(own)));
    let read = if is_plain { script::read_or_take_as_narration(&bytes) } else { script::read(&bytes) };
    read.with_context(|| path.display().to_string())
}

/// The named script, or else the one beside the film.
pub fn choose(film: &Path, named: Option<&Path>) -> anyhow::Result<Chosen> {
    match named {
        Some(path) => Ok(Chosen { script: Some((file_name(path), read(path)?)), warnings: Vec::new() }),
        None => beside(film),
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn beside(film: &Path) -> anyhow::Result<Chosen> {
    let folder = film.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let stem = film.file_stem().unwrap_or_default().as_encoded_bytes();
    // A folder may be open to those who know a file's name, and closed to listing.
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let paths =
        entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(stem)).map(|entry| entry.path());
    let files: BTreeMap<String, PathBuf> = paths
        .filter(|path| path.is_file() && path.file_name() != film.file_name())
        .map(|path| (file_name(&path), path))
        .collect();
    let sidecars = Sidecars::of(&file_name(film), &files.keys().map(String::as_str).collect::<Vec<_>>());
    let contents = sidecars.candidates.iter().map(|name| bytes_of(&files[*name])).collect::<Result<Vec<_>, _>>()?;
    sidecars
        .choose(&contents)
        .map_err(|broken| anyhow::anyhow!("{}: {}", film.with_file_name(broken.name).display(), broken.cause))
}
