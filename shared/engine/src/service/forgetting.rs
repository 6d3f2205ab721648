//! Cancelling an audit, and forgetting a film with every frame of it.

use super::preparing::Prepared;
use super::{Lane, Plan, Service, keys};
use crate::store::StoreError;
use bytes::Bytes;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Status;
use futures::{StreamExt, TryStreamExt, stream};
use std::collections::BTreeSet;

pub(super) const CANCELLED: &str = "the audit was cancelled";
/// Each deletes up to 32 objects at once, and Lambda allows 1,024 open files.
const AUDITS_AT_ONCE: usize = 16;
/// Of the API's 29 s. The rest is for the audits that have been begun by then.
const TIME_FOR_A_REQUEST: Time = Time::from_millis(20_000);

pub(super) enum Forgetting {
    Done,
    Unfinished,
    NothingKnown,
}

impl Service {
    /// The ids of the film's audits that have not expired.
    pub(super) async fn history(&self, film: &str) -> Result<BTreeSet<String>, StoreError> {
        let folder = keys::history(film);
        Ok(self.store.list(&folder).await?.iter().map(|marker| marker[folder.len()..].to_owned()).collect())
    }

    /// What leads to an audit is removed after it, so a request that is repeated goes on where the last one stopped.
    pub(super) async fn forget(&self, film: &str) -> Result<Forgetting, StoreError> {
        let deadline = self.now() + TIME_FOR_A_REQUEST;
        let mut audits = self.history(film).await?;
        let latest = self.latest(film).await?;
        audits.extend(latest.iter().flat_map(|latest| latest.replaced.clone()));
        // It goes last, so that the film is known until nothing is left of it.
        let Some(last) = latest.map(|latest| latest.audit).or_else(|| audits.last().cloned()) else {
            self.index(film).await?;
            return Ok(Forgetting::NothingKnown);
        };
        audits.remove(&last);
        let steps: Vec<_> = audits.iter().map(|audit| self.forget_earlier(film, audit, deadline)).collect();
        let in_time: Vec<bool> = stream::iter(steps).buffer_unordered(AUDITS_AT_ONCE).try_collect().await?;
        if in_time.contains(&false) {
            return Ok(Forgetting::Unfinished);
        }
        self.forget_audit(&last).await?;
        self.store.delete(&keys::latest(film)).await?;
        self.index(film).await?;
        self.store.delete(&(keys::history(film) + &last)).await?;
        Ok(Forgetting::Done)
    }

    /// Says whether there was still time for it.
    async fn forget_earlier(&self, film: &str, audit: &str, deadline: Time) -> Result<bool, StoreError> {
        if self.now() > deadline {
            return Ok(false);
        }
        self.forget_audit(audit).await?;
        self.store.delete(&(keys::history(film) + audit)).await?;
        Ok(true)
    }

    async fn forget_audit(&self, audit: &str) -> Result<(), StoreError> {
        let plan: Option<Plan> = self.store.load(&keys::plan(audit)).await?;
        let bulk_plan = plan.filter(|plan| plan.lane() == Lane::Bulk);
        if let Some(plan) = &bulk_plan {
            self.store_unjudged(plan, Status::Failed, CANCELLED).await?;
        }
        // This ends any work that is still under way.
        self.store.create(&keys::done(audit), Bytes::new()).await?;
        self.store.delete(&keys::open(audit)).await?;
        let shared = self.store.load::<Prepared>(&keys::prepared(audit)).await?.map(|prepared| prepared.stills);
        for folder in [keys::stills(audit), keys::kept(audit), keys::views(audit)].into_iter().chain(shared) {
            self.store.delete_folder(&folder).await?;
        }
        self.store.delete_folder(&(keys::audit(audit) + "outcomes/")).await?;
        self.store.delete(&keys::report(audit)).await?;
        // A job settles a film by its plan and its verdict, so those of a bulk audit are left to expire.
        if bulk_plan.is_none() {
            for key in [keys::verdict(audit), keys::prepared(audit), keys::plan(audit)] {
                self.store.delete(&key).await?;
            }
        }
        Ok(())
    }
}
