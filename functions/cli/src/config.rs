//! `frameaudit.toml`.

use crate::judges::Kind;
use crate::terminal;
use anyhow::{Context, bail, ensure};
use frameaudit_core::language::Language;
use frameaudit_core::policy::{Policy, Renderer};
use frameaudit_core::rule::Rule;
use frameaudit_core::rule::Severity;
use frameaudit_core::time::Time;
use frameaudit_core::words::shortened;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

pub const USUAL_NAME: &str = "frameaudit.toml";
const LARGEST_FILE_MIB: u64 = 4;

/// frameaudit.toml. Paths are relative to the file, and commands run in its folder.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Of this format. 1 if it is left out.
    version: Option<u32>,
    pub judge: Option<Kind>,
    pub model: Option<String>,
    pub base_url: Option<String>,
    /// Seconds for one call to a model.
    pub timeout: Option<Time>,
    /// Dollars per million tokens, as "IN/OUT".
    pub price: Option<String>,
    /// A folder of prompts that replace the built-in ones of the same name.
    pub prompts: Option<PathBuf>,
    /// Merged into every request to a hosted judge.
    pub request_options: serde_json::Map<String, serde_json::Value>,
    /// Sent with every request to a hosted judge.
    pub headers: BTreeMap<String, String>,
    /// The same for secrets: each header's name, and the environment variable that holds its value.
    pub headers_from_env: BTreeMap<String, String>,
    /// `run` audits on this stack, and not on this machine.
    pub stack: Option<String>,
    /// Of findings and reports.
    language: Language,
    /// The pass mark.
    #[schemars(range(max = 100))]
    fail_under: Option<u32>,
    /// Fail a film only for findings that its last render did not have.
    pub fail_on_new: bool,
    /// A film does not pass unless these rules were checked for the whole of it.
    require: BTreeSet<Rule>,
    rules: BTreeMap<Rule, RuleConfig>,
    renderer: Renderer,
    pub film: Vec<Film>,
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RuleConfig {
    severity: Option<Severity>,
    /// What a finding costs each frame that it cites or, for repeated_shot, the film.
    #[schemars(range(max = 100))]
    points: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Film {
    /// Also the name of its folder of results.
    pub name: String,
    /// A file, or s3://bucket/key.
    pub path: String,
    /// A file, or s3://bucket/key. By default, the one with the film's stem.
    pub script: Option<String>,
    /// A program and its arguments. No shell is involved.
    pub render: Option<Vec<String>>,
    /// An HTTP request that starts the render, in place of a command.
    pub request: Option<RenderRequest>,
    /// Seconds that the render may take. 1800 if it is left out.
    pub timeout: Option<Time>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RenderRequest {
    pub url: String,
    /// POST if it is left out.
    pub method: Option<String>,
    /// Sent as JSON.
    pub json: Option<serde_json::Value>,
    /// Each header's name, and the environment variable that holds its value.
    #[serde(default)]
    pub headers_from_env: BTreeMap<String, String>,
}

/// Reads a TOML file in any encoding. An error names the file and the line, and suggests the key that was meant.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let read = || {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take((LARGEST_FILE_MIB << 20) + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= LARGEST_FILE_MIB << 20, "it is larger than the limit of {LARGEST_FILE_MIB} MiB");
        let text = terminal::decoded(path, &bytes);
        let version = text.parse::<toml::Table>().ok().and_then(|table| table.get("version")?.as_integer());
        if let Some(later) = version.filter(|&version| version > 1) {
            bail!("it is version {later}, and this frameaudit reads up to version 1: upgrade frameaudit");
        }
        toml::from_str(&text).map_err(|error| {
            let line =
                text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count() + 1;
            anyhow::anyhow!("line {line}: {}", with_suggestion(error.message()))
        })
    };
    read().with_context(|| path.display().to_string())
}

/// serde's message quotes the wrong name, then the right ones.
fn with_suggestion(message: &str) -> String {
    let suggest = || {
        let mut names = message.split('`').skip(1).step_by(2);
        let wrong = names.next().filter(|_| message.starts_with("unknown"))?;
        let likeness =
            |name: &&str| (strsim::jaro_winkler(&wrong.to_lowercase().replace('-', "_"), name) * 100.0) as u32;
        let nearest = names.max_by_key(likeness).filter(|name| likeness(name) >= 75)?;
        Some(format!("`{wrong}` is not known here; did you mean `{nearest}`?"))
    };
    suggest().unwrap_or_else(|| shortened(message, 500))
}

impl Config {
    /// The named file, or else `frameaudit.toml` in the current folder if it is there.
    pub fn find(named: Option<&Path>) -> anyhow::Result<Config> {
        match named.or(Some(Path::new(USUAL_NAME)).filter(|usual| usual.exists())) {
            Some(path) => Config::read(path),
            None => Ok(Config::default()),
        }
    }

    pub fn read(path: &Path) -> anyhow::Result<Config> {
        let config = Config { folder: path.parent().unwrap_or(path).to_owned(), ..read_toml(path)? };
        config.check().with_context(|| path.display().to_string())?;
        Ok(config)
    }

    fn check(&self) -> anyhow::Result<()> {
        ensure!(self.version != Some(0), "there is no version 0");
        self.policy().check().map_err(anyhow::Error::msg)?;
        let mut limits = self.film.iter().map(|film| film.timeout).chain([self.timeout]).flatten();
        ensure!(limits.all(|limit| limit > Time::ZERO), "a timeout must be a positive number of seconds");
        let mut names = BTreeSet::new();
        for Film { name, render, request, .. } in &self.film {
            let is_plain =
                !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', '\0']) && name != "index.html";
            ensure!(is_plain, "the film's name `{name}` must be usable as a folder's");
            ensure!(names.insert(name.to_lowercase()), "two films are named `{name}`");
            ensure!(render.is_none() || request.is_none(), "`{name}` has both `render` and `request`");
            ensure!(render.as_ref().is_none_or(|command| !command.is_empty()), "`{name}` has an empty `render`");
        }
        Ok(())
    }

    pub fn policy(&self) -> Policy {
        let usual = Policy::default();
        let mut points: BTreeMap<Rule, u32> =
            self.rules.iter().filter_map(|(rule, own)| Some((*rule, own.points?))).collect();
        Policy {
            fail_under: self.fail_under.unwrap_or(usual.fail_under),
            repeat_penalty: points.remove(&Rule::RepeatedShot).unwrap_or(usual.repeat_penalty),
            severities: self.rules.iter().filter_map(|(rule, own)| Some((*rule, own.severity?))).collect(),
            points,
            language: self.language,
            renderer: self.renderer.clone(),
            require: self.require.clone(),
        }
    }
}
