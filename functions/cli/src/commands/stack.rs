use crate::judges::{self, seconds};
use crate::remote::{Audited, POLL, Remote, download};
use crate::table::table;
use crate::{progress, scripts, stack_setup, terminal};
use anyhow::{Context, bail};
use clap::{Args, Subcommand};
use frameaudit_core::cost::money::{Money, Price};
use frameaudit_core::document::{Document, json_text};
use frameaudit_core::time::Time;
use frameaudit_core::words::printable;
use frameaudit_engine::approval::{self, Approval};
use frameaudit_engine::http;
use frameaudit_engine::service::bulk::{Progress, Results};
use serde_json::{Value, json};
use std::path::PathBuf;

const MOST_DEAD_LETTERS: usize = 1000;

#[derive(Args)]
#[command(after_help = "Examples:
  frameaudit stack upload film.mp4 --key site/home-fr.mp4
  frameaudit stack reaudit site/home-fr.mp4 --fresh
  frameaudit stack rescore site/ --max-cost 5 --dry-run")]
pub struct Arguments {
    /// The stack's name. Its account and region come from your AWS settings
    #[arg(long, global = true, env = "FRAMEAUDIT_STACK", default_value = "frameaudit")]
    stack: String,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// How long to wait for a verdict
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, default_value = "1800")]
    wait: Time,
    #[command(subcommand)]
    action: Action,
}

#[derive(Args)]
struct OtherJudge {
    /// embedded, anthropic, openai, bedrock or none [default: the stack's]
    #[arg(long)]
    judge: Option<String>,
    /// A hosted judge's model
    #[arg(long, value_name = "ID")]
    model: Option<String>,
    /// Ignore cached answers
    #[arg(long)]
    fresh: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Upload a film and its script, and wait for the verdict
    Upload {
        film: PathBuf,
        /// [default: the file with the film's stem]
        #[arg(long, value_name = "FILE")]
        script: Option<PathBuf>,
        /// Its key in the films bucket [default: its name]
        #[arg(long)]
        key: Option<String>,
    },
    /// Audit a stored film again, and wait for the verdict
    Reaudit {
        key: String,
        /// Requests with the same one start a single audit
        #[arg(long, value_name = "KEY")]
        idempotency_key: Option<String>,
        #[command(flatten)]
        judge: OtherJudge,
    },
    /// Keep a render that you have watched in the films bucket, so that later audits list only what changed
    Approve {
        /// The audit's id, as its report prints it
        audit: String,
    },
    /// Re-score every film under a prefix, and follow the job
    Rescore(Start),
    /// Follow a bulk job, give it a new cap, or cancel it
    Job {
        id: String,
        /// A new cap for the whole job
        #[arg(long, value_name = "USD")]
        max_cost: Option<Money>,
        /// Finish the films that are being judged, and begin no other
        #[arg(long, conflicts_with = "max_cost")]
        cancel: bool,
    },
    /// List the audits that are open, and the messages that failed too often
    Stuck,
    /// Send the messages that failed too often back to their queues
    Redrive,
    /// Copy the models' weights to the stack
    PushModels {
        /// Only those that the stack's own judge needs
        #[arg(long)]
        needed: bool,
    },
    /// Try the account's quotas, the weights, the key and one real call, and say what to fix
    Check,
}

#[derive(Args)]
struct Start {
    prefix: String,
    /// The most that the whole job may cost
    #[arg(long, value_name = "USD")]
    max_cost: Money,
    /// Count films and frames and give the cost, without calling a model
    #[arg(long)]
    dry_run: bool,
    /// Make each complete new verdict the film's latest
    #[arg(long)]
    publish: bool,
    /// Dollars per million input and output tokens
    #[arg(long, value_name = "IN/OUT")]
    price: Option<Price>,
    /// A folder of prompts that replace the built-in ones of the same name
    #[arg(long, value_name = "DIR")]
    prompts: Option<PathBuf>,
    /// Use OpenAI's slower tier, at half the price
    #[arg(long)]
    flex: bool,
    #[command(flatten)]
    judge: OtherJudge,
}

pub async fn run(Arguments { stack, json, wait, action }: Arguments) -> anyhow::Result<u8> {
    let remote = Remote::named(&stack).await?;
    match action {
        Action::Upload { film, script, key } => {
            let key = key.unwrap_or_else(|| scripts::file_name(&film));
            let chosen = scripts::choose(&film, script.as_deref())?;
            chosen.warnings.iter().for_each(|warning| terminal::message(&format!("warning: {warning}")));
            let script = script.or(chosen.script.map(|(name, _)| film.with_file_name(name)));
            remote.upload(&film, script.as_deref(), &key).await?;
            show(remote.verdict_on(&key, wait).await?, json)
        }
        Action::Reaudit { key, idempotency_key, judge: OtherJudge { judge, model, fresh } } => {
            let request = json!({"film": key, "judge": judge, "model": model, "fresh": fresh});
            let started = remote.try_call("POST", "/audits", Some(&request), idempotency_key.as_deref()).await?;
            let started = started.with_context(|| format!("{key}: the stack has no such film"))?;
            show(remote.wait(&format!("/audits/{}", text(&started["id"])), wait, |_| true).await?, json)
        }
        Action::Approve { audit } => approve(&remote, &audit, wait).await,
        Action::Rescore(start) => {
            let id = text(&remote.call("POST", "/rescores", Some(&start.request()?)).await?["id"]);
            terminal::message(&format!(
                "The job goes on without this command; `frameaudit stack job {id}` follows it."
            ));
            follow(&remote, &format!("/rescores/{id}"), json).await
        }
        Action::Job { id, max_cost, cancel } => {
            let path = format!("/rescores/{}", http::url_segment(id.as_bytes()));
            if let Some(cap) = max_cost {
                remote.call("PATCH", &path, Some(&json!({"max_cost_usd": cap}))).await?;
            } else if cancel {
                remote.call("DELETE", &path, None).await?;
            }
            follow(&remote, &path, json).await
        }
        Action::Stuck => stuck(&remote, json).await,
        Action::Redrive => redrive(&remote).await,
        Action::PushModels { needed } => stack_setup::push_models(&remote, needed).await,
        Action::Check => stack_setup::check(&remote, wait, json).await,
    }
}

impl Start {
    fn request(self) -> anyhow::Result<Value> {
        let prompts =
            self.prompts.as_deref().map(judges::read_prompts).transpose()?.map_or(json!({}), |prompts| json!(prompts));
        Ok(json!({
            "prefix": self.prefix, "max_cost_usd": self.max_cost, "dry_run": self.dry_run, "publish": self.publish,
            "judge": self.judge.judge, "model": self.judge.model, "fresh": self.judge.fresh,
            "price": self.price, "prompts": prompts, "flex": self.flex,
        }))
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn show(Audited { verdict, report }: Audited, json: bool) -> anyhow::Result<u8> {
    if json {
        terminal::print_json(&verdict.to_json())?;
    } else if verdict.error.is_none() {
        terminal::print(format!("{}Report, for an hour: {}\n", terminal::verdict(&verdict, None), printable(&report)))?;
    }
    match verdict.error {
        Some(cause) => bail!(cause),
        None => Ok(verdict.exit_code()),
    }
}

async fn approve(remote: &Remote, audit: &str, wait: Time) -> anyhow::Result<u8> {
    let path = format!("/audits/{}", http::url_segment(audit.as_bytes()));
    remote.call("GET", &path, None).await?;
    let verdict = remote.wait(&path, wait, |_| true).await?.verdict;
    let record = verdict.record.as_ref().with_context(|| format!("{audit}: {}", crate::approvals::NO_RECORD))?;
    let mut approval = Approval::of(approval::open(&download(record).await?)?);
    for frame in &verdict.frames {
        approval.add_frame(frame.shown_at.unwrap_or(frame.time), &download(&frame.image).await?)?;
    }
    let (folder, name) = verdict.film.name.split_at(verdict.film.name.rfind('/').map_or(0, |slash| slash + 1));
    let key = format!("{folder}{}/{}", approval::FOLDER, approval::name_of(name));
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, approval.to_json())?;
    remote.stack.films.upload(file.path(), &key).await?;
    terminal::print(format!("Approved: {}\nIt is kept as {}.\n", printable(&verdict.film.name), printable(&key)))?;
    Ok(0)
}

async fn follow(remote: &Remote, path: &str, json: bool) -> anyhow::Result<u8> {
    let bar = progress::Job::start();
    let link = loop {
        let job = remote.call("GET", path, None).await?;
        bar.show(&serde_json::from_value::<Progress>(job.clone())?);
        match job["links"]["json"].as_str() {
            Some(link) => break (link.to_owned(), text(&job["links"]["html"])),
            None => tokio::time::sleep(POLL * 2).await,
        }
    };
    drop(bar);
    let results = Results::from_json(&download(&link.0).await?)?;
    terminal::message(&format!("Results, for an hour: {}", link.1));
    super::rescore::show(&results, json)
}

async fn stuck(remote: &Remote, json: bool) -> anyhow::Result<u8> {
    let mut listing = remote.call("GET", "/audits", None).await?;
    let (queues, mut dead) = (&remote.stack.queues, Vec::new());
    for letter in queues.dead_letters(MOST_DEAD_LETTERS).await.map_err(anyhow::Error::msg)? {
        dead.push(letter.jobs.as_ref().map_or_else(|cause| json!({"unreadable": cause}), |jobs| json!(jobs.first())));
        queues.put_back(&letter).await.map_err(anyhow::Error::msg)?;
    }
    if json {
        listing["dead_letters"] = dead.into();
        terminal::print_json(json_text(&listing).as_bytes())?;
    } else {
        let open = listing["audits"].as_array().into_iter().flatten();
        let rows: Vec<_> =
            open.map(|audit| ["id", "film", "age", "overdue", "reason"].map(|field| text(&audit[field]))).collect();
        let letters: String = dead.iter().map(|job| format!("  {}\n", printable(&job.to_string()))).collect();
        terminal::print(format!(
            "{}\nDead letters: {}\n{letters}",
            table(["Open audit", "Film", "Seconds", "Overdue", "Held up by"], &rows),
            dead.len()
        ))?;
    }
    Ok(0)
}

async fn redrive(remote: &Remote) -> anyhow::Result<u8> {
    let mut sent = 0;
    for letter in remote.stack.queues.dead_letters(MOST_DEAD_LETTERS).await.map_err(anyhow::Error::msg)? {
        match remote.stack.queues.redrive(&letter).await {
            Ok(()) => sent += 1,
            Err(cause) => terminal::message(&format!("left in place: {cause}")),
        }
    }
    terminal::print(format!("Messages sent again: {sent}\n"))?;
    Ok(0)
}
