//! frameaudit's side of AWS.
//!
//! This crate is internal to frameaudit, and has no stable API.

mod signing;
#[cfg(feature = "stack")]
pub mod stack;

pub use aws_config::SdkConfig;
pub use signing::Signer;

use aws_config::{BehaviorVersion, timeout::TimeoutConfig};
use std::time::Duration;

/// From the environment, profiles and roles, as every AWS tool does.
pub async fn config() -> SdkConfig {
    // By default the SDK limits only connecting, so a stalled reply would hang until the function's own timeout.
    let limits =
        TimeoutConfig::builder().connect_timeout(Duration::from_secs(5)).read_timeout(Duration::from_secs(30)).build();
    aws_config::defaults(BehaviorVersion::latest()).timeout_config(limits).load().await
}

pub fn region(config: &SdkConfig) -> &str {
    config.region().map_or("us-east-1", AsRef::as_ref)
}
