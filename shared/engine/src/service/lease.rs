//! Keeps a step of an audit to one process at a time, however often its message is delivered.

use super::Service;
use crate::store::StoreError;
use frameaudit_core::document::Document;
use frameaudit_core::time::Time;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Lease {
    version: u32,
    token: String,
    /// When its holder's invocation will be over, whatever becomes of it.
    pub until: Time,
    /// Invocations that have held it.
    #[serde(default)]
    pub holders: u32,
}

impl Document for Lease {
    const KIND: &'static str = "lease";
}

impl Service {
    /// Says whether `token` has the lease now. It has not while another process holds it.
    pub(super) async fn take_lease(&self, key: &str, token: &str, until: Time) -> Result<bool, StoreError> {
        let take = |stored: &mut Option<Lease>| {
            let last = stored.clone().unwrap_or_default();
            // A write that was retried has met itself.
            if last.token == token {
                return true;
            }
            if last.until > self.now() {
                return false;
            }
            *stored =
                Some(Lease { version: Lease::VERSION, token: token.to_owned(), until, holders: last.holders + 1 });
            true
        };
        self.store.update(key, take).await
    }

    pub(super) async fn release_lease(&self, key: &str, token: &str) {
        let release = |stored: &mut Option<Lease>| {
            if let Some(lease) = stored
                && lease.token == token
            {
                lease.until = Time::ZERO;
            }
        };
        // If this fails, the lease runs out by itself.
        let _ = self.store.update(key, release).await;
    }
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<Lease>("publisher");
}
