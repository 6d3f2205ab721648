//! The last stage: the repeat pass, then the verdict.

use super::{Run, StageError};
use frameaudit_core::money::Usage;
use frameaudit_core::observation::{Judgement, Outcome};
use frameaudit_core::rules::Evidence;
use frameaudit_core::scoring;
use frameaudit_core::verdict::Verdict;

impl Run<'_> {
    /// The verdict on the outcomes that exist. A frame that has none is unjudged.
    pub async fn collect(&self) -> Result<Verdict, StageError> {
        let mut outcomes = Vec::new();
        for frame in &self.manifest.frames {
            let missing = || {
                Outcome::new(
                    &frame.id,
                    Judgement::Unjudged { reason: "no answer came in time".into() },
                    Usage::default(),
                )
            };
            outcomes.push(self.store.load(&self.outcome_key(&frame.id)).await?.unwrap_or_else(missing));
        }
        let repeats = self.repeat_pass(&outcomes).await?;
        let evidence = Evidence { manifest: self.manifest, outcomes: &outcomes, repeats: &repeats };
        let mut verdict =
            scoring::verdict(&evidence, self.policy, self.judge.provenance(), (self.clock)() - self.started);
        verdict.warnings.extend(self.judge.warnings());
        Ok(verdict)
    }
}
