use crate::{judges, settings, terminal};
use anyhow::Context;
use clap::Subcommand;
use frameaudit_embedded::weights::{FOR_DOUBTS, FOR_PICTURES, FOR_TEXT, FOR_VOICE, Models, SIGLIP, SIGLIP_INT8};
use frameaudit_embedded::{Memo, Siglip, load_track_models};

#[derive(Subcommand)]
pub enum Action {
    /// Download the weights (2 GB, of which 0.9 GB is kept) now, rather than on first use
    Fetch,
}

pub async fn run(Action::Fetch: Action) -> anyhow::Result<u8> {
    let models = settings::models()?;
    judges::fetch(&FOR_PICTURES, &models).await?;
    judges::fetch(&FOR_VOICE, &models).await?;
    let second = judges::fetch(&FOR_DOUBTS, &models).await;
    let ocr = judges::fetch(&FOR_TEXT, &models).await;
    tokio::task::block_in_place(|| check(&models))?;
    ocr.context(
        "audits will run, but without PP-OCRv6 their subtitle checks are weaker; copy its files in, or set HF_ENDPOINT to a mirror",
    )?;
    second.context("audits will run, but without whisper-base they check single words less surely")?;
    terminal::print(format!("The weights are in {}\n", models.folder.display()))?;
    if models.path(&SIGLIP).is_file() && models.path(&SIGLIP_INT8).is_file() {
        terminal::print(format!(
            "{} is no longer needed, since audits use an 8-bit copy. You can delete it.\n",
            SIGLIP.name()
        ))?;
    }
    Ok(0)
}

/// A file that was there already may have been cut short by whatever put it there.
fn check(models: &Models) -> anyhow::Result<()> {
    let memo = Memo { folder: settings::cache_folder(), fresh: false };
    for weights in FOR_PICTURES.into_iter().chain([&SIGLIP]).chain(FOR_VOICE).chain(FOR_DOUBTS).chain(FOR_TEXT) {
        models.verify(weights, &memo)?;
    }
    // The tokenizer is only read for the first sentence.
    Siglip::load(models, &memo)?.tokens("a sentence").map_err(anyhow::Error::msg)?;
    let second = load_track_models(models, &memo, "")?.second_recogniser;
    if let Some(load) = second.filter(|_| !FOR_DOUBTS.iter().any(|weights| models.lacks(weights))) {
        load().map_err(anyhow::Error::msg)?;
    }
    Ok(())
}
