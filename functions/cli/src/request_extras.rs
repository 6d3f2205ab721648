//! The options and headers that a user adds to a hosted judge's requests.

use crate::settings;
use anyhow::Context;
use clap::Args;
use frameaudit_engine::config::Config;
use secrecy::SecretString;
use serde_json::{Map, Value};

#[derive(Args, Clone)]
pub struct RequestExtras {
    /// A field for every request, such as reasoning_effort=low; the value may be JSON, and null removes the field
    #[arg(long = "request-option", value_name = "NAME=VALUE", value_parser = option)]
    options: Vec<(String, Value)>,
    /// A header for every request
    #[arg(long = "header", value_name = "NAME=VALUE", value_parser = pair)]
    headers: Vec<(String, String)>,
    /// A header whose value is a secret in this environment variable
    #[arg(long = "header-from-env", value_name = "NAME=VARIABLE", value_parser = pair)]
    headers_from_env: Vec<(String, String)>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("put = between the name and the value")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn option(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = pair(text)?;
    Ok((name, serde_json::from_str(&value).unwrap_or(Value::String(value))))
}

impl RequestExtras {
    /// The command line's come last, and so win.
    pub fn over(self, config: &Config) -> RequestExtras {
        RequestExtras {
            options: config.request_options.clone().into_iter().chain(self.options).collect(),
            headers: config.headers.clone().into_iter().chain(self.headers).collect(),
            headers_from_env: config.headers_from_env.clone().into_iter().chain(self.headers_from_env).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.options.is_empty() && self.headers.is_empty() && self.headers_from_env.is_empty()
    }

    pub fn options(&self) -> Map<String, Value> {
        self.options.iter().cloned().collect()
    }

    pub fn headers(&self) -> anyhow::Result<Vec<(String, SecretString)>> {
        let mut headers: Vec<_> =
            self.headers.iter().map(|(name, value)| (name.clone(), value.clone().into())).collect();
        for (name, variable) in &self.headers_from_env {
            let value = settings::variable(variable)
                .with_context(|| format!("the header {name} needs {variable} to be set"))?;
            headers.push((name.clone(), value.into()));
        }
        Ok(headers)
    }
}
