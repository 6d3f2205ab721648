//! `/audits`.

use super::{JudgeRequest, LONGEST_KEY, Links, Refusal, Request, Response};
use crate::report::{self, Surroundings};
use crate::service::forgetting::CANCELLED;
use crate::service::keeping::frame_key;
use crate::service::plan::Origin;
use crate::service::preparing::Prepared;
use crate::service::{Plan, Service, keys};
use frameaudit_core::document::merge;
use frameaudit_core::policy::Policy;
use frameaudit_core::verdict::Status;
use futures::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use serde_json::{Map, Value, json};

const MOST_LISTED: usize = 1000;
const READS_AT_ONCE: usize = 32;
/// Requests within one period share a copy of the report, whose own links are then at most this old.
const VIEW_PERIOD_MILLIS: i64 = 5 * 60_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reaudit {
    film: String,
    #[serde(default)]
    fresh: bool,
    judge: Option<String>,
    model: Option<String>,
    /// Merged over the film's own.
    policy: Option<Map<String, Value>>,
    publish: Option<bool>,
}

fn changed(policy: &Policy, changes: &Map<String, Value>) -> Result<Policy, Refusal> {
    let mut json = json!(policy);
    merge(&mut json, changes);
    let policy: Policy =
        serde_json::from_value(json).map_err(|error| Refusal::bad_request(format!("policy: {error}")))?;
    policy.check().map_err(Refusal::bad_request)?;
    Ok(policy)
}

impl Service {
    pub(super) async fn post_audit(&self, request: &Request) -> Result<Response, Refusal> {
        let Reaudit { film, fresh, judge, model, policy: changes, publish } = request.parse()?;
        let changes = changes.unwrap_or_default();
        changed(&self.defaults.policy, &changes)?;
        let judge = self.choose_judge(JudgeRequest { judge, model, fresh, ..JudgeRequest::default() })?;
        let (id, digest) = request.identity()?;
        let origin = Origin::Request { digest, is_private: publish == Some(false) };
        let plan = match self.store.load::<Plan>(&keys::plan(&id)).await? {
            Some(plan) => plan,
            None => {
                let source = if film.len() <= LONGEST_KEY { self.source_of(&film).await? } else { None };
                let plan = self.plan(id, origin.clone(), source.ok_or(Refusal::not_found("film"))?).await?;
                let plan = self.with_terms(plan).await?;
                self.open(Plan { judge, policy: changed(&plan.policy, &changes)?, ..plan }).await?
            }
        };
        if plan.origin != origin {
            return Err(Refusal::key_reused());
        }
        Ok(Response { status: 202, body: json!({"id": plan.id, "film": film}), jobs: vec![plan.extract()] })
    }

    pub(super) async fn get_open_audits(&self) -> Result<Response, Refusal> {
        let mut open = self.open_audits(MOST_LISTED).await?;
        open.sort_by_key(|audit| audit.opened);
        let reads: Vec<_> = open.iter().map(|audit| self.trouble(&audit.id)).collect();
        let troubles: Vec<_> = stream::iter(reads).buffered(READS_AT_ONCE).try_collect().await?;
        let audits = open.iter().zip(troubles).map(|(audit, trouble)| {
            json!({
                "id": audit.id, "film": audit.film, "age": self.now() - audit.opened, "overdue": audit.is_overdue(),
                "reason": trouble.map(|trouble| trouble.reason),
            })
        });
        Ok(Response::new(200, json!({"audits": audits.collect::<Vec<_>>()})))
    }

    pub(super) async fn get_audit(&self, id: &str, links: &dyn Links) -> Result<Response, Refusal> {
        let plan = self.stored_plan(id).await?.ok_or(Refusal::not_found("audit"))?;
        Ok(Response::new(200, self.describe(&plan, links).await?))
    }

    /// An audit that has its verdict already keeps it.
    pub(super) async fn delete_audit(&self, id: &str, links: &dyn Links) -> Result<Response, Refusal> {
        let plan = self.stored_plan(id).await?.ok_or(Refusal::not_found("audit"))?;
        let mut jobs = Vec::new();
        if self.stored_verdict(id).await?.is_none() {
            self.store_unjudged(&plan, Status::Failed, CANCELLED).await?;
            jobs.push(plan.collect());
        }
        Ok(Response { status: 200, body: self.describe(&plan, links).await?, jobs })
    }

    async fn describe(&self, plan: &Plan, links: &dyn Links) -> Result<Value, Refusal> {
        let (id, film) = (&plan.id, &plan.source.film.key);
        let stale = !self.is_current(&plan.source).await?;
        let Some(verdict) = self.stored_verdict(id).await? else {
            let frames = self.store.load::<Prepared>(&keys::prepared(id)).await?.map(|prepared| prepared.frames);
            let state = if frames.is_some() { "judging" } else { "extracting" };
            let progress = json!({"frames": frames, "judged": self.judged_frames(id).await?.len()});
            let reason = self.trouble(id).await?.map(|trouble| trouble.reason);
            return Ok(
                json!({"id": id, "film": film, "state": state, "stale": stale, "progress": progress, "reason": reason}),
            );
        };
        let (mut linked, mut frames) = (verdict.clone(), Map::new());
        for frame in &mut linked.frames {
            frame.image = links.to_state(frame_key(&frame.image)).await?;
            frames.insert(frame.id.clone(), frame.image.clone().into());
        }
        // The film under that key is no longer the one that was judged.
        let film_link = if stale { None } else { Some(links.to_film(film).await?) };
        // The stored report's relative links do not work from a signed address.
        let view = keys::view(id, self.now().millis() / VIEW_PERIOD_MILLIS);
        let around = Surroundings { film: film_link.clone(), stack_audit: Some(id.clone()), ..Surroundings::default() };
        self.store.create(&view, report::html(&linked, &around).into()).await?;
        let record = match &verdict.record {
            Some(record) => Some(links.to_state(frame_key(record)).await?),
            None => None,
        };
        let links =
            json!({"report": links.to_state(&view).await?, "film": film_link, "frames": frames, "record": record});
        Ok(json!({"id": id, "film": film, "state": "done", "stale": stale, "verdict": verdict, "links": links}))
    }
}
