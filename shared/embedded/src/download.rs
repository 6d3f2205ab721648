//! Fetching weights from the hub: resumable, verified, and atomic.

use crate::siglip::quantise::quantise;
use crate::unfinished;
use crate::weights::{Models, SIGLIP, SIGLIP_INT8, Weights, WeightsError};
use frameaudit_engine::http;
use frameaudit_engine::store::file_sha256;
use reqwest::{Response, StatusCode, header};
use secrecy::{ExposeSecret, SecretString};
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

/// Failures in a row that a download rides out. One that got further starts the count again.
const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);

pub struct Hub {
    /// Such as `https://huggingface.co`.
    pub endpoint: String,
    /// It goes to the endpoint, and not to the hosts that it redirects to.
    pub token: Option<SecretString>,
}

/// Why an attempt ended.
enum Break {
    Passing(io::Error),
    Lasting(io::Error),
}

impl From<io::Error> for Break {
    fn from(error: io::Error) -> Break {
        Break::Lasting(error)
    }
}

impl Hub {
    /// Downloads `weights` unless the folder has them. `progress` gets the bytes so far.
    pub async fn fetch(&self, weights: &Weights, models: &Models, progress: impl Fn(u64)) -> Result<(), WeightsError> {
        if !models.lacks(weights) {
            return Ok(());
        }
        let outcome = self.download(weights, &models.path(weights), progress).await;
        outcome
            .map_err(|cause| models.error(weights, format!("the file is missing, and cannot be downloaded: {cause}")))
    }

    async fn download(&self, weights: &Weights, path: &Path, progress: impl Fn(u64)) -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let partial = unfinished::download_of(path);
        // Another audit may be fetching the same file. Polling leaves this future free to be dropped by Ctrl-C.
        let lock = unfinished::lock_of(path)?;
        while matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            progress(partial.metadata().map_or(0, |about| about.len()));
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        if path.is_file() {
            return Ok(());
        }
        // Not for appending: Windows cannot truncate such a file.
        let mut file = File::options().create(true).write(true).truncate(false).open(&partial)?;
        self.complete(weights, &mut file, &progress).await?;
        file.sync_all()?;
        drop(file);
        let sha256 = file_sha256(&partial)?;
        if sha256 != weights.sha256 {
            fs::remove_file(&partial)?;
            return Err(io::Error::other(format!("its SHA-256 is {sha256}, and should be {}", weights.sha256)));
        }
        if *weights != SIGLIP_INT8 {
            return fs::rename(partial, path);
        }
        quantise(&partial, &sha256, path)?;
        fs::remove_file(partial)
    }

    async fn complete(&self, weights: &Weights, file: &mut File, progress: &impl Fn(u64)) -> io::Result<()> {
        let (mut failures, mut furthest) = (0, file.metadata()?.len());
        loop {
            let error = match self.append(weights, file, progress).await {
                Ok(()) => return Ok(()),
                Err(Break::Lasting(error)) => return Err(error),
                Err(Break::Passing(error)) => error,
            };
            let length = file.metadata()?.len();
            if length > furthest {
                furthest = length;
                failures = 0;
                continue;
            }
            failures += 1;
            if failures == ATTEMPTS {
                return Err(error);
            }
            tokio::time::sleep(FIRST_PAUSE * (1 << (failures - 1))).await;
        }
    }

    async fn append(&self, weights: &Weights, file: &mut File, progress: &impl Fn(u64)) -> Result<(), Break> {
        let mut length = file.seek(SeekFrom::End(0))?;
        if length >= weights.bytes {
            return Ok(());
        }
        let mut response = self.request(weights, length).await?;
        if response.status() == StatusCode::OK {
            file.set_len(0)?;
            length = file.seek(SeekFrom::Start(0))?;
        }
        while length < weights.bytes {
            let chunk = response.chunk().await.map_err(|error| Break::Passing(described(error)))?;
            let chunk = chunk.ok_or_else(|| Break::Passing(io::Error::other("the download ended early")))?;
            file.write_all(&chunk)?;
            length += chunk.len() as u64;
            progress(length);
        }
        Ok(())
    }

    /// The file from byte `from` on or, from a hub that has no ranges, all of it.
    async fn request(&self, weights: &Weights, from: u64) -> Result<Response, Break> {
        let Weights { repository, revision, file, .. } = if *weights == SIGLIP_INT8 { &SIGLIP } else { weights };
        let url = format!("{}/{repository}/resolve/{revision}/{file}", self.endpoint.trim_end_matches('/'));
        let mut request = http::client().read_timeout(Duration::from_secs(300)).build().map_err(described)?.get(url);
        if from > 0 {
            request = request.header(header::RANGE, format!("bytes={from}-"));
        }
        if let Some(token) = &self.token {
            request = request.bearer_auth(token.expose_secret());
        }
        let response = match request.send().await {
            Ok(response) => response,
            // A machine with no way to the hub must not make every audit wait.
            Err(error) if from == 0 && (error.is_connect() || error.is_builder()) => {
                return Err(described(error).into());
            }
            Err(error) => return Err(Break::Passing(described(error))),
        };
        let status = response.status();
        let refusal = io::Error::other(format!("the hub answered {status}"));
        match status.as_u16() {
            200 | 206 => Ok(response),
            408 | 429 | 500.. => Err(Break::Passing(refusal)),
            _ => Err(Break::Lasting(refusal)),
        }
    }
}

fn described(error: reqwest::Error) -> io::Error {
    io::Error::other(http::describe(error))
}
