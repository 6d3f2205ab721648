//! `/rescores`.

use super::{JudgeRequest, Links, Refusal, Request, Response};
use crate::service::bulk::Rescore;
use crate::service::{Service, keys};
use frameaudit_core::cost::money::{Money, Price};
use frameaudit_core::document::Document;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;

const JOBS_A_PAGE: usize = 25;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Start {
    #[serde(default)]
    prefix: String,
    max_cost_usd: Money,
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    publish: bool,
    judge: Option<String>,
    model: Option<String>,
    price: Option<Price>,
    #[serde(default)]
    prompts: BTreeMap<String, String>,
    #[serde(default)]
    fresh: bool,
    #[serde(default)]
    flex: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewCap {
    max_cost_usd: Money,
}

impl Service {
    pub(super) async fn post_rescore(&self, request: &Request, links: &dyn Links) -> Result<Response, Refusal> {
        let Start { prefix, max_cost_usd, dry_run, publish, judge, model, price, prompts, fresh, flex } =
            request.parse()?;
        let judge = self.choose_judge(JudgeRequest { judge, model, price, prompts, fresh, flex })?;
        let ((id, digest), policy) = (request.identity()?, self.defaults.policy.clone());
        let rescore =
            Rescore { version: Rescore::VERSION, id, prefix, judge, policy, dry_run, publish, request: digest.clone() };
        let stored = self.start_rescore(rescore, max_cost_usd).await?;
        if stored.request != digest {
            return Err(Refusal::key_reused());
        }
        Ok(Response { status: 202, ..self.get_rescore(&stored.id, links).await? })
    }

    pub(super) async fn get_rescores(&self, request: &Request) -> Result<Response, Refusal> {
        let (mut last, mut jobs) = (request.page()?, Vec::new());
        while let Some(id) = self.job_after(&last).await? {
            if jobs.len() == JOBS_A_PAGE {
                return Ok(Response::new(200, json!({"rescores": jobs, "next": hex::encode(last)})));
            }
            // The files of an old job expire one by one.
            if self.store.get(&keys::rescore(&id, "job.json")).await?.is_some() {
                jobs.extend(self.progress(&id).await?);
            }
            last = id;
        }
        Ok(Response::new(200, json!({"rescores": jobs, "next": null})))
    }

    /// One request, however many files the jobs have: `0` sorts just after `/`.
    async fn job_after(&self, id: &str) -> Result<Option<String>, Refusal> {
        let keys = self.store.list_from(keys::RESCORES, &format!("{}{id}0", keys::RESCORES), 1).await?;
        Ok(keys.first().and_then(|key| key.split('/').nth(1)).map(str::to_owned))
    }

    pub(super) async fn get_rescore(&self, id: &str, links: &dyn Links) -> Result<Response, Refusal> {
        let progress = self.progress(id).await?.ok_or(Refusal::not_found("job"))?;
        let mut body = json!(progress);
        if progress.status.is_over()
            && let Some(stem) = self.ledger(id).await?.and_then(|ledger| ledger.results)
        {
            for format in ["json", "csv", "html"] {
                body["links"][format] = links.to_state(&format!("{stem}.{format}")).await?.into();
            }
        }
        Ok(Response::new(200, body))
    }

    pub(super) async fn patch_rescore(
        &self,
        id: &str,
        request: &Request,
        links: &dyn Links,
    ) -> Result<Response, Refusal> {
        self.set_cap(id, request.parse::<NewCap>()?.max_cost_usd).await?;
        self.get_rescore(id, links).await
    }

    pub(super) async fn delete_rescore(&self, id: &str, links: &dyn Links) -> Result<Response, Refusal> {
        self.cancel(id).await?;
        self.get_rescore(id, links).await
    }
}
