//! A deployed stack, as its user reaches it.

use crate::{progress, scripts, settings};
use anyhow::{Context, bail};
use frameaudit_aws::Signer;
use frameaudit_aws::stack::Stack;
use frameaudit_core::document::Document;
use frameaudit_core::file_names::{is_film, script_rank, split};
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::http;
use serde_json::Value;
use std::path::Path;
use std::time::{Duration, Instant};

pub const POLL: Duration = Duration::from_secs(1);
/// S3 takes no more in one request.
const LARGEST_UPLOAD_GB: u64 = 5;
const ATTEMPTS: u32 = 4;

pub struct Remote {
    pub stack: Stack,
    signer: Signer,
}

/// A verdict, and where its report can be seen for an hour.
pub struct Audited {
    pub verdict: Verdict,
    pub report: String,
}

impl Remote {
    pub async fn named(name: &str) -> anyhow::Result<Remote> {
        let config = frameaudit_aws::config().await;
        let mut stack = Stack::named(&config, name).await.map_err(anyhow::Error::msg)?;
        stack.api_url = settings::variable("FRAMEAUDIT_API_URL").unwrap_or(stack.api_url);
        Ok(Remote { stack, signer: Signer::new(&config, "execute-api") })
    }

    /// `None` for a 404. A request that is throttled or fails on the way is repeated under one idempotency key.
    pub async fn try_call(
        &self,
        method: &str,
        path: &str,
        body: Option<&Value>,
        key: Option<&str>,
    ) -> anyhow::Result<Option<Value>> {
        let url = format!("{}{path}", self.stack.api_url.trim_end_matches('/'));
        let key = key.map_or_else(frameaudit_engine::meter::token, str::to_owned);
        let headers = [("content-type", "application/json"), ("idempotency-key", &key)];
        let mut trouble = String::new();
        for attempt in 0..ATTEMPTS {
            tokio::time::sleep(POLL * attempt).await;
            let request =
                self.signer.request(method, &url, &headers, body.map(Value::to_string).unwrap_or_default()).await;
            let response = match request.map_err(anyhow::Error::msg)?.timeout(Duration::from_secs(35)).send().await {
                Ok(response) => response,
                Err(error) => {
                    trouble = http::describe(error);
                    continue;
                }
            };
            let status = response.status().as_u16();
            let reply: Value = response.json().await.unwrap_or_default();
            trouble = format!("HTTP {status}: {}", reply["message"].as_str().unwrap_or_default());
            match status {
                200..300 => return Ok(Some(reply)),
                404 => return Ok(None),
                429 | 500.. => {}
                _ => break,
            }
        }
        bail!("{method} {path}: {trouble}")
    }

    pub async fn call(&self, method: &str, path: &str, body: Option<&Value>) -> anyhow::Result<Value> {
        self.try_call(method, path, body, None).await?.with_context(|| format!("{path}: the stack has nothing there"))
    }

    /// Uploads the film, then its script under the same stem.
    pub async fn upload(&self, film: &Path, script: Option<&Path>, key: &str) -> anyhow::Result<()> {
        let bytes = film.metadata().with_context(|| film.display().to_string())?.len();
        anyhow::ensure!(
            bytes <= LARGEST_UPLOAD_GB * 1_000_000_000,
            "{}: over {LARGEST_UPLOAD_GB} GB; use `aws s3 cp`",
            film.display()
        );
        anyhow::ensure!(is_film(key), "{key}: a stack audits only keys that have a film's extension, such as .mp4");
        // A broken script is refused here, before it costs an upload.
        script.map(scripts::read).transpose()?;
        let _bar = progress::share(&format!("Uploading {key}"));
        self.stack.films.upload(film, key).await?;
        if let Some(script) = script {
            let name = scripts::file_name(script);
            let extension = if script_rank(&name).is_some() { split(&name).1 } else { "json" };
            self.stack.films.upload(script, &format!("{}.{extension}", split(key).0)).await?;
        }
        Ok(())
    }

    /// The verdict on the film as it is in the bucket now.
    pub async fn verdict_on(&self, key: &str, limit: Time) -> anyhow::Result<Audited> {
        self.wait(&format!("/verdicts?film={}", http::url_segment(key.as_bytes())), limit, |audit| {
            audit["stale"] == false
        })
        .await
    }

    pub async fn wait(&self, path: &str, limit: Time, wanted: impl Fn(&Value) -> bool) -> anyhow::Result<Audited> {
        let (bar, began) = (progress::count("Waiting for the verdict", 0), Instant::now());
        while began.elapsed().as_secs_f64() < limit.seconds() {
            let audit = self.try_call("GET", path, None, None).await?.unwrap_or_default();
            if audit["state"] == "done" && wanted(&audit) {
                let mut verdict = Verdict::from_json(audit["verdict"].to_string().as_bytes())?;
                for frame in &mut verdict.frames {
                    frame.image = audit["links"]["frames"][&frame.id].as_str().unwrap_or_default().to_owned();
                }
                verdict.record = audit["links"]["record"].as_str().map(str::to_owned);
                return Ok(Audited {
                    verdict,
                    report: audit["links"]["report"].as_str().unwrap_or_default().to_owned(),
                });
            }
            bar.set_length(audit["progress"]["frames"].as_u64().unwrap_or_default());
            bar.set_position(audit["progress"]["judged"].as_u64().unwrap_or_default());
            tokio::time::sleep(POLL).await;
        }
        bail!("{path}: no verdict came within {} s; see `frameaudit stack stuck`", limit.seconds())
    }
}

/// What a signed link points to.
pub async fn download(link: &str) -> anyhow::Result<Vec<u8>> {
    let fetch = async {
        http::client()
            .timeout(Duration::from_secs(120))
            .build()?
            .get(link)
            .send()
            .await?
            .error_for_status()?
            .bytes()
            .await
    };
    Ok(fetch.await.map_err(|error| anyhow::Error::msg(http::describe(error)))?.into())
}
