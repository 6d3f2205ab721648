//! The HTTP API, behind API Gateway, which has checked the caller's signature.

use base64::{Engine, engine::general_purpose::STANDARD};
use frameaudit_aws::stack::Function;
use frameaudit_core::document::json_text;
use frameaudit_engine::service::api::{Request, Response};
use frameaudit_engine::stages::StageError;
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_json::{Value, json};

/// From an event in payload format 2.0.
fn request_in(event: &Value) -> Request {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut body = text(&event["body"]);
    if event["isBase64Encoded"] == true {
        body = String::from_utf8_lossy(&STANDARD.decode(body).unwrap_or_default()).into_owned();
    }
    let parameters = event["queryStringParameters"].as_object().into_iter().flatten();
    Request {
        method: text(&event["requestContext"]["http"]["method"]),
        // The gateway has decoded every escape but this one.
        path: text(&event["rawPath"]).replace("%25", "%"),
        query: parameters.map(|(name, value)| (name.clone(), text(value))).collect(),
        idempotency_key: event["headers"]["idempotency-key"].as_str().map(str::to_owned),
        body,
    }
}

async fn answer(function: &Function, event: Value) -> Result<Value, Error> {
    let request = request_in(&event);
    let mut response = function.service.respond(&request, &function.stack).await;
    if let Err(cause) = function.stack.queues.send(&response.jobs).await {
        response = Response::failure(StageError::Unavailable(cause));
    }
    tracing::info!(
        method = request.method,
        path = request.path,
        status = response.status,
        id = response.body["id"].as_str()
    );
    let headers = json!({"content-type": "application/json", "cache-control": "no-store"});
    Ok(json!({"statusCode": response.status, "headers": headers, "body": json_text(&response.body)}))
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let function = Function::start().await?;
    lambda_runtime::run(service_fn(|event: LambdaEvent<Value>| answer(&function, event.payload))).await
}
