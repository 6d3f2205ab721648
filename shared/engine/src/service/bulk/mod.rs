//! Re-scoring many films under a cost cap. The scheduler admits and settles whole films on one ledger.

mod ledger;
mod news;
mod results;
mod row;
mod sequel;
mod waves;

pub use ledger::{Ledger, Progress, State};
pub use results::Results;
pub use row::{Row, listed};
pub use waves::Wave;

use super::plan::Origin;
use super::{JudgeChoice, Listed, Plan, Service, Source, keys};
use crate::stages::StageError;
use bytes::Bytes;
use frameaudit_core::cost::money::Money;
use frameaudit_core::document::Document;
use frameaudit_core::policy::Policy;
use frameaudit_core::verdict::changes::Baseline;
use serde::{Deserialize, Serialize};

const FILMS_AT_ONCE: usize = 32;

/// What a job does. It never changes; the cap, which may, is in the ledger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rescore {
    pub version: u32,
    pub id: String,
    pub prefix: String,
    pub judge: JudgeChoice,
    pub policy: Policy,
    pub dry_run: bool,
    /// Whether a complete new verdict becomes the film's latest.
    pub publish: bool,
    /// A digest of the request, to tell a repeat from another use of its idempotency key.
    pub request: String,
}

impl Document for Rescore {
    const KIND: &'static str = "bulk job";
}

pub(super) fn audit_id(rescore: &str, film: &str, restarts: u32) -> String {
    if restarts == 0 { keys::id(&[rescore, film]) } else { keys::id(&[rescore, film, &restarts.to_string()]) }
}

fn ledger_key(id: &str) -> String {
    keys::rescore(id, "ledger.json")
}

impl Service {
    /// Stores the job, or adopts the one that has its id.
    pub async fn start_rescore(&self, rescore: Rescore, cap: Money) -> Result<Rescore, StageError> {
        if let JudgeChoice::Hosted(settings) = &rescore.judge {
            settings.require_price().map_err(StageError::Refused)?;
        }
        let id = rescore.id.clone();
        let stored = self.store.create_or_adopt(&keys::rescore(&id, "job.json"), rescore).await?;
        self.store.create(&keys::active(&id, 0), Bytes::new()).await?;
        self.store.create(&ledger_key(&id), Ledger::new(cap, self.now()).to_json().into()).await?;
        Ok(stored)
    }

    pub async fn rescore(&self, id: &str) -> Result<Rescore, StageError> {
        Ok(self.store.load_required(&keys::rescore(id, "job.json")).await?)
    }

    pub async fn ledger(&self, id: &str) -> Result<Option<Ledger>, StageError> {
        Ok(self.store.load(&ledger_key(id)).await?)
    }

    pub async fn progress(&self, id: &str) -> Result<Option<Progress>, StageError> {
        let Some(ledger) = self.ledger(id).await? else { return Ok(None) };
        let pause = self.last_pause(&self.rescore(id).await?.judge).await?.filter(|pause| pause.until > self.now());
        Ok(Some(ledger.progress(id, pause.map(|pause| pause.reason), self.now())))
    }

    /// The cap covers the whole job. A job that had reached its cap goes on.
    pub async fn set_cap(&self, id: &str, cap: Money) -> Result<(), StageError> {
        loop {
            let Some((mut ledger, tag)) = self.store.load_tagged::<Ledger>(&ledger_key(id)).await? else {
                return Ok(());
            };
            ledger.set_cap(cap, self.now()).map_err(StageError::Refused)?;
            self.store.create(&keys::active(id, ledger.run), Bytes::new()).await?;
            if self.store.write_over(&ledger_key(id), &ledger, Some(&tag)).await? {
                return Ok(());
            }
        }
    }

    /// Films that have been admitted are finished, and no other is begun.
    pub(super) async fn cancel(&self, id: &str) -> Result<(), StageError> {
        Ok(self
            .store
            .update(&ledger_key(id), |ledger: &mut Option<Ledger>| ledger.iter_mut().for_each(Ledger::cancel))
            .await?)
    }

    pub(super) async fn enrol(&self, rescore: &str, film: &Listed, restarts: u32) -> Result<Plan, StageError> {
        let id = audit_id(rescore, &film.key, restarts);
        if let Some(plan) = self.store.load(&keys::plan(&id)).await? {
            return Ok(plan);
        }
        let Rescore { judge, policy, publish, .. } = self.rescore(rescore).await?;
        let earlier = self.latest_verdict(&film.key).await?.or_else(|| self.host.outside_verdict(&film.key));
        let origin = Origin::Rescore { id: rescore.to_owned(), publish, baseline: earlier.as_ref().map(Baseline::of) };
        let gone = Source { film: film.clone(), script: None, other_scripts: None };
        let source = self.source_of(&film.key).await?.unwrap_or(gone);
        let plan = self.with_terms(Plan { judge, policy, ..self.plan(id, origin, source).await? }).await?;
        Ok(self.store.create_or_adopt(&keys::plan(&plan.id), plan).await?)
    }
}
