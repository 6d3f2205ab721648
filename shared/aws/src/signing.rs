//! Signature Version 4, with credentials from the AWS chain.

use async_trait::async_trait;
use aws_config::SdkConfig;
use aws_credential_types::Credentials;
use aws_credential_types::provider::ProvideCredentials;
use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4::SigningParams;
use frameaudit_engine::hosted::{Authoriser, TransportError};
use frameaudit_engine::http;
use secrecy::{ExposeSecret, SecretString};
use std::time::{Duration, SystemTime};
use tokio::sync::Mutex;

/// Credentials are renewed this long before they expire.
const MARGIN: Duration = Duration::from_secs(120);

pub struct Signer {
    config: SdkConfig,
    service: &'static str,
    credentials: Mutex<Option<Credentials>>,
}

impl Signer {
    pub fn new(config: &SdkConfig, service: &'static str) -> Signer {
        Signer { config: config.clone(), service, credentials: Mutex::default() }
    }

    async fn credentials(&self) -> Result<Credentials, String> {
        let mut known = self.credentials.lock().await;
        if let Some(valid) =
            known.as_ref().filter(|known| known.expiry().is_none_or(|end| end > SystemTime::now() + MARGIN))
        {
            return Ok(valid.clone());
        }
        let provider = self.config.credentials_provider().ok_or("there are no AWS credentials")?;
        let fresh =
            provider.provide_credentials().await.map_err(|error| format!("there are no AWS credentials ({error})"))?;
        Ok(known.insert(fresh).clone())
    }

    /// A signed request, ready to send.
    pub async fn request(
        &self,
        method: &str,
        url: &str,
        headers: &[(&str, &str)],
        body: String,
    ) -> Result<reqwest::RequestBuilder, String> {
        let signature = self.sign(method, url, headers, body.as_bytes()).await?;
        let client = http::client_without_redirects()?;
        let request =
            client.request(method.parse().map_err(|_| format!("{method} is no HTTP method"))?, url).body(body);
        let signature = signature.iter().map(|(name, value)| (name.as_str(), value.expose_secret()));
        Ok(signature.chain(headers.iter().copied()).fold(request, |request, (name, value)| request.header(name, value)))
    }

    /// The headers that sign this request.
    async fn sign(
        &self,
        method: &str,
        url: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Vec<(String, SecretString)>, String> {
        let (identity, region) = (self.credentials().await?.into(), crate::region(&self.config));
        let parameters = SigningParams::builder().identity(&identity).region(region).name(self.service);
        let parameters = parameters
            .time(SystemTime::now())
            .settings(SigningSettings::default())
            .build()
            .map_err(|error| error.to_string())?;
        let signed = SignableRequest::new(method, url, headers.iter().copied(), SignableBody::Bytes(body))
            .and_then(|request| sign(request, &parameters.into()));
        let signed = signed.map_err(|error| error.to_string())?;
        Ok(signed.output().headers().map(|(name, value)| (name.to_owned(), value.into())).collect())
    }
}

#[async_trait]
impl Authoriser for Signer {
    async fn headers(&self, url: &str, json: &[u8]) -> Result<Vec<(String, SecretString)>, TransportError> {
        self.sign("POST", url, &[], json).await.map_err(TransportError::Unauthorised)
    }
}
