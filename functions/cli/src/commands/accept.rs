use crate::{config, terminal};
use anyhow::{Context, ensure};
use clap::Args;
use frameaudit_core::document::Document;
use frameaudit_core::script::decode_text;
use frameaudit_core::verdict::acceptance::Acceptance;
use frameaudit_core::verdict::{Finding, Verdict};
use frameaudit_core::words::{letters, printable};
use frameaudit_engine::config::{ACCEPTED_NAME, Accepted};
use frameaudit_engine::store::write_atomically;
use std::fs;
use std::path::PathBuf;

/// By their letters alone. The first is a reason with none, such as `…`.
const PLACEHOLDERS: [&str; 9] = ["", "reason", "yourreason", "yourreasonhere", "why", "todo", "tbd", "fixme", "xxx"];

#[derive(Args)]
#[command(after_help = "Example:
  frameaudit accept film.audit repeated_shot-3f9a2c --reason \"The logo opens and closes every film\"")]
pub struct Arguments {
    /// The folder that holds verdict.json
    audit: PathBuf,
    /// The finding's id, or its number in that verdict from 1
    finding: String,
    /// Why it may stay [default: it is asked for]
    #[arg(long)]
    reason: Option<String>,
    /// The config, or its folder, where the accepted findings are kept [default: the nearest one above]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let source = if arguments.audit.is_file() { arguments.audit.clone() } else { arguments.audit.join("verdict.json") };
    let about_verdict = || source.display().to_string();
    let verdict = Verdict::from_json(&fs::read(&source).with_context(about_verdict)?).with_context(about_verdict)?;
    let finding = named(&arguments.finding, &verdict).with_context(about_verdict)?;
    let folder = config::folder_for_audit(arguments.config.as_deref(), &source)?;
    let reason = arguments.reason.clone().map_or_else(|| ask_reason(finding), Ok)?;
    let is_placeholder = PLACEHOLDERS.contains(&String::from_iter(letters(&reason)).as_str());
    ensure!(!is_placeholder, "`{reason}` is only a placeholder: use --reason to say why the finding is acceptable");
    let mut acceptance = Acceptance::of(finding, &verdict, reason.trim())
        .with_context(|| format!("{}: the finding has no frame", about_verdict()))?;
    acceptance.film = config::film_from(&folder, &verdict);

    let path = folder.join(ACCEPTED_NAME);
    if finding.accepted.is_none() && !config::read_accepted(&folder)?.accept.contains(&acceptance) {
        // Added as text, so that the file's comments stay.
        let before = if path.exists() { decode_text(&fs::read(&path)?).text } else { "version = 1\n".into() };
        write_atomically(&path, format!("{before}\n{}", Accepted::entry(acceptance)).as_bytes())
            .with_context(|| path.display().to_string())?;
    }
    let (message, path) = (printable(&finding.message), printable(&path.display().to_string()));
    terminal::print(format!(
        "Accepted: {message}\nCommit {path}. It applies to later audits that use the config in that folder.\n"
    ))?;
    Ok(0)
}

fn named<'a>(name: &str, verdict: &'a Verdict) -> anyhow::Result<&'a Finding> {
    let findings = &verdict.findings;
    if let Ok(number) = name.parse::<usize>() {
        return findings.get(number.wrapping_sub(1)).with_context(|| format!("it has {} findings", findings.len()));
    }
    let ids = findings.iter().map(|finding| finding.id.as_str()).collect::<Vec<_>>().join(", ");
    let found = findings.iter().find(|finding| finding.id == name && !name.is_empty());
    found.with_context(|| format!("it has no finding {name}; the film may have been audited again. It has: {ids}"))
}

fn ask_reason(finding: &Finding) -> anyhow::Result<String> {
    terminal::message(&format!("{} Why may it stay?", finding.message));
    Ok(std::io::stdin().lines().next().transpose()?.unwrap_or_default())
}
