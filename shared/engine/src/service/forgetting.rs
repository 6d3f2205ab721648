//! Cancelling an audit, and forgetting a film with every frame of it.

use super::preparing::Prepared;
use super::{Lane, Plan, Service, keys};
use crate::store::StoreError;
use bytes::Bytes;
use frameaudit_core::verdict::Status;
use std::collections::BTreeSet;

pub(super) const CANCELLED: &str = "the audit was cancelled";

impl Service {
    /// The ids of the film's audits that have not expired.
    pub(super) async fn history(&self, film: &str) -> Result<BTreeSet<String>, StoreError> {
        let folder = keys::history(film);
        Ok(self.store.list(&folder).await?.iter().map(|marker| marker[folder.len()..].to_owned()).collect())
    }

    /// Whether there was anything to forget. It can be repeated, since what leads to an audit goes after it.
    pub(super) async fn forget(&self, film: &str) -> Result<bool, StoreError> {
        let mut audits = self.history(film).await?;
        if let Some(latest) = self.latest(film).await? {
            audits.extend(latest.replaced.into_iter().chain([latest.audit]));
        }
        for audit in &audits {
            self.forget_audit(audit).await?;
        }
        self.store.delete(&keys::latest(film)).await?;
        self.index(film).await?;
        self.store.delete_folder(&keys::history(film)).await?;
        Ok(!audits.is_empty())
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
