//! One film of `run`, audited on a stack, with its report brought back to this machine.

use crate::auditing::open_out_folder;
use crate::place::Place;
use crate::remote::{Audited, Remote, download};
use crate::review::{Destination, Review};
use crate::{approvals, scripts};
use anyhow::{Context, bail};
use frameaudit_core::file_names::split;
use frameaudit_core::policy::Policy;
use frameaudit_core::record::RECORD_NAME;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::config::Film;
use frameaudit_engine::out_folder::OutFolder;
use frameaudit_engine::unnamed_store::UnnamedStore;
use serde_json::json;

const WAIT: Time = Time::from_millis(1_800_000);

pub async fn audit(
    remote: &Remote,
    entry: &Film,
    film: &Place,
    script: Option<&Place>,
    review: &Review,
    to: Destination<'_>,
) -> anyhow::Result<Verdict> {
    let (name, results) = (to.folder.unwrap_or_default(), to.path());
    OutFolder::check(&results)?;
    let path = match script {
        Some(_) => film.on_this_machine(&results).await?,
        None => film.with_sidecars(&results).await?,
    };
    let approved = review.approved(&path, Some(entry))?;
    let mut warnings = Vec::new();
    let key = match (film, script) {
        // The stack has begun on it already.
        (Place::Object(bucket, key), None) if bucket.name() == remote.stack.films.name() => key.clone(),
        (Place::Object(bucket, key), Some(Place::Object(_, script)))
            if bucket.name() == remote.stack.films.name() && split(script).0 == split(key).0 =>
        {
            key.clone()
        }
        _ => {
            let key = format!("{name}.{}", split(&scripts::file_name(&path)).1);
            let script_path = match script {
                Some(script) => Some(script.on_this_machine(&results).await?),
                None => {
                    let chosen = scripts::choose(&path, None)?;
                    warnings = chosen.warnings;
                    chosen.script.map(|(name, _)| path.with_file_name(name))
                }
            };
            remote.upload(&path, script_path.as_deref(), &key).await?;
            key
        }
    };
    let Audited { mut verdict, .. } = remote.verdict_on(&key, WAIT).await?;
    let terms = review.terms(&path, Some(entry));
    // The stack may know nothing of this config. Its frames and answers are stored, so asking again costs little.
    if verdict.error.is_none() && (terms.policy != Policy::default() || verdict.fail_under != terms.policy.fail_under) {
        let started = remote.call("POST", "/audits", Some(&json!({"film": key, "policy": terms.policy}))).await?;
        verdict = remote
            .wait(&format!("/audits/{}", started["id"].as_str().unwrap_or_default()), WAIT, |_| true)
            .await?
            .verdict;
    }
    if let Some(cause) = verdict.error {
        bail!(cause);
    }
    verdict.film.name = scripts::file_name(&path);
    verdict.film_path = Some(review.film_path(&path, Some(entry)));
    verdict.warnings.extend(warnings);
    let images = UnnamedStore::new()?;
    for (frame, number) in verdict.frames.iter_mut().zip(1..) {
        let link = std::mem::replace(&mut frame.image, format!("frames/f{number:02}.jpg"));
        images.write(&frame.image, &download(&link).await?).context("cannot write temporary files")?;
    }
    if let Some(record) = &mut verdict.record {
        let link = std::mem::replace(record, RECORD_NAME.into());
        images.write(RECORD_NAME, &download(&link).await?).context("cannot write temporary files")?;
    }
    approvals::compare(&mut verdict, approved.as_ref(), &images)?;
    let out_folder = open_out_folder(&results).await?;
    // What counts here is the last verdict in this folder, and not the stack's.
    verdict.forget_changes();
    review.apply(&mut verdict, &terms, to);
    out_folder.publish(&verdict, None, &images, &review.surroundings(&path, Some(entry), to))?;
    Ok(verdict)
}
