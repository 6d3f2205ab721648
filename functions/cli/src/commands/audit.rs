use crate::auditing::Subject;
use crate::film_set::Index;
use crate::judges::{JudgeOptions, ReadyJudge};
use crate::named_films::{self, NamedFilm};
use crate::review::{Destination, Review, ReviewOptions};
use crate::{config, terminal};
use clap::Args;
use frameaudit_core::document::Document;
use frameaudit_core::words::printable;
use frameaudit_engine::report::Entry;
use futures::{StreamExt, TryStreamExt, stream};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(after_help = "Examples:
  frameaudit audit film.mp4
  frameaudit audit renders/
  frameaudit audit film.mp4 --script captions.srt --out audits/film
  frameaudit audit film.mp4 --judge none --json")]
pub struct Arguments {
    /// MP4, MOV, MKV, WebM, AVI or MPEG-TS files, or folders of them
    #[arg(required = true, value_name = "FILM")]
    films: Vec<PathBuf>,
    /// Script JSON, SRT, WebVTT, ASS or a transcript [default: the file with the film's stem, then a text track in the film]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Audit the film alone, even if it has a script
    #[arg(long, conflicts_with = "script")]
    no_script: bool,
    /// Where verdict.json, report.html and the frames go [default: <film's stem>.audit beside one film; audits/ for several]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// [default: frameaudit.toml in the current folder, if it is there]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    review: ReviewOptions,
    #[command(flatten)]
    judge: JudgeOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<u8> {
    let config = config::find(arguments.config.as_deref())?;
    let review = arguments.review.over(&config)?;
    let judge = arguments.judge.over(&config)?;
    let film = match &arguments.films[..] {
        [film] if !film.is_dir() => film,
        several => {
            anyhow::ensure!(arguments.script.is_none(), "--script is for one film: give each script its film's stem");
            let (films, out) = (named_films::all_in(several)?, arguments.out.unwrap_or("audits".into()));
            let (index, ready) = (Index::within(&out)?, judge.prepare().await?);
            let set = Set {
                ready: &ready,
                review: &review,
                out: &out,
                is_alone: arguments.no_script,
                prints: !arguments.json,
            };
            let audits = stream::iter(&films).map(|film| set.audit(film)).buffered(ready.films_at_once());
            return index.conclude(&audits.try_collect::<Vec<_>>().await?, &[], &review, arguments.json);
        }
    };
    let subject = Subject::open(film, arguments.script.as_deref(), arguments.no_script).await?;
    let ready = judge.prepare().await?;
    let out = arguments.out.unwrap_or_else(|| film.with_extension("audit"));
    let verdict = subject.audit(&ready, &review, None, Destination { out: &out, folder: None }).await?;

    review.write_for_ci(&[Entry::of(&verdict.film.name, verdict.clone())])?;
    match arguments.json {
        true => terminal::print_json(&verdict.to_json())?,
        false => {
            let report = printable(&out.join("report.html").display().to_string());
            terminal::print(format!("{}Report: {report}\n", terminal::verdict(&verdict, Some(&out))))?;
        }
    }
    Ok(verdict.exit_code())
}

struct Set<'a> {
    ready: &'a ReadyJudge,
    review: &'a Review,
    out: &'a Path,
    /// No film is given a script.
    is_alone: bool,
    /// Each film's verdict is printed as it comes.
    prints: bool,
}

impl Set<'_> {
    /// One film that cannot be audited does not stop the others.
    async fn audit(&self, film: &NamedFilm) -> anyhow::Result<Entry> {
        let to = Destination { out: self.out, folder: Some(&film.name) };
        let audit = async {
            Subject::open(&film.path, None, self.is_alone).await?.audit(self.ready, self.review, None, to).await
        };
        let entry = match audit.await {
            Ok(verdict) => Entry::of(&film.name, verdict),
            Err(error) => Entry::without_verdict(&film.name, format!("{error:#}")),
        };
        if self.prints {
            terminal::print(terminal::entry(&entry, self.out))?;
        }
        Ok(entry)
    }
}
