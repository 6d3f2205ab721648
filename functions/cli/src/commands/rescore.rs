use crate::config;
use crate::judges::JudgeOptions;
use crate::review::ReviewOptions;
use crate::{jobs, progress, settings, table, terminal};
use anyhow::{Context, bail};
use clap::Args;
use frameaudit_core::cost::money::{Money, Price};
use frameaudit_core::document::Document;
use frameaudit_core::time::Time;
use frameaudit_core::words::shortened;
use frameaudit_engine::folder::Folder;
use frameaudit_engine::out_folder::{has_fields, refuse_foreign};
use frameaudit_engine::service::bulk::{Rescore, Results, State};
use frameaudit_engine::service::{Defaults, JudgeChoice, Service};
use frameaudit_engine::store::{FileStore, write_atomically};
use frameaudit_engine::{clock, report};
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
    /// The most that the whole job may cost, earlier runs included; needed where calls cost money
    #[arg(long, value_name = "USD")]
    max_cost: Option<Money>,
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
    let stem = out.join(if arguments.dry_run { "dry-run" } else { "rescore" });
    refuse_foreign(&stem.with_extension("json"), |json| has_fields(json, &["version", "max_cost_usd", "results"]))?;
    refuse_foreign(&stem.with_extension("csv"), |csv| csv.starts_with(Results::FIRST_COLUMNS.as_bytes()))?;
    refuse_foreign(&stem.with_extension("html"), report::is_own_page)?;
    let _lock = lock(&out)?;
    let mut folder = Folder::open(&arguments.folder, &out, settings::tools()).with_context(about_folder)?;
    anyhow::ensure!(folder.films().next().is_some(), "{}: it holds no film", about_folder());

    let config = config::find(arguments.config.as_deref())?;
    let review = ReviewOptions::default().over(&config)?;
    let terms = |film: &String| (film.clone(), review.terms_as(&folder.root().join(film), film, None));
    folder.terms = folder.films().map(terms).collect();
    let mut options = arguments.judge.over(&config)?;
    options.flex = arguments.flex;
    let ready = options.prepare().await?;
    for warning in ready.judge.warnings() {
        terminal::message(&format!("warning: {warning}"));
    }
    let is_free = ready.hosted.as_ref().is_none_or(|hosted| hosted.settings.price.is_some_and(Price::is_free));
    let cap = match arguments.max_cost {
        Some(cap) => cap,
        None if is_free || arguments.dry_run => Money::ZERO,
        None => bail!("this judge costs money: give --max-cost, or --dry-run to see how much"),
    };
    let judge = match &ready.hosted {
        Some(hosted) => JudgeChoice::Hosted(Box::new(hosted.settings.clone())),
        None if ready.judge.provenance().judge == "none" => JudgeChoice::None,
        None => JudgeChoice::Embedded,
    };
    folder.hosted = ready.hosted;
    folder.track_models = ready.track_models;
    folder.embedded = Some(ready.judge);

    let (clock, policy, dry_run) = (clock::system(), config.policy(None), arguments.dry_run);
    let wanted = Rescore {
        version: Rescore::VERSION,
        id: jobs::id_of(folder.root(), &judge, &policy, dry_run.then(|| clock())),
        prefix: String::new(),
        judge: judge.clone(),
        policy: policy.clone(),
        dry_run,
        publish: false,
        request: String::new(),
    };
    let folder = Arc::new(folder);
    let defaults = Defaults { judge, policy, grace: Time::ZERO, region: String::new() };
    let service = Service::new(Arc::new(FileStore::new(&out)), folder.clone(), folder.clone(), clock, defaults);
    service.end_pause(&wanted.judge).await?;
    let earlier = if dry_run { None } else { jobs::find_earlier(&service, &wanted, folder.root(), &out).await? };
    let id = match earlier {
        Some(id) => service.first_in_series(&id).await?,
        None => service.start_rescore(wanted, cap).await?.id,
    };

    let mut results = run_job(&service, &folder, service.latest_sequel(&id).await?, cap, ready.concurrency).await?;
    // To its user, a job and its sequels are one.
    results.progress.id = id;
    for (extension, content) in
        [("json", results.to_json()), ("csv", results.csv().into()), ("html", results.html(true).into())]
    {
        let path = stem.with_extension(extension);
        write_atomically(&path, &content).with_context(|| path.display().to_string())?;
    }
    terminal::message(&format!("Results: {}, .csv and .json", stem.with_extension("html").display()));
    show(&results, arguments.json)
}

/// Runs the job until it stops, and then its sequel, if films or the way to perceive them have changed since it began.
async fn run_job(
    service: &Service,
    folder: &Folder,
    id: String,
    cap: Money,
    concurrency: usize,
) -> anyhow::Result<Results> {
    let run = async |id: &str| {
        service.set_cap(id, cap).await?;
        let bar = progress::Job::start();
        folder.run(service, id, concurrency, |progress| bar.show(progress)).await?;
        service.results(id).await?.context("the job left no results")
    };
    let mut results = run(&id).await?;
    if results.progress.status == State::Complete {
        let Some((sequel, changed)) = service.start_sequel(&id, cap, folder).await? else { return Ok(results) };
        terminal::message(&format!("Out of date since the last run, and scored again: {}", listed(changed)));
        return run(&sequel).await;
    }
    results.changed = service.changed_films(&results.results, folder).await?;
    if !results.changed.is_empty() {
        let films = listed(results.changed.clone());
        terminal::message(&format!(
            "warning: these rows are out of date, since their films, settings or models have changed, or frameaudit has: {films}"
        ));
    }
    Ok(results)
}

fn listed(films: impl IntoIterator<Item = String>) -> String {
    shortened(&films.into_iter().collect::<Vec<_>>().join(", "), 500)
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

fn lock(out: &Path) -> anyhow::Result<fs::File> {
    let file = fs::create_dir_all(out).and_then(|()| fs::File::create(out.join(".running")));
    let file = file.with_context(|| format!("{}: cannot write there (see --out)", out.display()))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => bail!("{}: another rescore is using it", out.display()),
        // Some network file systems have no locks.
        _ => Ok(file),
    }
}
