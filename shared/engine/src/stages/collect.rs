//! The last stage: the repeat pass, then the verdict.

use super::{Run, StageError, outcome_key};
use frameaudit_core::judging::manifest::Frame;
use frameaudit_core::judging::observation::Outcome;
use frameaudit_core::rules::Evidence;
use frameaudit_core::verdict::Verdict;
use frameaudit_core::verdict::scoring;
use futures::{StreamExt, TryStreamExt, stream};

/// Enough to hide the store's latency.
const READS_AT_ONCE: usize = 16;

impl Run<'_> {
    /// The verdict on the outcomes that exist. A frame that has none is unjudged.
    pub async fn collect(&self) -> Result<Verdict, StageError> {
        let reads: Vec<_> = self.manifest.frames.iter().map(|frame| self.outcome(frame)).collect();
        let outcomes: Vec<Outcome> = stream::iter(reads).buffered(READS_AT_ONCE).try_collect().await?;
        let repeats = self.repeat_pass().await?;
        let evidence =
            Evidence { manifest: self.manifest, outcomes: &outcomes, repeats: &repeats, policy: self.policy };
        // The collector need not have loaded the judge that the frames had.
        let judged = outcomes.iter().find(|outcome| outcome.judged_by.is_some());
        let provenance =
            judged.and_then(|outcome| outcome.judged_by.clone()).unwrap_or_else(|| self.judge.provenance());
        let mut verdict = scoring::verdict(&evidence, provenance, (self.clock)() - self.started);
        verdict.warnings.extend(judged.into_iter().flat_map(|outcome| outcome.warnings.clone()));
        Ok(verdict)
    }

    async fn outcome(&self, frame: &Frame) -> Result<Outcome, StageError> {
        let stored = self.store.load(&outcome_key(&self.folder, &frame.id)).await?;
        Ok(stored.unwrap_or_else(|| Outcome::unjudged(&frame.id, "no answer came in time")))
    }
}
