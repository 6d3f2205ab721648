//! One signed call to an AWS service that speaks JSON. Three single calls are not worth three more SDKs.

use crate::{SdkConfig, Signer, region};
use frameaudit_engine::http;
use serde_json::Value;
use std::time::Duration;

pub(super) async fn call(
    config: &SdkConfig,
    service: &'static str,
    target: &str,
    request: &Value,
) -> Result<Value, String> {
    let domain = if region(config).starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
    let url =
        config.endpoint_url().map_or_else(|| format!("https://{service}.{}.{domain}/", region(config)), str::to_owned);
    let headers = [("content-type", "application/x-amz-json-1.1"), ("x-amz-target", target)];
    let request = Signer::new(config, service).request("POST", &url, &headers, request.to_string()).await?;
    let response = request.timeout(Duration::from_secs(10)).send().await.map_err(http::describe)?;
    let status = response.status();
    let reply: Value = response.json().await.unwrap_or_default();
    match status.is_success() {
        true => Ok(reply),
        false => Err(format!("{target} answered {status} {}", reply["__type"].as_str().unwrap_or_default())),
    }
}
