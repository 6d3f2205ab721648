//! An audit whose frames are of an earlier version of perception is not scored. Another audit takes its place.
//!
//! Its outcomes are about those frames, so none can be carried over. The judge's cache still spares each call whose
//! frame and words come out the same.

use super::{Job, Lane, Plan, Service, keys};
use crate::stages::StageError;
use bytes::Bytes;
use frameaudit_core::judging::manifest::PERCEPTION;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Status;

impl Service {
    pub(super) async fn replace_audit(&self, plan: &Plan, lease_until: Option<Time>) -> Result<Vec<Job>, StageError> {
        // A job's ledger must reserve for the new frames, so it starts the film again itself.
        if plan.lane() == Lane::Bulk {
            return Ok(Vec::new());
        }
        let id = keys::id(&[&plan.id, "successor"]);
        self.store.create(&(keys::history(&plan.source.film.key) + &id), Bytes::new()).await?;
        let successor = self.open(Plan { id, created: self.now(), perception: PERCEPTION, ..plan.clone() }).await?;
        let cause = format!("an earlier release extracted its frames, so the audit {} takes its place", successor.id);
        let mut jobs = self.end_unjudged(plan, Status::Superseded, &cause, lease_until).await?;
        jobs.push(successor.extract());
        Ok(jobs)
    }
}
