use crate::judges::JudgeOptions;
use crate::{progress, scripts, settings, terminal};
use anyhow::Context;
use clap::Args;
use frameaudit_core::document::Document;
use frameaudit_core::policy::Policy;
use frameaudit_core::time::Time;
use frameaudit_core::words::printable;
use frameaudit_engine::extraction::{self, Request, Words};
use frameaudit_engine::{clock, local};
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "Examples:
  frameaudit audit film.mp4
  frameaudit audit film.mp4 --script captions.srt --out audits/film
  frameaudit audit film.mp4 --judge none --json")]
pub struct Arguments {
    /// MP4, MOV, MKV, WebM, AVI or MPEG-TS
    film: PathBuf,
    /// Script JSON, SRT, WebVTT or ASS [default: the file with the film's stem, then a text track in the film]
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
    /// Fail a film that scores less than this [default: 80]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    fail_under: Option<u32>,
    #[command(flatten)]
    judge: JudgeOptions,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<u8> {
    let (film, tools, started) = (&arguments.film, settings::tools(), clock::system()());
    let about_film = || film.display().to_string();
    let probe = extraction::probe(film, &tools).await.with_context(about_film)?;
    let words = if arguments.no_script { Words::None } else { scripts::words_for(film, arguments.script.as_deref())? };
    let ready = arguments.judge.prepare(!matches!(words, Words::File { .. })).await?;

    let name = scripts::file_name(film);
    let bar = progress::share(&format!("Reading {name}"));
    let show = move |done: Time, expected: Option<Time>| {
        bar.set_length(expected.map_or(u64::MAX, |length| length.millis() as u64));
        bar.set_position(done.millis() as u64);
    };
    let extraction =
        extraction::extract(Request { film: probe, name, words, reader: ready.reader.clone() }, &tools, show)
            .await
            .with_context(about_film)?;

    // Before judging, which may cost money.
    let out = arguments.out.unwrap_or_else(|| film.with_extension("audit"));
    std::fs::create_dir_all(&out)
        .and_then(|()| tempfile::tempfile_in(&out))
        .with_context(|| format!("{}: cannot write there (see --out)", out.display()))?;

    let usual = Policy::default();
    let policy = Policy { fail_under: arguments.fail_under.unwrap_or(usual.fail_under), ..usual };
    let judging =
        local::Judging { judge: ready.judge.as_ref(), policy: &policy, concurrency: ready.concurrency, started };
    let bar = progress::count("Judging frames", extraction.manifest.frames.len());
    let verdict = judging.judge(&extraction, || bar.inc(1)).await?;
    drop(bar);

    local::publish(&verdict, &extraction.manifest, extraction.images(), film, &out)?;
    match arguments.json {
        true => terminal::print_json(&verdict.to_json())?,
        false => {
            let report = printable(&out.join("report.html").display().to_string());
            terminal::print(format!("{}Report: {report}\n", terminal::verdict(&verdict, Some(&out))))?;
        }
    }
    Ok(verdict.exit_code())
}
