//! The HTTP API, apart from any server. `infra/openapi.json` describes it, and a test keeps the two alike.

mod audits;
mod rescores;
mod verdicts;

use super::{Job, JudgeChoice, Service, keys};
use crate::hosted::{Api, Settings};
use crate::meter::token;
use crate::stages::StageError;
use crate::store::StoreError;
use async_trait::async_trait;
use frameaudit_core::cost::money::Price;
use frameaudit_core::time::Time;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// S3's limit on a key.
const LONGEST_KEY: usize = 1024;
/// A scorer's invocation lasts 300 s.
const LONGEST_CALL: Time = Time::from_millis(280_000);

#[derive(Default)]
pub struct Request {
    pub method: String,
    /// Percent-decoded.
    pub path: String,
    /// Likewise.
    pub query: BTreeMap<String, String>,
    pub idempotency_key: Option<String>,
    pub body: String,
}

pub struct Response {
    pub status: u16,
    pub body: Value,
    /// To be sent before the response is.
    pub jobs: Vec<Job>,
}

/// Time-limited addresses.
#[async_trait]
pub trait Links: Send + Sync {
    async fn to_state(&self, key: &str) -> Result<String, StoreError>;
    async fn to_film(&self, key: &str) -> Result<String, StoreError>;
}

struct Refusal {
    status: u16,
    code: &'static str,
    message: String,
    /// The audit that the caller should wait for.
    audit: Option<String>,
}

impl Refusal {
    fn new(status: u16, code: &'static str, message: impl ToString) -> Refusal {
        Refusal { status, code, message: message.to_string(), audit: None }
    }

    fn bad_request(message: impl ToString) -> Refusal {
        Refusal::new(400, "bad_request", message)
    }

    fn not_found(what: &str) -> Refusal {
        Refusal::new(404, "not_found", format!("there is no such {what}"))
    }

    fn key_reused() -> Refusal {
        Refusal::new(409, "idempotency_key_reused", "this Idempotency-Key was used for another request")
    }
}

impl<E: Into<StageError>> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        match error.into() {
            StageError::Refused(message) => Refusal::bad_request(message),
            error => {
                tracing::error!(%error, "a request failed");
                Refusal::new(503, "unavailable", "the request could not be carried out; repeat it")
            }
        }
    }
}

impl Response {
    fn new(status: u16, body: Value) -> Response {
        Response { status, body, jobs: Vec::new() }
    }

    pub fn failure(error: StageError) -> Response {
        Refusal::from(error).into()
    }
}

impl From<Refusal> for Response {
    fn from(Refusal { status, code, message, audit }: Refusal) -> Response {
        let mut body = json!({"code": code, "message": message});
        if let Some(audit) = audit {
            body["audit"] = audit.into();
        }
        Response::new(status, body)
    }
}

impl Request {
    fn parse<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        serde_json::from_str(&self.body)
            .map_err(|error| Refusal::bad_request(format!("the body cannot be used: {error}")))
    }

    /// An empty parameter counts as absent.
    fn parameter(&self, name: &str) -> Option<&str> {
        self.query.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Where the page that is asked for begins. Its token is hex, so that it is safe in any URL.
    fn page(&self) -> Result<String, Refusal> {
        let bytes = hex::decode(self.parameter("page").unwrap_or_default()).ok();
        let after = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        after.ok_or(Refusal::bad_request("page must be the `next` of an earlier answer"))
    }

    /// The id of what this request creates, and a digest of what it asks for.
    fn identity(&self) -> Result<(String, String), Refusal> {
        let key = self.idempotency_key.clone().filter(|key| !key.is_empty()).unwrap_or_else(token);
        let mut body: Value = self.parse()?;
        body.sort_all_objects();
        Ok((keys::id(&[&self.path, &key]), keys::id(&[&body.to_string()])))
    }
}

/// What a request may say about its judge. Never an address: keys go only where the deployment sends them.
#[derive(Default)]
pub struct JudgeRequest {
    pub judge: Option<String>,
    pub model: Option<String>,
    pub price: Option<Price>,
    pub prompts: BTreeMap<String, String>,
    pub fresh: bool,
    pub flex: bool,
}

impl JudgeRequest {
    /// `usual` with these changes.
    pub fn applied_to(self, usual: &JudgeChoice, region: &str) -> Result<JudgeChoice, String> {
        let name = self.judge.unwrap_or_else(|| usual.provenance().judge);
        let Some(api) = Api::ALL.into_iter().find(|api| api.name() == name) else {
            let is_plain = self.model.is_none() && self.prompts.is_empty() && !self.flex;
            return match name.as_str() {
                "embedded" | "none" if !is_plain => Err("a model, prompts and flex are for a hosted judge".into()),
                "embedded" => Ok(JudgeChoice::Embedded),
                "none" => Ok(JudgeChoice::None),
                _ => Err(format!("the judge must be embedded, {} or none", Api::ALL.map(Api::name).join(", "))),
            };
        };
        let model = self.model.as_deref();
        let mut settings = match usual {
            JudgeChoice::Hosted(usual) if usual.api == api && model.is_none_or(|model| model == usual.model) => {
                *usual.clone()
            }
            JudgeChoice::Hosted(usual) if usual.api == api => Settings::new(api, model, &usual.base_url)?,
            _ => Settings::new(api, model, &api.default_base_url(region))?,
        };
        settings.is_model_assumed &= model.is_none();
        for (name, text) in self.prompts {
            settings.prompts.replace(&name, text).map_err(|cause| format!("{name}: {cause}"))?;
        }
        if self.flex {
            settings.use_flex_tier()?;
            settings.timeout = LONGEST_CALL;
        }
        (settings.price, settings.fresh) = (self.price.or(settings.price), self.fresh);
        Ok(JudgeChoice::Hosted(Box::new(settings)))
    }
}

impl Service {
    pub async fn respond(&self, request: &Request, links: &dyn Links) -> Response {
        let path = request.path.strip_prefix('/').unwrap_or(&request.path);
        let (collection, rest) = path.split_once('/').unwrap_or((path, ""));
        // A key with a `?` in it does not survive API Gateway's handling of a path.
        let rest = request.parameter("film").filter(|_| collection == "verdicts" && rest.is_empty()).unwrap_or(rest);
        let outcome = match (request.method.as_str(), collection, rest) {
            ("POST", "audits", "") => self.post_audit(request).await,
            ("GET", "audits", "") => self.get_open_audits().await,
            ("GET", "audits", id) if keys::is_id(id) => self.get_audit(id, links).await,
            ("DELETE", "audits", id) if keys::is_id(id) => self.delete_audit(id, links).await,
            ("GET", "verdicts", "") => self.get_verdicts(request).await,
            ("GET", "verdicts", film) => self.get_verdict(film, links).await,
            ("DELETE", "verdicts", film) => self.delete_verdict(film).await,
            ("GET", "rescores", "") => self.get_rescores(request).await,
            ("POST", "rescores", "") => self.post_rescore(request, links).await,
            ("GET", "rescores", id) if keys::is_id(id) => self.get_rescore(id, links).await,
            ("PATCH", "rescores", id) if keys::is_id(id) => self.patch_rescore(id, request, links).await,
            ("DELETE", "rescores", id) if keys::is_id(id) => self.delete_rescore(id, links).await,
            _ => Err(Refusal::not_found("route or id")),
        };
        outcome.unwrap_or_else(Response::from)
    }

    fn choose_judge(&self, request: JudgeRequest) -> Result<JudgeChoice, Refusal> {
        let judge = request.applied_to(&self.defaults.judge, &self.defaults.region).map_err(Refusal::bad_request)?;
        if let JudgeChoice::Hosted(settings) = &judge {
            self.host.hosted(settings).map_err(Refusal::bad_request)?;
        }
        Ok(judge)
    }
}
