//! The repeat pass over a run's stored frames.

use super::{Run, StageError};
use crate::judge::blocking;
use crate::picture;
use frameaudit_core::grey::{Grey, sketch_factor};
use frameaudit_core::observation::Outcome;
use frameaudit_core::rect::Rect;
use frameaudit_core::repeats::{self, RepeatPass, Signature};
use frameaudit_core::subtitle;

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
        Ok(pass)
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
