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

#[cfg(test)]
mod tests {
    use super::*;
    use axum::http::StatusCode;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[tokio::test]
    async fn a_throttled_read_is_tried_again_and_never_taken_for_a_bad_key() {
        let requests = Arc::new(AtomicUsize::new(0));
        let service = axum::Router::new().fallback(async move || match requests.fetch_add(1, Ordering::Relaxed) {
            ..5 => (StatusCode::BAD_REQUEST, r#"{"__type": "ThrottlingException"}"#),
            _ => (StatusCode::OK, r#"{"SecretString": "sk-test"}"#),
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, service).into_future());
        let keys = aws_credential_types::Credentials::new("test", "test", None, None, "test");
        let keys = aws_credential_types::provider::SharedCredentialsProvider::new(keys);
        let config = SdkConfig::builder().credentials_provider(keys).endpoint_url(url).build();

        let key = StoredKey(Api::Anthropic, Secret::new(&config, "arn".into()));
        assert!(matches!(key.headers("", &[]).await, Err(TransportError::NotSent(_))));
        assert!(key.headers("", &[]).await.is_ok());
    }
}
