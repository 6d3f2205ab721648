//! Runs a function that a queue feeds. Each message succeeds or fails alone.

use super::{Function, events};
use aws_lambda_events::sqs::{SqsEvent, SqsMessage};
use frameaudit_core::time::Time;
use frameaudit_engine::service::{Job, Step, Worker};
use frameaudit_engine::stages::StageError;
use futures::future::LocalBoxFuture;
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_json::{Value, json};
use std::time::Duration;
use tracing::Instrument;

/// Left at the end of an invocation, for reporting which messages failed.
const TIME_TO_REPORT: Time = Time::from_millis(3000);
/// Ten receives at this pace outlast another scorer's claim.
const RETRY_SECONDS: i32 = 60;
/// Ten receives, at twice the last wait up to this, keep a webhook going for 75 minutes.
const LONGEST_WEBHOOK_RETRY_SECONDS: i32 = 900;
/// Of a queue's ten. Work that waits for a provider then leaves the queue, and the scheduler sends it again.
const RECEIVES_IN_AN_OUTAGE: u32 = 9;

/// Boxed, like [`Function::start`], so that it is compiled once here and not again in each function.
pub fn serve_queue<'a>(function: &'a Function, worker: &'a dyn Worker) -> LocalBoxFuture<'a, Result<(), Error>> {
    let handler = move |event: LambdaEvent<SqsEvent>| async move {
        let deadline = Time::from_millis(event.context.deadline as i64);
        let messages = event.payload.records.iter().map(|message| failure_of(message, function, worker, deadline));
        let failures: Vec<Value> = futures::future::join_all(messages).await.into_iter().flatten().collect();
        Ok::<_, Error>(json!({"batchItemFailures": failures}))
    };
    Box::pin(lambda_runtime::run(service_fn(handler)))
}

async fn failure_of(message: &SqsMessage, function: &Function, worker: &dyn Worker, deadline: Time) -> Option<Value> {
    let jobs = events::jobs_in(message.body.as_deref().unwrap_or_default());
    let (first, queues) = (jobs.iter().flatten().next(), &function.stack.queues);
    let span = tracing::info_span!("job", audit = first.and_then(Job::audit), message_id = message.message_id);
    let receives = message.attributes.get("ApproximateReceiveCount").and_then(|count| count.parse().ok()).unwrap_or(1);
    let work = async {
        for job in jobs.as_ref().map_err(String::clone)? {
            match function.service.handle(job, worker, Some(deadline)).await {
                Ok(next) => queues.send(&next).await?,
                Err(error) if job.waits_for_ledger(&error) => tracing::warn!(%error, "bulk work is paused"),
                Err(error @ StageError::JudgeBusy(_)) if receives >= RECEIVES_IN_AN_OUTAGE => {
                    tracing::warn!(%error, "the work is left to the scheduler");
                }
                Err(error) => return Err(error.to_string()),
            }
        }
        Ok(())
    };
    let left = deadline - TIME_TO_REPORT - (function.service.clock)();
    let limited =
        tokio::time::timeout(Duration::from_millis(left.millis().max(0) as u64), work).instrument(span.clone());
    let error = limited.await.unwrap_or(Err("the invocation ran out of time".into())).err()?;
    span.in_scope(|| tracing::warn!(error, "the message will be delivered again"));
    if let Some((job, receipt)) = first.zip(message.receipt_handle.as_ref()) {
        let seconds = match job.step {
            Step::Notify { .. } => (RETRY_SECONDS / 4 * (1 << receives.min(10))).min(LONGEST_WEBHOOK_RETRY_SECONDS),
            _ => RETRY_SECONDS,
        };
        // If this fails, the message still comes back, only later.
        let _ = queues.retry_in(&job.queue(), receipt, seconds).await;
    }
    Some(json!({"itemIdentifier": message.message_id}))
}
