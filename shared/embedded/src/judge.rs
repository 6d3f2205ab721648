//! The judge itself.

use crate::anchors::ANCHORS;
use crate::ocr::Ocr;
use crate::siglip::cosine;
use crate::tesseract::Tesseract;
use crate::weights::{FOR_TEXT, Models, SIGLIP, WeightsError};
use crate::{Memo, Siglip, subject};
use async_trait::async_trait;
use frameaudit_core::observation::{Affinity, Embeddings, Observation, Reading};
use frameaudit_core::rect::Rect;
use frameaudit_core::verdict::Provenance;
use frameaudit_engine::judge::{FrameQuestion, Judge, JudgeError, TextReader, blocking};
use frameaudit_engine::meter::Meter;
use frameaudit_engine::picture::{self, Picture};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The best text reader that this machine has.
#[derive(Clone)]
pub struct Reader {
    pub engine: Option<Arc<dyn TextReader>>,
    /// Set unless the reader is PP-OCRv6.
    pub warning: Option<String>,
    hashes: BTreeMap<String, String>,
}

impl Reader {
    /// For the captions of a film that has no script. A weak reader would put words in its mouth.
    pub fn for_captions(&self) -> Option<Arc<dyn TextReader>> {
        self.engine.clone().filter(|_| self.warning.is_none())
    }

    /// Weights that are there but unusable are an error; absent ones mean falling back. It blocks.
    pub fn load(models: &Models, memo: &Memo) -> Result<Reader, WeightsError> {
        if !FOR_TEXT.iter().any(|weights| models.lacks(weights)) {
            let ocr = Ocr::load(models, memo)?;
            return Ok(Reader { hashes: ocr.hashes.clone(), engine: Some(Arc::new(ocr)), warning: None });
        }
        let engine = Tesseract::if_installed().map(|reader| Arc::new(reader) as Arc<dyn TextReader>);
        let consequence = match engine {
            Some(_) => "text was read with tesseract, so subtitle checks are weaker",
            None => "tesseract is not installed either, so no text was read",
        };
        let warning = format!("the PP-OCRv6 weights could not be had (see `frameaudit models fetch`); {consequence}");
        Ok(Reader { engine, warning: Some(warning), hashes: BTreeMap::new() })
    }
}

#[derive(Clone)]
pub struct EmbeddedJudge {
    pub reader: Reader,
    siglip: Arc<Siglip>,
}

impl EmbeddedJudge {
    /// It blocks.
    pub fn load(models: &Models, memo: &Memo) -> Result<EmbeddedJudge, WeightsError> {
        Ok(EmbeddedJudge { reader: Reader::load(models, memo)?, siglip: Arc::new(Siglip::load(models, memo)?) })
    }

    fn observe(&self, question: &FrameQuestion) -> Result<Observation, String> {
        let frame = picture::decode(&question.jpeg).map_err(|error| error.to_string())?;
        let compares = question.leads && !question.narration.is_empty();
        let reader = self.reader.engine.as_ref().filter(|_| compares || !question.subtitle.is_empty());
        let lines =
            reader.map(|reader| reader.read(&frame, picture::bounds(&frame), question.subtitle_zone)).transpose()?;
        let text = lines.map(|lines| Reading { lines, weak: self.reader.warning.is_some(), ..Reading::default() });
        let (affinity, embeddings) =
            compares.then(|| self.compare(frame, question, text.as_ref())).transpose()?.unzip();
        Ok(Observation { text, affinity, embeddings: embeddings.map(Box::new), opinion: None })
    }

    fn compare(
        &self,
        frame: Picture,
        question: &FrameQuestion,
        reading: Option<&Reading>,
    ) -> Result<(Affinity, Embeddings), String> {
        // A box behind a subtitle is a little larger than its letters. A lone letter is more likely a wheel or a window.
        let lines = reading.iter().flat_map(|reading| &reading.lines).filter(|line| line.text.chars().count() != 1);
        let read = lines.map(|line| line.area.grown(line.area.height / 4, line.area.height / 6));
        let unread: Option<Rect> = question.subtitle_zone.filter(|_| reading.is_none_or(|reading| reading.weak));
        let picture = self.siglip.embed_picture(&subject::isolate(frame, read.chain(unread)))?;
        let sentence = self.siglip.embed_sentence(&question.narration)?;
        let affinity = Affinity {
            cosine: cosine(&picture, &sentence),
            concreteness: ANCHORS.concreteness(&sentence),
            graphic: ANCHORS.graphic(&picture),
        };
        Ok((affinity, Embeddings::new(&picture, &sentence)))
    }
}

#[async_trait]
impl Judge for EmbeddedJudge {
    fn provenance(&self) -> Provenance {
        let reader = match (&self.reader.engine, &self.reader.warning) {
            (_, None) => " + PP-OCRv6",
            (Some(_), _) => " + tesseract",
            (None, _) => "",
        };
        let mut weights = self.reader.hashes.clone();
        weights.insert(SIGLIP.name(), self.siglip.sha256.clone());
        Provenance { model: Some(format!("SigLIP2{reader}")), weights, ..Provenance::of("embedded") }
    }

    async fn judge_frame(&self, question: FrameQuestion, _: &Meter) -> Result<Observation, JudgeError> {
        let judge = self.clone();
        blocking(move || judge.observe(&question)).await
    }

    fn reader(&self) -> Option<Arc<dyn TextReader>> {
        self.reader.engine.clone()
    }

    fn warnings(&self) -> Vec<String> {
        self.reader.warning.iter().cloned().collect()
    }
}
