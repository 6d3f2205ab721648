//! Where an audit keeps its state: a folder, memory or S3, behind one contract.

mod files;
mod memory;
mod scratch;

pub use files::{FileStore, file_sha256, write_atomically};
pub use memory::MemoryStore;
pub use scratch::Scratch;

use async_trait::async_trait;
use bytes::Bytes;
use frameaudit_core::document::Document;
use futures::{StreamExt, TryStreamExt, stream};
use std::time::Duration;

const DELETIONS_AT_ONCE: usize = 32;
/// Some writer wins every round, so this many writers can share one document.
const MOST_UPDATE_ROUNDS: u64 = 50;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{key}: {cause}")]
pub struct StoreError {
    pub key: String,
    pub cause: String,
    /// No attempt will succeed until someone restores the object.
    pub is_archived: bool,
}

impl StoreError {
    pub fn new(key: &str, cause: impl ToString) -> StoreError {
        StoreError { key: key.to_owned(), cause: cause.to_string(), is_archived: false }
    }

    pub fn archived(key: &str) -> StoreError {
        let cause = "it is archived, so it cannot be read: restore it, and audit the film again";
        StoreError { is_archived: true, ..StoreError::new(key, cause) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub bytes: Bytes,
    /// Changes whenever the content does.
    pub tag: String,
}

/// A failed write may still have happened: callers read back rather than assume.
#[async_trait]
pub trait Store: Send + Sync {
    async fn get(&self, key: &str) -> Result<Option<Object>, StoreError>;

    /// Writes only if the key is absent, and says whether it did.
    async fn create(&self, key: &str, bytes: Bytes) -> Result<bool, StoreError>;

    /// Writes only if the object still has this tag, and says whether it did.
    async fn replace(&self, key: &str, bytes: Bytes, tag: &str) -> Result<bool, StoreError>;

    /// Every key under `folder`, which ends in `/`, in order.
    async fn list(&self, folder: &str) -> Result<Vec<String>, StoreError>;

    /// The first `most` keys that begin with `prefix` and come after `after`, in order. Fewer are the last.
    async fn list_from(&self, prefix: &str, after: &str, most: usize) -> Result<Vec<String>, StoreError> {
        let keys = self.list(&prefix[..prefix.rfind('/').map_or(0, |slash| slash + 1)]).await?;
        Ok(keys.into_iter().filter(|key| key.starts_with(prefix) && key.as_str() > after).take(most).collect())
    }

    /// Succeeds for an absent key too.
    async fn delete(&self, key: &str) -> Result<(), StoreError>;
}

impl dyn Store + '_ {
    pub async fn require(&self, key: &str) -> Result<Bytes, StoreError> {
        self.get(key).await?.map(|object| object.bytes).ok_or_else(|| StoreError::new(key, "not found"))
    }

    pub(crate) async fn delete_folder(&self, folder: &str) -> Result<(), StoreError> {
        let keys = self.list(folder).await?;
        let deletions: Vec<_> = keys.iter().map(|key| self.delete(key)).collect();
        stream::iter(deletions).buffer_unordered(DELETIONS_AT_ONCE).try_collect().await
    }

    pub async fn load<D: Document>(&self, key: &str) -> Result<Option<D>, StoreError> {
        self.get(key).await?.map(|object| parse(key, &object.bytes)).transpose()
    }

    pub(crate) async fn load_tagged<D: Document>(&self, key: &str) -> Result<Option<(D, String)>, StoreError> {
        self.get(key).await?.map(|object| Ok((parse(key, &object.bytes)?, object.tag))).transpose()
    }

    /// Writes only if the object still has this tag or, with no tag, is still absent. Says whether it did.
    pub(crate) async fn write_over<D: Document>(
        &self,
        key: &str,
        document: &D,
        tag: Option<&str>,
    ) -> Result<bool, StoreError> {
        let json = document.to_json().into();
        match tag {
            Some(tag) => self.replace(key, json, tag).await,
            None => self.create(key, json).await,
        }
    }

    /// Reads, changes and writes a document as one step. `change` may be given the result of its own earlier try.
    pub async fn update<D: Document + Clone + PartialEq, T>(
        &self,
        key: &str,
        change: impl Fn(&mut Option<D>) -> T,
    ) -> Result<T, StoreError> {
        for round in 0..MOST_UPDATE_ROUNDS {
            let (stored, tag) = self.load_tagged::<D>(key).await?.unzip();
            let mut changed = stored.clone();
            let result = change(&mut changed);
            match &changed {
                Some(document) if changed != stored && !self.write_over(key, document, tag.as_deref()).await? => {}
                _ => return Ok(result),
            }
            tokio::time::sleep(Duration::from_millis(fastrand::u64(..=10 * round))).await;
        }
        Err(StoreError::new(key, "others kept changing it"))
    }

    pub(crate) async fn load_required<D: Document>(&self, key: &str) -> Result<D, StoreError> {
        parse(key, &self.require(key).await?)
    }

    /// Writes `document` unless one is there, and returns whichever is stored.
    pub(crate) async fn create_or_adopt<D: Document>(&self, key: &str, document: D) -> Result<D, StoreError> {
        match self.create(key, document.to_json().into()).await? {
            true => Ok(document),
            false => self.load_required(key).await,
        }
    }
}

fn parse<D: Document>(key: &str, json: &[u8]) -> Result<D, StoreError> {
    D::from_json(json).map_err(|error| StoreError::new(key, error))
}
