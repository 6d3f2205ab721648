//! What every frame of an audit needs. It never changes and grows with the film, so it is read once and kept.

use super::preparing::Prepared;
use super::{Service, keys};
use crate::stages::StageError;
use frameaudit_core::judging::manifest::Manifest;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A process works on the frames of only a few films at a time.
const AUDITS_KEPT: usize = 8;

pub(super) struct Opened {
    audit: String,
    pub prepared: Prepared,
    pub manifest: Manifest,
}

/// Latest first.
#[derive(Default)]
pub(super) struct Recent(Mutex<VecDeque<Arc<Opened>>>);

impl Recent {
    fn lock(&self) -> MutexGuard<'_, VecDeque<Arc<Opened>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Service {
    pub(super) async fn opened(&self, audit: &str) -> Result<Arc<Opened>, StageError> {
        if let Some(kept) = self.opened.lock().iter().find(|opened| opened.audit == audit) {
            return Ok(kept.clone());
        }
        let prepared: Prepared = self.store.load_required(&keys::prepared(audit)).await?;
        let manifest = self.manifest(&prepared).await?;
        let opened = Arc::new(Opened { audit: audit.to_owned(), prepared, manifest });
        let mut recent = self.opened.lock();
        recent.retain(|other| other.audit != audit);
        recent.push_front(opened.clone());
        recent.truncate(AUDITS_KEPT);
        Ok(opened)
    }
}
