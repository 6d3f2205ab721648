//! The repeat pass over a run's stored frames.

use super::claims::{Claim, EXHAUSTED, Turn};
use super::{Run, StageError};
use crate::judge::{JudgeError, blocking};
use crate::meter::Meter;
use crate::picture;
use frameaudit_core::document::Document;
use frameaudit_core::judging::manifest::Frame;
use frameaudit_core::judging::repeats::{self, Likeness, Pair, PairAnswer, RepeatPass, Signature};
use frameaudit_core::picture::grey::{Grey, sketch_factor};
use frameaudit_core::picture::rect::Rect;
use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

/// Calls in one film's repeat pass. Pairs beyond it are left to the pixels.
const MOST_REPEAT_QUESTIONS: usize = 12;
/// Each holds a decoded frame, of about 8 MB.
const SIGNED_AT_ONCE: usize = 3;

/// What the pass is claimed and charged as.
const UNIT: &str = "repeats";

/// Kept, so that its calls are paid for once.
#[derive(Serialize, Deserialize)]
struct StoredPass {
    version: u32,
    pass: RepeatPass,
}

impl Document for StoredPass {
    const KIND: &'static str = "repeat pass";
}

impl Run<'_> {
    pub async fn repeat_pass(&self) -> Result<RepeatPass, StageError> {
        let mut pass = self.shortlist().await?;
        if pass.pairs.is_empty() || !self.judge.compares_shots() {
            return Ok(pass);
        }
        let key = format!("{}{UNIT}.json", self.folder);
        let stored = async || self.store.load::<StoredPass>(&key).await;
        if let Some(StoredPass { pass, .. }) = stored().await? {
            return Ok(pass);
        }
        let turn = self.claim(UNIT).await?;
        if turn.follows_another()
            && let Some(StoredPass { pass, .. }) = stored().await?
        {
            return Ok(pass);
        }
        match turn {
            Turn::Mine(claim) => self.ask_about(&mut pass, claim.as_ref()).await?,
            Turn::Exhausted => pass.unjudged = Some(EXHAUSTED.into()),
        }
        Ok(self.store.create_or_adopt(&key, StoredPass { version: StoredPass::VERSION, pass }).await?.pass)
    }

    async fn shortlist(&self) -> Result<RepeatPass, StageError> {
        let frames = &self.manifest.frames;
        let mut pass = RepeatPass::default();
        if frames.windows(2).all(|pair| pair[0].shot == pair[1].shot) {
            return Ok(pass);
        }
        let signings: Vec<_> = frames.iter().map(|frame| self.signature(frame)).collect();
        let signed: Vec<_> = stream::iter(signings).buffered(SIGNED_AT_ONCE).try_collect().await?;
        let mut signatures = Vec::new();
        for (frame, signed) in frames.iter().zip(signed) {
            signatures.push(signed.map_err(|error| pass.unjudged = Some(format!("{}: {error}", frame.id))).ok());
        }
        let (frames, replays) = (frames.clone(), self.manifest.replays.clone());
        match blocking(move || Ok(repeats::shortlist(&frames, &replays, &signatures))).await {
            Ok(pairs) => pass.pairs = pairs,
            Err(error) => pass.unjudged = Some(error.to_string()),
        }

        Ok(pass)
    }

    async fn signature(&self, frame: &Frame) -> Result<Result<Signature, JudgeError>, StageError> {
        let (captions, own) = (self.manifest.caption_area(frame), frame.clone());
        let jpeg = self.image(&frame.image).await?;
        Ok(blocking(move || sign(&jpeg, captions, &own)).await)
    }

    async fn ask_about(&self, pass: &mut RepeatPass, claim: Option<&Claim>) -> Result<(), StageError> {
        let meter = Meter::new(self.account.as_ref(), UNIT, None);
        // Where the pixels are least sure, an answer is worth most.
        let mut order: Vec<usize> = (0..pass.pairs.len()).collect();
        order.sort_by_key(|&at| std::cmp::Reverse(pass.pairs[at].likeness));
        order.truncate(MOST_REPEAT_QUESTIONS);
        let questions: Vec<_> = order.iter().map(|&at| self.ask_about_pair(&pass.pairs[at], &meter)).collect();
        let answers: Vec<_> = stream::iter(questions).buffered(self.concurrency.max(1)).collect().await;
        for (at, answer) in order.into_iter().zip(answers) {
            let pair = &mut pass.pairs[at];
            match answer {
                Ok(answer) => pair.answer = Some(answer),
                Err(error) => {
                    let reason = self.give_up_or_put_off(UNIT, claim, error).await?;
                    // The pixels have settled any other pair.
                    if pair.likeness == Likeness::Alike {
                        let (earlier, later) = (&self.manifest.frames[pair.earlier], &self.manifest.frames[pair.later]);
                        pass.unjudged = Some(format!("{} and {}: {reason}", earlier.id, later.id));
                    }
                }
            }
        }
        pass.usage = meter.usage();
        Ok(())
    }

    async fn ask_about_pair(&self, pair: &Pair, meter: &Meter) -> Result<PairAnswer, JudgeError> {
        let (earlier, later) = (&self.manifest.frames[pair.earlier], &self.manifest.frames[pair.later]);
        self.judge.compare_shots(self.image(&earlier.image).await?, self.image(&later.image).await?, meter).await
    }
}

fn sign(jpeg: &[u8], captions: Option<Rect>, frame: &Frame) -> Result<Signature, String> {
    let picture = picture::decode(jpeg).map_err(|error| error.to_string())?;
    let luma = picture::luma(&picture);
    // Grown to take in an outline or a box behind the letters.
    let shrink = |area: Rect| area.scaled(1.0 / sketch_factor(luma.width, luma.height) as f32).grown(4, 3);
    // A band behind the captions tints its rows.
    let band = captions.map(|area| area.grown(0, area.height / 2)).filter(|band| band.height * 2 < luma.height as i32);
    let is_clear = |y: u32| band.is_none_or(|band| !band.rows().contains(&(y as usize)));
    // A prime step, so that the sample does not fall into columns.
    let colours = picture.enumerate_pixels().step_by(97).filter(|(_, y, _)| is_clear(*y)).map(|(_, _, pixel)| pixel.0);
    Ok(Signature::new(Grey::sketch(&luma.pixels, luma.width, luma.height), colours, captions.map(shrink), frame))
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<StoredPass>("repeats");
}
