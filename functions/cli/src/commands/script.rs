use crate::{scripts, terminal};
use clap::Args;
use frameaudit_core::document::Document;
use std::path::PathBuf;

#[derive(Args)]
pub struct Arguments {
    /// Script JSON, SRT, WebVTT or ASS
    file: PathBuf,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<u8> {
    let read = scripts::read(&arguments.file)?;
    for warning in &read.warnings {
        terminal::message(&format!("warning: {}: {warning}", arguments.file.display()));
    }
    terminal::print_json(&read.script.to_json())?;
    Ok(0)
}
