//! A fake model provider. It speaks all three APIs, answers as a test tells it to, and keeps its own bill.

use crate::server::Server;
use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Response, Uri};
use base64::{Engine, engine::general_purpose::STANDARD};
use frameaudit_core::cost::money::Money;
use frameaudit_engine::hosted::Api;
use frameaudit_engine::picture;
use futures::StreamExt;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Nano-dollars a token: the price of every default model.
const INPUT_PRICE: u64 = 100;
const OUTPUT_PRICE: u64 = 500;
/// Of each call's input tokens. They cost a quarter more.
const CACHE_WRITES: u64 = 12;

/// A request, as the provider understood it.
#[derive(Clone)]
pub struct Call {
    pub api: Api,
    pub path: String,
    pub headers: BTreeMap<String, String>,
    pub raw: Bytes,
    pub body: Value,
    pub instructions: String,
    pub images: Vec<Vec<u8>>,
    pub data: Value,
    pub schema: Value,
    pub is_structured: bool,
    pub at: Instant,
}

#[derive(Clone)]
pub enum Behaviour {
    /// The clean answer, with these fields changed.
    Answer(Value),
    Text(String),
    /// A whole answer under this stop reason.
    Stop(&'static str),
    /// OpenAI's `refusal` field, or null content.
    NoContent {
        refusal: bool,
    },
    NoUsage,
    /// The clean answer, billed or reported in an unusual way.
    Odd(Billing),
    /// A status and a body, as they are.
    Raw(u16, Value),
    /// A status, the provider's code for the error, and `Retry-After`.
    Error(u16, &'static str, Option<u64>),
    /// A proxy's page with this status.
    Html(u16),
    /// The model runs and bills, and the reply never ends.
    Stall,
}

#[derive(Clone, Copy, Debug)]
pub enum Billing {
    /// This many input tokens, whatever the request.
    Input(u64),
    /// It reports no tokens at all.
    Zeros,
    /// This many more output tokens, which show only in the total.
    HiddenThinking(u64),
}

pub fn clean() -> Behaviour {
    Behaviour::Answer(json!({}))
}

impl Behaviour {
    fn hidden_thinking(&self) -> u64 {
        if let Behaviour::Odd(Billing::HiddenThinking(tokens)) = self { *tokens } else { 0 }
    }
}

/// `None` for a reply that stalls.
pub struct Exchange {
    pub call: Call,
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
}

type Script = dyn Fn(&Call) -> Behaviour + Send + Sync;

#[derive(Clone)]
pub struct Provider {
    script: Arc<Script>,
    books: Arc<Mutex<(Money, Vec<Arc<Exchange>>)>>,
}

impl Call {
    pub fn parse(path: &str, headers: BTreeMap<String, String>, raw: Bytes) -> Call {
        let body: Value = serde_json::from_slice(&raw).unwrap();
        let (api, instructions, content, schema) = if path.ends_with("/v1/messages") {
            (
                Api::Anthropic,
                &body["system"],
                &body["messages"][0]["content"],
                body["output_config"]["format"]["schema"].clone(),
            )
        } else if path.ends_with("/v1/chat/completions") {
            (
                Api::OpenAi,
                &body["messages"][0]["content"],
                &body["messages"][1]["content"],
                body["response_format"]["json_schema"]["schema"].clone(),
            )
        } else {
            assert!(path.contains("/model/") && path.ends_with("/converse"), "{path}");
            let schema = body["outputConfig"]["textFormat"]["structure"]["jsonSchema"]["schema"].as_str();
            (
                Api::Bedrock,
                &body["system"][0]["text"],
                &body["messages"][0]["content"],
                serde_json::from_str(schema.unwrap_or("null")).unwrap(),
            )
        };
        let blocks = content.as_array().unwrap();
        let image = |block: &Value| {
            let text = [&block["source"]["data"], &block["image_url"]["url"], &block["image"]["source"]["bytes"]]
                .into_iter()
                .find_map(Value::as_str)?;
            Some(STANDARD.decode(text.trim_start_matches("data:image/jpeg;base64,")).unwrap())
        };
        let data = serde_json::from_str(blocks.iter().find_map(|block| block["text"].as_str()).unwrap()).unwrap();
        let (instructions, images): (String, _) =
            (instructions.as_str().unwrap().to_owned(), blocks.iter().filter_map(image).collect());
        let is_structured = !schema.is_null();
        // Without structured output, the instructions end with it.
        let schema =
            if is_structured { schema } else { serde_json::from_str(instructions.lines().last().unwrap()).unwrap() };
        let (path, at) = (path.into(), Instant::now());
        Call { api, path, headers, raw, instructions, images, data, schema, is_structured, body, at }
    }

    /// The first question about a frame, rather than a second look or the repeat question.
    pub fn is_first_look(&self) -> bool {
        self.schema["properties"]["picture"].is_object()
    }

    pub fn offers(&self, choice: &str) -> bool {
        self.schema["properties"]["answer"]["enum"]
            .as_array()
            .is_some_and(|choices| choices.iter().any(|offered| offered == choice))
    }

    pub fn mentions(&self, words: &str) -> bool {
        self.data.to_string().contains(words)
    }

    pub fn clean_answer(&self) -> Value {
        let answer = |(name, field): (&String, &Value)| {
            let value = match field["type"].as_str() {
                Some("boolean") => json!(false),
                _ if field["enum"].is_array() => field["enum"][0].clone(),
                _ if name == "subtitle_text" => json!(self.data["subtitle"].as_str().unwrap_or_default()),
                _ => json!(""),
            };
            (name.clone(), value)
        };
        Value::Object(self.schema["properties"].as_object().unwrap().iter().map(answer).collect())
    }

    fn input_tokens(&self) -> u64 {
        let image = |jpeg: &Vec<u8>| match (self.api, picture::size_of(jpeg).unwrap()) {
            (Api::OpenAi, (width, height)) => width.div_ceil(32) * height.div_ceil(32) * 6 / 5,
            (_, (width, height)) => width.div_ceil(28) * height.div_ceil(28),
        };
        let text = self.instructions.len() + self.data.to_string().len() + self.schema.to_string().len();
        text as u64 / 4 + u64::from(self.images.iter().map(image).sum::<u32>())
    }

    fn output_limit(&self) -> u64 {
        [&self.body["max_tokens"], &self.body["max_completion_tokens"], &self.body["inferenceConfig"]["maxTokens"]]
            .into_iter()
            .find_map(Value::as_u64)
            .unwrap()
    }
}

impl Provider {
    pub fn new(script: impl Fn(&Call) -> Behaviour + Send + Sync + 'static) -> Provider {
        Provider { script: Arc::new(script), books: Arc::default() }
    }

    pub fn bill(&self) -> Money {
        self.books.lock().unwrap().0
    }

    pub fn exchanges(&self) -> Vec<Arc<Exchange>> {
        self.books.lock().unwrap().1.clone()
    }

    pub fn calls(&self) -> Vec<Call> {
        self.exchanges().iter().map(|exchange| exchange.call.clone()).collect()
    }

    /// Answers and bills, without keeping the exchange.
    pub fn answer(&self, call: Call) -> Exchange {
        let behaviour = (self.script)(&call);
        let mut answer = call.clean_answer();
        let text = match &behaviour {
            Behaviour::Error(status, code, retry_after) => return error(call, *status, code, *retry_after),
            Behaviour::Html(status) => {
                return Exchange {
                    call,
                    status: *status,
                    headers: Vec::new(),
                    body: Some("<html><h1>Gateway</h1></html>".into()),
                };
            }
            Behaviour::Raw(status, body) => {
                return Exchange { call, status: *status, headers: Vec::new(), body: Some(body.to_string()) };
            }
            Behaviour::Text(text) => text.clone(),
            Behaviour::Answer(changes) => {
                changes.as_object().unwrap().iter().for_each(|(name, value)| answer[name] = value.clone());
                answer.to_string()
            }
            _ => answer.to_string(),
        };
        let runs_to_the_limit =
            matches!(behaviour, Behaviour::Stall | Behaviour::NoUsage | Behaviour::Stop("max_tokens" | "length"));
        let input = if let Behaviour::Odd(Billing::Input(tokens)) = behaviour { tokens } else { call.input_tokens() };
        let output = if runs_to_the_limit { call.output_limit() } else { text.len() as u64 / 3 };
        let billed = (input + CACHE_WRITES / 4) * INPUT_PRICE + (output + behaviour.hidden_thinking()) * OUTPUT_PRICE;
        self.books.lock().unwrap().0 += Money::from_nanos(billed);
        let body = (!matches!(behaviour, Behaviour::Stall))
            .then(|| completion(call.api, &behaviour, text, input, output).to_string());
        Exchange { call, status: 200, headers: Vec::new(), body }
    }

    /// Every reply comes after `delay`.
    pub fn serve(&self, delay: Duration) -> Server {
        let provider = self.clone();
        Server::start(axum::Router::new().fallback(move |uri: Uri, headers: HeaderMap, raw: Bytes| async move {
            let headers =
                headers.iter().map(|(name, value)| (name.to_string(), value.to_str().unwrap().to_owned())).collect();
            let exchange = Arc::new(provider.answer(Call::parse(uri.path(), headers, raw)));
            provider.books.lock().unwrap().1.push(exchange.clone());
            tokio::time::sleep(delay).await;
            let endless = futures::stream::iter([Ok::<_, std::io::Error>("{")]).chain(futures::stream::pending());
            let response =
                exchange.headers.iter().fold(Response::builder().status(exchange.status), |response, (name, value)| {
                    response.header(*name, value)
                });
            response.body(exchange.body.clone().map_or(Body::from_stream(endless), Body::from)).unwrap()
        }))
    }
}

/// Some input tokens are reported as cached, in each API's own way, so that a wrong sum shows against the bill.
fn completion(api: Api, behaviour: &Behaviour, text: String, input: u64, output: u64) -> Value {
    let stop = |usual: &'static str| if let Behaviour::Stop(reason) = behaviour { *reason } else { usual };
    let (text, refusal) = match behaviour {
        Behaviour::NoContent { refusal } => (None, refusal.then_some("I cannot help with that.")),
        _ => (Some(text), None),
    };
    let blocks = |thinking: Value, answer: Option<Value>| std::iter::once(thinking).chain(answer).collect::<Vec<_>>();
    let total = input + output + behaviour.hidden_thinking();
    let mut body = match api {
        Api::Anthropic => json!({
            "id": "msg_1", "type": "message", "role": "assistant", "model": "m", "stop_reason": stop("end_turn"), "stop_sequence": null,
            "content": blocks(json!({"type": "thinking", "thinking": "{}", "signature": "s"}), text.map(|text| json!({"type": "text", "text": text}))),
            "usage": {"input_tokens": input - CACHE_WRITES - 20, "cache_creation_input_tokens": CACHE_WRITES, "cache_read_input_tokens": 20, "output_tokens": output},
        }),
        Api::OpenAi => json!({
            "id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m",
            "choices": [{"index": 0, "finish_reason": stop("stop"), "message": {"role": "assistant", "content": text, "refusal": refusal}}],
            "usage": {"prompt_tokens": input, "completion_tokens": output, "total_tokens": total, "prompt_tokens_details": {"cached_tokens": 20, "cache_write_tokens": CACHE_WRITES}},
        }),
        Api::Bedrock => json!({
            "output": {"message": {"role": "assistant", "content": blocks(json!({"reasoningContent": {"reasoningText": {"text": "{}"}}}), text.map(|text| json!({"text": text})))}},
            "stopReason": stop("end_turn"), "metrics": {"latencyMs": 1},
            "usage": {"inputTokens": input - CACHE_WRITES - 20, "cacheReadInputTokens": 20, "cacheWriteInputTokens": CACHE_WRITES, "outputTokens": output, "totalTokens": total},
        }),
    };
    if matches!(behaviour, Behaviour::NoUsage) {
        body.as_object_mut().unwrap().remove("usage");
    }
    if matches!(behaviour, Behaviour::Odd(Billing::Zeros)) {
        body["usage"].as_object_mut().unwrap().values_mut().for_each(|count| *count = 0.into());
    }
    body
}

fn error(call: Call, status: u16, code: &str, retry_after: Option<u64>) -> Exchange {
    // It quotes the key back, as some providers do.
    let key = call.headers.get("x-api-key").or(call.headers.get("authorization")).cloned().unwrap_or_default();
    let message = format!("{code} (sent with {key})");
    let kind = match status {
        401 => "authentication_error",
        402 => "billing_error",
        403 => "permission_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        529 => "overloaded_error",
        500.. => "api_error",
        _ => "invalid_request_error",
    };
    let mut headers: Vec<_> = retry_after.iter().map(|seconds| ("retry-after", seconds.to_string())).collect();
    let body = match call.api {
        Api::Anthropic => json!({"type": "error", "error": {"type": kind, "message": message}}),
        Api::OpenAi => {
            json!({"error": {"type": kind, "code": code, "param": null, "message": format!("refused (sent with {key})")}})
        }
        Api::Bedrock if code.ends_with("Exception") => {
            headers.push(("x-amzn-errortype", code.to_owned()));
            json!({"message": format!("refused (sent with {key})")})
        }
        Api::Bedrock => json!({"message": message}),
    };
    Exchange { call, status, headers, body: Some(body.to_string()) }
}
