//! One HTTP exchange with a provider. Secrets live here and go no further.

use super::Api;
use crate::http;
use async_trait::async_trait;
use bytes::Bytes;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// An answer takes about a kilobyte.
const LARGEST_REPLY: usize = 1 << 20;

#[derive(Default)]
pub struct Reply {
    pub status: u16,
    pub retry_after: Option<Duration>,
    /// Bedrock names its errors in a header.
    pub error_type: String,
    pub body: String,
}

pub enum TransportError {
    /// There are no credentials to send it with.
    Unauthorised(String),
    /// The provider never saw it.
    NotSent(String),
    /// The provider may have done the work.
    Broken(String),
}

#[async_trait]
pub trait Transport: Send + Sync {
    /// The caller limits the time.
    async fn post(&self, url: &str, json: Bytes) -> Result<Reply, TransportError>;
}

#[async_trait]
pub trait Authoriser: Send + Sync {
    /// The headers that authorise posting `json` to `url`.
    async fn headers(&self, url: &str, json: &[u8]) -> Result<Vec<(String, SecretString)>, TransportError>;
}

struct Key(Vec<(String, SecretString)>);

#[async_trait]
impl Authoriser for Key {
    async fn headers(&self, _: &str, _: &[u8]) -> Result<Vec<(String, SecretString)>, TransportError> {
        Ok(self.0.clone())
    }
}

/// A server of one's own may need no key.
pub fn key_authoriser(api: Api, key: Option<SecretString>) -> Arc<dyn Authoriser> {
    let provider = api.provider();
    let value = key.map(|key| format!("{}{}", provider.key_prefix, key.expose_secret()));
    let header = value.map(|value| (provider.key_header.to_owned(), value.into()));
    Arc::new(Key(header.into_iter().collect()))
}

pub struct HttpTransport {
    api: Api,
    client: reqwest::Client,
    authoriser: Arc<dyn Authoriser>,
    /// The user's own, any of which may be a secret.
    headers: Vec<(String, SecretString)>,
}

impl HttpTransport {
    pub fn new(api: Api, authoriser: Arc<dyn Authoriser>) -> Result<HttpTransport, String> {
        let client = http::client_without_redirects()?;
        Ok(HttpTransport { api, client, authoriser, headers: Vec::new() })
    }

    /// Each replaces any header of its name that would be sent.
    pub fn with_headers(self, headers: Vec<(String, SecretString)>) -> Result<HttpTransport, String> {
        header_map(&headers)?;
        Ok(HttpTransport { headers, ..self })
    }
}

#[async_trait]
impl Transport for HttpTransport {
    async fn post(&self, url: &str, json: Bytes) -> Result<Reply, TransportError> {
        let mut secrets = self.authoriser.headers(url, &json).await?;
        secrets.extend(self.headers.iter().cloned());
        let mut request = self.client.post(url).header("content-type", "application/json").body(json);
        for &(name, value) in self.api.provider().headers {
            request = request.header(name, value);
        }
        let request = request.headers(header_map(&secrets).map_err(TransportError::Unauthorised)?);
        let failed = |error: reqwest::Error| match error.is_connect() {
            true => TransportError::NotSent(http::describe(error)),
            false => TransportError::Broken(http::describe(error)),
        };
        let mut response = request.send().await.map_err(failed)?;
        let header = |name: &str| {
            response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned()
        };
        let (retry_after, error_type) = (wait_asked_for(&header("retry-after")), header("x-amzn-errortype"));
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend(chunk);
            if body.len() > LARGEST_REPLY {
                return Err(TransportError::Broken("the reply is longer than 1 MiB".into()));
            }
        }
        // Providers and proxies quote a refused key back. A very short one is a placeholder, and may be any word.
        let keys = secrets
            .iter()
            .map(|(_, secret)| secret.expose_secret().trim_start_matches("Bearer "))
            .filter(|key| key.len() >= 8);
        let body = keys.fold(String::from_utf8_lossy(&body).into_owned(), |body, key| body.replace(key, "[redacted]"));
        Ok(Reply { status: response.status().as_u16(), retry_after, error_type, body })
    }
}

fn header_map(headers: &[(String, SecretString)]) -> Result<HeaderMap, String> {
    let mut map = HeaderMap::new();
    for (name, secret) in headers {
        let header = HeaderName::try_from(name).map_err(|_| format!("`{name}` is not a valid header name"))?;
        let value = HeaderValue::from_str(secret.expose_secret());
        let mut value = value
            .map_err(|_| format!("the key or value for `{name}` has characters that are not allowed in a header"))?;
        value.set_sensitive(true);
        map.insert(header, value);
    }
    Ok(map)
}

/// `Retry-After` is seconds or a date.
fn wait_asked_for(header: &str) -> Option<Duration> {
    let seconds = header.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| httpdate::parse_http_date(header).ok()?.duration_since(SystemTime::now()).ok())
}
