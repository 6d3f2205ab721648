//! What the APIs have in common once their spelling is taken away.

use super::questions::Question;
use super::{Api, Settings};
use frameaudit_core::document::merge;
use serde_json::Value;

/// How a model is held to a question's schema.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    /// By the API's structured output.
    Schema,
    /// By the prompt alone, for a model or a server that refuses that.
    Prompt,
}

/// A reply with status 200.
pub(super) struct Completion {
    pub tokens: Tokens,
    /// Why the model stopped, if not because it had finished.
    pub stopped: Option<String>,
    pub text: String,
}

/// As the server reported them, and zero where it did not.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tokens {
    pub input: u64,
    /// Of `input`.
    pub cache_writes: u64,
    /// Thinking included.
    pub output: u64,
}

impl Tokens {
    /// Every call has input, and every answer output. Servers that do not count say zero.
    pub fn are_reported(self, has_answer: bool) -> bool {
        self.input > 0 && (self.output > 0 || !has_answer)
    }

    /// Writing to a provider's cache costs a quarter more than plain input.
    pub fn billed_input(self) -> u64 {
        self.input.saturating_add(self.cache_writes.div_ceil(4))
    }
}

/// The URL and the body.
pub(super) fn request(settings: &Settings, question: &Question, format: Format) -> (String, Vec<u8>) {
    let (url, mut body) = (settings.api.provider().request)(settings, question, format);
    merge(&mut body, &settings.options);
    (url, body.to_string().into_bytes())
}

pub(super) fn completion(api: Api, body: &Value) -> Completion {
    (api.provider().completion)(body)
}

/// The sum of whichever of `fields` are there.
pub(super) fn count(usage: &Value, fields: &[&str]) -> u64 {
    fields.iter().filter_map(|name| usage[name].as_u64()).fold(0, u64::saturating_add)
}
