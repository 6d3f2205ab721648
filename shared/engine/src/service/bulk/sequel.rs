//! A job's films are fixed when it starts. Where they have changed by its end, a sequel scores those that did, keeps
//! the other rows, and counts what has been spent against the same cap.

use super::waves::Page;
use super::{Rescore, Row, ledger_key};
use crate::service::preparing::Prepared;
use crate::service::{Listed, Plan, Service, Worker, keys};
use crate::stages::StageError;
use frameaudit_core::cost::money::Money;
use frameaudit_core::document::Document;
use frameaudit_core::file_names::is_film;
use frameaudit_core::judging::manifest::PERCEPTION;
use std::collections::BTreeSet;

fn sequel_id(id: &str) -> String {
    keys::id(&[id, "sequel"])
}

impl Service {
    /// The job itself, or else the last of its sequels.
    pub async fn latest_sequel(&self, id: &str) -> Result<String, StageError> {
        let mut id = id.to_owned();
        while self.ledger(&sequel_id(&id)).await?.is_some() {
            id = sequel_id(&id);
        }
        Ok(id)
    }

    /// The job itself, or else the first of those that it is the sequel of.
    pub async fn first_in_series(&self, id: &str) -> Result<String, StageError> {
        let files = self.store.list(keys::RESCORES).await?;
        let jobs: BTreeSet<&str> = files.iter().filter_map(|key| key.split('/').nth(1)).collect();
        let mut id = id;
        while let Some(earlier) = jobs.iter().find(|job| sequel_id(job) == id) {
            id = earlier;
        }
        Ok(id.to_owned())
    }

    /// The films of `rows` that have been replaced or removed since, or whose script or settings have, and those that
    /// `worker` would perceive in another way.
    pub async fn changed_films(&self, rows: &[Row], worker: &dyn Worker) -> Result<Vec<String>, StageError> {
        let mut changed = Vec::new();
        for row in rows {
            let plan: Plan = self.store.load_required(&keys::plan(&row.audit)).await?;
            let terms = self.host.outside_terms(&row.film);
            let has_other_terms = terms.is_some_and(|now| now.policy != plan.policy || now.accepted != plan.accepted);
            if has_other_terms || !self.is_current(&plan.source).await? || self.sees_more_now(&plan, worker).await? {
                changed.push(row.film.clone());
            }
        }
        Ok(changed)
    }

    async fn sees_more_now(&self, plan: &Plan, worker: &dyn Worker) -> Result<bool, StageError> {
        match self.store.load::<Prepared>(&keys::prepared(&plan.id)).await? {
            Some(prepared) if prepared.is_outdated() => Ok(true),
            Some(prepared) => Ok(worker.perceives_more_than(&self.manifest(&prepared).await?).await),
            // The film or its script was refused, perhaps for a fault that has been mended since.
            None => Ok(plan.perception < PERCEPTION),
        }
    }

    /// Starts the sequel of a complete job, if any film has changed, come or gone. Gives its id, and those films.
    pub async fn start_sequel(
        &self,
        id: &str,
        cap: Money,
        worker: &dyn Worker,
    ) -> Result<Option<(String, BTreeSet<String>)>, StageError> {
        let Some((ledger, results)) = self.ledger(id).await?.zip(self.results(id).await?) else { return Ok(None) };
        let (earlier, mut kept) = (self.rescore(id).await?, results.results);
        let mut changed = BTreeSet::from_iter(self.changed_films(&kept, worker).await?);
        kept.retain(|row| !changed.contains(&row.film));
        let kept_films: BTreeSet<&str> = kept.iter().map(|row| row.film.as_str()).collect();
        let mut films: Vec<Listed> = self.films.all(&earlier.prefix).await?;
        films.retain(|film| is_film(&film.key) && !kept_films.contains(film.key.as_str()));
        changed.extend(films.iter().map(|film| film.key.clone()));
        if changed.is_empty() {
            return Ok(None);
        }

        // The ledger comes last. What an attempt left without one may be of other films, so it is written over.
        let sequel = sequel_id(id);
        self.store.delete_folder(&keys::rescore(&sequel, "")).await?;
        for row in &kept {
            self.store_row(&sequel, row).await?;
        }
        if let Some(least_hold) = self.store.get(&keys::least_hold(id)).await? {
            self.store.create(&keys::least_hold(&sequel), least_hold.bytes).await?;
        }
        let ledger = ledger.followed(films.len() as u64, &kept, cap, self.now());
        let page = Page { version: Page::VERSION, films, last_key: String::new(), more: false };
        self.store.create(&Self::page_key(&sequel, 0), page.to_json().into()).await?;
        let job = Rescore { id: sequel.clone(), ..earlier };
        self.store.create(&keys::rescore(&sequel, "job.json"), job.to_json().into()).await?;
        self.store.create(&ledger_key(&sequel), ledger.to_json().into()).await?;
        Ok(Some((sequel, changed)))
    }

    /// Whether any film that the job listed first is still there, untouched.
    pub async fn has_films_of(&self, id: &str) -> Result<bool, StageError> {
        let page = self.store.load::<Page>(&Self::page_key(id, 0)).await?;
        for film in page.into_iter().flat_map(|page| page.films) {
            if self.source_of(&film.key).await?.is_some_and(|source| source.film == film) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
