//! Sending jobs, and looking after those that were given up on.

use super::events;
use crate::SdkConfig;
use aws_sdk_sqs::Client;
use aws_sdk_sqs::error::DisplayErrorContext;
use aws_sdk_sqs::types::{QueueAttributeName, SendMessageBatchRequestEntry};
use frameaudit_core::document::Document;
use frameaudit_engine::service::{Job, Lane};
use futures::{StreamExt, TryStreamExt, stream};
use std::collections::BTreeMap;

/// SQS's limits.
const BATCH: usize = 10;
const LONGEST_DELAY_SECONDS: i64 = 900;
const SEND_ATTEMPTS: usize = 3;
const BATCHES_AT_ONCE: usize = 8;

#[derive(Clone)]
pub struct Queues {
    client: Client,
    dead_letters: String,
}

/// A message that failed too often.
pub struct DeadLetter {
    pub jobs: Result<Vec<Job>, String>,
    receipt: String,
}

fn describe(error: impl std::error::Error) -> String {
    format!("SQS: {}", DisplayErrorContext(error))
}

impl Queues {
    pub(super) fn new(config: &SdkConfig, dead_letters: String) -> Queues {
        Queues { client: Client::new(config), dead_letters }
    }

    /// The template names every queue `<stack>-<name>`.
    fn url(&self, name: &str) -> String {
        format!("{}{name}", self.dead_letters.trim_end_matches("dead-letters"))
    }

    pub async fn send(&self, jobs: &[Job]) -> Result<(), String> {
        let mut by_queue: BTreeMap<String, Vec<&Job>> = BTreeMap::new();
        jobs.iter().for_each(|job| by_queue.entry(job.queue()).or_default().push(job));
        let mut batches = Vec::new();
        for (queue, jobs) in &by_queue {
            batches.extend(jobs.chunks(BATCH).map(|batch| self.send_batch(queue, batch)));
        }
        stream::iter(batches).buffer_unordered(BATCHES_AT_ONCE).try_collect().await
    }

    async fn send_batch(&self, queue: &str, jobs: &[&Job]) -> Result<(), String> {
        let entry = |(at, job): (usize, &&Job)| {
            let delay = ((job.delay.millis() + 999) / 1000).clamp(0, LONGEST_DELAY_SECONDS);
            let entry = SendMessageBatchRequestEntry::builder().id(at.to_string()).delay_seconds(delay as i32);
            entry.message_body(String::from_utf8_lossy(&job.to_json())).build().map_err(describe)
        };
        let mut unsent = jobs.iter().enumerate().map(entry).collect::<Result<Vec<_>, _>>()?;
        for _ in 0..SEND_ATTEMPTS {
            let request = self.client.send_message_batch().queue_url(self.url(queue)).set_entries(Some(unsent.clone()));
            // Entries can fail inside a reply of 200.
            let failed = request.send().await.map_err(describe)?.failed;
            unsent.retain(|entry| failed.iter().any(|failure| failure.id == entry.id));
            if unsent.is_empty() {
                return Ok(());
            }
        }
        Err(format!("SQS: {queue} refused {} messages", unsent.len()))
    }

    /// Whether any of the lane's queues has messages that no function has taken yet.
    pub async fn have_backlog(&self, lane: Lane) -> Result<bool, String> {
        let waiting = QueueAttributeName::ApproximateNumberOfMessages;
        for queue in lane.queues() {
            let request = self.client.get_queue_attributes().queue_url(self.url(&queue));
            let reply = request.attribute_names(waiting.clone()).send().await.map_err(describe)?;
            let count = reply.attributes().and_then(|attributes| attributes.get(&waiting));
            if count.is_some_and(|count| count != "0") {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Has a failed message delivered again after `seconds`, and not only when its queue's long timeout is over.
    pub(super) async fn retry_in(&self, queue: &str, receipt: &str, seconds: i32) -> Result<(), String> {
        let request = self.client.change_message_visibility().queue_url(self.url(queue)).receipt_handle(receipt);
        request.visibility_timeout(seconds).send().await.map(drop).map_err(describe)
    }

    /// Up to `most` of them. They are hidden from other readers until they are put back or redriven, or for 2 minutes.
    pub async fn dead_letters(&self, most: usize) -> Result<Vec<DeadLetter>, String> {
        let mut letters = Vec::new();
        while letters.len() < most {
            let request = self.client.receive_message().queue_url(&self.dead_letters).visibility_timeout(120);
            let reply =
                request.max_number_of_messages(BATCH as i32).wait_time_seconds(1).send().await.map_err(describe)?;
            if reply.messages().is_empty() {
                break;
            }
            letters.extend(reply.messages().iter().map(|message| DeadLetter {
                jobs: events::jobs_in(message.body().unwrap_or_default()),
                receipt: message.receipt_handle().unwrap_or_default().to_owned(),
            }));
        }
        Ok(letters)
    }

    pub async fn put_back(&self, letter: &DeadLetter) -> Result<(), String> {
        self.retry_in("dead-letters", &letter.receipt, 0).await
    }

    /// Sends its jobs to their own queues, and only then deletes it.
    pub async fn redrive(&self, letter: &DeadLetter) -> Result<(), String> {
        self.send(letter.jobs.as_ref().map_err(String::clone)?).await?;
        let request = self.client.delete_message().queue_url(&self.dead_letters).receipt_handle(&letter.receipt);
        request.send().await.map(drop).map_err(describe)
    }
}
