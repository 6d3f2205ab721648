//! The folder of one film's results. An audit replaces the one before it whole or not at all, and no other file.

use crate::report::{self, Surroundings};
use crate::store::StoreError;
use crate::unnamed_store::UnnamedStore;
use frameaudit_core::document::Document;
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_core::record::RECORD_NAME;
use frameaudit_core::verdict::Verdict;
use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

const VERDICT: &str = "verdict.json";
const MANIFEST: &str = "manifest.json";
const REPORT: &str = "report.html";
/// What the folder of an audit's files is called while they are written, before a random part.
const STAGING: &str = ".staging-";

/// No other audit writes to the folder while this lives.
pub struct OutFolder {
    path: PathBuf,
    _lock: File,
}

fn failed(path: &Path) -> impl Fn(io::Error) -> StoreError {
    move |error| StoreError::new(&path.display().to_string(), error)
}

/// Fails if `path` is a file whose content `is_own` does not know.
pub fn refuse_foreign(path: &Path, is_own: impl Fn(&[u8]) -> bool) -> Result<(), StoreError> {
    if fs::read(path).is_ok_and(|content| !content.is_empty() && !is_own(&content)) {
        let cause = "frameaudit did not write this file, and will not replace it: move it, or choose another --out";
        return Err(StoreError::new(&path.display().to_string(), cause));
    }
    Ok(())
}

/// By fields that every version has, so that a later release's files count too.
pub fn has_fields(json: &[u8], fields: &[&str]) -> bool {
    let json: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
    fields.iter().all(|field| json.get(field).is_some())
}

fn is_frame_or_record(file: &str) -> bool {
    file == RECORD_NAME
        || (file.starts_with("frames/f") && file.ends_with(".jpg") && file.matches(['/', '\\']).count() == 1)
}

impl OutFolder {
    /// Refuses a folder in which a file of the user's has the name of one of an audit's. It writes nothing.
    pub fn check(path: &Path) -> Result<(), StoreError> {
        refuse_foreign(&path.join(MANIFEST), |json| has_fields(json, &["version", "film", "frames", "replays"]))?;
        refuse_foreign(&path.join(RECORD_NAME), |json| has_fields(json, &["version", "sha256", "sheets"]))?;
        refuse_foreign(&path.join(REPORT), report::is_own_page)?;
        // Beside an audit's own report, it is that audit's verdict even if it has been damaged.
        let has_report = path.join(REPORT).is_file();
        refuse_foreign(&path.join(VERDICT), |json| has_report || has_fields(json, &["version", "findings", "frames"]))
    }

    /// Creates the folder, and waits for any other audit that is using it, calling `on_wait` first.
    pub async fn open(path: &Path, on_wait: impl FnOnce()) -> Result<OutFolder, StoreError> {
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(".running")));
        let unwritable = |error| format!("cannot write there (see --out): {error}");
        let lock = lock.map_err(|error| StoreError::new(&path.display().to_string(), unwritable(error)))?;
        // Some network file systems have no locks. Polling leaves this future free to be dropped by Ctrl-C.
        let is_taken = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        if is_taken() {
            on_wait();
            while is_taken() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
        OutFolder::check(path)?;
        if lock.try_lock().is_ok() {
            remove_staging(path);
        }
        Ok(OutFolder { path: path.to_owned(), _lock: lock })
    }

    /// An audit made on a stack has no manifest here.
    pub fn publish(
        &self,
        verdict: &Verdict,
        manifest: Option<&Manifest>,
        images: &UnnamedStore,
        around: &Surroundings,
    ) -> Result<(), StoreError> {
        let frames = files_of(Some(verdict), manifest);
        let earlier = files_of(self.stored(VERDICT).as_ref(), self.stored(MANIFEST).as_ref());
        // Frames beside a report are an audit's, which may have been cut short.
        if !self.path.join(REPORT).is_file() {
            frames.difference(&earlier).try_for_each(|frame| refuse_foreign(&self.path.join(frame), |_| false))?;
        }
        let mut documents = vec![(REPORT, report::html(verdict, around).into_bytes())];
        documents.extend(manifest.map(|manifest| (MANIFEST, manifest.to_json())));
        documents.push((VERDICT, verdict.to_json()));

        // All that needs room on the disk comes before anything is removed.
        let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(&self.path).map_err(failed(&self.path))?;
        for folder in [staging.path(), &self.path] {
            fs::create_dir_all(folder.join("frames")).map_err(failed(&self.path))?;
        }
        for frame in &frames {
            let staged = images.read(frame).and_then(|jpeg| fs::write(staging.path().join(frame), jpeg));
            staged.map_err(failed(&self.path.join(frame)))?;
        }
        for (name, content) in &documents {
            fs::write(staging.path().join(name), content).map_err(failed(&self.path.join(name)))?;
        }

        // The verdict goes first and comes last, so a folder that has one has everything that it cites.
        for name in [VERDICT, MANIFEST].into_iter().chain(earlier.iter().map(String::as_str)) {
            // Absent is as good as removed, and any other trouble shows below.
            let _ = fs::remove_file(self.path.join(name));
        }
        for name in frames.iter().map(String::as_str).chain(documents.iter().map(|(name, _)| *name)) {
            fs::rename(staging.path().join(name), self.path.join(name)).map_err(failed(&self.path.join(name)))?;
        }
        Ok(())
    }

    fn stored<D: Document>(&self, name: &str) -> Option<D> {
        D::from_json(&fs::read(self.path.join(name)).ok()?).ok()
    }
}

/// Of an audit that was killed while it wrote its files. Failing only costs room.
fn remove_staging(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGING)) {
        let _ = fs::remove_dir_all(entry.path());
    }
}

/// The frames and the record.
fn files_of(verdict: Option<&Verdict>, manifest: Option<&Manifest>) -> BTreeSet<String> {
    let cited = verdict.into_iter().flat_map(|own| own.frames.iter().map(|frame| &frame.image).chain(&own.record));
    cited
        .chain(manifest.into_iter().flat_map(Manifest::files))
        .filter(|file| is_frame_or_record(file))
        .cloned()
        .collect()
}
