//! The judge itself.

use crate::anchors::ANCHORS;
use crate::siglip::cosine;
use crate::weights::{Models, SIGLIP, WeightsError};
use crate::{Memo, Siglip, subject};
use async_trait::async_trait;
use frameaudit_core::judging::observation::{Affinity, Embeddings, Observation, Provenance};
use frameaudit_engine::judge::{FrameQuestion, Judge, JudgeError, blocking};
use frameaudit_engine::meter::Meter;
use frameaudit_engine::picture;
use std::sync::Arc;

/// It compares a picture with its words. The film's text has been read before any frame is judged.
#[derive(Clone)]
pub struct EmbeddedJudge {
    siglip: Arc<Siglip>,
}

impl EmbeddedJudge {
    /// It blocks.
    pub fn load(models: &Models, memo: &Memo) -> Result<EmbeddedJudge, WeightsError> {
        Ok(EmbeddedJudge { siglip: Arc::new(Siglip::load(models, memo)?) })
    }

    fn observe(&self, question: &FrameQuestion) -> Result<Observation, String> {
        if !question.leads || question.narration.is_empty() {
            return Ok(Observation::default());
        }
        let frame = picture::decode(&question.jpeg).map_err(|error| error.to_string())?;
        let words = if question.sentence.is_empty() { &question.narration } else { &question.sentence };
        // Side by side, since each tower takes one core to load.
        let (picture, sentence) = std::thread::scope(|scope| {
            let sentence = scope.spawn(|| self.siglip.embed_sentence(words));
            let picture = self.siglip.embed_picture(&subject::isolate(frame, &question.text_areas));
            (picture, sentence.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (picture, sentence) = (picture?, sentence?);
        let affinity = Affinity {
            cosine: cosine(&picture, &sentence),
            concreteness: ANCHORS.concreteness(&sentence),
            graphic: ANCHORS.graphic(&picture),
        };
        let embeddings = Some(Box::new(Embeddings::new(&picture, &sentence)));
        Ok(Observation { affinity: Some(affinity), embeddings, ..Observation::default() })
    }
}

#[async_trait]
impl Judge for EmbeddedJudge {
    fn provenance(&self) -> Provenance {
        let weights = [(SIGLIP.name(), self.siglip.sha256.clone())].into();
        Provenance { model: Some("SigLIP2".into()), weights, ..Provenance::of("embedded") }
    }

    async fn judge_frame(&self, question: FrameQuestion, _: &Meter) -> Result<Observation, JudgeError> {
        let judge = self.clone();
        blocking(move || judge.observe(&question)).await
    }
}
