//! A bulk job over a folder on this machine: the same service as on AWS, with a loop in place of its queues.

use crate::config::Terms;
use crate::hosted::{HostedJudge, Settings};
use crate::judge::Judge;
use crate::media::Tools;
use crate::report::Surroundings;
use crate::service::bulk::{Progress, Wave};
use crate::service::{Films, Host, Job, Listed, Order, Service, Step, Unextracted, Worker};
use crate::stages::StageError;
use crate::stills::Stills;
use crate::store::{FileStore, StoreError, file_sha256};
use crate::track_models::TrackModels;
use crate::{extraction, local};
use async_trait::async_trait;
use bytes::Bytes;
use frameaudit_core::document::{Document, digest};
use frameaudit_core::file_names::{is_film, script_rank};
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use futures::{StreamExt, stream::FuturesUnordered};
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, io};
use tokio::sync::Semaphore;

/// Pauses in a row, with no film finished between them, after which the run stops. They take about two minutes.
const MOST_PAUSES: u32 = 5;

pub struct Folder {
    root: PathBuf,
    out: PathBuf,
    /// Films and scripts as they were at the start, by their path under `root`.
    files: BTreeMap<String, Listed>,
    tools: Tools,
    /// ffmpeg uses every core by itself.
    decoders: Semaphore,
    pub hosted: Option<HostedJudge>,
    pub embedded: Option<Arc<dyn Judge>>,
    pub track_models: TrackModels,
    /// By the film's key.
    pub terms: BTreeMap<String, Terms>,
}

fn listed(key: String, path: &Path) -> io::Result<Listed> {
    let about = path.metadata()?;
    let modified = about.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let tag = format!("{}-{}", about.len(), modified.as_nanos());
    Ok(Listed { key, tag, bytes: about.len(), modified: Time::from_millis(modified.as_millis() as i64) })
}

/// It leaves out hidden files and `skipped`, and follows links to files but not to folders.
fn walk(folder: &Path, prefix: &str, skipped: &Path, files: &mut BTreeMap<String, Listed>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let key = format!("{prefix}{name}");
        if name.starts_with('.') || path == skipped {
            continue;
        } else if entry.file_type()?.is_dir() {
            walk(&path, &format!("{key}/"), skipped, files)?;
        } else if (is_film(&key) || script_rank(&key).is_some()) && path.is_file() {
            files.insert(key.clone(), listed(key, &path)?);
        }
    }
    Ok(())
}

impl Folder {
    /// `out` must exist.
    pub fn open(root: &Path, out: &Path, tools: Tools) -> io::Result<Folder> {
        let (root, out, mut files) = (root.canonicalize()?, out.canonicalize()?, BTreeMap::new());
        walk(&root, "", &out, &mut files)?;
        Ok(Folder {
            root,
            out,
            files,
            tools,
            decoders: Semaphore::new(2),
            hosted: None,
            embedded: None,
            track_models: TrackModels::default(),
            terms: BTreeMap::new(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Their keys, which are their paths under the root.
    pub fn films(&self) -> impl Iterator<Item = &String> {
        self.files.keys().filter(|key| is_film(key))
    }

    fn audit_beside(&self, film: &str) -> PathBuf {
        self.root.join(film).with_extension("audit")
    }

    /// The frames of an audit beside the film, if it was of this very film and script, and saw all that can be seen now.
    fn earlier_stills(&self, order: &Order) -> Option<Stills> {
        let folder = self.audit_beside(&order.film.key);
        let mut manifest = Manifest::from_json(&fs::read(folder.join("manifest.json")).ok()?).ok()?;
        let script = order.script.as_ref().map(|(_, read)| digest(&[&read.script.to_json()]));
        // An audit may have been given a script from elsewhere, and that one is better than none.
        let same_words = script.is_none() || script.as_ref() == manifest.script.as_ref().map(|script| &script.digest);
        let is_whole = manifest.files().all(|image| folder.join(image).is_file());
        if !(same_words
            && !manifest.is_outdated()
            && !self.track_models.perceive_more_than(&manifest)
            && is_whole
            && file_sha256(&self.root.join(&order.film.key)).ok()? == manifest.film.sha256)
        {
            return None;
        }
        manifest.film.name = order.film.key.clone();
        Some(Stills { manifest, store: Arc::new(FileStore::new(folder)), folder: String::new() })
    }

    /// Runs a job until it stops. The caller must have the store to itself.
    pub async fn run(
        &self,
        service: &Service,
        id: &str,
        concurrency: usize,
        show: impl Fn(&Progress),
    ) -> Result<(), StageError> {
        let (mut pauses, mut done_at_pause) = (0, 0);
        loop {
            let before = service.ledger(id).await?;
            let jobs = service.wave(id, Wave { queues_are_empty: true, ..Wave::default() }).await?;
            let Some(progress) = service.progress(id).await? else { return Ok(()) };
            show(&progress);
            match &progress.paused {
                _ if progress.status.is_over() => return Ok(()),
                Some(_) if jobs.is_empty() => tokio::time::sleep(Duration::from_millis(500)).await,
                None if jobs.is_empty()
                    && service.ledger(id).await?.zip(before).is_some_and(|(now, then)| now.is_as(&then)) =>
                {
                    return Err(StageError::Unavailable(format!(
                        "{}: the job's files cannot be read or written",
                        self.out.display()
                    )));
                }
                _ => {}
            }
            if let Some(cause) = self.drain(service, jobs, concurrency).await? {
                pauses = if progress.done == done_at_pause { pauses + 1 } else { 1 };
                done_at_pause = progress.done;
                if pauses > MOST_PAUSES {
                    return Err(StageError::JudgeBusy(format!(
                        "the provider is still busy ({cause}); run the same command later to resume"
                    )));
                }
            }
        }
    }

    /// Does these jobs and those that follow from them. Gives the provider's words if it pushed back.
    async fn drain(&self, service: &Service, jobs: Vec<Job>, concurrency: usize) -> Result<Option<String>, StageError> {
        let (mut waiting, mut running) = (VecDeque::from(jobs), FuturesUnordered::new());
        let (mut collections, mut pushback, mut failure) = (Vec::new(), None, None);
        loop {
            while running.len() < concurrency
                && failure.is_none()
                && let Some(job) = waiting.pop_front()
            {
                // Claims only count attempts here, so their lease is over at once.
                running.push(async move { service.handle(&job, self, Some(Time::ZERO)).await });
            }
            match running.next().await {
                None => return failure.map_or(Ok(pushback), Err),
                Some(Err(StageError::JudgeBusy(cause))) => pushback = Some(cause),
                Some(Err(StageError::AwaitsFunds)) => {}
                // Calls under way are paid for, so they are let finish.
                Some(Err(error)) => failure = failure.or(Some(error)),
                Some(Ok(next)) => {
                    for job in next {
                        // Two frames that end together both ask for the collection.
                        if !collections.contains(&job) {
                            collections
                                .extend(Some(job.clone()).filter(|job| matches!(job.step, Step::Collect { .. })));
                            waiting.push_front(job);
                        }
                    }
                }
            }
        }
    }
}

#[async_trait]
impl Films for Folder {
    async fn page(&self, prefix: &str, after: &str) -> Result<(Vec<Listed>, bool), StoreError> {
        let from = self.files.range(prefix.max(after).to_owned()..).map(|(_, file)| file);
        let under = from.take_while(|file| file.key.starts_with(prefix));
        Ok((under.filter(|file| file.key != after).cloned().collect(), false))
    }

    async fn read(&self, file: &Listed) -> Result<Option<Bytes>, StoreError> {
        let path = self.root.join(&file.key);
        Ok(Some(fs::read(&path).map_err(|error| StoreError::new(&path.display().to_string(), error))?.into()))
    }
}

#[async_trait]
impl Worker for Folder {
    async fn extract(&self, order: Order<'_>) -> Result<Stills, Unextracted> {
        let _turn = self.decoders.acquire().await;
        if let Some(stills) = self.earlier_stills(&order) {
            return Ok(stills);
        }
        let path = self.root.join(&order.film.key);
        // One film that may not be read must not stop the job.
        fs::File::open(&path).map_err(|error| Unextracted::Unusable(error.to_string()))?;
        extraction::fulfil(order, &path, self.track_models.clone(), &self.tools).await
    }

    async fn perceives_more_than(&self, manifest: &Manifest) -> bool {
        self.track_models.perceive_more_than(manifest)
    }

    async fn embedded_judge(&self) -> Result<Arc<dyn Judge>, String> {
        self.embedded.clone().ok_or("the embedded judge is not loaded".into())
    }
}

impl Host for Folder {
    /// This run's address and time limit, which may differ from those that the job began with.
    fn hosted(&self, _: &Settings) -> Result<HostedJudge, String> {
        self.hosted.clone().ok_or("no hosted judge was chosen".into())
    }

    fn surroundings(&self, film: &str, from_folder: &str) -> Surroundings {
        let film = local::film_link(&self.root.join(film), &self.out.join(from_folder));
        Surroundings { film, index: Some("../../rescore.html".into()), ..Surroundings::default() }
    }

    fn outside_terms(&self, film: &str) -> Option<Terms> {
        self.terms.get(film).cloned()
    }

    fn outside_verdict(&self, film: &str) -> Option<Verdict> {
        Verdict::from_json(&fs::read(self.audit_beside(film).join("verdict.json")).ok()?).ok()
    }
}
