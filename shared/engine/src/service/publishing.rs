//! What follows a stored verdict: its report, the film's pointer to it, and the announcement.

use super::plan::Origin;
use super::{Job, Lane, Plan, Service, Source, keys};
use crate::report;
use crate::stages::StageError;
use crate::store::StoreError;
use bytes::Bytes;
use frameaudit_core::cost::money::Money;
use frameaudit_core::document::Document;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::{Status, Verdict};
use serde::{Deserialize, Serialize};

/// Which audit speaks for a film.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Latest {
    version: u32,
    /// Always goes up, so that the pointer's tag never returns to an earlier one.
    pub revision: u64,
    pub audit: String,
    pub source: Source,
    pub created: Time,
}

impl Document for Latest {
    const KIND: &'static str = "pointer to a verdict";
}

/// What a render pipeline is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Announcement {
    pub version: u32,
    pub audit: String,
    pub film: String,
    pub status: Status,
    pub passed: bool,
    pub score: Option<u32>,
    pub findings: usize,
    pub cost_usd: Money,
    /// In the state bucket.
    pub verdict_key: String,
}

impl Service {
    pub(super) async fn latest(&self, film: &str) -> Result<Option<Latest>, StoreError> {
        self.store.load(&keys::latest(film)).await
    }

    pub(super) async fn end_unjudged(&self, plan: &Plan, status: Status, cause: &str) -> Result<Vec<Job>, StageError> {
        let mut verdict = Verdict::without_frames(&plan.source.film.key, status, cause, plan.judge.provenance());
        (verdict.fail_under, verdict.elapsed) = (plan.policy.fail_under, self.now() - plan.created);
        self.conclude(plan, self.store.create_or_adopt(&keys::verdict(&plan.id), verdict).await?).await
    }

    /// Every step after the verdict is stored. Whoever finds a verdict does them, since its writer may have died.
    pub(super) async fn conclude(&self, plan: &Plan, verdict: Verdict) -> Result<Vec<Job>, StageError> {
        let (id, film) = (&plan.id, &plan.source.film.key);
        if self.store.get(&keys::done(id)).await?.is_none() {
            let link = self.host.lasting_link(film, &keys::audit(id));
            self.store.create(&keys::report(id), report::html(&verdict, link.as_deref()).into()).await?;
            let speaks_for_film = match plan.origin {
                Origin::Rescore { publish, .. } => publish && verdict.status == Status::Complete,
                _ => verdict.status != Status::Superseded,
            };
            if speaks_for_film && self.point_at(plan).await? {
                self.host.announce(&announcement(plan, &verdict)).await.map_err(StageError::Unavailable)?;
            }
            self.store.create(&keys::done(id), Bytes::new()).await?;
            self.log(plan, &verdict);
        }
        if plan.lane() == Lane::Bulk {
            return Ok(Vec::new());
        }
        // A deleted script sends no event, so whatever replaced this source may have no audit yet.
        let is_replaced = verdict.status == Status::Superseded && !self.is_current(&plan.source).await?;
        self.store.delete(&keys::open(id)).await?;
        Ok(is_replaced.then(|| Job::arrived(film)).into_iter().collect())
    }

    /// Whether the film's pointer now names this audit.
    async fn point_at(&self, plan: &Plan) -> Result<bool, StageError> {
        let key = keys::latest(&plan.source.film.key);
        loop {
            // The pointer is read before the film is checked. A newer render that is published after the check then
            // fails the write; the other way round, it would be overwritten.
            let (pointer, tag) = self.store.load_tagged::<Latest>(&key).await?.unzip();
            match &pointer {
                Some(latest) if latest.audit == plan.id => return Ok(true),
                Some(latest) if latest.source == plan.source && latest.created > plan.created => return Ok(false),
                _ if !self.is_current(&plan.source).await? => return Ok(false),
                _ => {}
            }
            let revision = pointer.map_or(1, |latest| latest.revision + 1);
            let (audit, source) = (plan.id.clone(), plan.source.clone());
            let next = Latest { version: Latest::VERSION, revision, audit, source, created: plan.created };
            if self.store.write_over(&key, &next, tag.as_deref()).await? {
                return Ok(true);
            }
        }
    }

    fn log(&self, plan: &Plan, verdict: &Verdict) {
        let status = verdict.status.name();
        tracing::info!(audit = plan.id, film = plan.source.film.key, status, score = verdict.score, "verdict stored");
        let unjudged = verdict.frames.iter().filter(|frame| frame.score.is_none()).count();
        self.host.measure("UnjudgedFrames", unjudged as f64);
        self.host.measure("SpendDollars", verdict.usage.at_most().dollars());
        self.host.measure("FailedAudits", f64::from(verdict.status == Status::Failed));
        if plan.lane() == Lane::Live && verdict.status != Status::Superseded {
            self.host.measure("LatencySeconds", verdict.elapsed.seconds());
        }
    }
}

fn announcement(plan: &Plan, verdict: &Verdict) -> Announcement {
    Announcement {
        version: 1,
        audit: plan.id.clone(),
        film: plan.source.film.key.clone(),
        status: verdict.status,
        passed: verdict.passed,
        score: verdict.score,
        findings: verdict.findings.len(),
        cost_usd: verdict.cost_usd,
        verdict_key: keys::verdict(&plan.id),
    }
}
