//! The second stage: one frame, one question, one outcome.

use super::claims::{EXHAUSTED, Turn};
use super::{Run, StageError};
use crate::judge::FrameQuestion;
use crate::meter::Meter;
use bytes::Bytes;
use frameaudit_core::judging::manifest::{Frame, Manifest};
use frameaudit_core::judging::observation::{Judgement, Outcome};

/// All that a judge is told about a frame.
pub(crate) fn question_about(frame: &Frame, manifest: &Manifest, jpeg: Bytes) -> FrameQuestion {
    let (narration, subtitle) = (frame.narration.clone(), frame.subtitle.clone());
    FrameQuestion {
        jpeg,
        narration,
        subtitle,
        spoken: frame.spoken_word().to_owned(),
        sentence: frame.sentence.clone(),
        text_areas: frame.text_areas.iter().copied().chain(manifest.caption_area(frame)).collect(),
        leads: frame.leads,
    }
}

impl Run<'_> {
    /// Stores the frame's outcome unless it has one. A question that fails leaves this frame unjudged, and no other.
    pub async fn score(&self, frame: &Frame) -> Result<Outcome, StageError> {
        let key = self.outcome_key(&frame.id);
        if let Some(outcome) = self.store.load(&key).await? {
            return Ok(outcome);
        }
        let turn = self.claim(&frame.id).await?;
        if turn.follows_another()
            && let Some(outcome) = self.store.load(&key).await?
        {
            return Ok(outcome);
        }
        let Turn::Mine(claim) = turn else {
            return Ok(self.store.create_or_adopt(&key, Outcome::unjudged(&frame.id, EXHAUSTED)).await?);
        };
        let jpeg = self.image(&frame.image).await?;
        let meter = Meter::new(self.account.as_ref(), &frame.id);
        let judgement = match self.judge.judge_frame(question_about(frame, self.manifest, jpeg), &meter).await {
            Ok(observation) => Judgement::Judged(observation),
            Err(error) => {
                Judgement::Unjudged { reason: self.give_up_or_put_off(&frame.id, claim.as_ref(), error).await? }
            }
        };
        let (judged_by, warnings) = (Some(self.judge.provenance()), self.judge.warnings());
        let outcome = Outcome { judged_by, warnings, ..Outcome::new(&frame.id, judgement, meter.usage()) };
        Ok(self.store.create_or_adopt(&key, outcome).await?)
    }
}
