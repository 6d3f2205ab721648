//! Where a rendered film or its script is: on this machine, or in S3.

use crate::scripts;
#[cfg(feature = "aws")]
use frameaudit_aws::stack::Bucket;
#[cfg(feature = "aws")]
use frameaudit_core::file_names::{script_rank, split};
#[cfg(feature = "aws")]
use frameaudit_engine::service::Films;
use std::path::{Path, PathBuf};

#[cfg(not(feature = "aws"))]
pub const NEEDS_AWS: &str = "S3 and stacks need a frameaudit that was built with `--features aws`";

pub enum Place {
    File(PathBuf),
    #[cfg(feature = "aws")]
    Object(Bucket, String),
}

impl Place {
    pub async fn new(text: &str, folder: &Path) -> anyhow::Result<Place> {
        match text.strip_prefix("s3://").and_then(|rest| rest.split_once('/')) {
            None => Ok(Place::File(folder.join(text))),
            #[cfg(feature = "aws")]
            Some((bucket, key)) => {
                Ok(Place::Object(Bucket::named(&frameaudit_aws::config().await, bucket), key.to_owned()))
            }
            #[cfg(not(feature = "aws"))]
            Some(_) => anyhow::bail!("{text}: {NEEDS_AWS}"),
        }
    }

    /// Changes whenever the film is written, even with the same bytes. `None` while there is no film.
    pub async fn stamp(&self) -> anyhow::Result<Option<String>> {
        match self {
            Place::File(path) => Ok(path
                .metadata()
                .ok()
                .map(|about| format!("{} {:?} {:?}", about.len(), about.modified(), about.created()))),
            #[cfg(feature = "aws")]
            Place::Object(bucket, key) => {
                let (objects, _) = bucket.page(key, "").await?;
                Ok(objects.into_iter().find(|object| object.key == *key).map(|object| format!("{object:?}")))
            }
        }
    }

    pub async fn script_beside(&self) -> anyhow::Result<Option<Place>> {
        match self {
            Place::File(path) => Ok(scripts::beside(path).map(Place::File)),
            #[cfg(feature = "aws")]
            Place::Object(bucket, key) => {
                let siblings = bucket
                    .all(&format!("{}.", split(key).0))
                    .await?
                    .into_iter()
                    .filter(|sibling| split(&sibling.key).0 == split(key).0);
                let best = siblings.filter_map(|sibling| Some((script_rank(&sibling.key)?, sibling.key))).min();
                Ok(best.map(|(_, key)| Place::Object(bucket.clone(), key)))
            }
        }
    }

    /// An object is downloaded to `_downloads`, where its report can play it.
    pub async fn on_this_machine(&self, _downloads: &Path) -> anyhow::Result<PathBuf> {
        match self {
            Place::File(path) => Ok(path.clone()),
            #[cfg(feature = "aws")]
            Place::Object(bucket, key) => {
                let path =
                    _downloads.join("source").join(scripts::file_name(Path::new(key)).trim_start_matches(['.', '/']));
                anyhow::ensure!(
                    bucket.download(key, None, &path).await?,
                    "s3://{}/{key}: there is no such object",
                    bucket.name()
                );
                Ok(path)
            }
        }
    }
}
