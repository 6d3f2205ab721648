//! Signed calls to AWS services that speak JSON. A few single calls are not worth as many more SDKs.

use crate::{SdkConfig, Signer, region};
use frameaudit_engine::http;
use serde_json::Value;
use std::time::Duration;

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(200);

pub(super) struct Failure {
    pub words: String,
    /// It was throttled, or the service or the network failed.
    pub may_pass: bool,
}

impl From<Failure> for String {
    fn from(failure: Failure) -> String {
        failure.words
    }
}

fn endpoint(config: &SdkConfig, service: &str) -> String {
    let domain = if region(config).starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
    let own = config.endpoint_url().map(|url| url.trim_end_matches('/').to_owned());
    own.unwrap_or_else(|| format!("https://{service}.{}.{domain}", region(config)))
}

/// An operation of a service that names it in a header.
pub(super) async fn call(
    config: &SdkConfig,
    service: &'static str,
    target: &str,
    request: &Value,
) -> Result<Value, Failure> {
    let (signer, url) = (Signer::new(config, service), endpoint(config, service) + "/");
    let headers = [("content-type", "application/x-amz-json-1.1"), ("x-amz-target", target)];
    let mut attempts = 1;
    loop {
        match send(signer.request("POST", &url, &headers, request.to_string()).await, target).await {
            Err(failure) if failure.may_pass && attempts < ATTEMPTS => attempts += 1,
            outcome => return outcome,
        }
        tokio::time::sleep(FIRST_PAUSE * attempts).await;
    }
}

pub(super) async fn get(config: &SdkConfig, service: &'static str, path: &str) -> Result<Value, Failure> {
    let url = endpoint(config, service) + path;
    send(Signer::new(config, service).request("GET", &url, &[], String::new()).await, path).await
}

async fn send(request: Result<reqwest::RequestBuilder, String>, name: &str) -> Result<Value, Failure> {
    let request = request.map_err(|words| Failure { words, may_pass: false })?;
    let response = request.timeout(Duration::from_secs(10)).send().await;
    let response = response.map_err(|error| Failure { words: http::describe(error), may_pass: true })?;
    let status = response.status();
    let reply: Value = response.json().await.unwrap_or_default();
    if status.is_success() {
        return Ok(reply);
    }
    let kind = reply["__type"].as_str().unwrap_or_default();
    // These services answer 400 when they throttle.
    let may_pass = status.is_server_error() || status.as_u16() == 429 || kind.contains("Throttl");
    Err(Failure { words: format!("{name} answered {status} {kind}"), may_pass })
}
