use crate::auditing::Subject;
use crate::config;
use crate::judges::JudgeOptions;
use crate::review::{Destination, ReviewOptions};
use crate::terminal;
use clap::Args;
use frameaudit_core::document::Document;
use frameaudit_core::words::printable;
use frameaudit_engine::report::Entry;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "Examples:
  frameaudit audit film.mp4
  frameaudit audit film.mp4 --script captions.srt --out audits/film
  frameaudit audit film.mp4 --judge none --json")]
pub struct Arguments {
    /// MP4, MOV, MKV, WebM, AVI or MPEG-TS
    film: PathBuf,
    /// Script JSON, SRT, WebVTT, ASS or a transcript [default: the file with the film's stem, then a text track in the film]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Audit the film alone, even if it has a script
    #[arg(long, conflicts_with = "script")]
    no_script: bool,
    /// Where verdict.json, report.html and the frames go [default: <film's stem>.audit beside the film]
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
    let subject = Subject::open(&arguments.film, arguments.script.as_deref(), arguments.no_script).await?;
    let ready = arguments.judge.over(&config)?.prepare().await?;
    let out = arguments.out.unwrap_or_else(|| arguments.film.with_extension("audit"));
    let verdict = subject.audit(&ready, &review, None, Destination { out: &out, folder: None }).await?;

    let (name, elapsed) = (verdict.film.name.clone(), verdict.elapsed);
    review.write_for_ci(&[Entry {
        name,
        elapsed,
        folder: String::new(),
        verdict: Some(verdict.clone()),
        error: None,
    }])?;
    match arguments.json {
        true => terminal::print_json(&verdict.to_json())?,
        false => {
            let report = printable(&out.join("report.html").display().to_string());
            terminal::print(format!("{}Report: {report}\n", terminal::verdict(&verdict, Some(&out))))?;
        }
    }
    Ok(verdict.exit_code())
}
