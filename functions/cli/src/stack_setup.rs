//! Making a stack ready after it has been deployed, and checking that it is.

use crate::remote::{POLL, Remote};
use crate::{judges, settings, terminal};
use anyhow::Context;
use frameaudit_aws::stack::{MODELS, Stack, lambda_quota};
use frameaudit_core::document::json_text;
use frameaudit_core::time::Time;
use frameaudit_core::words::printable;
use frameaudit_embedded::Memo;
use frameaudit_embedded::weights::{FOR_DOUBTS, FOR_PICTURES, FOR_TEXT, FOR_VOICE, SIGLIP, SIGLIP_INT8, Weights};
use frameaudit_engine::service::{Films, Trial};
use serde_json::json;
use std::collections::BTreeMap;
use std::time::Instant;

/// A scorer's invocation, and the wait for one to start.
const LONGEST_TRIAL: Time = Time::from_millis(330_000);
/// Each has a feed for uploads and one for bulk jobs.
const STAGES: u64 = 3;
/// The scheduler and the API.
const OTHER_FUNCTIONS: u64 = 2;

/// `None` stands for every judge.
fn weights_for(judge: Option<&str>) -> Vec<&'static Weights> {
    match judge {
        Some("none") => Vec::new(),
        Some("embedded") | None => [&FOR_TEXT[..], &FOR_VOICE, &FOR_DOUBTS, &FOR_PICTURES].concat(),
        Some(_) => [&FOR_TEXT[..], &FOR_VOICE, &FOR_DOUBTS].concat(),
    }
}

/// The size of each, by its name.
async fn stored_weights(stack: &Stack) -> anyhow::Result<BTreeMap<String, u64>> {
    let objects = stack.state.all(MODELS).await?;
    Ok(objects.into_iter().map(|object| (object.key[MODELS.len()..].to_owned(), object.bytes)).collect())
}

pub async fn push_models(remote: &Remote, only_needed: bool) -> anyhow::Result<u8> {
    let (stack, models) = (&remote.stack, settings::models()?);
    let wanted = weights_for(stack.parameters.judge.as_deref().filter(|_| only_needed));
    if wanted.contains(&&SIGLIP_INT8) {
        judges::fetch_for_judge(&models).await?;
        let converted = tokio::task::block_in_place(|| models.quantise_siglip(&Memo::default()));
        converted
            .context("the stack needs the 8-bit weights: set FRAMEAUDIT_MODELS to a folder that can be written to")?;
    }
    if !wanted.is_empty() {
        judges::fetch_for_senses(&models).await;
        judges::fetch(&FOR_DOUBTS, &models).await.unwrap_or_else(|error| terminal::message(&error.to_string()));
    }
    let stored = stored_weights(stack).await?;
    for weights in wanted {
        let Ok(file) = models.path(weights).metadata() else { continue };
        if stored.get(&weights.name()) != Some(&file.len()) {
            terminal::message(&format!("Uploading {}", weights.name()));
            stack.state.upload(&models.path(weights), &format!("{MODELS}{}", weights.name())).await?;
        }
    }
    Ok(0)
}

/// Exits 1 if anything must be fixed.
pub async fn check(remote: &Remote, wait: Time, as_json: bool) -> anyhow::Result<u8> {
    let outcomes = [
        ("quota", check_quota(&remote.stack).await),
        ("weights", check_weights(&remote.stack).await),
        ("api", remote.call("GET", "/audits", None).await.map(|_| "it answers signed requests".into())),
        ("judge", check_judge(&remote.stack, wait.min(LONGEST_TRIAL)).await),
    ];
    let is_sound = outcomes.iter().all(|(_, outcome)| outcome.is_ok());
    let (mut text, mut checks) = (String::new(), Vec::new());
    for (name, outcome) in outcomes {
        let is_ok = outcome.is_ok();
        let message = outcome.unwrap_or_else(|error| format!("{error:#}"));
        text += &format!("{:5} {name}: {}\n", if is_ok { "ok" } else { "FIX" }, printable(&message));
        checks.push(json!({"check": name, "ok": is_ok, "message": message}));
    }
    if as_json {
        terminal::print_json(json_text(&json!({"version": 1, "ok": is_sound, "checks": checks})).as_bytes())?;
    } else {
        terminal::print(text)?;
    }
    Ok(u8::from(!is_sound))
}

async fn check_quota(stack: &Stack) -> anyhow::Result<String> {
    let quota = lambda_quota(&frameaudit_aws::config().await).await.map_err(anyhow::Error::msg)?;
    let Some((concurrency, bulk)) = stack.parameters.concurrency.zip(stack.parameters.bulk_concurrency) else {
        anyhow::bail!("the stack is of an earlier release: deploy it again");
    };
    let for_uploads = STAGES * concurrency + OTHER_FUNCTIONS;
    let with_bulk = for_uploads + STAGES * bulk;
    let figures = format!(
        "Lambda allows {quota} functions at once; uploads use up to {for_uploads}, and with a bulk job {with_bulk}"
    );
    let cure = "ask Service Quotas for more concurrent executions";
    anyhow::ensure!(for_uploads <= quota, "{figures}. Lower Concurrency, or {cure}");
    Ok(if with_bulk > quota { format!("{figures}. Before a large job, {cure}") } else { figures })
}

fn lacking_weights(judge: Option<&str>, stored: &BTreeMap<String, u64>) -> Vec<String> {
    // The scorer does not make the 8-bit file from the 32-bit one.
    let is_usable = |name: &str| stored.contains_key(name) && name != SIGLIP.name();
    weights_for(judge).into_iter().filter(|weights| weights.is_lacking(is_usable)).map(Weights::name).collect()
}

async fn check_weights(stack: &Stack) -> anyhow::Result<String> {
    let lacking = lacking_weights(stack.parameters.judge.as_deref(), &stored_weights(stack).await?);
    anyhow::ensure!(
        lacking.is_empty(),
        "the state bucket lacks {}. Run `frameaudit stack push-models`",
        lacking.join(", ")
    );
    Ok("the state bucket has all that the judge needs".into())
}

async fn check_judge(stack: &Stack, limit: Time) -> anyhow::Result<String> {
    let ((id, job), began) = (Trial::start(), Instant::now());
    stack.queues.send(&[job]).await.map_err(anyhow::Error::msg)?;
    while began.elapsed().as_secs_f64() < limit.seconds() {
        match Trial::result(&stack.state, &id).await?.map(|trial| trial.error) {
            Some(None) => return Ok(success_of(stack.parameters.judge.as_deref()).into()),
            Some(Some(error)) => anyhow::bail!("{error}. {}", cure_for(stack.parameters.judge.as_deref())),
            None => tokio::time::sleep(POLL).await,
        }
    }
    anyhow::bail!("no scorer answered within {} s. See the stack's logs, and its alarm on throttles", limit.seconds())
}

fn success_of(judge: Option<&str>) -> &'static str {
    match judge {
        Some("bedrock") => {
            "a scorer has judged a frame. Bedrock may still refuse within 15 minutes of an account's first call, if \
             its Marketplace subscription fails: check again after that"
        }
        _ => "a scorer has judged a frame",
    }
}

fn cure_for(judge: Option<&str>) -> &'static str {
    match judge {
        Some("embedded") => "Check the weights, and that ScorerMemory is 0 or at least 3008",
        Some("bedrock") => {
            "For an Anthropic model, submit the use-case form in the Bedrock console once. A 429 on a new account means \
             that its token quota is 0: ask Service Quotas for more"
        }
        Some("anthropic") => {
            "Check the key in its secret, which must belong to one workspace, and the parameters Model and BaseUrl"
        }
        _ => "Check the key in its secret, and the parameters Model and BaseUrl",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_32_bit_weights_do_not_serve_the_scorer() {
        let mut stored: BTreeMap<String, u64> = weights_for(None).iter().map(|weights| (weights.name(), 1)).collect();
        stored.remove(&SIGLIP_INT8.name());
        stored.insert(SIGLIP.name(), 1);
        assert_eq!(lacking_weights(Some("embedded"), &stored), [SIGLIP_INT8.name()]);
        assert_eq!(lacking_weights(Some("openai"), &stored), [""; 0]);
    }

    #[test]
    fn only_bedrocks_first_answer_comes_with_a_caution() {
        let cautions = ["bedrock", "anthropic"].map(|judge| success_of(Some(judge)).contains("15 minutes"));
        assert_eq!(cautions, [true, false]);
    }
}
