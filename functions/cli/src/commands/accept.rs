use crate::config::Config;
use crate::review::{ACCEPTED, Accepted};
use crate::terminal;
use anyhow::Context;
use clap::Args;
use frameaudit_core::document::Document;
use frameaudit_core::script::decode_text;
use frameaudit_core::verdict::Verdict;
use frameaudit_core::verdict::acceptance::Acceptance;
use frameaudit_core::words::printable;
use frameaudit_engine::store::write_atomically;
use std::fs;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "Example:
  frameaudit accept film.audit 1 --reason \"The logo opens and closes every film\"")]
pub struct Arguments {
    /// The folder that holds verdict.json
    audit: PathBuf,
    /// The finding's number in that verdict, from 1
    finding: usize,
    /// Why it may stay
    #[arg(long)]
    reason: String,
    /// The accepted findings are kept beside this file [default: in the current folder]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    anyhow::ensure!(!arguments.reason.trim().is_empty(), "--reason is empty");
    let source = if arguments.audit.is_file() { arguments.audit.clone() } else { arguments.audit.join("verdict.json") };
    let about_verdict = || source.display().to_string();
    let verdict = Verdict::from_json(&fs::read(&source).with_context(about_verdict)?).with_context(about_verdict)?;
    let finding = verdict.findings.get(arguments.finding.wrapping_sub(1));
    let finding =
        finding.with_context(|| format!("{}: it has {} findings", about_verdict(), verdict.findings.len()))?;
    let acceptance = Acceptance::of(finding, &verdict, &arguments.reason)
        .with_context(|| format!("{}: the finding has no frame", about_verdict()))?;

    let config = Config::find(arguments.config.as_deref())?;
    let path = config.folder.join(ACCEPTED);
    if finding.accepted.is_none() && !Accepted::read(&config)?.accept.contains(&acceptance) {
        // Added as text, so that the file's comments stay.
        let before = if path.exists() { decode_text(&fs::read(&path)?).text } else { "version = 1\n".into() };
        let mut one = Accepted::default();
        one.accept.push(acceptance);
        write_atomically(&path, format!("{before}\n{}", toml::to_string(&one)?).as_bytes())
            .with_context(|| path.display().to_string())?;
    }
    terminal::print(format!(
        "Accepted: {}\nCommit {}.\n",
        printable(&finding.message),
        printable(&path.display().to_string())
    ))?;
    Ok(0)
}
