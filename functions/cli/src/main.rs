//! The `frameaudit` command.

mod approvals;
mod auditing;
mod commands;
mod config;
mod film_set;
mod jobs;
mod judges;
mod named_films;
#[cfg(feature = "aws")]
mod on_stack;
mod place;
mod progress;
#[cfg(feature = "aws")]
mod remote;
mod render;
mod request_extras;
mod review;
mod scripts;
mod settings;
mod site;
#[cfg(feature = "aws")]
mod stack_setup;
mod table;
mod terminal;

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

/// No verdict: a wrong call or unusable input.
const NO_VERDICT: u8 = 2;

/// Audits narrated, subtitled films: a score, a short list of defects, and the frames that prove them.
#[derive(Parser)]
#[command(version, max_term_width = 110, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Examples:
  frameaudit audit film.mp4
  frameaudit approve film.audit
  frameaudit audit renders/

Exit codes:
  0  passed
  1  failed: a finding of severity `error`, a score under the pass mark, or a change with --fail-on-change
  2  no verdict: a wrong call or unusable input
  3  nothing failed, but not everything was judged, or a required rule was not checked";

#[derive(Subcommand)]
enum Command {
    /// Audit a film, or several
    Audit(commands::audit::Arguments),
    /// Render every film of a site again, audit each, and show the verdicts
    Run(commands::run::Arguments),
    /// Keep a render that you have watched, so that later audits list only what changed
    Approve(commands::approve::Arguments),
    /// Let a finding stay, with a reason
    Accept(commands::accept::Arguments),
    /// Measure how far a judge can be trusted on your own films
    Calibrate(commands::calibrate::Arguments),
    /// Score every film in a folder again, under a hard cost cap
    Rescore(commands::rescore::Arguments),
    /// Use a stack that is deployed on AWS
    #[cfg(feature = "aws")]
    Stack(commands::stack::Arguments),
    /// Use a stack that is deployed on AWS (this build lacks it)
    #[cfg(not(feature = "aws"))]
    #[command(disable_help_flag = true)]
    Stack {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Print a script as it was understood, as script JSON
    Script(commands::script::Arguments),
    /// Say what a rule finds, how, and what usually causes it
    Explain(commands::explain::Arguments),
    /// Manage the embedded judge's weights
    #[command(subcommand)]
    Models(commands::models::Action),
    /// Print the JSON Schema of a format
    Schema { format: commands::schema::Format },
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(frameaudit completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    async fn run(self) -> anyhow::Result<u8> {
        match self {
            Command::Audit(arguments) => commands::audit::run(arguments).await,
            Command::Rescore(arguments) => commands::rescore::run(arguments).await,
            #[cfg(feature = "aws")]
            Command::Stack(arguments) => commands::stack::run(arguments).await,
            #[cfg(not(feature = "aws"))]
            Command::Stack { .. } => anyhow::bail!(place::NEEDS_AWS),
            Command::Script(arguments) => commands::script::run(arguments).await,
            Command::Run(arguments) => commands::run::run(arguments).await,
            Command::Approve(arguments) => commands::approve::run(&arguments),
            Command::Accept(arguments) => commands::accept::run(&arguments),
            Command::Calibrate(arguments) => commands::calibrate::run(arguments).await,
            Command::Schema { format } => commands::schema::run(format),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "frameaudit", &mut script);
                Ok(terminal::print(script).map(|()| 0)?)
            }
            Command::Explain(arguments) => commands::explain::run(&arguments),
            Command::Models(action) => commands::models::run(action).await,
        }
    }
}

// A signal drops the command's future, which stops its child processes. SIGHUP is left as it was inherited, so that
// `nohup` works: temporary files have no names, and ffmpeg ends when its output is closed.
#[tokio::main]
async fn main() -> ExitCode {
    let command = Cli::parse().command;
    let outcome = tokio::select! {
        biased;
        code = interruption() => {
            terminal::message("frameaudit: interrupted");
            Ok(code)
        }
        outcome = command.run() => outcome,
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        terminal::message(&format!("frameaudit: {error:#}"));
        NO_VERDICT
    }))
}

/// Waits for Ctrl-C or a request to end, and gives the exit code that shells expect for it.
async fn interruption() -> u8 {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! {
            Ok(()) = tokio::signal::ctrl_c() => 130,
            _ = terminate.recv() => 143,
        };
    }
    match tokio::signal::ctrl_c().await {
        Ok(()) => 130,
        Err(_) => std::future::pending().await,
    }
}
