//! Everything that decides a hosted judge's requests and prices. It holds no secret, so a run's plan can freeze it.

use super::{Api, Prompts};
use frameaudit_core::cost::money::{Money, Price};
use frameaudit_core::judging::observation::Provenance;
use frameaudit_core::time::Time;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::LazyLock;

/// Tokens, for a model that the table does not know: it may think before it answers.
const USUAL_OUTPUT_LIMIT: u64 = 2048;
const USUAL_TIMEOUT: Time = Time::from_millis(60_000);
/// A local server loads its model in the first call, and Bedrock may take minutes over a schema that is new to it.
const SLOW_START_TIMEOUT: Time = Time::from_millis(240_000);
/// What OpenAI advises for that tier.
const FLEX_TIMEOUT: Time = Time::from_millis(900_000);
/// A film of twelve frames then takes two rounds, and stays within the providers' lowest rate limits.
const CALLS_AT_ONCE: usize = 8;
/// Fields of a request that options may not set, since they hold the frame and its words or change the reply's form.
const OWN_FIELDS: [&str; 4] = ["model", "messages", "system", "stream"];
/// What a Bedrock id begins with, if its calls stay in one part of the world.
const GEOGRAPHIES: [&str; 6] = ["us", "eu", "apac", "au", "jp", "ca"];

#[derive(Deserialize)]
struct Table {
    models: BTreeMap<String, Listed>,
}

#[derive(Clone, Deserialize)]
struct Listed {
    price: Price,
    output_limit: Option<u64>,
    #[serde(default)]
    options: Map<String, Value>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../models.json")).expect("tests read this table"));

fn listed(model: &str) -> Option<Listed> {
    TABLE.models.get(model).cloned().or_else(|| regional_anthropic(model))
}

/// On Bedrock, an Anthropic model that keeps to one geography costs a tenth more than the global one. Other makers'
/// prices follow no such rule, so the table lists theirs one by one.
fn regional_anthropic(model: &str) -> Option<Listed> {
    let (geography, name) = model.split_once(".anthropic.")?;
    if !GEOGRAPHIES.contains(&geography) {
        return None;
    }
    let global = TABLE.models.get(&format!("global.anthropic.{name}"))?;
    let dearer = |price: Money| Money::from_nanos(price.nanos() * 11 / 10);
    let price = Price { input: dearer(global.price.input), output: dearer(global.price.output) };
    Some(Listed { price, ..global.clone() })
}

/// On this machine or its own network.
fn is_local(base_url: &str) -> bool {
    let Ok(url) = reqwest::Url::parse(base_url) else { return false };
    let host = url.host_str().unwrap_or_default();
    match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(address)) => address.is_loopback() || address.is_private(),
        Ok(IpAddr::V6(address)) => address.is_loopback() || address.is_unique_local(),
        Err(_) => !host.contains('.') || host.ends_with(".local") || host.ends_with(".internal"),
    }
}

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
    /// Merged into every request: the table's, which keep a model from thinking at length, and the user's.
    pub options: Map<String, Value>,
    pub prompts: Prompts,
    /// Ask again even where an answer is cached.
    pub fresh: bool,
    /// Nobody named the model, and the server is not the vendor's own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_model_assumed: bool,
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
        let base_url = url.as_str().trim_end_matches('/').to_owned();
        let region = base_url.split('.').nth(1).unwrap_or_default();
        let is_model_assumed = model.is_none() && base_url != api.default_base_url(region);
        let model = model.unwrap_or(api.default_model());
        let listed = listed(model);
        Ok(Settings {
            api,
            model: model.to_owned(),
            timeout: if api == Api::Bedrock || is_local(&base_url) { SLOW_START_TIMEOUT } else { USUAL_TIMEOUT },
            base_url,
            price: listed.as_ref().map(|listed| listed.price),
            output_limit: listed.as_ref().and_then(|listed| listed.output_limit).unwrap_or(USUAL_OUTPUT_LIMIT),
            options: listed.map(|listed| listed.options).unwrap_or_default(),
            prompts: Prompts::default(),
            fresh: false,
            is_model_assumed,
        })
    }

    /// Ollama and llama.cpp serve one request at a time, and the wait counts against each call's time limit. A local
    /// address with a vendor's model is a proxy.
    pub fn calls_at_once(&self) -> usize {
        if is_local(&self.base_url) && listed(&self.model).is_none() { 1 } else { CALLS_AT_ONCE }
    }

    /// Each replaces the table's option of the same name.
    pub fn add_options(&mut self, options: Map<String, Value>) -> Result<(), String> {
        if let Some(name) = OWN_FIELDS.iter().find(|name| options.contains_key(**name)) {
            return Err(format!("`{name}` cannot be set as a request option"));
        }
        let bedrock_limit = options.get("inferenceConfig").and_then(|config| config.get("maxTokens"));
        let limit = options.get("max_tokens").or(options.get("max_completion_tokens")).or(bedrock_limit);
        self.output_limit = limit.and_then(Value::as_u64).unwrap_or(self.output_limit);
        self.options.extend(options);
        Ok(())
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let (model, mut warnings) = (&self.model, Vec::new());
        if self.is_model_assumed {
            warnings.push(format!(
                "no model was named for this base URL, so {model} and its price are assumed: give --model and --price"
            ));
        }
        if self.price.is_none() {
            warnings.push(format!("{model} has no known price, so the cost is unknown: give --price"));
        }
        warnings
    }

    /// No cost cap can hold without one.
    pub fn require_price(&self) -> Result<(), String> {
        self.price.map(drop).ok_or_else(|| {
            format!("{} has no known price, so a cost cap cannot be enforced: give its price", self.model)
        })
    }

    /// OpenAI's slower tier, at half the price.
    pub fn use_flex_tier(&mut self) -> Result<(), String> {
        if self.api != Api::OpenAi {
            return Err("only the openai judge has a flex tier".into());
        }
        self.options.insert("service_tier".into(), "flex".into());
        self.timeout = FLEX_TIMEOUT;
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

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(api: Api, model: &str, base_url: &str) -> Settings {
        Settings::new(api, Some(model), base_url).unwrap()
    }

    #[test]
    fn a_regional_anthropic_id_costs_a_tenth_more() {
        let global = Settings::new(Api::Bedrock, None, &Api::Bedrock.default_base_url("eu-west-1")).unwrap();
        assert!(global.warnings().is_empty());
        for region in ["us", "eu", "apac", "au", "jp", "ca"] {
            let regional = settings(Api::Bedrock, &global.model.replace("global", region), &global.base_url);
            assert_eq!((regional.price, &regional.options), ("0.11/0.55".parse().ok(), &global.options));
        }
    }

    #[test]
    fn a_regional_nova_id_has_its_listed_price_or_none() {
        let base_url = Api::Bedrock.default_base_url("eu-west-1");
        let price = |region| settings(Api::Bedrock, &format!("{region}.amazon.nova-2-lite-v1:0"), &base_url).price;
        assert_eq!([price("eu"), price("jp")], [Some("0.429/3.597".parse().unwrap()), None]);
    }

    #[test]
    fn slow_servers_get_more_time_and_fewer_calls() {
        let pace = |settings: &Settings| (settings.timeout.millis() / 1000, settings.calls_at_once());
        let mut openai = settings(Api::OpenAi, "gpt-6-luna", "https://api.openai.com/v1");
        assert_eq!(pace(&openai), (60, 8));
        openai.use_flex_tier().unwrap();
        assert_eq!(pace(&openai), (900, 8));
        assert_eq!(pace(&settings(Api::Bedrock, "any", &Api::Bedrock.default_base_url("us-east-1"))), (240, 8));
        for address in ["http://localhost:11434/v1", "http://192.168.1.9:8080", "http://[::1]", "http://ollama:11434"] {
            assert_eq!(pace(&settings(Api::OpenAi, "qwen3-vl:8b", address)), (240, 1), "{address}");
        }
    }
}
