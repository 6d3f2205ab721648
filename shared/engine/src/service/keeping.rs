//! A copy of each film's latest audit, with its frames, that stays when audits expire.

use super::{Latest, Plan, Service, keys};
use crate::store::StoreError;
use frameaudit_core::document::Document;
use frameaudit_core::record::RECORD_NAME;
use frameaudit_core::verdict::Verdict;
use futures::{StreamExt, TryStreamExt, stream};

const COPIES_AT_ONCE: usize = 16;

/// In a stored verdict, a frame's `image` and the `record` are relative to the verdict.
pub(super) fn frame_key(image: &str) -> &str {
    image.trim_start_matches("../")
}

impl Service {
    pub(super) async fn stored_plan(&self, audit: &str) -> Result<Option<Plan>, StoreError> {
        self.own_or_kept(audit, "plan.json").await
    }

    pub(super) async fn stored_verdict(&self, audit: &str) -> Result<Option<Verdict>, StoreError> {
        self.own_or_kept(audit, "verdict.json").await
    }

    async fn own_or_kept<D: Document>(&self, audit: &str, name: &str) -> Result<Option<D>, StoreError> {
        match self.store.load(&(keys::audit(audit) + name)).await? {
            Some(document) => Ok(Some(document)),
            None => self.store.load(&(keys::kept(audit) + name)).await,
        }
    }

    /// Copies the audit that `latest` names, and removes the copy of the one before it.
    pub(super) async fn keep(&self, latest: &Latest) -> Result<(), StoreError> {
        let (own, kept) = (keys::audit(&latest.audit), keys::kept(&latest.audit));
        if let Some(mut verdict) = self.store.load::<Verdict>(&keys::verdict(&latest.audit)).await? {
            let mut copies = vec![self.copy(own + "plan.json", format!("{kept}plan.json"))];
            for frame in &mut verdict.frames {
                let key = format!("{kept}frames/{}.jpg", frame.id);
                copies.push(self.copy(frame_key(&frame.image).to_owned(), key.clone()));
                frame.image = format!("../../{key}");
            }
            if let Some(record) = &mut verdict.record {
                copies.push(self.copy(frame_key(record).to_owned(), format!("{kept}{RECORD_NAME}")));
                *record = format!("../../{kept}{RECORD_NAME}");
            }
            stream::iter(copies).buffer_unordered(COPIES_AT_ONCE).try_collect::<()>().await?;
            self.store.create(&format!("{kept}verdict.json"), verdict.to_json().into()).await?;
        }
        // A later audit may have taken its place meanwhile, and found no copy to remove.
        if self.latest(&latest.source.film.key).await?.is_none_or(|now| now.audit != latest.audit) {
            self.store.delete_folder(&kept).await?;
        }
        match &latest.replaced {
            Some(earlier) => self.store.delete_folder(&keys::kept(earlier)).await,
            None => Ok(()),
        }
    }

    /// What has expired, or has been forgotten, is left out.
    async fn copy(&self, from: String, to: String) -> Result<(), StoreError> {
        match self.store.get(&from).await? {
            Some(object) => self.store.create(&to, object.bytes).await.map(drop),
            None => Ok(()),
        }
    }
}
