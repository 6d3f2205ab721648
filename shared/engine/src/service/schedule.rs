//! The scheduler's step, once a minute: no audit stays open for ever, and bulk jobs move on.

use super::{Job, Plan, Service, keys};
use crate::stages::StageError;
use frameaudit_core::document::Document;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Status;
use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};

/// Between two reminders. An extractor may take 15 minutes.
pub(super) const PATIENCE: Time = Time::from_millis(20 * 60_000);
/// The first reminders send lost work again. The next ask for a verdict on what exists. Then the scheduler gives up.
pub(super) const RESENDS: u32 = 2;
pub(super) const REMINDERS: u32 = 5;
/// More resends, which make a day in all, for an audit whose provider is down.
const OUTAGE_RESENDS: u32 = 69;
/// Bulk work admits no film while this many uploads have waited this long.
const BACKLOG: usize = 10;
const LONG_WAIT: Time = Time::from_millis(3 * 60_000);
const AUDITS_AT_ONCE: usize = 32;

/// Marks an audit that has yet to end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Open {
    version: u32,
    pub id: String,
    pub film: String,
    pub opened: Time,
    pub reminders: u32,
}

impl Document for Open {
    const KIND: &'static str = "marker of an open audit";
}

impl Service {
    /// Stores the plan, or adopts the one that is there. The marker goes first, so no plan is ever without one.
    pub(super) async fn open(&self, plan: Plan) -> Result<Plan, StageError> {
        let (id, film) = (plan.id.clone(), plan.source.film.key.clone());
        let marker = Open { version: Open::VERSION, id, film, opened: plan.created, reminders: 0 };
        self.store.create(&keys::open(&plan.id), marker.to_json().into()).await?;
        Ok(self.store.create_or_adopt(&keys::plan(&plan.id), plan).await?)
    }

    pub(super) async fn open_audits(&self, most: usize) -> Result<Vec<Open>, StageError> {
        let keys = self.store.list(keys::OPEN).await?;
        let reads: Vec<_> = keys.iter().take(most).map(|key| self.store.load::<Open>(key)).collect();
        let markers: Vec<_> = stream::iter(reads).buffered(AUDITS_AT_ONCE).collect().await;
        Ok(markers.into_iter().filter_map(|marker| self.despite(marker.map_err(StageError::from))?).collect())
    }

    /// One audit's or job's trouble is logged, and holds up no other.
    pub async fn tick(&self) -> Result<Vec<Job>, StageError> {
        let (open, now) = (self.open_audits(usize::MAX).await?, self.now());
        let overdue = open.iter().filter(|audit| now > audit.opened + PATIENCE * (i64::from(audit.reminders) + 1));
        let reminders: Vec<_> = overdue.map(|audit| self.remind(audit)).collect();
        self.host.measure("OverdueAudits", reminders.len() as f64);
        let mut outcomes: Vec<_> = stream::iter(reminders).buffer_unordered(AUDITS_AT_ONCE).collect().await;
        let uploads_wait =
            open.iter().filter(|audit| now - audit.opened > LONG_WAIT + self.defaults.grace).count() >= BACKLOG;
        for marker in self.store.list(keys::ACTIVE).await? {
            outcomes.push(self.tend(&marker, uploads_wait).await);
        }
        self.despite(self.migrate().await);
        Ok(outcomes.into_iter().filter_map(|outcome| self.despite(outcome)).flatten().collect())
    }

    pub(super) fn despite<T>(&self, outcome: Result<T, StageError>) -> Option<T> {
        let log = |error: &StageError| {
            tracing::error!(%error, "left for the next tick");
            self.host.measure("SchedulerErrors", 1.0);
        };
        outcome.inspect_err(log).ok()
    }

    async fn remind(&self, audit: &Open) -> Result<Vec<Job>, StageError> {
        let key = keys::open(&audit.id);
        let Some(plan) = self.store.load::<Plan>(&keys::plan(&audit.id)).await? else {
            self.store.delete(&key).await?;
            return Ok(vec![Job::arrived(&audit.film)]);
        };
        tracing::warn!(audit = audit.id, reminders = audit.reminders, "the audit is overdue");
        let count = |stored: &mut Option<Open>| stored.iter_mut().for_each(|open| open.reminders = audit.reminders + 1);
        self.store.update(&key, count).await?;
        let is_outage = self.trouble(&audit.id).await?.is_some_and(|trouble| trouble.is_outage);
        let counted = if is_outage { audit.reminders.saturating_sub(OUTAGE_RESENDS) } else { audit.reminders };
        match counted {
            ..RESENDS => Ok(vec![plan.extract()]),
            RESENDS..REMINDERS => Ok(vec![plan.collect()]),
            _ => self.end_unjudged(&plan, Status::Failed, "the audit did not finish in time", None).await,
        }
    }
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<Open>("open");
}
