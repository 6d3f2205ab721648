//! A deployed stack: its buckets, its queues, and what its functions run on.

mod base_url;
mod batch;
mod bucket;
mod events;
mod host;
mod json_api;
mod notices;
mod queues;
mod secrets;

pub use batch::serve_queue;
pub use bucket::Bucket;
pub use host::Function;
pub use queues::{DeadLetter, Queues};

use crate::SdkConfig;
use async_trait::async_trait;
use frameaudit_engine::service::api::Links;
use frameaudit_engine::store::StoreError;
use serde::Deserialize;
use serde_json::json;

/// Where a stack's parts are. The template gives this to the functions, and stores it for the command line.
#[derive(Deserialize)]
struct Addresses {
    films_bucket: String,
    state_bucket: String,
    dead_letters_url: String,
    #[serde(default)]
    api_url: String,
    #[serde(flatten)]
    parameters: Parameters,
}

/// Those of the template's that the command line needs. A stack of the first release gives none.
#[derive(Clone, Deserialize)]
pub struct Parameters {
    pub judge: Option<String>,
    pub concurrency: Option<u64>,
    pub bulk_concurrency: Option<u64>,
}

#[derive(Clone)]
pub struct Stack {
    pub films: Bucket,
    pub state: Bucket,
    pub queues: Queues,
    pub api_url: String,
    pub parameters: Parameters,
}

/// Where the embedded judge's weights are in the state bucket.
pub const MODELS: &str = "models/";

impl Stack {
    fn at(config: &SdkConfig, addresses: &str) -> Result<Stack, String> {
        let addresses: Addresses = serde_json::from_str(addresses)
            .map_err(|error| format!("the stack's addresses cannot be read: {error}"))?;
        let s3 = bucket::client(config);
        Ok(Stack {
            films: Bucket::new(&s3, addresses.films_bucket),
            state: Bucket::new(&s3, addresses.state_bucket),
            queues: Queues::new(config, addresses.dead_letters_url),
            api_url: addresses.api_url,
            parameters: addresses.parameters,
        })
    }

    pub async fn named(config: &SdkConfig, name: &str) -> Result<Stack, String> {
        let request = json!({"Name": format!("/frameaudit/{name}")});
        let reply = json_api::call(config, "ssm", "AmazonSSM.GetParameter", &request).await;
        let reply = reply
            .map_err(|cause| format!("the stack {name} was not found in {}: {}", crate::region(config), cause.words))?;
        Stack::at(config, reply["Parameter"]["Value"].as_str().unwrap_or_default())
    }
}

/// How many functions the account may run at once in this region, besides those that it has reserved.
pub async fn lambda_quota(config: &SdkConfig) -> Result<u64, String> {
    let settings = json_api::get(config, "lambda", "/2016-08-19/account-settings").await?;
    settings["AccountLimit"]["UnreservedConcurrentExecutions"].as_u64().ok_or("Lambda named no quota".into())
}

#[async_trait]
impl Links for Stack {
    async fn to_state(&self, key: &str) -> Result<String, StoreError> {
        self.state.link(key).await
    }

    async fn to_film(&self, key: &str) -> Result<String, StoreError> {
        self.films.link(key).await
    }
}
