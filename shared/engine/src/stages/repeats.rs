//! The repeat pass over a run's stored frames.

use super::{Run, StageError};
use crate::judge::{JudgeError, Meter, blocking};
use crate::picture;
use frameaudit_core::grey::{Grey, sketch_factor};
use frameaudit_core::observation::Outcome;
use frameaudit_core::rect::Rect;
use frameaudit_core::repeats::{self, Likeness, Pair, PairAnswer, RepeatPass, Signature};
use frameaudit_core::subtitle;
use futures::{StreamExt, TryStreamExt, stream};

/// Calls in one film's repeat pass. Pairs beyond it are left to the pixels.
const MOST_REPEAT_QUESTIONS: usize = 12;

impl Run<'_> {
    pub(super) async fn repeat_pass(&self, outcomes: &[Outcome]) -> Result<RepeatPass, StageError> {
        let (frames, zone) = (&self.manifest.frames, self.manifest.subtitle_zone);
        let mut pass = RepeatPass::default();
        if frames.windows(2).all(|pair| pair[0].shot == pair[1].shot) {
            return Ok(pass);
        }
        let mut signatures = Vec::new();
        for (frame, outcome) in frames.iter().zip(outcomes) {
            let reading = outcome.observation().and_then(|observation| observation.text.as_ref());
            let read = reading
                .and_then(|reading| subtitle::locate(&reading.lines, &frame.subtitle, zone))
                .map(|drawn| drawn.area);
            let subtitle = read.or(zone.filter(|_| !frame.subtitle.is_empty()));
            let jpeg = self.image(&frame.image).await?;
            let signed = blocking(move || sign(&jpeg, subtitle, zone)).await;
            signatures.push(signed.map_err(|error| pass.unjudged = Some(format!("{}: {error}", frame.id))).ok());
        }
        let frames = frames.clone();
        match blocking(move || Ok(repeats::shortlist(&frames, &signatures))).await {
            Ok(pairs) => pass.pairs = pairs,
            Err(error) => pass.unjudged = Some(error.to_string()),
        }
        if self.judge.compares_shots() {
            self.ask_about(&mut pass).await?;
        }
        Ok(pass)
    }

    async fn ask_about(&self, pass: &mut RepeatPass) -> Result<(), StageError> {
        let meter = Meter::default();
        // Where the pixels are least sure, an answer is worth most.
        let mut order: Vec<usize> = (0..pass.pairs.len()).collect();
        order.sort_by_key(|&at| std::cmp::Reverse(pass.pairs[at].likeness));
        order.truncate(MOST_REPEAT_QUESTIONS);
        let questions: Vec<_> = order.iter().map(|&at| self.ask_about_pair(&pass.pairs[at], &meter)).collect();
        let answers: Vec<_> = stream::iter(questions).buffered(self.concurrency.max(1)).try_collect().await?;
        for (at, answer) in order.into_iter().zip(answers) {
            match answer {
                Ok(answer) => pass.pairs[at].answer = Some(answer),
                Err(reason) if pass.pairs[at].likeness == Likeness::Alike => pass.unjudged = Some(reason),
                // The pixels have settled this pair.
                Err(_) => {}
            }
        }
        pass.usage = meter.usage();
        Ok(())
    }

    /// The answer, or why there is none.
    async fn ask_about_pair(&self, pair: &Pair, meter: &Meter) -> Result<Result<PairAnswer, String>, StageError> {
        let (earlier, later) = (&self.manifest.frames[pair.earlier], &self.manifest.frames[pair.later]);
        match self.judge.compare_shots(self.image(&earlier.image).await?, self.image(&later.image).await?, meter).await
        {
            Ok(answer) => Ok(Ok(answer)),
            Err(JudgeError::Stopped(cause)) => Err(StageError::JudgeStopped(cause)),
            Err(error) => Ok(Err(format!("{} and {}: {error}", earlier.id, later.id))),
        }
    }
}

fn sign(jpeg: &[u8], subtitle: Option<Rect>, zone: Option<Rect>) -> Result<Signature, String> {
    let picture = picture::decode(jpeg).map_err(|error| error.to_string())?;
    let luma = picture::luma(&picture);
    // Grown to take in an outline or a box behind the letters.
    let shrink = |area: Rect| area.scaled(1.0 / sketch_factor(luma.width, luma.height) as f32).grown(4, 3);
    // A prime step, so that the sample does not fall into columns.
    let colours = picture.pixels().step_by(97).map(|pixel| pixel.0);
    Ok(Signature::new(
        Grey::sketch(&luma.pixels, luma.width, luma.height),
        colours,
        subtitle.map(shrink),
        zone.map(shrink),
    ))
}
