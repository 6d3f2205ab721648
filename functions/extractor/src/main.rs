//! Turns an upload into stored frames, and sends one message for each.

use async_trait::async_trait;
use frameaudit_aws::stack::{Function, serve_queue};
use frameaudit_engine::extraction;
use frameaudit_engine::media::Tools;
use frameaudit_engine::service::{Order, Unextracted, Worker};
use frameaudit_engine::stills::Stills;

/// The function has 10 GB of disk, and frames need some of it.
const LARGEST_FILM_GB: u64 = 7;

struct Extractor<'a> {
    function: &'a Function,
    tools: Tools,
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
            true => extraction::fulfil(order, &path, &self.tools).await,
            false => Err(Unextracted::Replaced),
        }
    }
}

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    let function = Function::start().await?;
    // The ffmpeg in this function's zip, and never another.
    let tools = Tools::new(Some(std::env::var("LAMBDA_TASK_ROOT")?.into()));
    serve_queue(&function, &Extractor { function: &function, tools }).await
}
