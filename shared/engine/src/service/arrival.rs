//! An upload opens an audit of the film and script as they stand. A later upload opens another, which supersedes it.

use super::plan::Origin;
use super::{Job, Plan, Service, Source, keys};
use crate::stages::StageError;
use bytes::Bytes;
use frameaudit_core::document::Document;
use frameaudit_core::file_names::{is_film, script_rank};
use frameaudit_core::judging::manifest::PERCEPTION;
use frameaudit_core::time::Time;
use serde::{Deserialize, Serialize};

/// S3 gives upload times in whole seconds, so two uploads within one cannot be told apart until it is over.
pub(super) const SETTLING: Time = Time::from_millis(2000);

/// The first film that a script was seen beside.
#[derive(Serialize, Deserialize)]
struct Pairing {
    version: u32,
    film_tag: String,
    film_modified: Time,
}

impl Document for Pairing {
    const KIND: &'static str = "pairing";
}

impl Service {
    pub(super) async fn arrived(&self, key: &str) -> Result<Vec<Job>, StageError> {
        let mut jobs = Vec::new();
        if !is_film(key) && script_rank(key).is_none() {
            return Ok(jobs);
        }
        for source in self.sources_around(key).await? {
            let id = source.upload_id();
            if self.store.get(&keys::done(&id)).await?.is_some() {
                continue;
            }
            let origin = Origin::Upload { key: key.to_owned() };
            let plan = self.with_terms(self.plan(id, origin.clone(), source).await?).await?;
            let plan = self.open(plan).await?;
            // Film and script each send an event. Only one starts the work, and is delivered until it has.
            jobs.extend((plan.origin == origin).then(|| plan.extract()));
        }
        Ok(jobs)
    }

    /// With the deployment's judge and policy. The film's history names it from now on.
    pub(super) async fn plan(&self, id: String, origin: Origin, source: Source) -> Result<Plan, StageError> {
        let (judge, policy) = (self.defaults.judge.clone(), self.defaults.policy.clone());
        let warnings = if matches!(origin, Origin::Upload { .. }) {
            self.doubt_about(&source).await?.into_iter().collect()
        } else {
            Vec::new()
        };
        self.store.create(&(keys::history(&source.film.key) + &id), Bytes::new()).await?;
        Ok(Plan {
            version: Plan::VERSION,
            id,
            origin,
            source,
            judge,
            policy,
            created: self.now(),
            perception: PERCEPTION,
            warnings,
            accepted: Vec::new(),
            fail_on_new: false,
            fail_on_change: false,
            config_error: None,
        })
    }

    /// Why the script may be another render's. It is dropped if the script names the film by its hash.
    async fn doubt_about(&self, Source { film, script, .. }: &Source) -> Result<Option<String>, StageError> {
        let Some(script) = script else { return Ok(None) };
        let key = keys::pairing(&keys::id(&[&film.key, &script.tag, &script.modified.millis().to_string()]));
        let now = Pairing { version: Pairing::VERSION, film_tag: film.tag.clone(), film_modified: film.modified };
        let first = self.store.create_or_adopt(&key, now).await?;
        let gap = script.modified.distance(film.modified);
        // S3 dates a multipart upload by its start, and gives it a tag with the number of parts.
        let may_have_come_during_upload = film.tag.contains('-') && script.modified > film.modified;
        let doubt = if first.film_tag != film.tag && script.modified.distance(first.film_modified) <= gap {
            "was uploaded with an earlier render".to_owned()
        } else if gap > self.defaults.grace && !may_have_come_during_upload {
            format!("was uploaded {gap} {} the film", if script.modified < film.modified { "before" } else { "after" })
        } else {
            return Ok(None);
        };
        Ok(Some(format!(
            "{} {doubt}, so it may be another render's script; add film_sha256 to the script to tie it to one render",
            script.key
        )))
    }
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<Pairing>("pairing");
}
