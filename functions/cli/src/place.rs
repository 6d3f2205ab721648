//! Where a rendered film or its script is: on this machine, or in S3.

#[cfg(feature = "aws")]
use crate::scripts;
#[cfg(feature = "aws")]
use frameaudit_aws::stack::Bucket;
#[cfg(feature = "aws")]
use frameaudit_core::{file_names::split, script::sidecars::Sidecars};
#[cfg(feature = "aws")]
use frameaudit_engine::service::Films;
use std::path::{Path, PathBuf};

#[cfg(not(feature = "aws"))]
pub const NEEDS_AWS: &str =
    "S3 and stacks need the `aws` feature: in the source folder, run `cargo install --locked --path . --features aws`";

#[cfg(feature = "aws")]
const DOWNLOADS: &str = "source";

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

    /// An object is downloaded as by [`Place::on_this_machine`], with the objects that may be its script beside it.
    pub async fn with_sidecars(&self, downloads: &Path) -> anyhow::Result<PathBuf> {
        #[cfg(feature = "aws")]
        if let Place::Object(bucket, key) = self {
            // A script that has left the bucket must not be found among the last run's downloads.
            let earlier = std::fs::read_dir(downloads.join(DOWNLOADS)).into_iter().flatten().flatten();
            let names: Vec<String> = earlier.map(|entry| scripts::file_name(&entry.path())).collect();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            for name in Sidecars::of(&scripts::file_name(Path::new(key)), &names).candidates {
                std::fs::remove_file(downloads.join(DOWNLOADS).join(name))?;
            }
            let siblings = bucket.all(&format!("{}.", split(key).0)).await?;
            let sidecars = Sidecars::of(key, &siblings.iter().map(|sibling| sibling.key.as_str()).collect::<Vec<_>>());
            for sidecar in sidecars.candidates.into_iter().chain(sidecars.unclaimed) {
                Place::Object(bucket.clone(), sidecar.to_owned()).on_this_machine(downloads).await?;
            }
        }
        self.on_this_machine(downloads).await
    }

    /// An object is downloaded to `_downloads`, where its report can play it.
    pub async fn on_this_machine(&self, _downloads: &Path) -> anyhow::Result<PathBuf> {
        match self {
            Place::File(path) => Ok(path.clone()),
            #[cfg(feature = "aws")]
            Place::Object(bucket, key) => {
                let path =
                    _downloads.join(DOWNLOADS).join(scripts::file_name(Path::new(key)).trim_start_matches(['.', '/']));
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
