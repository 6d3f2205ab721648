//! The second stage: one frame, one question, one outcome.

use super::{Run, StageError, beneath};
use crate::judge::{FrameQuestion, JudgeError, Meter, blocking};
use bytes::Bytes;
use frameaudit_core::manifest::Frame;
use frameaudit_core::observation::{Judgement, Observation, Outcome};
use frameaudit_core::subtitle;

impl Run<'_> {
    /// Stores the frame's outcome unless it has one. A question that fails leaves this frame unjudged, and no other.
    pub async fn score(&self, frame: &Frame) -> Result<Outcome, StageError> {
        let key = self.outcome_key(&frame.id);
        if let Some(outcome) = self.store.load(&key).await? {
            return Ok(outcome);
        }
        let jpeg = self.image(&frame.image).await?;
        let bare = match frame.bare_image.as_ref().filter(|_| self.judge.reader().is_some()) {
            Some(image) => Some(self.image(image).await?),
            None => None,
        };
        let meter = Meter::default();
        let judgement = match self.observe(frame, jpeg, bare, &meter).await {
            Ok(observation) => Judgement::Judged(observation),
            Err(JudgeError::Unanswered(reason) | JudgeError::Busy(reason)) => Judgement::Unjudged { reason },
            Err(JudgeError::Stopped(cause)) => return Err(StageError::JudgeStopped(cause)),
        };
        Ok(self.store.create_or_adopt(&key, Outcome::new(&frame.id, judgement, meter.usage())).await?)
    }

    async fn observe(
        &self,
        frame: &Frame,
        jpeg: Bytes,
        bare: Option<Bytes>,
        meter: &Meter,
    ) -> Result<Observation, JudgeError> {
        let subtitle_zone = self.manifest.subtitle_zone;
        let (narration, subtitle) = (frame.narration.clone(), frame.subtitle.clone());
        let question = FrameQuestion { jpeg: jpeg.clone(), narration, subtitle, subtitle_zone, leads: frame.leads };
        let mut observation = self.judge.judge_frame(question, meter).await?;
        if let (Some(reading), Some(bare), Some(reader)) = (&mut observation.text, bare, self.judge.reader())
            && let Some(area) =
                subtitle::locate_even_garbled(&reading.lines, &frame.subtitle, subtitle_zone).map(|drawn| drawn.area)
        {
            reading.beneath = blocking(move || beneath::read(reader.as_ref(), &jpeg, &bare, area)).await?;
        }
        Ok(observation)
    }
}
