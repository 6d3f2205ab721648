//! The scorer's and the collector's steps.

use super::plan::Origin;
use super::preparing::{Prepared, REPLACED};
use super::{Job, JudgeChoice, Lane, Plan, Service, Worker, keys};
use crate::judge::{Judge, NoJudge};
use crate::meter::Account;
use crate::stages::{Run, Sharing, StageError, outcome_key};
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_core::policy::Policy;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::changes::Baseline;
use frameaudit_core::verdict::{Status, Verdict, acceptance};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Times that a frame is put off for a busy provider. The scheduler, and not this, ends an upload's wait.
const LIVE_PATIENCE: u32 = u32::MAX;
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
        let opened = self.opened(&plan.id).await?;
        let (prepared, manifest) = (&opened.prepared, &opened.manifest);
        if prepared.is_outdated() {
            // Only the collector may send work back to the extractor.
            return Ok(vec![plan.collect()]);
        }
        let Some(frame) = manifest.frames.iter().find(|known| known.id == frame) else { return Ok(Vec::new()) };
        let judge = match plan.judge {
            JudgeChoice::Embedded => worker.embedded_judge().await.map_err(StageError::JudgeStopped)?,
            _ => self.light_judge(plan)?,
        };
        self.run(plan, prepared, manifest, judge.as_ref(), lease_until).score(frame).await?;
        Ok(self.is_all_judged(&plan.id, manifest).await?.then(|| plan.collect()).into_iter().collect())
    }

    /// Frames are judged roughly in order, so a look at both ends spares nearly all of them the listing of the rest.
    async fn is_all_judged(&self, audit: &str, manifest: &Manifest) -> Result<bool, StageError> {
        for frame in manifest.frames.last().into_iter().chain(manifest.frames.first()) {
            if self.store.get(&outcome_key(&keys::audit(audit), &frame.id)).await?.is_none() {
                return Ok(false);
            }
        }
        Ok(self.judged_frames(audit).await?.len() >= manifest.frames.len())
    }

    pub(super) async fn collect(&self, plan: &Plan, lease_until: Option<Time>) -> Result<Vec<Job>, StageError> {
        if let Some(verdict) = self.store.load(&keys::verdict(&plan.id)).await? {
            return self.conclude(plan, verdict, lease_until).await;
        }
        if self.must_pause(plan).await? {
            return Ok(Vec::new());
        }
        let Some(prepared) = self.store.load::<Prepared>(&keys::prepared(&plan.id)).await? else {
            let reason = self.trouble(&plan.id).await?.map(|trouble| format!(" ({})", trouble.reason));
            let cause = format!("its frames were not extracted in time{}", reason.unwrap_or_default());
            return self.end_unjudged(plan, Status::Failed, &cause, lease_until).await;
        };
        if prepared.is_outdated() {
            // The extractor replaces an upload's audit, and the ledger a job's.
            return Ok(if plan.lane() == Lane::Live { vec![plan.extract()] } else { Vec::new() });
        }
        let (manifest, judge) = (self.manifest(&prepared).await?, self.light_judge(plan)?);
        let policy = Policy { had_voice: self.had_voice(plan).await?, ..plan.policy.clone() };
        let run = Run { policy: &policy, ..self.run(plan, &prepared, &manifest, judge.as_ref(), lease_until) };
        let mut verdict = run.collect().await?;
        if verdict.provenance.judge != plan.judge.provenance().judge {
            verdict.provenance = plan.judge.provenance();
        }
        verdict.warnings.extend(prepared.warnings);
        self.review(plan, &mut verdict).await?;
        for file in verdict.frames.iter_mut().map(|frame| &mut frame.image).chain(&mut verdict.record) {
            *file = format!("../../{}{file}", prepared.stills);
        }
        match self.compare_with_approval(plan, &mut verdict).await {
            Err(StageError::Refused(cause)) => {
                return self.end_unjudged(plan, Status::Failed, &cause, lease_until).await;
            }
            outcome => outcome?,
        }
        if !self.is_current(&plan.source).await? {
            let (error, reason) = (Some(REPLACED.into()), REPLACED.into());
            verdict = Verdict { status: Status::Superseded, passed: false, error, reason, ..verdict };
        }
        self.conclude(plan, self.store.create_or_adopt(&keys::verdict(&plan.id), verdict).await?, lease_until).await
    }

    async fn had_voice(&self, plan: &Plan) -> Result<bool, StageError> {
        Ok(match &plan.origin {
            Origin::Rescore { baseline, .. } => baseline.as_ref().is_some_and(|last| last.had_voice),
            _ => self.latest_verdict(&plan.source.film.key).await?.is_some_and(|last| last.promises_voice()),
        })
    }

    /// Holds a verdict against the team's accepted findings, and against the film's last one.
    async fn review(&self, plan: &Plan, verdict: &mut Verdict) -> Result<(), StageError> {
        acceptance::apply(verdict, &plan.accepted);
        if verdict.status != Status::Complete
            && let Some(trouble) = self.trouble(&plan.id).await?
        {
            verdict.warnings.push(format!("the audit was held up: {}", trouble.reason));
        }
        let last = match &plan.origin {
            Origin::Rescore { baseline, .. } => baseline.clone(),
            _ => self.latest_verdict(&plan.source.film.key).await?.map(|last| Baseline::after(&last, verdict)),
        };
        match last {
            Some(last) => last.mark(verdict, plan.fail_on_new),
            None => verdict.fail_on_new = plan.fail_on_new,
        }
        Ok(())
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

    /// Only a bulk job has a cap.
    fn account(&self, plan: &Plan) -> Option<Account> {
        let Origin::Rescore { id: rescore, .. } = &plan.origin else { return None };
        Some(Account {
            store: self.store.clone(),
            key: keys::purse(&plan.id),
            least_hold_key: keys::least_hold(rescore),
            clock: self.clock.clone(),
        })
    }

    fn run<'a>(
        &'a self,
        plan: &'a Plan,
        prepared: &'a Prepared,
        manifest: &'a Manifest,
        judge: &'a dyn Judge,
        lease_until: Option<Time>,
    ) -> Run<'a> {
        let patience = if plan.lane() == Lane::Bulk { BULK_PATIENCE } else { LIVE_PATIENCE };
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
            account: self.account(plan),
            earmarks: &prepared.earmarks,
        }
    }
}
