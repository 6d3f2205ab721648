//! The embedded judge's cache: what a model gave for an input, under a hash of both.

use frameaudit_core::document::digest;
use frameaudit_engine::store::write_atomically;
use serde::{Serialize, de::DeserializeOwned};
use std::path::PathBuf;

#[derive(Clone, Default)]
pub struct Memo {
    /// `None` remembers nothing.
    pub folder: Option<PathBuf>,
    /// Work everything out again, and keep the new results.
    pub fresh: bool,
}

impl Memo {
    pub(crate) fn even_if_fresh(&self) -> Memo {
        Memo { folder: self.folder.clone(), fresh: false }
    }

    /// An entry that cannot be read or written is a miss: the cache never fails an audit.
    pub(crate) fn remember<T: Serialize + DeserializeOwned, E>(
        &self,
        key: &[&[u8]],
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(folder) = &self.folder else { return work() };
        let hash = digest(key);
        let path = folder.join(format!("embedded/{}/{}/{hash}.json", env!("CARGO_PKG_VERSION"), &hash[..2]));
        let stored = if self.fresh { None } else { std::fs::read(&path).ok() };
        if let Some(known) = stored.and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(known);
        }
        let result = work()?;
        if let Ok(json) = serde_json::to_vec(&result) {
            let _ = write_atomically(&path, &json);
        }
        Ok(result)
    }
}
