//! Judges one frame for each message.

use async_trait::async_trait;
use frameaudit_aws::stack::{Function, serve_queue};
use frameaudit_embedded::weights::{FOR_PICTURES, Models};
use frameaudit_embedded::{EmbeddedJudge, Memo};
use frameaudit_engine::judge::{Judge, blocking};
use frameaudit_engine::service::Worker;
use std::sync::Arc;
use tokio::sync::OnceCell;

struct Scorer<'a> {
    function: &'a Function,
    /// Loaded by the first frame that needs it.
    embedded: OnceCell<Arc<dyn Judge>>,
}

impl Scorer<'_> {
    async fn load(&self) -> Result<Arc<dyn Judge>, String> {
        let names: Vec<String> = FOR_PICTURES.iter().map(|weights| weights.name()).collect();
        let models = Models { folder: self.function.fetch_weights(&names).await.map_err(|error| error.to_string())? };
        if FOR_PICTURES.iter().any(|weights| models.lacks(weights)) {
            return Err(
                "the embedded judge's weights are not in the state bucket: run `frameaudit stack push-models`".into()
            );
        }
        let judge = blocking(move || EmbeddedJudge::load(&models, &Memo::default()).map_err(|error| error.to_string()));
        Ok(Arc::new(judge.await.map_err(|error| error.to_string())?))
    }
}

#[async_trait]
impl Worker for Scorer<'_> {
    async fn embedded_judge(&self) -> Result<Arc<dyn Judge>, String> {
        self.embedded.get_or_try_init(|| self.load()).await.cloned()
    }
}

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    let function = Function::start().await?;
    serve_queue(&function, &Scorer { function: &function, embedded: OnceCell::new() }).await
}
