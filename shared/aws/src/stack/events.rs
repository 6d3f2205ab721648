//! What a message on a queue asks for: it is a job, or news of an upload from S3 or from EventBridge.

use frameaudit_core::document::Document;
use frameaudit_engine::service::Job;
use percent_encoding::percent_decode_str;
use serde_json::Value;

fn form_decoded(key: &str) -> String {
    percent_decode_str(&key.replace('+', " ")).decode_utf8_lossy().into_owned()
}

pub(super) fn jobs_in(body: &str) -> Result<Vec<Job>, String> {
    let message: Value = serde_json::from_str(body).map_err(|error| format!("the message is not JSON: {error}"))?;
    if let Some(records) = message["Records"].as_array() {
        let keys = records.iter().filter_map(|record| record["s3"]["object"]["key"].as_str());
        Ok(keys.map(|key| Job::arrived(&form_decoded(key))).collect())
    } else if let Some(key) = message["detail"]["object"]["key"].as_str() {
        // Accounts differ on whether EventBridge encodes keys. A look under the wrong one finds nothing.
        let mut jobs = vec![Job::arrived(key), Job::arrived(&form_decoded(key))];
        jobs.dedup();
        Ok(jobs)
    } else if message["Event"] == "s3:TestEvent" {
        Ok(Vec::new())
    } else {
        Ok(vec![Job::from_json(body.as_bytes()).map_err(|error| error.to_string())?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_message_is_understood() {
        let s3 = r#"{"Records": [{"s3": {"object": {"key": "a+b%2B%C3%A9.MP4"}}}]}"#;
        assert_eq!(jobs_in(s3), Ok(vec![Job::arrived("a b+é.MP4")]));
        let bridge = r#"{"version": "0", "detail": {"object": {"key": "a+b.mp4"}}}"#;
        assert_eq!(jobs_in(bridge), Ok(vec![Job::arrived("a+b.mp4"), Job::arrived("a b.mp4")]));
        assert_eq!(jobs_in(r#"{"Event": "s3:TestEvent"}"#), Ok(Vec::new()));
        let job = Job::arrived("a+b.mp4");
        assert_eq!(jobs_in(&String::from_utf8(job.to_json()).unwrap()), Ok(vec![job]));
        assert!(jobs_in(r#"{"version": 2}"#).unwrap_err().contains("upgrade"));
    }
}
