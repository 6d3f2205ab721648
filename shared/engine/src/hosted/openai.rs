//! Chat Completions, as OpenAI, Ollama, vLLM and llama.cpp serve it.

use super::questions::Question;
use super::wire::Completion;
use super::{Api, Settings};
use serde_json::{Value, json};

pub(super) fn request(settings: &Settings, question: &Question) -> (String, Value) {
    let images = question.images.iter().map(
        |image| json!({"type": "image_url", "image_url": {"url": format!("data:image/jpeg;base64,{}", image.base64)}}),
    );
    let content: Vec<Value> = images.chain([json!({"type": "text", "text": question.data})]).collect();
    // OpenAI's own models refuse the old name, and Ollama knows no other.
    let is_openai = settings.base_url == Api::OpenAi.default_base_url("") || settings.model.starts_with("gpt-");
    let limit = if is_openai { "max_completion_tokens" } else { "max_tokens" };
    let body = json!({
        "model": settings.model,
        limit: settings.output_limit,
        "messages": [{"role": "system", "content": question.instructions}, {"role": "user", "content": content}],
        "response_format": {"type": "json_schema", "json_schema": {"name": question.name, "strict": true, "schema": question.schema}},
    });
    let has_path = settings.base_url.matches('/').count() > 2;
    (format!("{}{}/chat/completions", settings.base_url, if has_path { "" } else { "/v1" }), body)
}

pub(super) fn completion(body: &Value) -> Completion {
    let choice = &body["choices"][0];
    let refusal = choice["message"]["refusal"].as_str().filter(|words| !words.is_empty()).map(|_| "refusal");
    Completion {
        // `prompt_tokens` includes the cached ones.
        tokens: body["usage"]["prompt_tokens"].as_u64().zip(body["usage"]["completion_tokens"].as_u64()),
        stopped: refusal.or(choice["finish_reason"].as_str().filter(|reason| *reason != "stop")).map(str::to_owned),
        text: choice["message"]["content"].as_str().unwrap_or_default().to_owned(),
    }
}
