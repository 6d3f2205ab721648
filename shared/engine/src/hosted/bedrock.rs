//! Amazon Bedrock's Converse API.

use super::Settings;
use super::api::{JudgeName, Provider};
use super::questions::Question;
use super::wire::{Completion, Format, Tokens, count};
use crate::http::url_segment;
use serde_json::{Value, json};

pub(super) const PROVIDER: Provider = Provider {
    judge: JudgeName::Bedrock,
    default_model: "global.anthropic.claude-haiku-5-5",
    default_base_url: |region| format!("https://bedrock-runtime.{region}.amazonaws.com"),
    key_variable: "AWS_BEARER_TOKEN_BEDROCK",
    key_header: "authorization",
    key_prefix: "Bearer ",
    headers: &[],
    request,
    completion,
};

fn request(settings: &Settings, question: &Question, format: Format) -> (String, Value) {
    let images =
        question.images.iter().map(|image| json!({"image": {"format": "jpeg", "source": {"bytes": image.base64}}}));
    let content: Vec<Value> = images.chain([json!({"text": question.data})]).collect();
    let mut body = json!({
        "system": [{"text": question.instructions_for(format)}],
        "messages": [{"role": "user", "content": content}],
        "inferenceConfig": {"maxTokens": settings.output_limit},
    });
    if format == Format::Schema {
        let schema = json!({"name": question.name, "schema": question.schema.to_string()});
        body["outputConfig"] = json!({"textFormat": {"type": "json_schema", "structure": {"jsonSchema": schema}}});
    }
    (format!("{}/model/{}/converse", settings.base_url, url_segment(settings.model.as_bytes())), body)
}

fn completion(body: &Value) -> Completion {
    let usage = &body["usage"];
    let input = count(usage, &["inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"]);
    let blocks = body["output"]["message"]["content"].as_array().into_iter().flatten();
    Completion {
        tokens: Tokens {
            input,
            cache_writes: count(usage, &["cacheWriteInputTokens"]),
            output: count(usage, &["outputTokens"]).max(count(usage, &["totalTokens"]).saturating_sub(input)),
        },
        stopped: body["stopReason"].as_str().filter(|reason| *reason != "end_turn").map(str::to_owned),
        text: blocks.filter_map(|block| block["text"].as_str()).collect(),
    }
}
