//! Once a minute: closes overdue audits, and moves bulk jobs on.

use frameaudit_aws::stack::Function;
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_json::{Value, json};

async fn tick(function: &Function) -> Result<Value, Error> {
    let jobs = function.service.tick().await?;
    function.stack.queues.send(&jobs).await?;
    function.record_base_url().await?;
    Ok(json!({"sent": jobs.len()}))
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let function = Function::start().await?;
    lambda_runtime::run(service_fn(|_: LambdaEvent<Value>| tick(&function))).await
}
