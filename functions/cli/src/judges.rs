//! The options that choose a judge, and making that judge ready.

use crate::{progress, settings, terminal};
use anyhow::Context;
use clap::{Args, ValueEnum};
use frameaudit_embedded::weights::{FOR_PICTURES, FOR_TEXT, Models, Weights, WeightsError};
use frameaudit_embedded::{EmbeddedJudge, Memo};
use frameaudit_engine::judge::{Judge, NoJudge};

#[derive(Args, Clone)]
#[command(next_help_heading = "Judge")]
pub struct JudgeOptions {
    /// Who looks at the frames
    #[arg(long, value_enum, default_value = "embedded")]
    judge: Kind,
    /// Ignore cached answers
    #[arg(long)]
    fresh: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Two small models on this machine; no key
    Embedded,
    /// Only the rules that need no model
    None,
}

pub struct ReadyJudge {
    pub judge: Box<dyn Judge>,
    /// Frames to judge at once.
    pub concurrency: usize,
}

impl JudgeOptions {
    pub async fn prepare(&self) -> anyhow::Result<ReadyJudge> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let judge: Box<dyn Judge> = match self.judge {
            Kind::None => Box::new(NoJudge),
            Kind::Embedded => Box::new(self.embedded().await?),
        };
        // Each frame in work holds about 100 MB.
        Ok(ReadyJudge { judge, concurrency: cores.min(4) })
    }

    async fn embedded(&self) -> anyhow::Result<EmbeddedJudge> {
        let models = settings::models()?;
        fetch(&FOR_PICTURES, &models).await.context("the embedded judge has no weights (`--judge none` needs none)")?;
        if let Err(error) = fetch(&FOR_TEXT, &models).await {
            terminal::message(&error.to_string());
        }
        let memo = Memo { folder: settings::cache_folder(), fresh: self.fresh };
        Ok(tokio::task::spawn_blocking(move || EmbeddedJudge::load(&models, &memo)).await??)
    }
}

/// Downloads whichever of `files` the folder lacks.
pub async fn fetch(files: &[&Weights], models: &Models) -> Result<(), WeightsError> {
    for weights in files.iter().filter(|weights| models.lacks(weights)) {
        let bar = progress::download(&weights.name(), weights.bytes);
        settings::hub().fetch(weights, models, |bytes| bar.set_position(bytes)).await?;
    }
    Ok(())
}
