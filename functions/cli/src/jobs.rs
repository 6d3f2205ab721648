//! Which of the bulk jobs in a folder of results a `rescore` goes on with.

use frameaudit_core::document::digest;
use frameaudit_core::policy::Policy;
use frameaudit_core::time::Time;
use frameaudit_engine::service::bulk::Rescore;
use frameaudit_engine::service::{JudgeChoice, Service};
use serde_json::json;
use std::path::Path;

/// The same films under the same model, prompts and rules are one job. Each dry run is its own, and sees today's cache.
pub fn id_of(root: &Path, judge: &JudgeChoice, policy: &Policy, dry_run_at: Option<Time>) -> String {
    let by = judge.provenance();
    let mut identity = json!([root.to_string_lossy(), by.judge, by.model, by.prompt_hash, policy, dry_run_at]);
    identity.sort_all_objects();
    digest(&[identity.to_string().as_bytes()])[..32].to_owned()
}

/// The id of the job that `wanted` would be, but for a new release's built-in prompts or a folder that has moved.
pub async fn find_earlier(
    service: &Service,
    wanted: &Rescore,
    root: &Path,
    out: &Path,
) -> anyhow::Result<Option<String>> {
    if service.ledger(&wanted.id).await?.is_some() {
        return Ok(Some(wanted.id.clone()));
    }
    let folders = std::fs::read_dir(out.join("rescores")).into_iter().flatten().flatten();
    let mut ids: Vec<String> = folders.map(|folder| folder.file_name().to_string_lossy().into_owned()).collect();
    ids.sort();
    for id in ids {
        if service.ledger(&id).await?.is_none() {
            continue;
        }
        let job = service.rescore(&id).await?;
        let does_the_same = !job.dry_run && job.policy == wanted.policy && is_same_judge(&job.judge, &wanted.judge);
        if does_the_same && (id == id_of(root, &job.judge, &job.policy, None) || service.has_films_of(&id).await?) {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

fn is_same_judge(one: &JudgeChoice, other: &JudgeChoice) -> bool {
    match (one, other) {
        (JudgeChoice::Hosted(one), JudgeChoice::Hosted(other)) => {
            one.api == other.api && one.model == other.model && one.prompts.replaced() == other.prompts.replaced()
        }
        _ => one == other,
    }
}
