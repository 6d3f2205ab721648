//! PP-OCRv6: one model finds lines of text, and another reads each.

mod detect;
mod recognise;

use crate::Memo;
use crate::weights::{DETECTOR, Models, RECOGNISER, Weights, WeightsError};
use frameaudit_core::observation::TextLine;
use frameaudit_core::rect::Rect;
use frameaudit_engine::judge::TextReader;
use frameaudit_engine::picture::{self, Picture};
use rten::Model;
use rten_tensor::{NdTensor, Tensor};
use std::collections::BTreeMap;

/// Text is found with the frame's long side at this many pixels: subtitles are then about 20 high.
const DETECTION_SIDE: f32 = 640.0;
/// Lines that are read in one picture. A screen recording has a hundred, and the subtitle is among the tallest.
const MOST_LINES: usize = 10;

pub(crate) struct Ocr {
    detector: Model,
    recogniser: Model,
    alphabet: Vec<String>,
    memo: Memo,
    /// Of the two models, by file name.
    pub hashes: BTreeMap<String, String>,
    identity: String,
}

impl Ocr {
    pub fn load(models: &Models, memo: &Memo) -> Result<Ocr, WeightsError> {
        let load =
            |weights: &Weights| Model::load_file(models.path(weights)).map_err(|error| models.unusable(weights, error));
        let (detector, recogniser) = (load(&DETECTOR)?, load(&RECOGNISER)?);
        let hashed = |weights: &Weights| Ok((weights.name(), models.sha256(weights, memo)?));
        let hashes = BTreeMap::from([hashed(&DETECTOR)?, hashed(&RECOGNISER)?]);
        let identity = hashes.values().cloned().collect();
        Ok(Ocr {
            alphabet: recognise::alphabet(&recogniser, models)?,
            detector,
            recogniser,
            memo: memo.clone(),
            hashes,
            identity,
        })
    }

    fn find_lines(&self, picture: &Picture, area: Rect, scale: f32) -> Result<Vec<Rect>, String> {
        let part = picture::crop(picture, area);
        let key: [&[u8]; 5] =
            [b"detect", self.identity.as_bytes(), &scale.to_le_bytes(), &part.width().to_le_bytes(), &part];
        let found = self.memo.remember(&key, || detect::lines(&self.detector, &part, scale))?;
        Ok(found.into_iter().map(|line| line.moved(area.x, area.y).intersection(picture::bounds(picture))).collect())
    }

    fn read_line(&self, picture: &Picture, area: Rect) -> Result<TextLine, String> {
        let part = picture::crop(picture, area);
        let key: [&[u8]; 4] = [b"read", self.identity.as_bytes(), &part.width().to_le_bytes(), &part];
        let line = self.memo.remember(&key, || recognise::line(&self.recogniser, &self.alphabet, &part))?;
        Ok(TextLine { area, ..line })
    }

    fn read_at(&self, picture: &Picture, area: Rect, focus: Option<Rect>, scale: f32) -> Result<Vec<TextLine>, String> {
        let area = area.intersection(picture::bounds(picture));
        if area.area() == 0 {
            return Ok(Vec::new());
        }
        let mut found = self.find_lines(picture, area, scale)?;
        found.retain(|line| line.area() > 0);
        found.sort_by_key(|line| std::cmp::Reverse((focus.is_some_and(|focus| focus.touches(*line)), line.height)));
        let line = |(rank, area)| {
            if rank < MOST_LINES { self.read_line(picture, area) } else { Ok(TextLine { area, ..TextLine::default() }) }
        };
        found.into_iter().enumerate().map(line).collect()
    }
}

impl TextReader for Ocr {
    fn read(&self, picture: &Picture, area: Rect, focus: Option<Rect>) -> Result<Vec<TextLine>, String> {
        self.read_at(picture, area, focus, (DETECTION_SIDE / picture.width().max(picture.height()) as f32).min(1.0))
    }

    fn read_small_print(&self, picture: &Picture, area: Rect, focus: Option<Rect>) -> Result<Vec<TextLine>, String> {
        self.read_at(picture, area, focus, 1.0)
    }
}

/// Both models take planes of blue, green and red from -1 to 1. Past the picture's edge they get mid grey.
fn run(model: &Model, picture: &Picture, width: usize, height: usize) -> Result<Tensor<f32>, String> {
    let mut planes = vec![0f32; 3 * width * height];
    for (x, y, pixel) in picture.enumerate_pixels() {
        for (plane, level) in pixel.0.into_iter().rev().enumerate() {
            planes[(plane * height + y as usize) * width + x as usize] = f32::from(level) / 127.5 - 1.0;
        }
    }
    let output = model
        .run_one(NdTensor::from_data([1, 3, height, width], planes).into(), None)
        .map_err(|error| error.to_string())?;
    output.try_into().map_err(|error: rten::TryFromValueError| error.to_string())
}
