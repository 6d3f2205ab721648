//! One film through every stage on this machine.

use crate::judges::ReadyJudge;
use crate::review::{Destination, Review};
use crate::{approvals, progress, scripts, settings, terminal};
use anyhow::Context;
use frameaudit_core::script::sidecars::Chosen;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::config::Film;
use frameaudit_engine::extraction::{self, Extraction, Request, Words};
use frameaudit_engine::media::Probe;
use frameaudit_engine::out_folder::OutFolder;
use frameaudit_engine::{clock, local};
use std::path::{Path, PathBuf};

/// A film that is known to be one, with its script read.
pub struct Subject {
    path: PathBuf,
    probe: Probe,
    words: Words,
    /// About the files beside it.
    warnings: Vec<String>,
    started: Time,
}

impl Subject {
    /// Refuses a bad film or script before anything slow is done.
    pub async fn open(film: &Path, script: Option<&Path>, alone: bool) -> anyhow::Result<Subject> {
        let started = clock::system()();
        let probe = extraction::probe(film, &settings::tools()).await.with_context(|| film.display().to_string())?;
        let chosen = if alone { Chosen::default() } else { scripts::choose(film, script)? };
        let words = match chosen.script {
            Some((name, read)) => Words::File { name, read },
            None if alone => Words::None,
            None => Words::Track,
        };
        Ok(Subject { path: film.to_owned(), probe, words, warnings: chosen.warnings, started })
    }

    pub fn words(&self) -> &Words {
        &self.words
    }

    pub async fn extract(self, name: &str, ready: &ReadyJudge) -> anyhow::Result<Extraction> {
        let bar = progress::share(&format!("Reading {name}"));
        let show = move |done: Time, expected: Option<Time>| {
            bar.set_length(expected.map_or(u64::MAX, |length| length.millis() as u64));
            bar.set_position(done.millis() as u64);
        };
        let request = Request {
            film: self.probe,
            name: name.to_owned(),
            words: self.words,
            warnings: self.warnings,
            track_models: ready.track_models.clone(),
        };
        extraction::extract(request, &settings::tools(), show).await.with_context(|| self.path.display().to_string())
    }

    /// `entry` is the config's for this film, where the caller knows it.
    pub async fn audit(
        self,
        ready: &ReadyJudge,
        review: &Review,
        entry: Option<&Film>,
        to: Destination<'_>,
    ) -> anyhow::Result<Verdict> {
        let (film, started, results) = (self.path.clone(), self.started, to.path());
        let mut terms = review.terms(&film, entry);
        let approved = review.approved(&film, entry)?;
        OutFolder::check(&results)?;
        let extraction = self.extract(&scripts::file_name(&film), ready).await?;
        // Before judging, which may cost money.
        let out_folder = open_out_folder(&results).await?;
        terms.policy.had_voice = review.had_voice(&extraction.manifest.film.name, to);

        let judging = local::Judging {
            judge: ready.judge.as_ref(),
            policy: &terms.policy,
            concurrency: ready.concurrency,
            started,
        };
        let bar = progress::count("Judging frames", extraction.manifest.frames.len());
        let mut verdict = judging.judge(&extraction, || bar.inc(1)).await?;
        verdict.film_path = Some(review.film_path(&film, entry));
        approvals::compare(&mut verdict, approved.as_ref(), &extraction.images)?;
        review.apply(&mut verdict, &terms, to);
        out_folder.publish(
            &verdict,
            Some(&extraction.manifest),
            &extraction.images,
            &review.surroundings(&film, entry, to),
        )?;
        Ok(verdict)
    }
}

pub async fn open_out_folder(path: &Path) -> anyhow::Result<OutFolder> {
    let on_wait = || terminal::message(&format!("{}: waiting for another audit that is using it", path.display()));
    Ok(OutFolder::open(path, on_wait).await?)
}
