//! Everything that decides a hosted judge's requests and prices. It holds no secret, so a run's plan can freeze it.

use frameaudit_core::cost::money::{Money, Price};
use frameaudit_core::document::digest;
use frameaudit_core::judging::observation::Provenance;
use frameaudit_core::time::Time;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Tokens, for a model that the table does not know: it may think before it answers.
const USUAL_OUTPUT_LIMIT: u64 = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Anthropic,
    OpenAi,
    Bedrock,
}

impl Api {
    pub const ALL: [Api; 3] = [Api::Anthropic, Api::OpenAi, Api::Bedrock];

    pub fn name(self) -> &'static str {
        match self {
            Api::Anthropic => "anthropic",
            Api::OpenAi => "openai",
            Api::Bedrock => "bedrock",
        }
    }

    pub fn default_model(self) -> &'static str {
        match self {
            Api::Anthropic => "claude-haiku-5-5",
            Api::OpenAi => "gpt-6-luna",
            Api::Bedrock => "global.anthropic.claude-haiku-5-5",
        }
    }

    /// Only Bedrock uses `region`.
    pub fn default_base_url(self, region: &str) -> String {
        match self {
            Api::Anthropic => "https://api.anthropic.com".into(),
            Api::OpenAi => "https://api.openai.com/v1".into(),
            Api::Bedrock => format!("https://bedrock-runtime.{region}.amazonaws.com"),
        }
    }
}

#[derive(Deserialize)]
struct Table {
    models: BTreeMap<String, Listed>,
}

#[derive(Deserialize)]
struct Listed {
    price: Price,
    output_limit: Option<u64>,
    #[serde(default)]
    options: Map<String, Value>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../models.json")).expect("tests read this table"));

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub api: Api,
    pub model: String,
    pub base_url: String,
    /// For one call.
    pub timeout: Time,
    pub price: Option<Price>,
    /// Tokens in one answer, thinking included.
    pub output_limit: u64,
    /// Further fields of every request, which keep this model from thinking at length.
    pub options: Map<String, Value>,
    pub prompts: Prompts,
    /// Ask again even where an answer is cached.
    pub fresh: bool,
}

impl Settings {
    pub fn new(api: Api, model: Option<&str>, base_url: &str) -> Result<Settings, String> {
        let url = reqwest::Url::parse(base_url)
            .ok()
            .filter(|url| ["http", "https"].contains(&url.scheme()) && url.has_host());
        let url = url.ok_or("the base URL must begin with http:// or https://")?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
            return Err("the base URL must hold no user, password or query: keys go in the environment".into());
        }
        let model = model.unwrap_or(api.default_model());
        let listed = TABLE.models.get(model);
        Ok(Settings {
            api,
            model: model.to_owned(),
            base_url: url.as_str().trim_end_matches('/').to_owned(),
            timeout: Time::from_millis(60_000),
            price: listed.map(|listed| listed.price),
            output_limit: listed.and_then(|listed| listed.output_limit).unwrap_or(USUAL_OUTPUT_LIMIT),
            options: listed.map(|listed| listed.options.clone()).unwrap_or_default(),
            prompts: Prompts::default(),
            fresh: false,
        })
    }

    /// No cost cap can hold without one.
    pub fn require_price(&self) -> Result<(), String> {
        self.price
            .map(drop)
            .ok_or_else(|| format!("{} has no known price, so no cap can hold: give its price", self.model))
    }

    /// OpenAI's slower tier, at half the price.
    pub fn use_flex_tier(&mut self) -> Result<(), String> {
        if self.api != Api::OpenAi {
            return Err("only the openai judge has a flex tier".into());
        }
        self.options.insert("service_tier".into(), "flex".into());
        let half = |price: Money| Money::from_nanos(price.nanos().div_ceil(2));
        self.price = self.price.map(|price| Price { input: half(price.input), output: half(price.output) });
        Ok(())
    }

    pub fn provenance(&self) -> Provenance {
        Provenance {
            model: Some(self.model.clone()),
            prompt_hash: Some(self.prompts.hash()),
            ..Provenance::of(self.api.name())
        }
    }
}

/// Each prompt's text, by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompts(BTreeMap<String, String>);

impl Default for Prompts {
    fn default() -> Prompts {
        Prompts(frameaudit_prompts::ALL.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect())
    }
}

impl Prompts {
    pub fn replace(&mut self, name: &str, text: String) -> Result<(), String> {
        let names = self.0.keys().map(|name| format!("{name}.md")).collect::<Vec<_>>().join(", ");
        match self.0.get_mut(name) {
            None => return Err(format!("there is no such prompt; the prompts are {names}")),
            Some(_) if text.trim().is_empty() => return Err("the prompt is empty".into()),
            Some(prompt) => *prompt = text,
        }
        Ok(())
    }

    pub(super) fn text(&self, name: &str) -> String {
        // A plan frozen by an earlier release lacks the prompts added since.
        let shipped =
            || frameaudit_prompts::ALL.iter().find(|(known, _)| *known == name).map(|(_, text)| text.to_string());
        self.0.get(name).cloned().or_else(shipped).unwrap_or_default()
    }

    fn hash(&self) -> String {
        digest(&self.0.iter().flat_map(|(name, text)| [name.as_bytes(), text.as_bytes()]).collect::<Vec<_>>())
    }
}
