//! `/audits` and `/verdicts`.

use super::{JudgeRequest, Links, Refusal, Request, Response};
use crate::report;
use crate::service::plan::Origin;
use crate::service::preparing::Prepared;
use crate::service::{Plan, Service, keys};
use frameaudit_core::policy::Policy;
use frameaudit_core::verdict::Verdict;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// S3's limit on a key.
const LONGEST_KEY: usize = 1024;
const MOST_LISTED: usize = 1000;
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
    policy: Option<Policy>,
}

impl Service {
    pub(super) async fn post_audit(&self, request: &Request) -> Result<Response, Refusal> {
        let Reaudit { film, fresh, judge, model, policy } = request.parse()?;
        let policy = policy.unwrap_or_else(|| self.defaults.policy.clone());
        policy.check().map_err(Refusal::bad_request)?;
        let judge = self.choose_judge(JudgeRequest { judge, model, fresh, ..JudgeRequest::default() })?;
        let (id, digest) = request.identity()?;
        let origin = Origin::Request { digest };
        let plan = match self.store.load::<Plan>(&keys::plan(&id)).await? {
            Some(plan) => plan,
            None => {
                let source = if film.len() <= LONGEST_KEY { self.source_of(&film).await? } else { None };
                let plan = self.plan(id, origin.clone(), source.ok_or(Refusal::not_found("film"))?).await?;
                self.open(Plan { judge, policy, ..plan }).await?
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
        let audits = open.iter().map(|audit| {
            json!({"id": audit.id, "film": audit.film, "age": self.now() - audit.opened, "overdue": audit.reminders > 0})
        });
        Ok(Response::new(200, json!({"audits": audits.collect::<Vec<_>>()})))
    }

    pub(super) async fn get_audit(&self, id: &str, links: &dyn Links) -> Result<Response, Refusal> {
        let plan = self.store.load(&keys::plan(id)).await?.ok_or(Refusal::not_found("audit"))?;
        Ok(Response::new(200, self.describe(&plan, links).await?))
    }

    pub(super) async fn get_verdict(&self, film: &str, links: &dyn Links) -> Result<Response, Refusal> {
        let latest = self.latest(film).await?.ok_or(Refusal::not_found("verdict"))?;
        self.get_audit(&latest.audit, links).await
    }

    async fn describe(&self, plan: &Plan, links: &dyn Links) -> Result<Value, Refusal> {
        let (id, film) = (&plan.id, &plan.source.film.key);
        let stale = !self.is_current(&plan.source).await?;
        let Some(verdict) = self.store.load::<Verdict>(&keys::verdict(id)).await? else {
            let frames = self.store.load::<Prepared>(&keys::prepared(id)).await?.map(|prepared| prepared.frames);
            let state = if frames.is_some() { "judging" } else { "extracting" };
            let progress = json!({"frames": frames, "judged": self.judged_frames(id).await?.len()});
            return Ok(json!({"id": id, "film": film, "state": state, "stale": stale, "progress": progress}));
        };
        let (mut linked, mut frames) = (verdict.clone(), Map::new());
        for frame in &mut linked.frames {
            frame.image = links.to_state(frame.image.trim_start_matches("../")).await?;
            frames.insert(frame.id.clone(), frame.image.clone().into());
        }
        // The film under that key is no longer the one that was judged.
        let film_link = if stale { None } else { Some(links.to_film(film).await?) };
        // The stored report's relative links do not work from a signed address.
        let view = keys::view(id, self.now().millis() / VIEW_PERIOD_MILLIS);
        self.store.create(&view, report::html(&linked, film_link.as_deref()).into()).await?;
        let links = json!({"report": links.to_state(&view).await?, "film": film_link, "frames": frames});
        Ok(json!({"id": id, "film": film, "state": "done", "stale": stale, "verdict": verdict, "links": links}))
    }
}
