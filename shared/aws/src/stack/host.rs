//! What every function sets up when it starts, from the variables that the template gives it.

use super::base_url::{BaseUrl, Guarded};
use super::notices::{self, Webhook};
use super::secrets::{Secret, StoredKey};
use super::{Bucket, MODELS, Queues, Stack};
use crate::{SdkConfig, Signer};
use async_trait::async_trait;
use frameaudit_core::policy::Policy;
use frameaudit_core::time::Time;
use frameaudit_engine::clock;
use frameaudit_engine::hosted::{Api, Authoriser, HostedJudge, HttpTransport, Settings, Transport, key_authoriser};
use frameaudit_engine::service::api::JudgeRequest;
use frameaudit_engine::service::{Announcement, Defaults, Host, Job, JudgeChoice, Lane, Service, Step};
use frameaudit_engine::store::{Scratch, StoreError};
use futures::future::LocalBoxFuture;
use serde_json::json;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

pub struct Function {
    pub service: Service,
    pub stack: Stack,
    pub scratch: Scratch,
    base_url: Option<Arc<BaseUrl>>,
}

/// The template leaves a parameter that was not given empty.
fn variable(name: &str) -> Option<String> {
    std::env::var(format!("FRAMEAUDIT_{name}")).ok().filter(|value| !value.is_empty())
}

fn parsed<T: FromStr<Err: std::fmt::Display>>(name: &str) -> Result<Option<T>, String> {
    variable(name).map(|text| text.parse().map_err(|error| format!("FRAMEAUDIT_{name}: {error}"))).transpose()
}

fn defaults(region: &str) -> Result<Defaults, String> {
    let name = variable("JUDGE");
    let api = Api::ALL.into_iter().find(|api| name.as_deref() == Some(api.name()));
    let at_own_address = match api.zip(variable("BASE_URL")) {
        Some((api, url)) => JudgeChoice::Hosted(Box::new(Settings::new(api, None, &url)?)),
        None => JudgeChoice::Embedded,
    };
    let request =
        JudgeRequest { judge: name, model: variable("MODEL"), price: parsed("PRICE")?, ..JudgeRequest::default() };
    let usual = Policy::default();
    Ok(Defaults {
        judge: request.applied_to(&at_own_address, region)?,
        policy: Policy { fail_under: parsed("FAIL_UNDER")?.unwrap_or(usual.fail_under), ..usual },
        grace: Time::from_millis(parsed::<i64>("GRACE_SECONDS")?.unwrap_or_default() * 1000),
        region: region.to_owned(),
    })
}

impl Function {
    pub fn start() -> LocalBoxFuture<'static, Result<Function, String>> {
        Box::pin(Function::from_environment())
    }

    async fn from_environment() -> Result<Function, String> {
        tracing_subscriber::fmt().json().flatten_event(true).with_span_list(false).with_target(false).init();
        let config = crate::config().await;
        let stack = Stack::at(&config, &variable("ADDRESSES").ok_or("FRAMEAUDIT_ADDRESSES is not set")?)?;
        let secret = |name| variable(name).map(|arn| Secret::new(&config, arn));
        let key = |api, name| secret(name).map(|secret| Arc::new(StoredKey(api, secret)) as Arc<dyn Authoriser>);
        let providers = Api::ALL.map(|api| Provider {
            api,
            authoriser: match api {
                Api::Anthropic => key(api, "ANTHROPIC_KEY_ARN"),
                Api::OpenAi => key(api, "OPENAI_KEY_ARN"),
                Api::Bedrock => Some(Arc::new(Signer::new(&config, "bedrock"))),
            },
            transport: OnceLock::new(),
        });
        let webhook =
            variable("WEBHOOK_URL").zip(secret("WEBHOOK_SECRET_ARN")).map(|(url, secret)| Webhook { url, secret });
        let defaults = defaults(crate::region(&config))?;
        let (store, films) = (Arc::new(stack.state.clone()), Arc::new(stack.films.clone()));
        let base_url = match &defaults.judge {
            JudgeChoice::Hosted(settings)
                if variable("BASE_URL").is_some()
                    && variable("BASE_URL_JUDGE").as_deref() != Some(settings.api.name()) =>
            {
                Some(Arc::new(BaseUrl::new(&settings.base_url, settings.api, store.clone())))
            }
            _ => None,
        };
        let host = Aws {
            config,
            name: variable("STACK").unwrap_or_default(),
            cache: stack.state.clone(),
            queues: stack.queues.clone(),
            providers,
            base_url: base_url.clone(),
            webhook,
        };
        let service = Service::new(store, films, Arc::new(host), clock::system(), defaults);
        let scratch = Scratch::take(&std::env::temp_dir()).map_err(|error| format!("the temporary disk: {error}"))?;
        Ok(Function { service, stack, scratch, base_url })
    }

    /// So that a `BaseUrl` is known as its judge's even if no film is ever audited there.
    pub async fn record_base_url(&self) -> Result<(), StoreError> {
        match &self.base_url {
            Some(base_url) => base_url.first_judge().await.map(drop),
            None => Ok(()),
        }
    }

    /// Copies those of the named weights that the state bucket has to this function's disk, and gives their folder.
    pub async fn fetch_weights(&self, names: &[String]) -> Result<PathBuf, StoreError> {
        let folder = self.scratch.folder.join("models");
        for name in names.iter().filter(|name| !folder.join(name).is_file()) {
            self.stack.state.download(&format!("{MODELS}{name}"), None, &folder.join(name)).await?;
        }
        Ok(folder)
    }
}

struct Provider {
    api: Api,
    authoriser: Option<Arc<dyn Authoriser>>,
    /// Made on first use: reading the system's certificates takes tens of milliseconds.
    transport: OnceLock<Result<Arc<dyn Transport>, String>>,
}

struct Aws {
    config: SdkConfig,
    name: String,
    cache: Bucket,
    queues: Queues,
    providers: [Provider; Api::ALL.len()],
    base_url: Option<Arc<BaseUrl>>,
    webhook: Option<Webhook>,
}

#[async_trait]
impl Host for Aws {
    fn hosted(&self, settings: &Settings) -> Result<HostedJudge, String> {
        let api = settings.api;
        // A server of the deployment's own may need no key.
        let is_own_server = settings.base_url != api.default_base_url("");
        let provider =
            self.providers.iter().find(|known| known.api == api && (known.authoriser.is_some() || is_own_server));
        let provider = provider.ok_or_else(|| format!("this stack has no key for the {} judge", api.name()))?;
        let transport = provider.transport.get_or_init(|| {
            let mut authoriser = provider.authoriser.clone().unwrap_or_else(|| key_authoriser(api, None));
            if let Some(base_url) = self.base_url.clone() {
                authoriser = Arc::new(Guarded { api, authoriser, base_url });
            }
            Ok(Arc::new(HttpTransport::new(api, authoriser)?))
        });
        Ok(HostedJudge::new(settings.clone(), transport.clone()?, Some(Arc::new(self.cache.clone()))))
    }

    async fn announce(&self, verdict: &Announcement) -> Result<(), String> {
        notices::put_event(&self.config, &self.name, verdict).await?;
        if self.webhook.is_none() {
            return Ok(());
        }
        // As a message of its own, so that someone else's server neither keeps the audit open nor misses it.
        self.queues.send(&[Job::new(Lane::Live, Step::Notify { verdict: Box::new(verdict.clone()) })]).await
    }

    async fn notify(&self, verdict: &Announcement) -> Result<(), String> {
        let Some(webhook) = &self.webhook else { return Ok(()) };
        let outcome = webhook.deliver(verdict).await;
        if outcome.is_err() {
            self.measure("WebhookFailures", 1.0);
        }
        outcome.map_err(|cause| format!("the webhook was not delivered: {cause}"))
    }

    async fn has_backlog(&self, lane: Lane) -> Result<bool, String> {
        self.queues.have_backlog(lane).await
    }

    /// In CloudWatch's embedded metric format, which needs no call.
    fn measure(&self, metric: &'static str, value: f64) {
        let metrics = json!([{"Namespace": "frameaudit", "Dimensions": [["Stack"]], "Metrics": [{"Name": metric}]}]);
        let about = json!({"Timestamp": clock::system()().millis(), "CloudWatchMetrics": metrics});
        println!("{}", json!({"_aws": about, "Stack": self.name, metric: value}));
    }
}
