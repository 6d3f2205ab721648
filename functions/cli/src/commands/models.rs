use crate::{judges, settings, terminal};
use anyhow::Context;
use clap::Subcommand;
use frameaudit_embedded::weights::{FOR_PICTURES, FOR_TEXT, FOR_VOICE};

#[derive(Subcommand)]
pub enum Action {
    /// Download the weights (1.7 GB) now, rather than on first use
    Fetch,
}

pub async fn run(Action::Fetch: Action) -> anyhow::Result<u8> {
    let models = settings::models()?;
    judges::fetch(&FOR_PICTURES, &models).await?;
    judges::fetch(&FOR_VOICE, &models).await?;
    judges::fetch(&FOR_TEXT, &models).await.context(
        "audits will run, but without PP-OCRv6 their subtitle checks are weaker; copy its files in, or set HF_ENDPOINT to a mirror",
    )?;
    terminal::print(format!("The weights are in {}\n", models.folder.display()))?;
    Ok(0)
}
