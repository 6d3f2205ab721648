//! The scorer's and the collector's steps.

use super::preparing::{Prepared, REPLACED};
use super::{Job, JudgeChoice, Lane, Plan, Service, Worker, keys};
use crate::judge::{Judge, NoJudge};
use crate::meter::Account;
use crate::stages::{Run, Sharing, StageError};
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Status;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Times that a frame is put off for a busy provider. Bulk work waits out hours of it.
const LIVE_PATIENCE: u32 = 2;
const BULK_PATIENCE: u32 = 20;
const REPEAT_QUESTIONS_AT_ONCE: usize = 4;

impl Service {
    pub(super) async fn score(
        &self,
        plan: &Plan,
        frame: &str,
        worker: &dyn Worker,
        lease_until: Option<Time>,
    ) -> Result<Vec<Job>, StageError> {
        if self.store.get(&keys::done(&plan.id)).await?.is_some() || self.must_pause(plan).await? {
            return Ok(Vec::new());
        }
        let prepared: Prepared = self.store.load_required(&keys::prepared(&plan.id)).await?;
        let manifest = self.manifest(&prepared).await?;
        let Some(frame) = manifest.frames.iter().find(|known| known.id == frame) else { return Ok(Vec::new()) };
        let judge = match plan.judge {
            JudgeChoice::Embedded => worker.embedded_judge().await.map_err(StageError::JudgeStopped)?,
            _ => self.light_judge(plan)?,
        };
        self.run(plan, &prepared, &manifest, judge.as_ref(), lease_until).score(frame).await?;
        let is_last = self.judged_frames(&plan.id).await?.len() >= prepared.frames;
        Ok(is_last.then(|| plan.collect()).into_iter().collect())
    }

    pub(super) async fn collect(&self, plan: &Plan, lease_until: Option<Time>) -> Result<Vec<Job>, StageError> {
        if let Some(verdict) = self.store.load(&keys::verdict(&plan.id)).await? {
            return self.conclude(plan, verdict).await;
        }
        if self.must_pause(plan).await? {
            return Ok(Vec::new());
        }
        let Some(prepared) = self.store.load::<Prepared>(&keys::prepared(&plan.id)).await? else {
            return self.end_unjudged(plan, Status::Failed, "its frames were not extracted in time").await;
        };
        let (manifest, judge) = (self.manifest(&prepared).await?, self.light_judge(plan)?);
        let mut verdict = self.run(plan, &prepared, &manifest, judge.as_ref(), lease_until).collect().await?;
        if verdict.provenance.judge != plan.judge.provenance().judge {
            verdict.provenance = plan.judge.provenance();
        }
        verdict.warnings.extend(prepared.warnings);
        verdict.frames.iter_mut().for_each(|frame| frame.image = format!("../../{}{}", prepared.stills, frame.image));
        if !self.is_current(&plan.source).await? {
            (verdict.status, verdict.passed, verdict.error) = (Status::Superseded, false, Some(REPLACED.into()));
        }
        self.conclude(plan, self.store.create_or_adopt(&keys::verdict(&plan.id), verdict).await?).await
    }

    pub(super) async fn judged_frames(&self, audit: &str) -> Result<BTreeSet<String>, StageError> {
        let folder = keys::audit(audit) + "outcomes/";
        let keys = self.store.list(&folder).await?;
        Ok(keys.iter().map(|key| key[folder.len()..].trim_end_matches(".json").to_owned()).collect())
    }

    /// The plan's judge, unless it is the embedded one, which has no part in the repeat pass.
    fn light_judge(&self, plan: &Plan) -> Result<Arc<dyn Judge>, StageError> {
        Ok(match &plan.judge {
            JudgeChoice::Hosted(settings) => Arc::new(self.host.hosted(settings).map_err(StageError::JudgeStopped)?),
            JudgeChoice::None | JudgeChoice::Embedded => Arc::new(NoJudge),
        })
    }

    pub(super) fn account(&self, audit: &str) -> Account {
        Account { store: self.store.clone(), key: keys::purse(audit), clock: self.clock.clone() }
    }

    fn run<'a>(
        &'a self,
        plan: &'a Plan,
        prepared: &'a Prepared,
        manifest: &'a Manifest,
        judge: &'a dyn Judge,
        lease_until: Option<Time>,
    ) -> Run<'a> {
        let is_bulk = plan.lane() == Lane::Bulk;
        let patience = if is_bulk { BULK_PATIENCE } else { LIVE_PATIENCE };
        Run {
            store: self.store.as_ref(),
            judge,
            clock: &self.clock,
            folder: keys::audit(&plan.id),
            frames_folder: &prepared.stills,
            manifest,
            policy: &plan.policy,
            started: plan.created,
            concurrency: REPEAT_QUESTIONS_AT_ONCE,
            sharing: lease_until.map(|lease_until| Sharing { lease_until, patience }),
            account: is_bulk.then(|| self.account(&plan.id)),
        }
    }
}
