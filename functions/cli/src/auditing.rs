//! One film through every stage on this machine.

use crate::judges::ReadyJudge;
use crate::review::Review;
use crate::{progress, scripts, settings};
use anyhow::Context;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::extraction::{self, Extraction, Request, Words};
use frameaudit_engine::media::Probe;
use frameaudit_engine::{clock, local};
use std::path::{Path, PathBuf};

/// A film that is known to be one, with its script read.
pub struct Subject {
    path: PathBuf,
    probe: Probe,
    words: Words,
    started: Time,
}

impl Subject {
    /// Refuses a bad film or script before anything slow is done.
    pub async fn open(film: &Path, script: Option<&Path>, alone: bool) -> anyhow::Result<Subject> {
        let started = clock::system()();
        let probe = extraction::probe(film, &settings::tools()).await.with_context(|| film.display().to_string())?;
        let words = if alone { Words::None } else { scripts::words_for(film, script)? };
        Ok(Subject { path: film.to_owned(), probe, words, started })
    }

    pub async fn extract(self, name: &str, ready: &ReadyJudge) -> anyhow::Result<Extraction> {
        let bar = progress::share(&format!("Reading {name}"));
        let show = move |done: Time, expected: Option<Time>| {
            bar.set_length(expected.map_or(u64::MAX, |length| length.millis() as u64));
            bar.set_position(done.millis() as u64);
        };
        let request =
            Request { film: self.probe, name: name.to_owned(), words: self.words, senses: ready.senses.clone() };
        extraction::extract(request, &settings::tools(), show).await.with_context(|| self.path.display().to_string())
    }

    /// The results go to `folder`, which may be empty, within `out`.
    pub async fn audit(self, ready: &ReadyJudge, review: &Review, out: &Path, folder: &str) -> anyhow::Result<Verdict> {
        let (film, started, results) = (self.path.clone(), self.started, out.join(folder));
        let extraction = self.extract(&scripts::file_name(&film), ready).await?;
        // Before judging, which may cost money.
        let writable = std::fs::create_dir_all(&results).and_then(|()| tempfile::tempfile_in(&results));
        writable.with_context(|| format!("{}: cannot write there (see --out)", out.display()))?;

        let judging = local::Judging {
            judge: ready.judge.as_ref(),
            policy: &review.policy,
            concurrency: ready.concurrency,
            started,
        };
        let bar = progress::count("Judging frames", extraction.manifest.frames.len());
        let mut verdict = judging.judge(&extraction, || bar.inc(1)).await?;
        review.apply(&mut verdict, out, folder);
        local::publish(&verdict, &extraction.manifest, extraction.images(), &film, &results)?;
        Ok(verdict)
    }
}
