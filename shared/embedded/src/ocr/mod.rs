//! PP-OCRv6: one model finds lines of text, and another reads each.

mod detect;
mod recognise;

use crate::Memo;
use crate::convnet::{Features, Network};
use crate::weights::{DETECTOR, Models, RECOGNISER, Weights, WeightsError};
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::text::{Ocr, Reading};
use frameaudit_engine::colour::Colour;
use frameaudit_engine::picture::Picture;
use frameaudit_engine::track_models::OcrModel;
use rten_tensor::Tensor;
use std::collections::BTreeMap;

pub(crate) struct PaddleOcr {
    detector: Network,
    recogniser: Network,
    alphabet: Vec<String>,
    memo: Memo,
    /// Of the two models, by file name.
    hashes: BTreeMap<String, String>,
    identity: String,
}

impl PaddleOcr {
    pub fn load(models: &Models, memo: &Memo) -> Result<PaddleOcr, WeightsError> {
        let load =
            |weights: &Weights| Network::load(&models.path(weights)).map_err(|error| models.unusable(weights, error));
        let (detector, recogniser) = (load(&DETECTOR)?, load(&RECOGNISER)?);
        let hashed = |weights: &Weights| Ok((weights.name(), models.sha256(weights, memo)?));
        let hashes = BTreeMap::from([hashed(&DETECTOR)?, hashed(&RECOGNISER)?]);
        let identity = hashes.values().cloned().collect();
        Ok(PaddleOcr {
            alphabet: recognise::alphabet(&recogniser, models)?,
            detector,
            recogniser,
            memo: memo.clone(),
            hashes,
            identity,
        })
    }
}

impl Ocr for PaddleOcr {
    fn find(&self, frame: &Yuv, area: Rect, scale: f32) -> Result<Vec<Rect>, String> {
        // Averaging by a whole factor is far cheaper than scaling, so it does as much of the work as it can.
        let (area, factor) = (area.intersection(frame.bounds()), (scale.recip() + 0.01).max(1.0) as usize);
        let part = frame.reduced(area, factor);
        if part.planes.is_empty() {
            return Ok(Vec::new());
        }
        let key: [&[u8]; 5] =
            [b"find", self.identity.as_bytes(), &scale.to_le_bytes(), &part.width.to_le_bytes(), &part.planes];
        let work = || detect::lines(&self.detector, &Colour::BT601.picture(&part), scale * factor as f32);
        let in_frame = |line: Rect| line.scaled(factor as f32).moved(area.x, area.y).intersection(frame.bounds());
        Ok(self.memo.remember(&key, work)?.into_iter().map(in_frame).filter(|line| line.area() > 0).collect())
    }

    fn read(&self, frame: &Yuv, area: Rect) -> Result<Reading, String> {
        let factor = (area.height as usize / recognise::HEIGHT as usize).max(1);
        let part = frame.reduced(area, factor);
        if part.planes.is_empty() {
            return Ok(Reading::default());
        }
        let key: [&[u8]; 4] = [b"read", self.identity.as_bytes(), &part.width.to_le_bytes(), &part.planes];
        let work = || recognise::line(&self.recogniser, &self.alphabet, &Colour::BT601.picture(&part));
        let mut reading: Reading = self.memo.remember(&key, work)?;
        reading.columns.iter_mut().for_each(|column| *column *= factor as i32);
        Ok(reading)
    }
}

impl OcrModel for PaddleOcr {
    fn is_weak(&self) -> bool {
        false
    }

    fn weights(&self) -> BTreeMap<String, String> {
        self.hashes.clone()
    }
}

/// Both models take blue, green and red from -1 to 1. Past the picture's right edge they get mid grey.
fn run(model: &Network, picture: &Picture, width: usize, height: usize) -> Result<Tensor<f32>, String> {
    let mut input = Features::zeros(width, height, 3);
    for (x, y, pixel) in picture.enumerate_pixels() {
        let [red, green, blue] = pixel.0.map(|level| f32::from(level) / 127.5 - 1.0);
        input.pixel_mut(x as usize, y as usize).copy_from_slice(&[blue, green, red]);
    }
    model.run(input)
}
