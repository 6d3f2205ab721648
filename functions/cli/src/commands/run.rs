use crate::auditing::Subject;
use crate::film_set::Index;
use crate::judges::{JudgeOptions, ReadyJudge};
use crate::place::Place;
use crate::review::{Destination, Review, ReviewOptions};
use crate::site::{self, Listed, Names};
use crate::{config, render, terminal};
use clap::Args;
use frameaudit_core::document::Document;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::clock;
use frameaudit_engine::config::{CONFIG_NAME, Config, Film};
use frameaudit_engine::report::Entry;
use frameaudit_engine::store::write_atomically;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// In a film's folder, while its last run has given no verdict. It holds the reason.
const LAST_ERROR: &str = ".last-error";

#[derive(Args)]
#[command(after_help = "Examples:
  frameaudit run
  frameaudit run site/frameaudit.toml --only home-fr
  frameaudit run --fail-on-new --baseline main-audits --junit audit.xml")]
pub struct Arguments {
    /// Lists the films, and how to render each
    #[arg(default_value = CONFIG_NAME)]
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

struct Site {
    config: Config,
    review: Review,
    auditor: Auditor,
    out: PathBuf,
    only: Vec<String>,
    renders: bool,
    /// Each film's verdict is printed as it comes.
    prints: bool,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<u8> {
    let config = config::read(&arguments.config)?;
    let about_config = arguments.config.display();
    anyhow::ensure!(!config.film.is_empty(), "{about_config}: it lists no [[film]]");
    if let Some(unknown) =
        arguments.only.iter().find(|name| !config.film.iter().any(|entry| has_name(&config, entry, name)))
    {
        anyhow::bail!("{about_config}: it has no film named `{unknown}`");
    }
    let review = arguments.review.over(&config)?;
    let out = arguments.out.unwrap_or_else(|| config.folder.join("audits"));
    let index = Index::within(&out)?;
    let auditor = match &config.stack {
        #[cfg(feature = "aws")]
        Some(name) => Auditor::Stack(Box::new(crate::remote::Remote::named(name).await?)),
        #[cfg(not(feature = "aws"))]
        Some(_) => anyhow::bail!("{about_config}: {}", crate::place::NEEDS_AWS),
        None => Auditor::Here(Box::new(arguments.judge.over(&config)?.prepare().await?)),
    };
    let (only, renders, prints) = (arguments.only, !arguments.no_render, !arguments.json);
    let site = Site { config, review, auditor, out, only, renders, prints };

    let (mut entries, mut names) = (Vec::new(), Names::new(&site.config));
    for entry in site.config.film.iter().filter(|entry| site.wants_any_of(entry)) {
        entries.extend(site.run_entry(entry, &mut names).await?);
    }
    index.conclude(&entries, &site.stored_besides(&entries), &site.review, arguments.json)
}

fn has_name(config: &Config, entry: &Film, name: &str) -> bool {
    entry.label() == name || site::films_of(config, entry).iter().any(|film| film.name == name)
}

impl Site {
    fn wants_any_of(&self, entry: &Film) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| has_name(&self.config, entry, name))
    }

    fn wants(&self, entry: &Film, film: &Listed) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == entry.label() || *name == film.name)
    }

    /// Renders one entry, and audits each of its films.
    async fn run_entry(&self, entry: &Film, names: &mut Names) -> anyhow::Result<Vec<Entry>> {
        let mut began = clock::system()();
        let rendered = self.render(entry).await.map_err(|error| format!("{error:#}"));
        let films = site::films_of(&self.config, entry);
        let mut results = Vec::new();
        if films.is_empty() {
            let cause = rendered.clone().err().unwrap_or(format!("no film matches {}", entry.path));
            results.push(self.printed(Entry::without_verdict(entry.label(), cause))?);
        }
        for film in films.iter().filter(|film| self.wants(entry, film)) {
            let outcome = match (names.take(entry, film), &rendered) {
                (Err(clash), _) => Err(clash.to_string()),
                (Ok(()), Err(cause)) => self.noted(film, Err(cause.clone())),
                (Ok(()), Ok(stamps)) => {
                    let audited = self.audit(entry, film, stamps.as_ref()).await;
                    self.noted(film, audited.map_err(|error| format!("{error:#}")))
                }
            };
            let now = clock::system()();
            let (name, folder, error) = (film.name.clone(), film.name.clone(), outcome.as_ref().err().cloned());
            results.push(self.printed(Entry { name, elapsed: now - began, folder, verdict: outcome.ok(), error })?);
            began = now;
        }
        Ok(results)
    }

    /// The stamps that its films had before, by their paths. `None` if it is not to be rendered.
    async fn render(&self, entry: &Film) -> anyhow::Result<Option<BTreeMap<String, String>>> {
        if !self.renders || (entry.render.is_none() && entry.request.is_none()) {
            return Ok(None);
        }
        let (mut stamps, mut last) = (BTreeMap::new(), None);
        for film in site::films_of(&self.config, entry) {
            let place = last.insert(Place::new(&film.path, &self.config.folder).await?);
            stamps.extend(place.stamp().await?.map(|stamp| (film.path, stamp)));
        }
        render::render(entry, last.as_ref().filter(|_| !entry.is_glob()), &self.config.folder).await?;
        Ok(Some(stamps))
    }

    async fn audit(
        &self,
        entry: &Film,
        film: &Listed,
        stamps: Option<&BTreeMap<String, String>>,
    ) -> anyhow::Result<Verdict> {
        let place = Place::new(&film.path, &self.config.folder).await?;
        if let Some(stamps) = stamps {
            render::require_new(&place, &film.path, stamps.get(&film.path)).await?;
        }
        let script = match &entry.script {
            Some(script) => Some(Place::new(script, &self.config.folder).await?),
            None => None,
        };
        let to = Destination { out: &self.out, folder: Some(&film.name) };
        match &self.auditor {
            Auditor::Here(ready) => {
                let downloads = to.path();
                let subject = match script {
                    Some(script) => {
                        let script = script.on_this_machine(&downloads).await?;
                        Subject::open(&place.on_this_machine(&downloads).await?, Some(&script), false).await?
                    }
                    None => Subject::open(&place.with_sidecars(&downloads).await?, None, false).await?,
                };
                subject.audit(ready, &self.review, Some(entry), to).await
            }
            #[cfg(feature = "aws")]
            Auditor::Stack(remote) => {
                crate::on_stack::audit(remote, entry, &place, script.as_ref(), &self.review, to).await
            }
        }
    }

    /// So that a later index does not show the verdict from before a render that failed.
    fn noted(&self, film: &Listed, outcome: Result<Verdict, String>) -> Result<Verdict, String> {
        let path = self.out.join(&film.name).join(LAST_ERROR);
        // It only serves that index.
        let _ = match &outcome {
            Ok(_) => std::fs::remove_file(path),
            Err(cause) => write_atomically(&path, cause.as_bytes()),
        };
        outcome
    }

    fn printed(&self, entry: Entry) -> anyhow::Result<Entry> {
        if self.prints {
            terminal::print(terminal::entry(&entry, &self.out))?;
        }
        Ok(entry)
    }

    /// The films that `--only` has left out, as their last run left them.
    fn stored_besides(&self, run: &[Entry]) -> Vec<Entry> {
        let films = self.config.film.iter().flat_map(|entry| site::films_of(&self.config, entry));
        films
            .filter(|film| run.iter().all(|entry| entry.name != film.name))
            .map(|film| self.stored(&film.name))
            .collect()
    }

    fn stored(&self, name: &str) -> Entry {
        let folder = self.out.join(name);
        if let Ok(cause) = std::fs::read_to_string(folder.join(LAST_ERROR)) {
            return Entry::without_verdict(name, cause);
        }
        match std::fs::read(folder.join("verdict.json")).ok().and_then(|json| Verdict::from_json(&json).ok()) {
            Some(verdict) => Entry::of(name, verdict),
            None => Entry::without_verdict(name, "it has not been audited yet".into()),
        }
    }
}
