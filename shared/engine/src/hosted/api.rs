//! The judges by name, and the table of hosted providers. A provider is one file, and one row here.

use super::questions::Question;
use super::wire::{Completion, Format};
use super::{Settings, anthropic, bedrock, openai};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{EnumCount, EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// What `--judge` and the config's `judge` can name.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[derive(EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum JudgeName {
    /// Small models on this machine; no key
    #[default]
    Embedded,
    /// Anthropic's Messages API, with ANTHROPIC_API_KEY
    Anthropic,
    /// OpenAI with OPENAI_API_KEY, or any compatible server
    Openai,
    /// Amazon Bedrock, with your AWS credentials
    Bedrock,
    /// Only the rules that need no model
    None,
}

impl JudgeName {
    /// Each name, with a line about it.
    pub fn choices() -> impl Iterator<Item = (&'static str, &'static str)> {
        JudgeName::VARIANTS.iter().map(|judge| (judge.into(), judge.get_documentation().unwrap_or_default()))
    }

    /// `None` for a judge that is not hosted.
    pub fn api(self) -> Option<Api> {
        Api::ALL.into_iter().find(|api| api.provider().judge == self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumCount, VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Anthropic,
    OpenAi,
    Bedrock,
}

/// All that differs from one hosted API to another.
pub(super) struct Provider {
    pub judge: JudgeName,
    pub default_model: &'static str,
    /// From the AWS region.
    pub default_base_url: fn(&str) -> String,
    /// The environment variable that holds the key.
    pub key_variable: &'static str,
    pub key_header: &'static str,
    /// What stands before the key in that header.
    pub key_prefix: &'static str,
    /// Sent with every request.
    pub headers: &'static [(&'static str, &'static str)],
    /// The URL and the body.
    pub request: fn(&Settings, &Question, Format) -> (String, Value),
    pub completion: fn(&Value) -> Completion,
}

impl Api {
    pub const ALL: [Api; Api::COUNT] = *Api::VARIANTS.first_chunk().unwrap();

    pub(super) fn provider(self) -> &'static Provider {
        match self {
            Api::Anthropic => &anthropic::PROVIDER,
            Api::OpenAi => &openai::PROVIDER,
            Api::Bedrock => &bedrock::PROVIDER,
        }
    }

    pub fn name(self) -> &'static str {
        self.provider().judge.into()
    }

    pub fn default_model(self) -> &'static str {
        self.provider().default_model
    }

    /// Only Bedrock uses `region`.
    pub fn default_base_url(self, region: &str) -> String {
        (self.provider().default_base_url)(region)
    }

    pub fn key_variable(self) -> &'static str {
        self.provider().key_variable
    }
}
