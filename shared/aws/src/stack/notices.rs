//! Telling the render pipeline that a verdict is ready.

use super::json_api;
use super::secrets::Secret;
use crate::SdkConfig;
use base64::{Engine, engine::general_purpose::STANDARD};
use frameaudit_engine::service::Announcement;
use frameaudit_engine::{clock, http};
use hmac::{Hmac, KeyInit, Mac};
use secrecy::ExposeSecret;
use serde_json::json;
use std::time::Duration;

const WEBHOOK_ATTEMPTS: u64 = 3;

pub(super) async fn put_event(config: &SdkConfig, stack: &str, verdict: &Announcement) -> Result<(), String> {
    let mut detail = json!(verdict);
    detail["stack"] = stack.into();
    let request =
        json!({"Entries": [{"Source": "frameaudit", "DetailType": "Verdict Ready", "Detail": detail.to_string()}]});
    let reply = json_api::call(config, "events", "AWSEvents.PutEvents", &request).await?;
    reply["Entries"][0]["ErrorCode"]
        .as_str()
        .map_or(Ok(()), |code| Err(format!("EventBridge refused the event: {code}")))
}

pub(super) struct Webhook {
    pub url: String,
    pub secret: Secret,
}

/// As Standard Webhooks defines it.
fn signature(secret: &str, id: &str, timestamp: i64, body: &str) -> String {
    let key = secret.strip_prefix("whsec_").and_then(|key| STANDARD.decode(key).ok()).unwrap_or_else(|| secret.into());
    let mut mac = Hmac::<sha2::Sha256>::new_from_slice(&key).expect("HMAC takes a key of any length");
    mac.update(format!("{id}.{timestamp}.{body}").as_bytes());
    format!("v1,{}", STANDARD.encode(mac.finalize().into_bytes()))
}

impl Webhook {
    pub async fn deliver(&self, verdict: &Announcement) -> Result<(), String> {
        let (body, timestamp) = (json!(verdict).to_string(), clock::system()().millis() / 1000);
        let signature = signature(self.secret.value().await?.expose_secret(), &verdict.audit, timestamp, &body);
        let client = http::client_without_redirects()?;
        let mut trouble = String::new();
        for attempt in 0..WEBHOOK_ATTEMPTS {
            tokio::time::sleep(Duration::from_secs(attempt)).await;
            let request =
                client.post(&self.url).header("content-type", "application/json").header("webhook-id", &verdict.audit);
            let request = request.header("webhook-timestamp", timestamp).header("webhook-signature", &signature);
            trouble = match request.body(body.clone()).timeout(Duration::from_secs(5)).send().await {
                Ok(response) if response.status().is_success() => return Ok(()),
                Ok(response) => format!("it answered {}", response.status()),
                Err(error) => http::describe(error),
            };
        }
        Err(trouble)
    }
}

#[cfg(test)]
mod tests {
    /// The example that the standard's own libraries are tested with.
    #[test]
    fn the_signature_is_the_standard_one() {
        let (secret, id) = ("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek");
        let signature = super::signature(secret, id, 1_614_265_330, r#"{"test": 2432232314}"#);
        assert_eq!(signature, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    }
}
