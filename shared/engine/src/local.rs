//! Runs the stages on one machine.

use crate::clock;
use crate::extraction::Extraction;
use crate::first_calls::{FirstCalls, spread_first};
use crate::http;
use crate::judge::Judge;
use crate::stages::{Run, StageError};
use frameaudit_core::policy::Policy;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use futures::{StreamExt, TryStreamExt, stream};
use std::collections::BTreeMap;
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
            store: &extraction.images,
            judge: &FirstCalls::of(self.judge, &extraction.manifest.frames),
            clock: &clock::system(),
            folder: String::new(),
            sharing: None,
            account: None,
            earmarks: &BTreeMap::new(),
            frames_folder: "",
            manifest: &extraction.manifest,
            policy: self.policy,
            started: self.started,
            concurrency: self.concurrency,
        };
        let frames = stream::iter(spread_first(&run.manifest.frames));
        let outcomes = frames.map(|frame| run.score(frame)).buffer_unordered(self.concurrency.max(1));
        outcomes.map_ok(|_| frame_done()).try_collect::<()>().await?;
        run.collect().await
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
