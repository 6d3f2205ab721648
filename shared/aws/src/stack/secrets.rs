//! A secret in Secrets Manager or SSM, read on first use.

use super::json_api::{self, Failure};
use crate::SdkConfig;
use async_trait::async_trait;
use frameaudit_engine::hosted::{Api, Authoriser, TransportError, key_authoriser};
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

    /// While the service is throttling, the last value is used.
    pub async fn value(&self) -> Result<SecretString, Failure> {
        let mut known = self.known.lock().await;
        if let Some((value, _)) = known.as_ref().filter(|(_, read)| read.elapsed() < REMEMBERED_FOR) {
            return Ok(value.clone());
        }
        match (self.read().await, &*known) {
            (Ok(value), _) => Ok(known.insert((value, Instant::now())).0.clone()),
            (Err(failure), Some((last, _))) if failure.may_pass => Ok(last.clone()),
            (Err(failure), _) => Err(Failure { words: format!("{}: {}", self.arn, failure.words), ..failure }),
        }
    }

    async fn read(&self) -> Result<SecretString, Failure> {
        let text = match self.arn.split_once(":parameter").filter(|(head, _)| head.contains(":ssm:")) {
            Some((_, name)) => {
                let request = json!({"Name": name, "WithDecryption": true});
                json_api::call(&self.config, "ssm", "AmazonSSM.GetParameter", &request).await?["Parameter"]["Value"]
                    .clone()
            }
            None => {
                let (target, request) = ("secretsmanager.GetSecretValue", json!({"SecretId": self.arn}));
                json_api::call(&self.config, "secretsmanager", target, &request).await?["SecretString"].clone()
            }
        };
        let text = text.as_str().ok_or(Failure { words: "it holds no text".into(), may_pass: false })?;
        Ok(text.trim().into())
    }
}

pub(super) struct StoredKey(pub Api, pub Secret);

#[async_trait]
impl Authoriser for StoredKey {
    async fn headers(&self, url: &str, json: &[u8]) -> Result<Vec<(String, SecretString)>, TransportError> {
        match self.1.value().await {
            Ok(key) => key_authoriser(self.0, Some(key)).headers(url, json).await,
            Err(Failure { words, may_pass: true }) => Err(TransportError::NotSent(words)),
            Err(Failure { words, .. }) => Err(TransportError::Unauthorised(words)),
        }
    }
}
