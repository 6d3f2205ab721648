//! A secret in Secrets Manager or SSM, read on first use.

use super::json_api;
use crate::SdkConfig;
use async_trait::async_trait;
use frameaudit_engine::hosted::{Api, Authoriser, key_authoriser};
use secrecy::SecretString;
use serde_json::json;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;

/// How long a rotated key may still be used.
const REMEMBERED_FOR: Duration = Duration::from_secs(300);

pub(super) struct Secret {
    config: SdkConfig,
    arn: String,
    known: Mutex<Option<(SecretString, Instant)>>,
}

impl Secret {
    pub fn new(config: &SdkConfig, arn: String) -> Secret {
        Secret { config: config.clone(), arn, known: Mutex::default() }
    }

    pub async fn value(&self) -> Result<SecretString, String> {
        let mut known = self.known.lock().await;
        if let Some((value, _)) = known.as_ref().filter(|(_, read)| read.elapsed() < REMEMBERED_FOR) {
            return Ok(value.clone());
        }
        let (service, target, request, field) =
            match self.arn.split_once(":parameter").filter(|(head, _)| head.contains(":ssm:")) {
                Some((_, name)) => {
                    ("ssm", "AmazonSSM.GetParameter", json!({"Name": name, "WithDecryption": true}), "/Parameter/Value")
                }
                None => {
                    ("secretsmanager", "secretsmanager.GetSecretValue", json!({"SecretId": self.arn}), "/SecretString")
                }
            };
        let reply = json_api::call(&self.config, service, target, &request)
            .await
            .map_err(|cause| format!("{}: {cause}", self.arn))?;
        let text = reply
            .pointer(field)
            .and_then(|value| value.as_str())
            .ok_or_else(|| format!("{} holds no text", self.arn))?;
        Ok(known.insert((text.trim().into(), Instant::now())).0.clone())
    }
}

pub(super) struct StoredKey(pub Api, pub Secret);

#[async_trait]
impl Authoriser for StoredKey {
    async fn headers(&self, url: &str, json: &[u8]) -> Result<Vec<(String, SecretString)>, String> {
        key_authoriser(self.0, Some(self.1.value().await?)).headers(url, json).await
    }
}
