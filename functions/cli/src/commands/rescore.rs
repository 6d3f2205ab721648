use crate::config::Config;
use crate::judges::JudgeOptions;
use crate::{progress, settings, table, terminal};
use anyhow::{Context, bail};
use clap::Args;
use frameaudit_core::cost::money::Money;
use frameaudit_core::document::{Document, digest};
use frameaudit_core::policy::Policy;
use frameaudit_core::time::Time;
use frameaudit_engine::clock;
use frameaudit_engine::folder::Folder;
use frameaudit_engine::service::bulk::{Rescore, Results, State};
use frameaudit_engine::service::{Defaults, JudgeChoice, Service};
use frameaudit_engine::store::{FileStore, write_atomically};
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Args)]
#[command(after_help = "Examples:
  frameaudit rescore films --judge anthropic --max-cost 5 --dry-run
  frameaudit rescore films --judge anthropic --max-cost 5
  frameaudit rescore films --judge anthropic --max-cost 8    # goes on, and spends at most 3 more")]
pub struct Arguments {
    /// Films and their scripts, at any depth
    folder: PathBuf,
    /// The most that the whole job may cost, earlier runs included
    #[arg(long, value_name = "USD")]
    max_cost: Money,
    /// Count films and frames and give the cost, without calling a model
    #[arg(long)]
    dry_run: bool,
    /// Where the job keeps its state, its audits and its results [default: FOLDER/rescore.audit]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Use OpenAI's slower tier, at half the price
    #[arg(long)]
    flex: bool,
    /// [default: frameaudit.toml in the current folder, if it is there]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<u8> {
    let about_folder = || arguments.folder.display().to_string();
    fs::read_dir(&arguments.folder).with_context(about_folder)?;
    let out = arguments.out.clone().unwrap_or_else(|| arguments.folder.join("rescore.audit"));
    let _lock = lock(&out)?;
    let mut folder = Folder::open(&arguments.folder, &out, settings::tools()).with_context(about_folder)?;
    anyhow::ensure!(folder.has_films(), "{}: it holds no film", about_folder());

    let config = Config::find(arguments.config.as_deref())?;
    let ready = arguments.judge.clone().over(&config)?.prepare().await?;
    folder.hosted = ready.hosted;
    folder.senses = ready.senses;
    let judge = match &mut folder.hosted {
        Some(hosted) => {
            if arguments.flex {
                hosted.settings.use_flex_tier().map_err(anyhow::Error::msg)?;
            }
            JudgeChoice::Hosted(Box::new(hosted.settings.clone()))
        }
        None if arguments.flex => bail!("--flex is for --judge openai"),
        None if ready.judge.provenance().judge == "none" => JudgeChoice::None,
        None => JudgeChoice::Embedded,
    };
    folder.embedded = Some(ready.judge);

    let clock = clock::system();
    let id = job_id(folder.root(), &judge, &config.policy(), arguments.dry_run.then(|| clock()));
    let (folder, policy) = (Arc::new(folder), config.policy());
    let defaults = Defaults { judge: judge.clone(), policy: policy.clone(), grace: Time::ZERO, region: String::new() };
    let service =
        Service { store: Arc::new(FileStore::new(&out)), films: folder.clone(), host: folder.clone(), clock, defaults };
    service.end_pause(&judge).await?;
    let (dry_run, request) = (arguments.dry_run, String::new());
    let job = Rescore {
        version: Rescore::VERSION,
        id: id.clone(),
        prefix: String::new(),
        judge,
        policy,
        dry_run,
        publish: false,
        request,
    };
    service.start_rescore(job, arguments.max_cost).await?;
    service.set_cap(&id, arguments.max_cost).await?;

    let bar = progress::Job::start();
    folder.run(&service, &id, ready.concurrency, |progress| bar.show(progress)).await?;
    drop(bar);
    let results = service.results(&id).await?.context("the job left no results")?;
    let stem = if dry_run { "dry-run" } else { "rescore" };
    for (extension, content) in
        [("json", results.to_json()), ("csv", results.csv().into()), ("html", results.html(true).into())]
    {
        let path = out.join(stem).with_extension(extension);
        write_atomically(&path, &content).with_context(|| path.display().to_string())?;
    }
    terminal::message(&format!("Results: {}, .csv and .json", out.join(stem).with_extension("html").display()));
    show(&results, arguments.json)
}

/// Prints the results, and gives the exit code.
pub fn show(results: &Results, json: bool) -> anyhow::Result<u8> {
    if json {
        terminal::print_json(&results.to_json())?
    } else {
        terminal::print(table::rescore(results))?
    }
    let is_whole = matches!(results.progress.status, State::Complete | State::DryRun);
    Ok(if is_whole { 0 } else { 3 })
}

/// The same films under the same model, prompts and rules are one job. Each dry run is its own, and sees today's cache.
fn job_id(root: &Path, judge: &JudgeChoice, policy: &Policy, dry_run_at: Option<Time>) -> String {
    let by = judge.provenance();
    let identity = json!([root.to_string_lossy(), by.judge, by.model, by.prompt_hash, policy, dry_run_at]).to_string();
    digest(&[identity.as_bytes()])[..32].to_owned()
}

fn lock(out: &Path) -> anyhow::Result<fs::File> {
    let file = fs::create_dir_all(out).and_then(|()| fs::File::create(out.join(".running")));
    let file = file.with_context(|| format!("{}: cannot write there (see --out)", out.display()))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => bail!("{}: another rescore is using it", out.display()),
        // Some network file systems have no locks.
        _ => Ok(file),
    }
}
