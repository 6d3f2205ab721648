use crate::auditing::Subject;
use crate::config::{Config, Film, USUAL_NAME};
use crate::judges::{JudgeOptions, ReadyJudge};
use crate::place::Place;
use crate::review::{Review, ReviewOptions};
use crate::table::table;
use crate::{render, terminal};
use anyhow::Context;
use clap::Args;
use frameaudit_core::document::json_text;
use frameaudit_core::verdict::Verdict;
use frameaudit_core::words::printable;
use frameaudit_engine::clock;
use frameaudit_engine::out_folder::refuse_foreign;
use frameaudit_engine::report::{self, Entry, MOTTO};
use frameaudit_engine::store::write_atomically;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(after_help = "Examples:
  frameaudit run
  frameaudit run site/frameaudit.toml --only home-fr
  frameaudit run --fail-on-new --baseline main-audits --junit audit.xml")]
pub struct Arguments {
    /// Lists the films, and how to render each
    #[arg(default_value = USUAL_NAME)]
    config: PathBuf,
    /// Where index.html and each film's results go [default: audits, beside the config]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
    /// Only the film of this name; may be given several times
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Audit the films as they are
    #[arg(long)]
    no_render: bool,
    #[command(flatten)]
    review: ReviewOptions,
    #[command(flatten)]
    judge: JudgeOptions,
}

enum Auditor {
    Here(Box<ReadyJudge>),
    #[cfg(feature = "aws")]
    Stack(Box<crate::remote::Remote>),
}

pub async fn run(arguments: Arguments) -> anyhow::Result<u8> {
    let config = Config::read(&arguments.config)?;
    let about_config = arguments.config.display();
    anyhow::ensure!(!config.film.is_empty(), "{about_config}: it lists no [[film]]");
    if let Some(unknown) = arguments.only.iter().find(|name| !config.film.iter().any(|film| film.name == **name)) {
        anyhow::bail!("{about_config}: it has no film named `{unknown}`");
    }
    let (review, out) =
        (arguments.review.over(&config)?, arguments.out.unwrap_or_else(|| config.folder.join("audits")));
    let index = out.join("index.html");
    refuse_foreign(&index, report::is_own_page)?;
    std::fs::create_dir_all(&out).with_context(|| out.display().to_string())?;
    let auditor = match &config.stack {
        #[cfg(feature = "aws")]
        Some(name) => Auditor::Stack(Box::new(crate::remote::Remote::named(name).await?)),
        #[cfg(not(feature = "aws"))]
        Some(_) => anyhow::bail!("{about_config}: {}", crate::place::NEEDS_AWS),
        None => Auditor::Here(Box::new(arguments.judge.over(&config)?.prepare().await?)),
    };

    let mut entries = Vec::new();
    for film in config.film.iter().filter(|film| arguments.only.is_empty() || arguments.only.contains(&film.name)) {
        let began = clock::system()();
        let outcome = async {
            let place = Place::new(&film.path, &config.folder).await?;
            if !arguments.no_render {
                render::render(film, &place, &config.folder).await?;
            }
            audit(film, &place, &config, &auditor, &review, &out).await
        };
        let (verdict, error) =
            outcome.await.map_or_else(|error| (None, Some(format!("{error:#}"))), |verdict| (Some(verdict), None));
        let entry = Entry {
            name: film.name.clone(),
            elapsed: clock::system()() - began,
            folder: film.name.clone(),
            verdict,
            error,
        };
        if !arguments.json {
            terminal::print(terminal::entry(&entry, &out))?;
        }
        entries.push(entry);
    }

    write_atomically(&index, report::index(&entries, review.policy.language).as_bytes())
        .with_context(|| index.display().to_string())?;
    review.write_for_ci(&entries)?;
    let code = entries.iter().min_by_key(|entry| entry.standing()).map_or(0, Entry::exit_code);
    match arguments.json {
        true => {
            terminal::print_json(json_text(&json!({"version": 1, "passed": code == 0, "films": entries})).as_bytes())?
        }
        false => terminal::print(format!(
            "Index: {}\n\n{}\n{MOTTO}\n",
            printable(&index.display().to_string()),
            summary(&entries)
        ))?,
    }
    Ok(code)
}

async fn audit(
    film: &Film,
    place: &Place,
    config: &Config,
    auditor: &Auditor,
    review: &Review,
    out: &Path,
) -> anyhow::Result<Verdict> {
    let script = match &film.script {
        Some(script) => Some(Place::new(script, &config.folder).await?),
        None => None,
    };
    match auditor {
        Auditor::Here(ready) => {
            let downloads = out.join(&film.name);
            let subject = match script {
                Some(script) => {
                    let script = script.on_this_machine(&downloads).await?;
                    Subject::open(&place.on_this_machine(&downloads).await?, Some(&script), false).await?
                }
                None => Subject::open(&place.with_sidecars(&downloads).await?, None, false).await?,
            };
            subject.audit(ready, review, out, &film.name).await
        }
        #[cfg(feature = "aws")]
        Auditor::Stack(remote) => crate::on_stack::audit(remote, &film.name, place, script.as_ref(), review, out).await,
    }
}

fn summary(entries: &[Entry]) -> String {
    let row = |entry: &Entry| {
        let (name, taken) = (entry.name.clone(), format!("{:.1} s", entry.elapsed.seconds()));
        let Some(verdict) = &entry.verdict else {
            return [name, "no verdict".into(), "".into(), "".into(), taken, "".into(), "".into()];
        };
        let score = verdict.score.map(|score| score.to_string()).unwrap_or_default();
        let (defects, warnings) = (verdict.defects().count().to_string(), verdict.warnings.len().to_string());
        [name, verdict.result().into(), score, verdict.duration.to_string(), taken, defects, warnings]
    };
    table(
        ["Film", "Result", "Score", "Length", "Took", "Defects", "Warnings"],
        &entries.iter().map(row).collect::<Vec<_>>(),
    )
}
