//! Runs the repeat pass over a film's judged frames, then writes and publishes its verdict.

use frameaudit_aws::stack::{Function, serve_queue};

#[tokio::main]
async fn main() -> Result<(), lambda_runtime::Error> {
    serve_queue(&Function::start().await?, &()).await
}
