//! Runs the stages on one machine, and writes the result to a folder.

use crate::clock;
use crate::extraction::Extraction;
use crate::http;
use crate::judge::Judge;
use crate::report;
use crate::stages::{Run, StageError};
use crate::store::{FileStore, StoreError, write_atomically};
use frameaudit_core::document::Document;
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_core::policy::Policy;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use futures::{StreamExt, TryStreamExt, stream};
use std::fs;
use std::path::{Component, Path};

pub struct Judging<'a> {
    pub judge: &'a dyn Judge,
    pub policy: &'a Policy,
    /// Frames judged at once.
    pub concurrency: usize,
    pub started: Time,
}

impl Judging<'_> {
    /// Calls `frame_done` as each frame gets its outcome.
    pub async fn judge(&self, extraction: &Extraction, frame_done: impl Fn()) -> Result<Verdict, StageError> {
        let run = Run {
            store: &FileStore::new(extraction.folder.path()),
            judge: self.judge,
            clock: &clock::system(),
            folder: String::new(),
            sharing: None,
            account: None,
            frames_folder: "",
            manifest: &extraction.manifest,
            policy: self.policy,
            started: self.started,
            concurrency: self.concurrency,
        };
        let outcomes =
            stream::iter(&run.manifest.frames).map(|frame| run.score(frame)).buffer_unordered(self.concurrency.max(1));
        outcomes.map_ok(|_| frame_done()).try_collect::<()>().await?;
        run.collect().await
    }
}

/// Replaces any earlier audit in `out`, and touches no other file there. The verdict goes last, so a folder that has
/// one has everything that it cites.
pub fn publish(
    verdict: &Verdict,
    manifest: &Manifest,
    images: &Path,
    film: &Path,
    out: &Path,
) -> Result<(), StoreError> {
    let failed = |path: &Path, error| StoreError::new(&path.display().to_string(), error);
    let write = |name: &str, bytes: &[u8]| {
        write_atomically(&out.join(name), bytes).map_err(|error| failed(&out.join(name), error))
    };
    let earlier = fs::read(out.join("manifest.json")).ok().and_then(|json| Manifest::from_json(&json).ok());
    let is_frame = |image: &&String| {
        image.starts_with("frames/f") && image.ends_with(".jpg") && image.matches(['/', '\\']).count() == 1
    };
    let stale = earlier.iter().flat_map(Manifest::images).filter(is_frame).map(String::as_str);
    for name in std::iter::once("verdict.json").chain(stale) {
        // Absent is as good as removed, and any other trouble shows in the writes below.
        let _ = fs::remove_file(out.join(name));
    }
    for image in manifest.images().filter(is_frame) {
        write(image, &fs::read(images.join(image)).map_err(|error| failed(&images.join(image), error))?)?;
    }
    write("manifest.json", &manifest.to_json())?;
    write("report.html", report::html(verdict, film_link(film, out).as_deref()).as_bytes())?;
    write("verdict.json", &verdict.to_json())
}

impl Extraction {
    /// The folder that the manifest's images are relative to.
    pub fn images(&self) -> &Path {
        self.folder.path()
    }
}

/// Relative, so that the film and its report can be moved or served together.
pub fn film_link(film: &Path, out: &Path) -> Option<String> {
    let (film, out) = (film.canonicalize().ok()?, out.canonicalize().ok()?);
    let shared = film.components().zip(out.components()).take_while(|(a, b)| a == b).count();
    let up = out.components().skip(shared).map(|_| Component::ParentDir);
    let parts =
        up.chain(film.components().skip(shared)).map(|part| http::url_segment(part.as_os_str().as_encoded_bytes()));
    Some(parts.collect::<Vec<_>>().join("/"))
}
