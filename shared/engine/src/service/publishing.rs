//! What follows a stored verdict: its report, the film's pointer to it, and the announcement.

use super::plan::Origin;
use super::{Announcement, Job, Lane, Plan, Service, Source, keys};
use crate::meter::token;
use crate::report;
use crate::stages::StageError;
use crate::store::StoreError;
use bytes::Bytes;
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
    /// Absent from the first release's pointers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    /// The audit that spoke for the film before, whose kept copy is to go.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
}

/// As much of a verdict as a list shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub status: Status,
    pub passed: bool,
    pub score: Option<u32>,
}

impl Standing {
    pub(super) fn of(verdict: &Verdict) -> Standing {
        Standing { status: verdict.status, passed: verdict.passed, score: verdict.score }
    }
}

impl Document for Latest {
    const KIND: &'static str = "pointer to a verdict";
}

impl Service {
    pub(super) async fn latest(&self, film: &str) -> Result<Option<Latest>, StoreError> {
        self.store.load(&keys::latest(film)).await
    }

    /// `None` also for a film whose last audit had no frames to compare with.
    pub(super) async fn latest_verdict(&self, film: &str) -> Result<Option<Verdict>, StoreError> {
        let Some(latest) = self.latest(film).await? else { return Ok(None) };
        Ok(self.stored_verdict(&latest.audit).await?.filter(|verdict| verdict.error.is_none()))
    }

    /// `None` if it is an earlier release's, and its verdict has expired.
    pub(super) async fn standing_of(&self, latest: &Latest) -> Result<Option<Standing>, StoreError> {
        match latest.standing {
            Some(standing) => Ok(Some(standing)),
            None => Ok(self.stored_verdict(&latest.audit).await?.as_ref().map(Standing::of)),
        }
    }

    /// Stores a verdict with no frames, unless the audit has one, and gives whichever is stored.
    pub(super) async fn store_unjudged(&self, plan: &Plan, status: Status, cause: &str) -> Result<Verdict, StoreError> {
        let mut verdict = Verdict::without_frames(&plan.source.film.key, status, cause, plan.judge.provenance());
        verdict.fail_under = plan.policy.fail_under;
        verdict.elapsed = self.now() - plan.created;
        self.store.create_or_adopt(&keys::verdict(&plan.id), verdict).await
    }

    pub(super) async fn end_unjudged(
        &self,
        plan: &Plan,
        status: Status,
        cause: &str,
        lease_until: Option<Time>,
    ) -> Result<Vec<Job>, StageError> {
        self.conclude(plan, self.store_unjudged(plan, status, cause).await?, lease_until).await
    }

    /// Every step after the verdict is stored. Whoever finds a verdict does them, since its writer may have died.
    pub(super) async fn conclude(
        &self,
        plan: &Plan,
        verdict: Verdict,
        lease_until: Option<Time>,
    ) -> Result<Vec<Job>, StageError> {
        if !self.is_done(&plan.id).await? {
            // Two frames that end together both ask for the verdict to be collected.
            let (lease, token) = (keys::publisher(&plan.id), token());
            if !self.take_lease(&lease, &token, lease_until.unwrap_or(Time::ZERO)).await? {
                return Err(StageError::Deferred);
            }
            if let Err(error) = self.publish(plan, &verdict).await {
                self.release_lease(&lease, &token).await;
                return Err(error);
            }
        }
        if plan.lane() == Lane::Bulk {
            return Ok(Vec::new());
        }
        // A deleted script sends no event, so whatever replaced this source may have no audit yet.
        let is_replaced = verdict.status == Status::Superseded && !self.is_current(&plan.source).await?;
        self.store.delete(&keys::open(&plan.id)).await?;
        Ok(is_replaced.then(|| Job::arrived(&plan.source.film.key)).into_iter().collect())
    }

    pub(super) async fn is_done(&self, audit: &str) -> Result<bool, StoreError> {
        Ok(self.store.get(&keys::done(audit)).await?.is_some())
    }

    async fn publish(&self, plan: &Plan, verdict: &Verdict) -> Result<(), StageError> {
        let (id, film) = (&plan.id, &plan.source.film.key);
        // An earlier publisher may have finished, and its lease run out, since that was last looked for.
        if self.is_done(id).await? {
            return Ok(());
        }
        let around = self.host.surroundings(film, &keys::audit(id));
        self.store.create(&keys::report(id), report::html(verdict, &around).into()).await?;
        let speaks_for_film = match plan.origin {
            Origin::Rescore { publish, .. } => publish && verdict.status == Status::Complete,
            Origin::Request { is_private: true, .. } => false,
            Origin::Request { .. } | Origin::Upload { .. } => verdict.status != Status::Superseded,
        };
        if speaks_for_film {
            let latest = self.point_at(plan, verdict).await?;
            self.index(film).await?;
            if let Some(latest) = latest {
                self.keep(&latest).await?;
                self.host.announce(&Announcement::of(&latest, verdict)).await.map_err(StageError::Unavailable)?;
            }
        }
        if self.store.create(&keys::done(id), Bytes::new()).await? {
            self.log(plan, verdict);
        }
        Ok(())
    }

    /// The film's pointer, if it now names this audit.
    async fn point_at(&self, plan: &Plan, verdict: &Verdict) -> Result<Option<Latest>, StageError> {
        let key = keys::latest(&plan.source.film.key);
        loop {
            // The pointer is read before the film is checked. A newer render that is published after the check then
            // fails the write; the other way round, it would be overwritten.
            let (pointer, tag) = self.store.load_tagged::<Latest>(&key).await?.unzip();
            match &pointer {
                Some(latest) if latest.audit == plan.id => return Ok(pointer),
                Some(latest) if self.outranks(latest, plan, verdict).await? => return Ok(None),
                _ if !self.is_current(&plan.source).await? => return Ok(None),
                _ => {}
            }
            let next = Latest {
                version: Latest::VERSION,
                revision: pointer.as_ref().map_or(1, |latest| latest.revision + 1),
                audit: plan.id.clone(),
                source: plan.source.clone(),
                created: plan.created,
                standing: Some(Standing::of(verdict)),
                replaced: pointer.map(|latest| latest.audit),
            };
            if self.store.write_over(&key, &next, tag.as_deref()).await? {
                return Ok(Some(next));
            }
        }
    }

    /// Of two verdicts on the same film and script, a complete one wins over any other, and otherwise the later.
    async fn outranks(&self, latest: &Latest, plan: &Plan, verdict: &Verdict) -> Result<bool, StoreError> {
        let is_same_upload = latest.source.is_still(&plan.source);
        if !is_same_upload && latest.source.content() != plan.source.content() {
            return Ok(false);
        }
        let was_complete = self.standing_of(latest).await?.is_some_and(|old| old.status == Status::Complete);
        if was_complete != (verdict.status == Status::Complete) {
            return Ok(was_complete);
        }
        Ok(is_same_upload && latest.created > plan.created)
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
