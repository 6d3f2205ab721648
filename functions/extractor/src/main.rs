//! Turns an upload into stored frames, and sends one message for each.

use async_trait::async_trait;
use frameaudit_aws::stack::{Function, serve_queue};
use frameaudit_embedded::weights::{FOR_TEXT, FOR_VOICE, Models};
use frameaudit_embedded::{Memo, load_senses};
use frameaudit_engine::extraction;
use frameaudit_engine::judge::blocking;
use frameaudit_engine::media::Tools;
use frameaudit_engine::senses::Senses;
use frameaudit_engine::service::{Order, Unextracted, Worker};
use frameaudit_engine::stills::Stills;
use std::time::Duration;
use tokio::sync::OnceCell;

/// The function has 10 GB of disk, and frames need some of it.
const LARGEST_FILM_GB: u64 = 7;

/// For each of reading and listening. The function has 900 s, and must also fetch, decode and store.
const PERCEIVING_TIME: Duration = Duration::from_secs(300);

struct Extractor<'a> {
    function: &'a Function,
    tools: Tools,
    /// Set once the state bucket has had all their weights. Until then, each film looks for them again.
    senses: OnceCell<Senses>,
}

impl Extractor<'_> {
    async fn senses(&self) -> Result<Senses, Unextracted> {
        if let Some(senses) = self.senses.get() {
            return Ok(senses.clone());
        }
        let names: Vec<String> = FOR_TEXT.iter().chain(&FOR_VOICE).map(|weights| weights.name()).collect();
        let models = Models { folder: self.function.fetch_weights(&names).await.map_err(unavailable)? };
        let load = move || {
            load_senses(&models, &Memo::default(), "frameaudit stack push-models").map_err(|error| error.to_string())
        };
        let senses = Senses { time_limit: Some(PERCEIVING_TIME), ..blocking(load).await.map_err(unavailable)? };
        if senses.warnings.is_empty() {
            // Another film may have loaded them meanwhile, and either will do.
            let _ = self.senses.set(senses.clone());
        }
        Ok(senses)
    }
}

fn unavailable(cause: impl ToString) -> Unextracted {
    Unextracted::Unavailable(cause.to_string())
}

#[async_trait]
impl Worker for Extractor<'_> {
    async fn extract(&self, order: Order<'_>) -> Result<Stills, Unextracted> {
        if order.film.bytes > LARGEST_FILM_GB * 1_000_000_000 {
            return Err(Unextracted::Unusable(format!("it is larger than the limit of {LARGEST_FILM_GB} GB")));
        }
        let folder = tempfile::tempdir().map_err(unavailable)?;
        let path = folder.path().join("film");
        match self
            .function
            .stack
            .films
            .download(&order.film.key, Some(&order.film.tag), &path)
            .await
            .map_err(unavailable)?
        {
            true if order.perceives => extraction::fulfil(order, &path, self.senses().await?, &self.tools).await,
            true => extraction::fulfil(order, &path, Senses::default(), &self.tools).await,
            false => Err(Unextracted::Replaced),
        }
    }
}

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    let function = Function::start().await?;
    // The ffmpeg in this function's zip, and never another.
    let tools = Tools::new(Some(std::env::var("LAMBDA_TASK_ROOT")?.into()));
    serve_queue(&function, &Extractor { function: &function, tools, senses: OnceCell::new() }).await
}
