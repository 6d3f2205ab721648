//! What the three APIs have in common once their spelling is taken away.

use super::questions::Question;
use super::{Api, Reply, Settings, anthropic, bedrock, openai};
use frameaudit_core::words::{printable, shortened, single_spaced};
use serde_json::Value;

/// A reply with status 200.
pub(super) struct Completion {
    /// Input and output, if the server reported them.
    pub tokens: Option<(u64, u64)>,
    /// Why the model stopped, if not because it had finished.
    pub stopped: Option<String>,
    pub text: String,
}

/// The URL and the body.
pub(super) fn request(settings: &Settings, question: &Question) -> (String, Vec<u8>) {
    let (url, mut body) = match settings.api {
        Api::Anthropic => anthropic::request(settings, question),
        Api::OpenAi => openai::request(settings, question),
        Api::Bedrock => bedrock::request(settings, question),
    };
    for (name, value) in &settings.options {
        body[name] = value.clone();
    }
    (url, body.to_string().into_bytes())
}

pub(super) fn completion(api: Api, body: &Value) -> Completion {
    match api {
        Api::Anthropic => anthropic::completion(body),
        Api::OpenAi => openai::completion(body),
        Api::Bedrock => bedrock::completion(body),
    }
}

/// `required` plus whichever of `optional` are there.
pub(super) fn token_sum(usage: &Value, required: &str, optional: &[&str]) -> Option<u64> {
    Some(optional.iter().filter_map(|name| usage[name].as_u64()).fold(usage[required].as_u64()?, u64::saturating_add))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trouble {
    /// Every call will fail this way. The text says what to check.
    Lasting(&'static str),
    /// The provider is shedding load, and did no work.
    Busy,
    /// It may pass, and the model may have run.
    Passing,
    /// This request is at fault.
    Rejected,
}

/// The kind of an error reply, and the provider's own words for it.
pub(super) fn trouble(reply: &Reply) -> (Trouble, String) {
    const OUT_OF_MONEY: [&str; 6] = [
        "spend_limit",
        "usage limits",
        "credit balance",
        "insufficient_quota",
        "billing_hard_limit",
        "servicequotaexceeded",
    ];
    const NO_SUCH_MODEL: [&str; 6] = [
        "model_not_found",
        "model identifier is invalid",
        "invalid model",
        "unknown model",
        "on-demand throughput",
        "does not support image",
    ];
    let marks = format!("{} {}", reply.error_type, reply.body).to_ascii_lowercase();
    let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| marks.contains(phrase));
    let trouble = match reply.status {
        402 => Trouble::Lasting("the account's spend limit or credit is used up"),
        400 | 403 | 429 if has_any(&OUT_OF_MONEY) => Trouble::Lasting("the account's spend limit or credit is used up"),
        401 | 403 => Trouble::Lasting("the key was refused, or may not use this model"),
        300..=399 | 404 | 405 => Trouble::Lasting("the model or the base URL is not known there"),
        400 if has_any(&NO_SUCH_MODEL) => Trouble::Lasting("the model is not known there, or takes no images"),
        409 | 429 | 503 | 529 => Trouble::Busy,
        408 | 424 | 500.. => Trouble::Passing,
        _ => Trouble::Rejected,
    };
    let json: Value = serde_json::from_str(&reply.body).unwrap_or_default();
    let message = [&json["error"]["message"], &json["error"], &json["message"], &json["Message"]]
        .into_iter()
        .find_map(Value::as_str);
    let message = message.map(|message| format!(": {}", shortened(&single_spaced(&printable(message)), 300)));
    (trouble, format!("HTTP {}{}", reply.status, message.unwrap_or_default()))
}
