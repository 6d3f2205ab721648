//! Holding a verdict against the approval that the team keeps among its films.

use super::keeping::frame_key;
use super::{Listed, Plan, Service};
use crate::approval::{self, FOLDER, LARGEST_BYTES, RecordError};
use crate::stages::StageError;
use frameaudit_core::verdict::Verdict;
use frameaudit_core::verdict::approval::{compare, gate};

impl Service {
    /// `verdict` names its files as it is stored. It is refused if the approval cannot be used.
    pub(super) async fn compare_with_approval(&self, plan: &Plan, verdict: &mut Verdict) -> Result<(), StageError> {
        if let Some(record) = verdict.record.clone()
            && let Some(file) = self.approval_of(&plan.source.film.key).await?
        {
            let unusable = |error: RecordError| StageError::Refused(format!("{}: {error}", file.key));
            if file.bytes > LARGEST_BYTES {
                return Err(unusable(RecordError::TooLarge));
            }
            let json = self.films.read(&file).await?;
            let json =
                json.ok_or_else(|| StageError::Unavailable(format!("{} changed while it was read", file.key)))?;
            let approved = approval::open(&json).map_err(unusable)?;
            let render = approval::open(&self.store.require(frame_key(&record)).await?);
            compare(verdict, &approved, &render.map_err(|error| StageError::Refused(format!("{record}: {error}")))?);
        }
        gate(verdict, plan.fail_on_change);
        Ok(())
    }

    /// The newest of those in the film's own folder and the folders above it.
    async fn approval_of(&self, film: &str) -> Result<Option<Listed>, StageError> {
        let mut found = Vec::new();
        for (folder, path) in super::terms::folders_above(film) {
            found.extend(self.file_at(&format!("{folder}{FOLDER}/{}", approval::name_of(path))).await?);
        }
        Ok(found.into_iter().max_by_key(|file| file.modified))
    }
}
