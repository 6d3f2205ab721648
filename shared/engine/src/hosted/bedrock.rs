//! Amazon Bedrock's Converse API.

use super::Settings;
use super::questions::Question;
use super::wire::{Completion, token_sum};
use crate::http::url_segment;
use serde_json::{Value, json};

pub(super) fn request(settings: &Settings, question: &Question) -> (String, Value) {
    let images =
        question.images.iter().map(|image| json!({"image": {"format": "jpeg", "source": {"bytes": image.base64}}}));
    let content: Vec<Value> = images.chain([json!({"text": question.data})]).collect();
    let schema = json!({"name": question.name, "schema": question.schema.to_string()});
    let body = json!({
        "system": [{"text": question.instructions}],
        "messages": [{"role": "user", "content": content}],
        "inferenceConfig": {"maxTokens": settings.output_limit},
        "outputConfig": {"textFormat": {"type": "json_schema", "structure": {"jsonSchema": schema}}},
    });
    (format!("{}/model/{}/converse", settings.base_url, url_segment(settings.model.as_bytes())), body)
}

pub(super) fn completion(body: &Value) -> Completion {
    let input = token_sum(&body["usage"], "inputTokens", &["cacheReadInputTokens", "cacheWriteInputTokens"]);
    let blocks = body["output"]["message"]["content"].as_array().into_iter().flatten();
    Completion {
        tokens: input.zip(body["usage"]["outputTokens"].as_u64()),
        stopped: body["stopReason"].as_str().filter(|reason| *reason != "end_turn").map(str::to_owned),
        text: blocks.filter_map(|block| block["text"].as_str()).collect(),
    }
}
