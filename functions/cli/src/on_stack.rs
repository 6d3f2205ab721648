//! One film of `run`, audited on a stack, with its report brought back to this machine.

use crate::place::Place;
use crate::remote::{Audited, Remote, download};
use crate::review::Review;
use crate::scripts;
use anyhow::{Context, bail};
use frameaudit_core::document::Document;
use frameaudit_core::file_names::split;
use frameaudit_core::policy::Policy;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::store::write_atomically;
use frameaudit_engine::{local, report};
use serde_json::json;
use std::path::Path;

const WAIT: Time = Time::from_millis(1_800_000);

pub async fn audit(
    remote: &Remote,
    name: &str,
    film: &Place,
    script: Option<&Place>,
    review: &Review,
    out: &Path,
) -> anyhow::Result<Verdict> {
    let results = out.join(name);
    let path = film.on_this_machine(&results).await?;
    let key = match (film, script) {
        // The stack has begun on it already.
        (Place::Object(bucket, key), None) if bucket.name() == remote.stack.films.name() => key.clone(),
        (Place::Object(bucket, key), Some(Place::Object(_, script)))
            if bucket.name() == remote.stack.films.name() && split(script).0 == split(key).0 =>
        {
            key.clone()
        }
        _ => {
            let (key, mut script_path) = (format!("{name}.{}", split(&scripts::file_name(&path)).1), None);
            if let Some(script) = script {
                script_path = Some(script.on_this_machine(&results).await?);
            }
            remote.upload(&path, script_path.as_deref(), &key).await?;
            key
        }
    };
    let Audited { mut verdict, .. } = remote.verdict_on(&key, WAIT).await?;
    // The stack knows nothing of this config. Its frames and answers are stored, so asking again costs little.
    if verdict.error.is_none() && (review.policy != Policy::default() || verdict.fail_under != review.policy.fail_under)
    {
        let started = remote.call("POST", "/audits", Some(&json!({"film": key, "policy": review.policy}))).await?;
        verdict = remote
            .wait(&format!("/audits/{}", started["id"].as_str().unwrap_or_default()), WAIT, |_| true)
            .await?
            .verdict;
    }
    if let Some(cause) = verdict.error {
        bail!(cause);
    }
    verdict.film.name = scripts::file_name(&path);
    review.apply(&mut verdict, out, name);
    let write = |file: &str, bytes: &[u8]| {
        write_atomically(&results.join(file), bytes).with_context(|| results.join(file).display().to_string())
    };
    for (frame, number) in verdict.frames.iter_mut().zip(1..) {
        let link = std::mem::replace(&mut frame.image, format!("frames/f{number:02}.jpg"));
        write(&frame.image, &download(&link).await?)?;
    }
    write("report.html", report::html(&verdict, local::film_link(&path, &results).as_deref()).as_bytes())?;
    write("verdict.json", &verdict.to_json())?;
    Ok(verdict)
}
