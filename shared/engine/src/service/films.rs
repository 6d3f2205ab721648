//! Where films and their scripts are: a bucket or a folder, read only.

use super::{Service, keys};
use crate::store::StoreError;
use async_trait::async_trait;
use bytes::Bytes;
use frameaudit_core::file_names::{is_film, script_rank, split};
use frameaudit_core::time::Time;
use serde::{Deserialize, Serialize};

/// One upload of one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub key: String,
    /// Changes with the content.
    pub tag: String,
    pub bytes: u64,
    pub modified: Time,
}

#[async_trait]
pub trait Films: Send + Sync {
    /// The next objects under `prefix` whose keys come after `after`, in order, and whether there are more.
    async fn page(&self, prefix: &str, after: &str) -> Result<(Vec<Listed>, bool), StoreError>;

    async fn all(&self, prefix: &str) -> Result<Vec<Listed>, StoreError> {
        let mut objects: Vec<Listed> = Vec::new();
        loop {
            let (page, more) = self.page(prefix, objects.last().map_or("", |last| &last.key)).await?;
            objects.extend(page);
            if !more {
                return Ok(objects);
            }
        }
    }

    /// `None` if the object is no longer this one.
    async fn read(&self, object: &Listed) -> Result<Option<Bytes>, StoreError>;
}

/// A film with the script that stood beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub film: Listed,
    pub script: Option<Listed>,
}

impl Source {
    /// The same for the same bytes, whenever they were uploaded.
    pub(super) fn content(&self) -> String {
        let script = self.script.as_ref().map_or(["", ""], |script| [&script.key, &script.tag]);
        keys::id(&[&self.film.key, &self.film.tag, script[0], script[1]])
    }

    pub(super) fn last_upload(&self) -> Time {
        self.script.iter().map(|script| script.modified).fold(self.film.modified, Time::max)
    }
}

impl Service {
    /// Every film that has the stem of `key`, as it is now.
    pub(super) async fn sources_around(&self, key: &str) -> Result<Vec<Source>, StoreError> {
        let stem = split(key).0;
        let mut siblings = self.films.all(&format!("{stem}.")).await?;
        siblings.retain(|sibling| split(&sibling.key).0 == stem);
        let scripts = siblings.iter().filter_map(|sibling| Some((script_rank(&sibling.key)?, sibling)));
        let script = scripts.min_by_key(|(rank, _)| *rank).map(|(_, script)| script.clone());
        let films = siblings.into_iter().filter(|sibling| is_film(&sibling.key));
        Ok(films.map(|film| Source { film, script: script.clone() }).collect())
    }

    pub(super) async fn source_of(&self, film: &str) -> Result<Option<Source>, StoreError> {
        Ok(self.sources_around(film).await?.into_iter().find(|source| source.film.key == film))
    }

    pub(super) async fn is_current(&self, source: &Source) -> Result<bool, StoreError> {
        Ok(self.source_of(&source.film.key).await?.as_ref() == Some(source))
    }
}
