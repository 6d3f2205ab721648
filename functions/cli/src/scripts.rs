//! Finding and reading script files.

use anyhow::Context;
use frameaudit_core::file_names::script_rank;
use frameaudit_core::limits::LARGEST_SCRIPT_BYTES;
use frameaudit_core::script::{self, ReadScript};
use frameaudit_engine::extraction::Words;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

pub fn read(path: &Path) -> anyhow::Result<ReadScript> {
    let read = || -> anyhow::Result<ReadScript> {
        let mut bytes = Vec::new();
        File::open(path)?.take(LARGEST_SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        // Under any other name, text in no known format is more likely the wrong file than a narration.
        let is_plain = path
            .extension()
            .is_none_or(|extension| ["txt", "text", "md"].iter().any(|own| extension.eq_ignore_ascii_case(own)));
        Ok(if is_plain { script::read_or_take_as_narration(&bytes)? } else { script::read(&bytes)? })
    };
    read().with_context(|| path.display().to_string())
}

/// The named script, or else the one beside the film, or else the film's own track.
pub fn words_for(film: &Path, named: Option<&Path>) -> anyhow::Result<Words> {
    Ok(match named.map(Path::to_owned).or_else(|| beside(film)) {
        Some(path) => Words::File { read: read(&path)?, name: file_name(&path) },
        None => Words::Track,
    })
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub fn beside(film: &Path) -> Option<PathBuf> {
    let folder = film.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let names = fs::read_dir(folder).ok()?.filter_map(|entry| Some(film.with_file_name(entry.ok()?.file_name())));
    let ranked = names
        .filter(|path| path.file_stem() == film.file_stem() && path != film)
        .filter_map(|path| Some((script_rank(&file_name(&path))?, path)));
    ranked.filter(|(_, path)| path.is_file()).min().map(|(_, path)| path)
}
