//! Why an audit is not moving on: the last error that one of its steps met.

use super::{Lane, Plan, Service, keys};
use crate::stages::StageError;
use crate::store::StoreError;
use frameaudit_core::document::Document;
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Trouble {
    version: u32,
    pub reason: String,
    /// The provider has been down or busy, which is worth waiting for.
    pub is_outage: bool,
}

impl Document for Trouble {
    const KIND: &'static str = "note of trouble";
}

impl Service {
    pub(super) async fn note_trouble(&self, plan: &Plan, error: &StageError) {
        if plan.lane() == Lane::Bulk || matches!(error, StageError::Deferred) {
            return;
        }
        let is_outage = matches!(error, StageError::JudgeBusy(_));
        let trouble = Trouble { version: Trouble::VERSION, reason: error.to_string(), is_outage };
        let note = |stored: &mut Option<Trouble>| {
            let was_outage = stored.as_ref().is_some_and(|earlier| earlier.is_outage);
            *stored = Some(Trouble { is_outage: is_outage || was_outage, ..trouble.clone() });
        };
        // The step has failed already, and will be tried again.
        let _ = self.store.update(&keys::trouble(&plan.id), note).await;
    }

    pub(super) async fn trouble(&self, audit: &str) -> Result<Option<Trouble>, StoreError> {
        self.store.load(&keys::trouble(audit)).await
    }
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<Trouble>("trouble");
}
