//! When a provider pushes back, bulk work stands aside.

use super::{Job, JudgeChoice, Lane, Plan, Service, keys};
use crate::stages::StageError;
use crate::store::StoreError;
use frameaudit_core::document::Document;
use frameaudit_core::judging::observation::Provenance;
use frameaudit_core::time::Time;
use serde::{Deserialize, Serialize};

const FIRST_PAUSE: Time = Time::from_millis(5000);
const LONGEST_PAUSE: Time = Time::from_millis(15 * 60_000);
/// Pushback within this long of a pause's end doubles the pause. The scheduler resumes work up to a minute late.
const SAME_SPELL: Time = Time::from_millis(3 * 60_000);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Pause {
    version: u32,
    pub until: Time,
    length: Time,
    pub reason: String,
}

impl Document for Pause {
    const KIND: &'static str = "pause";
}

/// One model's trouble, such as a mistyped name, is not another's.
fn key(judge: &JudgeChoice) -> String {
    let Provenance { judge, model, .. } = judge.provenance();
    keys::pause(&format!("{judge}-{}", keys::id(&[&model.unwrap_or_default()])))
}

impl Service {
    /// The last pause of this judge, which may be over.
    pub(super) async fn last_pause(&self, judge: &JudgeChoice) -> Result<Option<Pause>, StoreError> {
        self.store.load(&key(judge)).await
    }

    /// For someone who has mended the cause.
    pub async fn end_pause(&self, judge: &JudgeChoice) -> Result<(), StoreError> {
        self.store.delete(&key(judge)).await
    }

    /// A bulk job that must pause is dropped, and the ledger sends it again afterwards.
    pub(super) async fn must_pause(&self, plan: &Plan) -> Result<bool, StoreError> {
        Ok(plan.lane() == Lane::Bulk
            && self.last_pause(&plan.judge).await?.is_some_and(|pause| pause.until > self.now()))
    }

    /// Starts a pause if `outcome` is the provider's pushback.
    pub(super) async fn heed(
        &self,
        plan: &Plan,
        outcome: Result<Vec<Job>, StageError>,
    ) -> Result<Vec<Job>, StageError> {
        let (reason, least, metric) = match &outcome {
            Err(StageError::JudgeBusy(cause)) => (cause, FIRST_PAUSE, "ProviderBusy"),
            Err(StageError::JudgeStopped(cause)) => (cause, LONGEST_PAUSE, "ProviderStopped"),
            _ => return outcome,
        };
        self.host.measure(metric, 1.0);
        let now = self.now();
        let lengthen = |stored: &mut Option<Pause>| {
            let length = match stored {
                Some(pause) if pause.until > now && pause.length >= least => return,
                Some(pause) if now - pause.until < SAME_SPELL => (pause.length * 2).clamp(least, LONGEST_PAUSE),
                _ => least,
            };
            *stored = Some(Pause { version: Pause::VERSION, until: now + length, length, reason: reason.clone() });
        };
        self.store.update(&key(&plan.judge), lengthen).await?;
        outcome
    }
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<Pause>("pause");
}
