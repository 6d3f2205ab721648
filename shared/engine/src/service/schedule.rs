//! The scheduler's step, once a minute: no audit stays open for ever, and bulk jobs move on.

use super::lease::Lease;
use super::{Job, Lane, Plan, Service, keys};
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
/// The longest that an audit may wait in queues without a reminder. SQS keeps a message for four days.
const LONGEST_DELAY: Time = Time::from_millis(4 * 24 * 3_600_000);
/// A long film takes a wait for its script and four rounds. Many more mean that its extractors crash.
const USUAL_EXTRACTORS: u32 = 8;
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
    /// Time that does not count towards reminders, because its work was waiting in a queue or under way.
    #[serde(default)]
    delay: Time,
}

impl Open {
    fn next_reminder(&self) -> Time {
        self.opened + self.delay + PATIENCE * (i64::from(self.reminders) + 1)
    }

    pub fn is_overdue(&self) -> bool {
        self.reminders > 0 || self.delay > Time::ZERO
    }
}

impl Document for Open {
    const KIND: &'static str = "marker of an open audit";
}

impl Service {
    /// Stores the plan, or adopts the one that is there. The marker goes first, so no plan is ever without one.
    pub(super) async fn open(&self, plan: Plan) -> Result<Plan, StageError> {
        let (id, film) = (plan.id.clone(), plan.source.film.key.clone());
        let marker = Open { version: Open::VERSION, id, film, opened: plan.created, reminders: 0, delay: Time::ZERO };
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
        let overdue: Vec<&Open> = open.iter().filter(|audit| now > audit.next_reminder()).collect();
        let has_backlog = !overdue.is_empty() && self.has_backlog(Lane::Live).await;
        let reminders: Vec<_> = overdue.iter().map(|audit| self.remind(audit, has_backlog)).collect();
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

    /// Queues that cannot be asked count as empty, so that every audit still ends.
    pub(super) async fn has_backlog(&self, lane: Lane) -> bool {
        self.despite(self.host.has_backlog(lane).await.map_err(StageError::Unavailable)).unwrap_or(false)
    }

    async fn is_being_extracted(&self, audit: &str) -> Result<bool, StageError> {
        let lease: Lease = self.store.load(&keys::extractor(audit)).await?.unwrap_or_default();
        Ok(lease.until > self.now() && lease.holders <= USUAL_EXTRACTORS)
    }

    async fn remind(&self, audit: &Open, has_backlog: bool) -> Result<Vec<Job>, StageError> {
        let key = keys::open(&audit.id);
        let Some(plan) = self.store.load::<Plan>(&keys::plan(&audit.id)).await? else {
            self.store.delete(&key).await?;
            return Ok(vec![Job::arrived(&audit.film)]);
        };
        tracing::warn!(audit = audit.id, reminders = audit.reminders, "the audit is overdue");
        // Its work is not known to be lost, and sending that again would only lengthen the queue.
        if audit.delay < LONGEST_DELAY && (has_backlog || self.is_being_extracted(&audit.id).await?) {
            let delay = audit.delay + PATIENCE;
            let put_off = |stored: &mut Option<Open>| stored.iter_mut().for_each(|open| open.delay = delay);
            self.store.update(&key, put_off).await?;
            return Ok(Vec::new());
        }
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
