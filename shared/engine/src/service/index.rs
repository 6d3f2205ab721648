//! Lists of films in the order of their keys. An entry only says where to look: the film's pointer has the truth.

use super::publishing::Standing;
use super::{Latest, Service, keys};
use crate::stages::StageError;
use crate::store::StoreError;
use bytes::Bytes;
use frameaudit_core::document::Document;
use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use std::sync::atomic::Ordering;

/// Bytes of a film's key in its entry, which must fit S3's 1,024 with its folder and the film's id.
const LONGEST_NAME: usize = 960;
const FILMS_AT_ONCE: usize = 16;
/// The first release's pointers that are taken on in one tick of the scheduler.
const MIGRATED_A_TICK: usize = 200;

/// How far the first release's pointers have been listed and their audits kept.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Migration {
    version: u32,
    after: String,
    is_done: bool,
}

impl Document for Migration {
    const KIND: &'static str = "record of migration";
}

/// The film's key, then a space, which sorts before all that is printable, then the name of its pointer.
fn entry(film: &str, passed: Option<bool>) -> String {
    format!("{}{} {}", keys::index(passed), &film[..film.floor_char_boundary(LONGEST_NAME)], keys::id(&[film]))
}

pub(super) struct Page {
    pub films: Vec<(Latest, Standing)>,
    /// What to give as `after` for the next page.
    pub next: Option<String>,
}

impl Service {
    /// Brings a film's entries into line with its pointer, also if that changes meanwhile or is gone.
    pub(super) async fn index(&self, film: &str) -> Result<(), StoreError> {
        let mut pointer = self.latest(film).await?;
        loop {
            let standing = match &pointer {
                Some(latest) => self.standing_of(latest).await?,
                None => None,
            };
            for list in [None, Some(true), Some(false)] {
                if standing.is_some_and(|standing| list.is_none_or(|passed| passed == standing.passed)) {
                    self.store.create(&entry(film, list), Bytes::new()).await?;
                } else {
                    self.store.delete(&entry(film, list)).await?;
                }
            }
            let now = self.latest(film).await?;
            if now == pointer {
                return Ok(());
            }
            pointer = now;
        }
    }

    pub(super) async fn page_of_films(
        &self,
        prefix: &str,
        passed: Option<bool>,
        after: &str,
        most: usize,
    ) -> Result<Page, StoreError> {
        let folder = keys::index(passed);
        let start = format!("{folder}{}", &prefix[..prefix.floor_char_boundary(LONGEST_NAME)]);
        let after = if after.is_empty() { String::new() } else { format!("{folder}{after}") };
        let mut entries = self.store.list_from(&start, &after, most + 1).await?;
        let next = (entries.len() > most).then(|| entries[most - 1][folder.len()..].to_owned());
        entries.truncate(most);
        let reads: Vec<_> = entries.iter().map(|entry| self.listed_under(entry)).collect();
        let listed: Vec<_> = stream::iter(reads).buffered(FILMS_AT_ONCE).try_collect().await?;
        let is_wanted = |(latest, standing): &(Latest, Standing)| {
            latest.source.film.key.starts_with(prefix) && passed.is_none_or(|passed| passed == standing.passed)
        };
        Ok(Page { films: listed.into_iter().flatten().filter(is_wanted).collect(), next })
    }

    async fn listed_under(&self, entry: &str) -> Result<Option<(Latest, Standing)>, StoreError> {
        let id = entry.rsplit(' ').next().unwrap_or_default();
        let Some(latest) = self.store.load(&format!("{}{id}.json", keys::LATEST)).await? else { return Ok(None) };
        Ok(self.standing_of(&latest).await?.map(|standing| (latest, standing)))
    }

    pub(super) async fn migrate(&self) -> Result<(), StageError> {
        if self.is_migrated.load(Ordering::Relaxed) {
            return Ok(());
        }
        let so_far: Migration = self.store.load(keys::MIGRATION).await?.unwrap_or_default();
        if so_far.is_done {
            self.is_migrated.store(true, Ordering::Relaxed);
            return Ok(());
        }
        let pointers = self.store.list_from(keys::LATEST, &so_far.after, MIGRATED_A_TICK).await?;
        let steps: Vec<_> = pointers.iter().map(|pointer| self.take_on(pointer)).collect();
        stream::iter(steps).buffer_unordered(FILMS_AT_ONCE).try_collect::<()>().await?;
        let after = pointers.last().cloned().unwrap_or_default();
        let further = Migration { version: Migration::VERSION, after, is_done: pointers.len() < MIGRATED_A_TICK };
        Ok(self.store.update(keys::MIGRATION, |stored| *stored = Some(further.clone())).await?)
    }

    async fn take_on(&self, pointer: &str) -> Result<(), StoreError> {
        let Some(latest) = self.store.load::<Latest>(pointer).await?.filter(|latest| latest.standing.is_none()) else {
            return Ok(());
        };
        self.keep(&latest).await?;
        self.index(&latest.source.film.key).await
    }
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<Migration>("migration");
}
