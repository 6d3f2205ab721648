//! Turns an upload into stored frames, and sends one message for each.

use async_trait::async_trait;
use frameaudit_aws::stack::{Function, serve_queue};
use frameaudit_core::document::digest;
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_embedded::weights::{FOR_DOUBTS, FOR_TEXT, FOR_VOICE, Models};
use frameaudit_embedded::{Memo, Rounds, load_track_models};
use frameaudit_engine::extraction;
use frameaudit_engine::judge::blocking;
use frameaudit_engine::media::Tools;
use frameaudit_engine::service::{Order, Unextracted, Worker};
use frameaudit_engine::stills::Stills;
use frameaudit_engine::track_models::TrackModels;
use std::time::{Duration, Instant};
use tokio::sync::OnceCell;

/// The function has 10 GB of disk, and frames need some of it.
const LARGEST_FILM_GB: u64 = 7;

/// The function has 900 s, and must also store what it has.
const ROUND: Duration = Duration::from_secs(800);
/// With the last, four hold an extractor for nearly an hour.
const UNFINISHED_ROUNDS: u32 = 3;
/// For reading and listening in the last round, which must end with whatever it has by then.
const LAST_PERCEIVING_TIME: Duration = Duration::from_secs(720);

struct Extractor<'a> {
    function: &'a Function,
    tools: Tools,
    memo: Memo,
    /// Set once the state bucket has had all their weights. Until then, each film looks for them again.
    track_models: OnceCell<TrackModels>,
}

impl Extractor<'_> {
    async fn track_models(&self) -> Result<TrackModels, Unextracted> {
        if let Some(track_models) = self.track_models.get() {
            return Ok(track_models.clone());
        }
        let names: Vec<String> =
            FOR_TEXT.iter().chain(&FOR_VOICE).chain(&FOR_DOUBTS).map(|weights| weights.name()).collect();
        let models = Models { folder: self.function.fetch_weights(&names).await.map_err(unavailable)? };
        let memo = self.memo.clone();
        let load = move || {
            load_track_models(&models, &memo, "frameaudit stack push-models").map_err(|error| error.to_string())
        };
        let track_models = blocking(load).await.map_err(unavailable)?;
        if track_models.warnings.is_empty() {
            // Another film may have loaded them meanwhile, and either will do.
            let _ = self.track_models.set(track_models.clone());
        }
        Ok(track_models)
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
        let (began, folder) = (Instant::now(), tempfile::tempdir().map_err(unavailable)?);
        let (path, stack) = (folder.path().join("film"), &self.function.stack);
        if !stack.films.download(&order.film.key, Some(&order.film.tag), &path).await? {
            return Err(Unextracted::Replaced);
        }
        if !order.perceives {
            return extraction::fulfil(order, &path, TrackModels::default(), &self.tools).await;
        }
        let track_models = self.track_models().await?;
        let rounds = Rounds {
            store: &stack.state,
            key: format!("decoded/unfinished-{}.json", digest(&[order.film.key.as_bytes(), order.film.tag.as_bytes()])),
            memo: &self.memo,
            length: ROUND.saturating_sub(began.elapsed()),
            most: UNFINISHED_ROUNDS,
        };
        let round = |is_last: bool| {
            let track_models = TrackModels { time_limit: is_last.then_some(LAST_PERCEIVING_TIME), ..track_models };
            extraction::fulfil(order, &path, track_models, &self.tools)
        };
        rounds.next(round).await.map_err(unavailable)?.unwrap_or(Err(Unextracted::Unfinished))
    }

    async fn perceives_more_than(&self, manifest: &Manifest) -> bool {
        self.track_models().await.is_ok_and(|track_models| track_models.perceive_more_than(manifest))
    }
}

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    let function = Function::start().await?;
    // The film and its frames then go where the next process removes them, if this one crashes.
    tempfile::env::override_temp_dir(&function.scratch.folder).map_err(|_| "the temporary folder is set already")?;
    // The ffmpeg in this function's zip, and never another.
    let tools = Tools::new(Some(std::env::var("LAMBDA_TASK_ROOT")?.into()));
    let answers = tempfile::tempdir()?;
    let memo = Memo { folder: Some(answers.path().into()), fresh: false };
    serve_queue(&function, &Extractor { function: &function, tools, memo, track_models: OnceCell::new() }).await
}
