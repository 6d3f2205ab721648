//! The team's config and accepted findings, from among the films. Only what decides a verdict is taken from them.

use super::{Listed, Plan, Service};
use crate::config::{self, ACCEPTED_NAME, Accepted, CONFIG_NAME, Config, LARGEST_FILE_BYTES, Terms};
use crate::stages::StageError;
use serde::de::DeserializeOwned;

/// From the film's own folder up to the root, each with the film's path from there.
pub(super) fn folders_above(film: &str) -> impl Iterator<Item = (&str, &str)> {
    film.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]).map(|length| film.split_at(length))
}

impl Service {
    /// `plan`, with its film's terms over its policy. An unusable file ends the audit, and does not pass it by.
    pub(super) async fn with_terms(&self, plan: Plan) -> Result<Plan, StageError> {
        let found = match self.host.outside_terms(&plan.source.film.key) {
            Some(terms) => Ok(terms),
            None => self.terms_of(&plan).await,
        };
        match found {
            Ok(Terms { policy, accepted, fail_on_new, fail_on_change }) => {
                Ok(Plan { policy, accepted, fail_on_new, fail_on_change, ..plan })
            }
            Err(StageError::Refused(cause)) => Ok(Plan { config_error: Some(cause), ..plan }),
            Err(StageError::Store(error)) if error.is_archived => {
                Ok(Plan { config_error: Some(error.to_string()), ..plan })
            }
            Err(error) => Err(error),
        }
    }

    async fn terms_of(&self, plan: &Plan) -> Result<Terms, StageError> {
        let key = &plan.source.film.key;
        let (mut config, mut accepted) = (None, None);
        for (folder, path) in folders_above(key) {
            if config.is_none()
                && let Some(file) = self.file_at(&format!("{folder}{CONFIG_NAME}")).await?
            {
                config = Some((self.read_toml(&file, Config::check).await?, path));
            }
            if accepted.is_none()
                && let Some(file) = self.file_at(&format!("{folder}{ACCEPTED_NAME}")).await?
            {
                let mut read = self.read_toml(&file, Accepted::check).await?;
                read.folder = folder.to_owned();
                accepted = Some(read);
            }
        }
        let (config, path) = config.unwrap_or_default();
        Ok(Terms {
            policy: config.policy_over(plan.policy.clone(), config.film_at(path)),
            accepted: accepted.unwrap_or_default().of_film(key, key),
            fail_on_new: config.fail_on_new,
            fail_on_change: config.fail_on_change,
        })
    }

    async fn read_toml<T: DeserializeOwned>(
        &self,
        file: &Listed,
        check: fn(&T) -> Result<(), String>,
    ) -> Result<T, StageError> {
        let unusable = |cause: String| StageError::Refused(format!("{}: {cause}", file.key));
        if file.bytes > LARGEST_FILE_BYTES {
            return Err(unusable(format!("it is larger than the limit of {} MiB", LARGEST_FILE_BYTES >> 20)));
        }
        let bytes = self.films.read(file).await?;
        let bytes = bytes.ok_or_else(|| StageError::Unavailable(format!("{} changed while it was read", file.key)))?;
        let (parsed, _) = config::parse(&bytes).map_err(unusable)?;
        check(&parsed).map_err(unusable)?;
        Ok(parsed)
    }
}
