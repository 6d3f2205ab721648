use crate::{scripts, settings, terminal};
use anyhow::Context;
use clap::Args;
use frameaudit_core::document::Document;
use frameaudit_core::file_names::is_film;
use frameaudit_engine::extraction;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "Examples:
  frameaudit script captions.srt
  frameaudit script whisper.json > film.json
  frameaudit script film.mkv")]
pub struct Arguments {
    /// Script JSON, SRT, WebVTT, ASS, a transcript, or a film with a text track or chapters
    file: PathBuf,
}

pub async fn run(Arguments { file }: Arguments) -> anyhow::Result<u8> {
    let read = match is_film(&scripts::file_name(&file)) {
        true => {
            extraction::script_inside(&file, &settings::tools()).await.with_context(|| file.display().to_string())?
        }
        false => scripts::read(&file)?,
    };
    for warning in &read.warnings {
        terminal::message(&format!("warning: {}: {warning}", file.display()));
    }
    terminal::print_json(&read.script.to_json())?;
    Ok(0)
}
