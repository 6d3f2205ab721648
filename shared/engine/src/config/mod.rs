//! `frameaudit.toml` and `frameaudit-accepted.toml`, as the command line and a stack read them.

mod accepted;
mod film;
mod parse;
mod terms;

pub use accepted::{Accepted, path_from};
pub use film::{Film, RenderRequest};
pub use parse::{LARGEST_FILE_BYTES, parse};
pub use terms::Terms;

use crate::hosted::JudgeName;
use frameaudit_core::house_rules::HouseRule;
use frameaudit_core::language::Language;
use frameaudit_core::policy::Policy;
use frameaudit_core::rule::Rule;
use frameaudit_core::spec::Spec;
use frameaudit_core::time::Time;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use terms::{Overrides, RendererConfig, RuleConfig};

pub const CONFIG_NAME: &str = "frameaudit.toml";
/// Beside the config.
pub const ACCEPTED_NAME: &str = "frameaudit-accepted.toml";

/// frameaudit.toml. Paths are relative to the file, and commands run in its folder.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Of this format. 1 if it is left out.
    version: Option<u32>,
    pub judge: Option<JudgeName>,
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
    language: Option<Language>,
    /// The pass mark.
    #[schemars(range(max = 100))]
    fail_under: Option<u32>,
    /// Fail a film only for findings that its last render did not have.
    pub fail_on_new: bool,
    /// Fail a film that differs from its approved render.
    pub fail_on_change: bool,
    /// A film does not pass unless these rules were checked for the whole of it.
    require: BTreeSet<Rule>,
    /// Words that must not be on screen, such as an old product's name.
    forbid: Vec<String>,
    rules: BTreeMap<Rule, RuleConfig>,
    renderer: RendererConfig,
    spec: Spec,
    house_rule: Vec<HouseRule>,
    pub film: Vec<Film>,
    /// Where it was read, on this machine.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Config {
    pub fn check(&self) -> Result<(), String> {
        if self.version == Some(0) {
            return Err("there is no version 0".into());
        }
        self.policy(None).check()?;
        if self.film.iter().map(|film| film.timeout).chain([self.timeout]).flatten().any(|limit| limit <= Time::ZERO) {
            return Err("a timeout must be a positive number of seconds".into());
        }
        let mut names = BTreeSet::new();
        for film in &self.film {
            film.check()?;
            self.policy(Some(film)).check().map_err(|cause| format!("`{}`: {cause}", film.label()))?;
            if let Some(name) = film.name.as_ref().filter(|name| !names.insert(name.to_lowercase())) {
                return Err(format!("two films are named `{name}`"));
            }
        }
        Ok(())
    }

    /// The entry for a path from the config's folder. One that names it wins over a glob.
    pub fn film_at(&self, path: &str) -> Option<&Film> {
        self.film.iter().filter(|film| film.matches(path)).min_by_key(|film| film.is_glob())
    }

    pub fn policy(&self, film: Option<&Film>) -> Policy {
        self.policy_over(Policy::default(), film)
    }

    /// `policy`, with whatever the config sets, and then with whatever `film` sets.
    pub fn policy_over(&self, mut policy: Policy, film: Option<&Film>) -> Policy {
        let (language, fail_under) = (self.language, self.fail_under);
        let Config { rules, renderer, spec, house_rule, .. } = self;
        Overrides { language, fail_under, rules, renderer, spec, house_rules: house_rule }.apply_to(&mut policy);
        if let Some(film) = film {
            film.overrides().apply_to(&mut policy);
        }
        policy.require.extend(&self.require);
        policy.forbid.extend(self.forbid.iter().cloned());
        policy
    }
}
