//! Keeps one provider's key from another's address.
//!
//! A deployment keeps any parameter that it is not given, so a `BaseUrl` outlives the judge that it was meant for. The
//! state bucket remembers that judge, and no other sends anything there unless `BaseUrlJudge` says that it may.

use async_trait::async_trait;
use frameaudit_core::document::{Document, digest};
use frameaudit_engine::hosted::{Api, Authoriser, TransportError};
use frameaudit_engine::store::{Store, StoreError};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tokio::sync::OnceCell;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct FirstUse {
    version: u32,
    judge: Api,
}

impl Document for FirstUse {
    const KIND: &'static str = "record of a base URL";
}

/// The deployment's `BaseUrl`, where nothing says which judge it is for.
pub(super) struct BaseUrl {
    url: String,
    api: Api,
    store: Arc<dyn Store>,
    first_judge: OnceCell<Api>,
}

impl BaseUrl {
    pub fn new(url: &str, api: Api, store: Arc<dyn Store>) -> BaseUrl {
        BaseUrl { url: url.trim_end_matches("/v1").to_owned(), api, store, first_judge: OnceCell::new() }
    }

    /// Records the deployment's own judge, if no other has had this address.
    pub async fn first_judge(&self) -> Result<Api, StoreError> {
        let key = format!("base-urls/{}.json", digest(&[self.url.as_bytes()]));
        let own = FirstUse { version: FirstUse::VERSION, judge: self.api };
        let record =
            || self.store.update(&key, |stored: &mut Option<FirstUse>| stored.get_or_insert(own.clone()).judge);
        self.first_judge.get_or_try_init(record).await.copied()
    }
}

pub(super) struct Guarded {
    pub api: Api,
    pub authoriser: Arc<dyn Authoriser>,
    pub base_url: Arc<BaseUrl>,
}

#[async_trait]
impl Authoriser for Guarded {
    async fn headers(&self, url: &str, json: &[u8]) -> Result<Vec<(String, SecretString)>, TransportError> {
        if url.starts_with(&self.base_url.url) {
            let first =
                self.base_url.first_judge().await.map_err(|error| TransportError::NotSent(error.to_string()))?;
            if first != self.api {
                let (first, own) = (first.name(), self.api.name());
                return Err(TransportError::Unauthorised(format!(
                    "BaseUrl was set for the {first} judge. Deploy with BaseUrl=\"\", or with BaseUrlJudge={own} if that \
                     server may have this judge's key"
                )));
            }
        }
        self.authoriser.headers(url, json).await
    }
}

#[test]
fn the_stored_sample_opens() {
    let sample = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/samples/base-url-v1.json")).unwrap();
    assert_eq!(FirstUse::from_json(&sample).unwrap().judge, Api::OpenAi);
}
