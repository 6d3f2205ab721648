//! Anthropic's Messages API.

use super::Settings;
use super::api::{JudgeName, Provider};
use super::questions::Question;
use super::wire::{Completion, Format, Tokens, count};
use serde_json::{Value, json};

pub(super) const PROVIDER: Provider = Provider {
    judge: JudgeName::Anthropic,
    default_model: "claude-haiku-5-5",
    default_base_url: |_| "https://api.anthropic.com".into(),
    key_variable: "ANTHROPIC_API_KEY",
    key_header: "x-api-key",
    key_prefix: "",
    headers: &[("anthropic-version", "2026-10-21")],
    request,
    completion,
};

fn request(settings: &Settings, question: &Question, format: Format) -> (String, Value) {
    let images = question.images.iter().map(|image| json!({"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": image.base64}}));
    let content: Vec<Value> = images.chain([json!({"type": "text", "text": question.data})]).collect();
    let mut body = json!({
        "model": settings.model,
        "max_tokens": settings.output_limit,
        "system": question.instructions_for(format),
        "messages": [{"role": "user", "content": content}],
    });
    if format == Format::Schema {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": question.schema}});
    }
    (format!("{}/v1/messages", settings.base_url.trim_end_matches("/v1")), body)
}

fn completion(body: &Value) -> Completion {
    let usage = &body["usage"];
    let blocks = body["content"].as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    Completion {
        tokens: Tokens {
            input: count(usage, &["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"]),
            cache_writes: count(usage, &["cache_creation_input_tokens"]),
            output: count(usage, &["output_tokens"]),
        },
        stopped: body["stop_reason"].as_str().filter(|reason| *reason != "end_turn").map(str::to_owned),
        text: blocks.filter_map(|block| block["text"].as_str()).collect(),
    }
}
