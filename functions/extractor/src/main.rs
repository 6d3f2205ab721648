//! Turns an upload into stored frames, and sends one message for each.

use async_trait::async_trait;
use frameaudit_aws::stack::{Function, serve_queue};
use frameaudit_embedded::weights::{FOR_TEXT, Models};
use frameaudit_embedded::{Memo, Reader};
use frameaudit_engine::extraction;
use frameaudit_engine::judge::blocking;
use frameaudit_engine::media::Tools;
use frameaudit_engine::service::{Order, Unextracted, Worker};
use frameaudit_engine::stills::Stills;
use tokio::sync::OnceCell;

/// The function has 10 GB of disk, and frames need some of it.
const LARGEST_FILM_GB: u64 = 7;

struct Extractor<'a> {
    function: &'a Function,
    tools: Tools,
    /// Loaded by the first film that has no script.
    reader: OnceCell<Reader>,
}

impl Extractor<'_> {
    async fn load_reader(&self) -> Result<Reader, Unextracted> {
        let folder = self.function.fetch_weights(&FOR_TEXT.map(|weights| weights.name())).await.map_err(unavailable)?;
        let load = move || Reader::load(&Models { folder }, &Memo::default()).map_err(|error| error.to_string());
        blocking(load).await.map_err(unavailable)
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
            true if order.reads_captions => {
                let reader = self.reader.get_or_try_init(|| self.load_reader()).await?.for_captions();
                extraction::fulfil(order, &path, reader, &self.tools).await
            }
            true => extraction::fulfil(order, &path, None, &self.tools).await,
            false => Err(Unextracted::Replaced),
        }
    }
}

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    let function = Function::start().await?;
    // The ffmpeg in this function's zip, and never another.
    let tools = Tools::new(Some(std::env::var("LAMBDA_TASK_ROOT")?.into()));
    serve_queue(&function, &Extractor { function: &function, tools, reader: OnceCell::new() }).await
}
