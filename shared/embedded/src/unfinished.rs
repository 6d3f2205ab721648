//! The files beside one of weights while it is being made.
//!
//! Their names are fixed, so a process that is killed leaves at most one of each, which the next attempt takes over.

use crate::weights::{FOR_DOUBTS, FOR_PICTURES, FOR_TEXT, FOR_VOICE, Models};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// A download so far.
pub(crate) fn download_of(weights: &Path) -> PathBuf {
    weights.with_added_extension("part")
}

/// A conversion's output so far.
pub(crate) fn conversion_of(weights: &Path) -> PathBuf {
    weights.with_added_extension("new")
}

/// Whoever writes either holds this locked. It is a file of its own, since Windows lets nobody else read one that is.
pub(crate) fn lock_of(weights: &Path) -> io::Result<File> {
    File::create(weights.with_added_extension("lock"))
}

impl Models {
    /// Removes what a killed process left beside weights that are there now, since no attempt will take that over.
    pub(crate) fn remove_leftovers(&self) {
        let paths =
            FOR_PICTURES.iter().chain(&FOR_TEXT).chain(&FOR_VOICE).chain(&FOR_DOUBTS).map(|weights| self.path(weights));
        for path in paths.filter(|path| path.is_file()) {
            for leftover in [download_of(&path), conversion_of(&path)] {
                if leftover.exists()
                    && let Ok(lock) = lock_of(&path)
                    && lock.try_lock().is_ok()
                {
                    // The folder may be read-only.
                    let _ = fs::remove_file(leftover);
                }
            }
        }
    }
}

#[test]
fn leftovers_go_unless_they_are_in_use_or_can_be_resumed() {
    use crate::weights::{DETECTOR, SIGLIP_INT8, WHISPER};

    let folder = tempfile::tempdir().unwrap();
    let models = Models { folder: folder.path().into() };
    let [finished, in_use, missing] = [&SIGLIP_INT8, &WHISPER, &DETECTOR].map(|weights| models.path(weights));
    let leftovers = [download_of(&finished), conversion_of(&finished), download_of(&in_use), download_of(&missing)];
    for file in leftovers.iter().chain([&finished, &in_use]) {
        frameaudit_engine::store::write_atomically(file, b"weights").unwrap();
    }
    let lock = lock_of(&in_use).unwrap();
    lock.lock().unwrap();
    crate::load_track_models(&models, &crate::Memo::default(), "").unwrap();
    assert_eq!(leftovers.map(|file| file.exists()), [false, false, true, true]);
}
