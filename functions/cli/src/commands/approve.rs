use crate::review::whole_path;
use crate::{approvals, config, terminal};
use anyhow::Context;
use clap::Args;
use frameaudit_core::document::Document;
use frameaudit_core::verdict::Verdict;
use frameaudit_core::words::printable;
use frameaudit_engine::approval::{Approval, FOLDER, name_of};
use frameaudit_engine::out_folder::{has_fields, refuse_foreign};
use frameaudit_engine::store::write_atomically;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(after_help = "Examples:
  frameaudit approve film.audit
  frameaudit approve audits/home-fr --out home-fr.approved.json")]
pub struct Arguments {
    /// The folder that holds verdict.json
    audit: PathBuf,
    /// Where the approval goes [default: under frameaudit-approved/, beside the config]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The config, or its folder [default: the nearest one above]
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    config: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let source = if arguments.audit.is_file() { arguments.audit.clone() } else { arguments.audit.join("verdict.json") };
    let about_verdict = || source.display().to_string();
    let verdict = Verdict::from_json(&fs::read(&source).with_context(about_verdict)?).with_context(about_verdict)?;
    let approval = approval_of(&verdict, &source)?;
    let path = match &arguments.out {
        Some(path) => path.clone(),
        None => {
            let folder = config::folder_for_audit(arguments.config.as_deref(), &source)?;
            folder.join(FOLDER).join(name_of(&config::film_from(&folder, &verdict)))
        }
    };
    refuse_foreign(&path, |json| has_fields(json, &["version", "sha256", "sheets"]))?;
    write_atomically(&path, &approval).with_context(|| path.display().to_string())?;
    let (film, path) = (printable(&verdict.film.name), printable(&whole_path(&path)));
    let applies = if arguments.out.is_some() { "Audits that use it" } else { "Later audits with that folder's config" };
    terminal::print(format!("Approved: {film}\nCommit {path}. {applies} list what has changed.\n"))?;
    Ok(0)
}

/// `source` is the verdict's file.
fn approval_of(verdict: &Verdict, source: &Path) -> anyhow::Result<Vec<u8>> {
    let record = verdict.record.as_ref().with_context(|| format!("{}: {}", source.display(), approvals::NO_RECORD))?;
    let path = source.with_file_name(record);
    let render = approvals::read(&path)?;
    anyhow::ensure!(render.record.sha256 == verdict.film.sha256, "{}: it is of another render", path.display());
    let mut approval = Approval::of(render);
    for frame in &verdict.frames {
        let path = source.with_file_name(&frame.image);
        let jpeg = fs::read(&path).with_context(|| path.display().to_string())?;
        approval.add_frame(frame.shown_at.unwrap_or(frame.time), &jpeg).with_context(|| path.display().to_string())?;
    }
    Ok(approval.to_json())
}
