//! What a team holds a verdict against: its pass mark, the findings that it has accepted, and the last render.

use crate::config::{Config, read_toml};
use anyhow::Context;
use clap::Args;
use frameaudit_core::document::Document;
use frameaudit_core::language::Language;
use frameaudit_core::policy::Policy;
use frameaudit_core::rule::Rule;
use frameaudit_core::verdict::Verdict;
use frameaudit_core::verdict::acceptance::{self, Acceptance};
use frameaudit_core::verdict::changes::Baseline;
use frameaudit_engine::report::{self, Entry};
use frameaudit_engine::store::write_atomically;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Beside the config, or else in the current folder.
pub const ACCEPTED: &str = "frameaudit-accepted.toml";

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Accepted {
    #[serde(skip_serializing)]
    version: u32,
    pub accept: Vec<Acceptance>,
}

impl Accepted {
    pub fn read(config: &Config) -> anyhow::Result<Accepted> {
        let path = config.folder.join(ACCEPTED);
        let accepted: Accepted = if path.exists() { read_toml(&path)? } else { Accepted::default() };
        let has_reasons = accepted.accept.iter().all(|acceptance| !acceptance.reason.trim().is_empty());
        anyhow::ensure!(has_reasons, "{}: every accepted finding needs a reason", path.display());
        Ok(accepted)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Verdict")]
pub struct ReviewOptions {
    /// Fail a film that scores less than this [default: 80]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    fail_under: Option<u32>,
    /// Exit 3 if nothing failed but one of these rules was not checked for the whole film
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    require: Vec<Rule>,
    /// Compare with the results in this folder [default: those that --out holds from the last render]
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Fail a film only for findings that its last render did not have
    #[arg(long)]
    fail_on_new: bool,
    /// Of findings and reports: en, fr, de or es
    #[arg(long, value_name = "CODE")]
    language: Option<Language>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a summary in Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

pub struct Review {
    pub policy: Policy,
    accepted: Vec<Acceptance>,
    options: ReviewOptions,
}

impl ReviewOptions {
    pub fn over(mut self, config: &Config) -> anyhow::Result<Review> {
        let usual = config.policy();
        self.fail_on_new |= config.fail_on_new;
        if let Some(folder) = &self.baseline {
            folder.metadata().with_context(|| folder.display().to_string())?;
        }
        let policy = Policy {
            fail_under: self.fail_under.unwrap_or(usual.fail_under),
            language: self.language.unwrap_or(usual.language),
            require: usual.require.iter().chain(&self.require).copied().collect(),
            ..usual
        };
        Ok(Review { policy, accepted: Accepted::read(config)?.accept, options: self })
    }
}

impl Review {
    /// `folder` is the film's own within `out`, or empty.
    pub fn apply(&self, verdict: &mut Verdict, out: &Path, folder: &str) {
        acceptance::apply(verdict, &self.accepted);
        let named = self.options.baseline.as_deref();
        let path = named
            .filter(|path| path.is_file())
            .map_or_else(|| named.unwrap_or(out).join(folder).join("verdict.json"), Path::to_owned);
        match std::fs::read(&path).map(|json| Verdict::from_json(&json)) {
            // One folder may be used for one film after another.
            Ok(Ok(last)) if named.is_some() || last.film.name == verdict.film.name => {
                Baseline::carried_on_from(&last).mark(verdict, self.options.fail_on_new);
            }
            Ok(Err(error)) => verdict.warnings.push(format!("the last verdict could not be compared with: {error}")),
            _ => {}
        }
    }

    pub fn write_for_ci(&self, entries: &[Entry]) -> anyhow::Result<()> {
        let junit = self.options.junit.iter().map(|path| (path, report::junit(entries)));
        let markdown = self.options.markdown.iter().map(|path| (path, report::markdown(entries, self.policy.language)));
        for (path, text) in junit.chain(markdown) {
            // A CI system may name a file that it has open, or a device.
            let written =
                if path.exists() { std::fs::write(path, text) } else { write_atomically(path, text.as_bytes()) };
            written.with_context(|| path.display().to_string())?;
        }
        Ok(())
    }
}
