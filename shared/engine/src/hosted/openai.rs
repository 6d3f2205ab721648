//! Chat Completions, as OpenAI, Ollama, vLLM and llama.cpp serve it.

use super::api::{JudgeName, Provider};
use super::questions::Question;
use super::wire::{Completion, Format, Tokens, count};
use super::{Api, Settings};
use serde_json::{Value, json};

pub(super) const PROVIDER: Provider = Provider {
    judge: JudgeName::Openai,
    default_model: "gpt-6-luna",
    default_base_url: |_| "https://api.openai.com/v1".into(),
    key_variable: "OPENAI_API_KEY",
    key_header: "authorization",
    key_prefix: "Bearer ",
    headers: &[],
    request,
    completion,
};

fn request(settings: &Settings, question: &Question, format: Format) -> (String, Value) {
    let images = question.images.iter().map(
        |image| json!({"type": "image_url", "image_url": {"url": format!("data:image/jpeg;base64,{}", image.base64)}}),
    );
    let content: Vec<Value> = images.chain([json!({"type": "text", "text": question.data})]).collect();
    let mut body = json!({
        "model": settings.model,
        limit_field(settings): settings.output_limit,
        "messages": [{"role": "system", "content": question.instructions_for(format)}, {"role": "user", "content": content}],
    });
    if format == Format::Schema {
        let schema = json!({"name": question.name, "strict": true, "schema": question.schema});
        body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
    }
    let has_path = settings.base_url.matches('/').count() > 2;
    (format!("{}{}/chat/completions", settings.base_url, if has_path { "" } else { "/v1" }), body)
}

/// OpenAI's own models refuse the old name, also on Azure, and Ollama knows no other. A user's option settles it.
fn limit_field(settings: &Settings) -> &'static str {
    let [old, new] = ["max_tokens", "max_completion_tokens"];
    let is_set = |name: &&str| settings.options.get(*name).is_some_and(Value::is_u64);
    let is_openai = settings.base_url == Api::OpenAi.default_base_url("")
        || settings.base_url.contains(".azure.com")
        || settings.model.starts_with("gpt-");
    [old, new].into_iter().find(is_set).unwrap_or(if is_openai { new } else { old })
}

fn completion(body: &Value) -> Completion {
    let (choice, usage) = (&body["choices"][0], &body["usage"]);
    let refusal = choice["message"]["refusal"].as_str().filter(|words| !words.is_empty()).map(|_| "refusal");
    // It includes the cached ones.
    let input = count(usage, &["prompt_tokens"]);
    Completion {
        tokens: Tokens {
            input,
            cache_writes: count(&usage["prompt_tokens_details"], &["cache_write_tokens"]),
            // Gemini's thinking shows only in the total.
            output: count(usage, &["completion_tokens"]).max(count(usage, &["total_tokens"]).saturating_sub(input)),
        },
        stopped: refusal.or(choice["finish_reason"].as_str().filter(|reason| *reason != "stop")).map(str::to_owned),
        text: choice["message"]["content"].as_str().unwrap_or_default().to_owned(),
    }
}
