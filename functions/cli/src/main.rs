//! The `frameaudit` command.

mod commands;
mod judges;
mod progress;
#[cfg(feature = "aws")]
mod remote;
mod scripts;
mod settings;
mod table;
mod terminal;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// No verdict: a wrong call or unusable input.
const NO_VERDICT: u8 = 2;

/// Audits narrated, subtitled films: a score, a short list of defects, and the frames that prove them.
#[derive(Parser)]
#[command(version, max_term_width = 110, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "Exit codes:
  0  passed
  1  failed: a finding of severity `error`, or a score under the pass mark
  2  no verdict: a wrong call or unusable input
  3  nothing failed, but not everything was judged";

#[derive(Subcommand)]
enum Command {
    /// Audit one film
    Audit(commands::audit::Arguments),
    /// Score every film in a folder again, under a hard cost cap
    Rescore(commands::rescore::Arguments),
    /// Use a stack that is deployed on AWS
    #[cfg(feature = "aws")]
    Stack(commands::stack::Arguments),
    /// Print a script as it was understood, as script JSON
    Script(commands::script::Arguments),
    /// Say what a rule finds, how, and what usually causes it
    Explain(commands::explain::Arguments),
    /// Manage the embedded judge's weights
    #[command(subcommand)]
    Models(commands::models::Action),
}

impl Command {
    async fn run(self) -> anyhow::Result<u8> {
        match self {
            Command::Audit(arguments) => commands::audit::run(arguments).await,
            Command::Rescore(arguments) => commands::rescore::run(arguments).await,
            #[cfg(feature = "aws")]
            Command::Stack(arguments) => commands::stack::run(arguments).await,
            Command::Script(arguments) => commands::script::run(&arguments),
            Command::Explain(arguments) => commands::explain::run(&arguments),
            Command::Models(action) => commands::models::run(action).await,
        }
    }
}

// A signal drops the command's future, which stops its child processes. Leaving `main` then waits for its blocking
// work, which removes its temporary files.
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
