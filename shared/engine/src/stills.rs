//! A manifest and its images, wherever they are kept.

use crate::store::{Store, StoreError};
use frameaudit_core::judging::manifest::Manifest;
use futures::{StreamExt, TryStreamExt, stream};
use std::sync::Arc;

const COPIES_AT_ONCE: usize = 8;

pub struct Stills {
    pub manifest: Manifest,
    pub store: Arc<dyn Store>,
    /// Empty, or ends in `/`.
    pub folder: String,
}

impl Stills {
    /// Writes the images, then the manifest, so that a stored manifest always has its images.
    pub(crate) async fn copy_to(&self, store: &dyn Store, folder: &str) -> Result<Manifest, StoreError> {
        let copy = async |image: &str| {
            let jpeg = self.store.require(&format!("{}{image}", self.folder)).await?;
            store.create(&format!("{folder}{image}"), jpeg).await.map(drop)
        };
        let copies: Vec<_> = self.manifest.files().map(|image| copy(image)).collect();
        stream::iter(copies).buffer_unordered(COPIES_AT_ONCE).try_collect::<()>().await?;
        store.create_or_adopt(&format!("{folder}manifest.json"), self.manifest.clone()).await
    }
}
