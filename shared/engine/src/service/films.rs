//! Where films and their scripts are: a bucket or a folder, read only.

use super::{Service, keys};
use crate::store::StoreError;
use async_trait::async_trait;
use bytes::Bytes;
use frameaudit_core::file_names::{is_film, split};
use frameaudit_core::script::sidecars::Sidecars;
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

/// A film with the scripts that stood beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub film: Listed,
    /// The file that comes first by its name. It may yet turn out to be no script.
    pub script: Option<Listed>,
    /// The other files that are named like its script. `None` in what the first release stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_scripts: Option<Vec<Listed>>,
}

impl Source {
    /// `siblings` are at least the files whose keys begin with the film's stem.
    fn of(film: &Listed, siblings: &[Listed]) -> Source {
        let keys: Vec<&str> = siblings.iter().map(|sibling| sibling.key.as_str()).collect();
        let Sidecars { candidates, unclaimed } = Sidecars::of(&film.key, &keys);
        let listed = |key: &&str| siblings.iter().find(|sibling| sibling.key == *key).cloned();
        Source {
            film: film.clone(),
            script: candidates.first().and_then(listed),
            other_scripts: Some(candidates.iter().skip(1).chain(&unclaimed).filter_map(listed).collect()),
        }
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = &Listed> {
        self.script.iter().chain(self.other_scripts.iter().flatten())
    }

    /// The same for the same bytes, whenever they were uploaded.
    pub(super) fn content(&self) -> String {
        let script = self.script.as_ref().map_or(["", ""], |script| [&script.key, &script.tag]);
        let mut parts = vec![self.film.key.as_str(), &self.film.tag, script[0], script[1]];
        parts.extend(self.other_scripts.iter().flatten().flat_map(|other| [other.key.as_str(), &other.tag]));
        keys::id(&parts)
    }

    /// Of the audit that these very uploads get.
    pub(super) fn upload_id(&self) -> String {
        let uploads: Vec<i64> = self.scripts().chain([&self.film]).map(|object| object.modified.millis()).collect();
        keys::id(&[&self.content(), &format!("{uploads:?}")])
    }

    pub(super) fn last_upload(&self) -> Time {
        self.scripts().map(|script| script.modified).fold(self.film.modified, Time::max)
    }

    pub(super) fn is_still(&self, now: &Source) -> bool {
        let has_same_others = self.other_scripts.is_none() || self.other_scripts == now.other_scripts;
        self.film == now.film && self.script == now.script && has_same_others
    }
}

impl Service {
    /// Every film that has the stem of `key`, or whose script `key` may be, as it is now.
    pub(super) async fn sources_around(&self, key: &str) -> Result<Vec<Source>, StoreError> {
        let stem = split(key).0;
        // A script may have a language, or the film's own extension, before its extension.
        let shortest_stem = if is_film(key) { stem } else { split(stem).0 };
        let siblings = self.films.all(&format!("{shortest_stem}.")).await?;
        let is_near = |film: &&Listed| is_film(&film.key) && [stem, shortest_stem].contains(&split(&film.key).0);
        Ok(siblings.iter().filter(is_near).map(|film| Source::of(film, &siblings)).collect())
    }

    pub(super) async fn file_at(&self, key: &str) -> Result<Option<Listed>, StoreError> {
        Ok(self.films.page(key, "").await?.0.into_iter().find(|file| file.key == key))
    }

    pub(super) async fn source_of(&self, film: &str) -> Result<Option<Source>, StoreError> {
        Ok(self.sources_around(film).await?.into_iter().find(|source| source.film.key == film))
    }

    pub(super) async fn is_current(&self, source: &Source) -> Result<bool, StoreError> {
        Ok(self.source_of(&source.film.key).await?.is_some_and(|now| source.is_still(&now)))
    }
}
