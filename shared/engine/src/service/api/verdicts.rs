//! `/verdicts`.

use super::{LONGEST_KEY, Links, Refusal, Request, Response};
use crate::service::forgetting::Forgetting;
use crate::service::{Service, Source, keys};
use frameaudit_core::time::Time;
use serde_json::{Value, json};

const FILMS_A_PAGE: usize = 100;
/// An upload's event may wait this long in its queue. An older film with no audit was there before the stack.
const LONGEST_WAIT_FOR_EVENT: Time = Time::from_millis(3_600_000);

impl Service {
    pub(super) async fn get_verdicts(&self, request: &Request) -> Result<Response, Refusal> {
        let passed = request.parameter("passed").map(str::parse).transpose();
        let passed = passed.map_err(|_| Refusal::bad_request("passed must be true or false"))?;
        let prefix = request.parameter("prefix").unwrap_or_default();
        let page = self.page_of_films(prefix, passed, &request.page()?, FILMS_A_PAGE).await?;
        let mut verdicts: Vec<Value> = Vec::new();
        for (latest, standing) in page.films {
            verdicts.push(json!({
                "film": latest.source.film.key, "audit": latest.audit,
                "status": standing.status, "passed": standing.passed, "score": standing.score,
            }));
        }
        Ok(Response::new(200, json!({"verdicts": verdicts, "next": page.next.map(hex::encode)})))
    }

    pub(super) async fn get_verdict(&self, film: &str, links: &dyn Links) -> Result<Response, Refusal> {
        if let Some(latest) = self.latest(film).await? {
            return self.get_audit(&latest.audit, links).await;
        }
        let source = if film.len() <= LONGEST_KEY { self.source_of(film).await? } else { None };
        let source = source.ok_or(Refusal::new(404, "not_found", "no such film has been uploaded"))?;
        Err(match self.audit_under_way(&source).await? {
            Some(audit) => {
                Refusal { audit: Some(audit), ..Refusal::new(404, "in_progress", "the film is being audited") }
            }
            None => Refusal::new(404, "not_audited", "the film is there, and has no audit: POST /audits starts one"),
        })
    }

    async fn audit_under_way(&self, source: &Source) -> Result<Option<String>, Refusal> {
        let upload = source.upload_id();
        if self.now() - source.last_upload() < LONGEST_WAIT_FOR_EVENT && !self.is_done(&upload).await? {
            return Ok(Some(upload));
        }
        for audit in self.history(&source.film.key).await? {
            if self.store.get(&keys::open(&audit)).await?.is_some() {
                return Ok(Some(audit));
            }
        }
        // It may have ended since the pointer was looked for.
        Ok(self.latest(&source.film.key).await?.map(|latest| latest.audit))
    }

    pub(super) async fn delete_verdict(&self, film: &str) -> Result<Response, Refusal> {
        match self.forget(film).await? {
            Forgetting::Done => Ok(Response::new(200, json!({"film": film, "forgotten": true}))),
            Forgetting::Unfinished => {
                Err(Refusal::new(503, "unavailable", "only some of the film's audits are removed; repeat the request"))
            }
            Forgetting::NothingKnown => Err(Refusal::not_found("verdict")),
        }
    }
}
