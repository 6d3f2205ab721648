//! Fetching weights from the hub: resumable, verified, and atomic.

use crate::weights::{Models, Weights, WeightsError};
use frameaudit_engine::http;
use frameaudit_engine::store::file_sha256;
use reqwest::{StatusCode, header};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// Breaks that a download rides out, as long as each attempt gets further than the last.
const ATTEMPTS: usize = 6;

pub struct Hub {
    /// Such as `https://huggingface.co`.
    pub endpoint: String,
}

impl Hub {
    /// Downloads `weights` unless the folder has them. `progress` gets the bytes so far.
    pub async fn fetch(&self, weights: &Weights, models: &Models, progress: impl Fn(u64)) -> Result<(), WeightsError> {
        if !models.lacks(weights) {
            return Ok(());
        }
        let outcome = self.download(weights, &models.path(weights), progress).await;
        outcome.map_err(|cause| models.error(weights, format!("not there, and cannot be downloaded: {cause}")))
    }

    async fn download(&self, weights: &Weights, path: &Path, progress: impl Fn(u64)) -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let partial = path.with_added_extension("part");
        let mut file = File::options().create(true).append(true).open(&partial)?;
        // Another audit may be fetching the same file. Polling leaves this future free to be dropped by Ctrl-C.
        while matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            progress(file.metadata()?.len());
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        if path.is_file() {
            let _ = fs::remove_file(&partial);
            return Ok(());
        }
        for attempt in 1.. {
            let had = file.metadata()?.len();
            match self.append(weights, &mut file, &progress).await {
                Ok(()) => break,
                Err(error) if attempt == ATTEMPTS || file.metadata()?.len() <= had => return Err(error),
                Err(_) => {}
            }
        }
        let sha256 = file_sha256(&partial)?;
        if sha256 != weights.sha256 {
            fs::remove_file(&partial)?;
            return Err(io::Error::other(format!("its SHA-256 is {sha256}, and should be {}", weights.sha256)));
        }
        file.sync_all()?;
        fs::rename(partial, path)
    }

    async fn append(&self, weights: &Weights, file: &mut File, progress: &impl Fn(u64)) -> io::Result<()> {
        let failed = |error| io::Error::other(http::describe(error));
        let mut length = file.metadata()?.len();
        if length >= weights.bytes {
            return Ok(());
        }
        let url = format!(
            "{}/{}/resolve/{}/{}",
            self.endpoint.trim_end_matches('/'),
            weights.repository,
            weights.revision,
            weights.file
        );
        let mut request = http::client().read_timeout(Duration::from_secs(300)).build().map_err(failed)?.get(url);
        if length > 0 {
            request = request.header(header::RANGE, format!("bytes={length}-"));
        }
        let mut response = request.send().await.map_err(failed)?;
        match response.status() {
            StatusCode::PARTIAL_CONTENT => {}
            StatusCode::OK => {
                file.set_len(0)?;
                length = 0;
            }
            status => return Err(io::Error::other(format!("the hub answered {status}"))),
        }
        while length < weights.bytes {
            let chunk =
                response.chunk().await.map_err(failed)?.ok_or_else(|| io::Error::other("the download ended early"))?;
            file.write_all(&chunk)?;
            length += chunk.len() as u64;
            progress(length);
        }
        Ok(())
    }
}
