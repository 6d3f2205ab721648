//! A process's folder for large temporary files, on a disk that outlives its crashes, as Lambda's does.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

pub struct Scratch {
    pub folder: PathBuf,
    /// The system releases it when the process ends, in whatever way.
    _lock: File,
}

impl Scratch {
    /// Takes the first folder in `parent` that no running process has, and empties it.
    pub fn take(parent: &Path) -> io::Result<Scratch> {
        let mut number = 0;
        loop {
            let folder = parent.join(format!("frameaudit-function-{number}"));
            let lock = File::create(folder.with_extension("lock"))?;
            match lock.try_lock() {
                Ok(()) => return Scratch::emptied(folder, lock),
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    fn emptied(folder: PathBuf, lock: File) -> io::Result<Scratch> {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir(&folder)?;
        Ok(Scratch { folder, _lock: lock })
    }
}

#[test]
fn what_an_ended_process_left_is_removed_and_a_running_ones_files_stay() {
    let disk = tempfile::tempdir().unwrap();
    let [ended, running] = [(); 2].map(|()| Scratch::take(disk.path()).unwrap());
    let films = [&ended, &running].map(|scratch| scratch.folder.join("film"));
    for film in &films {
        fs::write(film, "7 GB").unwrap();
    }
    ended._lock.unlock().unwrap();
    let _next = [(); 2].map(|()| Scratch::take(disk.path()).unwrap());
    assert_eq!(films.map(|film| film.exists()), [false, true]);
}
