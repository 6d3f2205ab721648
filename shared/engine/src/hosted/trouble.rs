//! A provider's error: its kind, and its own words.

use super::Reply;
use frameaudit_core::words::{printable, shortened, single_spaced};
use serde_json::Value;

/// Parts of the codes by which Anthropic and OpenAI tell a spend limit from a rate limit, since both are a 429. Each
/// keeps its code in another field, and a gateway moves it into the message.
const SPEND_LIMIT_CODES: [&str; 4] =
    ["insufficient_quota", "spend_limit_", "usage_limit_exceeded", "credit_balance_exhausted"];
const OUT_OF_MONEY: Kind = Kind::Lasting("the account's spend limit or credit is used up");

pub(super) struct Trouble {
    pub status: u16,
    pub words: String,
    names_spend_limit: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Every call will fail this way. The text says what to check.
    Lasting(&'static str),
    /// The provider is shedding load, and did no work.
    Busy,
    /// The provider failed. It does not bill for that.
    ServerError,
    /// Something gave up on a model that may have run, and may be billed.
    Abandoned,
    /// This request is at fault, and others may be too.
    Rejected,
}

impl Trouble {
    /// `None` for a reply that is no error.
    pub fn of(reply: &Reply) -> Option<Trouble> {
        let json: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        // Gemini wraps its errors in an array, and OpenRouter sends them with status 200.
        let json = json.get(0).unwrap_or(&json);
        let error = [&json["error"], &json["choices"][0]["error"]].into_iter().find(|error| !error.is_null());
        let mut status = reply.status;
        if (200..300).contains(&status) {
            let code = error?["code"].as_u64().filter(|code| (400..600).contains(code));
            status = code.map_or(status, |code| code as u16);
        }
        let error = error.unwrap_or(json);
        let message = [&error["message"], error, &json["Message"], &json["detail"]].into_iter().find_map(Value::as_str);
        // A proxy's web page says nothing that its status does not.
        let whole_body = Some(reply.body.trim()).filter(|body| !body.starts_with('<'));
        let name = error["code"].as_str().or(reply.error_type.split(':').next());
        let http_status = format!("HTTP {status}");
        let parts = [Some(http_status.as_str()), name, message.or(whole_body)];
        let words: Vec<&str> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
        let words = shortened(&single_spaced(&printable(&words.join(": "))), 400);
        let names_spend_limit = SPEND_LIMIT_CODES.iter().any(|code| reply.body.contains(code));
        Some(Trouble { status, words, names_spend_limit })
    }

    pub fn kind(&self) -> Kind {
        match self.status {
            401 => Kind::Lasting("the key was refused"),
            402 => OUT_OF_MONEY,
            429 if self.names_spend_limit => OUT_OF_MONEY,
            300..=399 | 404 | 405 => Kind::Lasting("the model or the base URL is not known to the provider"),
            409 | 429 | 503 | 529 => Kind::Busy,
            500 | 501 => Kind::ServerError,
            408 | 424 | 502.. => Kind::Abandoned,
            _ => Kind::Rejected,
        }
    }
}
