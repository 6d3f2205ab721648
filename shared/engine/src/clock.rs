//! The time of day, behind a function so that a simulation can supply its own.

use frameaudit_core::time::Time;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

/// Gives the time since the Unix epoch.
pub type Clock = Arc<dyn Fn() -> Time + Send + Sync>;

pub fn system() -> Clock {
    Arc::new(|| Time::from_millis(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64))
}
