//! Chooses the frames to judge, and writes their images.

use super::pass::Kept;
use crate::media::{Decoder, MediaError, Probe, Tools, Wanted};
use crate::unnamed_store::UnnamedStore;
use frameaudit_core::align::Alignment;
use frameaudit_core::align::timeline::Timeline;
use frameaudit_core::film::flashes::Stray;
use frameaudit_core::film::scan::{Masks, Scan};
use frameaudit_core::judging::inspection::Inspection;
use frameaudit_core::judging::manifest::{Frame, Manifest};
use frameaudit_core::judging::sampling::{self, Sample, Sampler};
use frameaudit_core::rules;
use frameaudit_core::script::Scene;
use frameaudit_core::time::{Span, Time};
use rayon::prelude::*;

/// Stray frames that are fetched to be shown. Any others are cited by the frame beside them.
const MOST_STRAYS_SHOWN: usize = 20;

pub(super) struct Framing<'a> {
    pub probe: &'a Probe,
    pub scan: &'a Scan,
    pub masks: &'a Masks,
    pub strays: &'a [Stray],
    pub tools: &'a Tools,
}

impl Framing<'_> {
    /// `manifest` has all but its frames.
    pub fn frames(
        &self,
        manifest: &Manifest,
        film: &Alignment,
        kept: &Kept,
        images: &UnnamedStore,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Frame>, MediaError> {
        let chapters = covering(&self.probe.chapters, self.scan.end);
        let scripted = film.tracks.script.as_ref().map(|script| &script.scenes[..]);
        let scenes = scripted.filter(|scenes| scenes.iter().any(|scene| !scene.id.is_empty())).unwrap_or(&chapters);
        let timeline = &Timeline::new(scenes, film.cues(), film.sentences(), &self.scan.shots);
        let (shown, faults): (Vec<Span>, Vec<Span>) = rules::plainest_moments(manifest, film)
            .into_iter()
            .partition(|&span| self.strays.iter().any(|stray| stray.span == span));
        let Framing { scan, masks, .. } = *self;
        let sampler = Sampler { scan, timeline, candidates: &kept.candidates, alignment: film, masks, faults: &faults };
        let samples = sampler.sample(warnings)?;

        let mut pictured = self.stray_frames(&shown, &samples)?;
        pictured.extend(samples.into_iter().map(|sample| (sample.frame, Image::Kept(sample.tick))));
        pictured.sort_by_key(|(frame, _)| frame.shown_at);
        sampling::name(&mut pictured.iter_mut().map(|(frame, _)| frame).collect::<Vec<_>>());
        let store = |(mut frame, image): (Frame, Image)| {
            self.tools.check_cancelled()?;
            let jpeg = match image {
                Image::Kept(tick) => {
                    frame.inspection =
                        Some(Inspection::of(&frame, &kept.spool.frame(tick).map_err(MediaError::Scratch)?));
                    kept.spool.jpeg(tick).map_err(MediaError::Scratch)?
                }
                Image::Jpeg(jpeg) => jpeg,
            };
            images.write(&frame.image, &jpeg).map_err(MediaError::Scratch)?;
            Ok(frame)
        };
        pictured.into_par_iter().map(store).collect()
    }

    /// A stray frame falls between ticks, so the film is decoded again for it.
    fn stray_frames(&self, spans: &[Span], samples: &[Sample]) -> Result<Vec<(Frame, Image)>, MediaError> {
        let strays: Vec<&Stray> =
            self.strays.iter().filter(|stray| spans.contains(&stray.span)).take(MOST_STRAYS_SHOWN).collect();
        let mut frames = Vec::new();
        if strays.is_empty() {
            return Ok(frames);
        }
        let numbers: Vec<usize> = strays.iter().map(|stray| stray.number).collect();
        let mut decoder = Decoder::start(self.probe, Wanted::Numbers(&numbers), self.tools)?;
        for Stray { span, .. } in strays {
            let nearest = samples.iter().min_by_key(|sample| sample.frame.shown_at.distance(span.start));
            let Some(((_, picture), Sample { frame: near, .. })) = decoder.next()?.zip(nearest) else { break };
            let (scene, shot, piece) = (near.scene.clone(), near.shot, near.piece);
            let frame = Frame {
                scene,
                shot,
                piece,
                span: *span,
                time: span.start,
                shown_at: span.start,
                is_graphic: true,
                is_stray: true,
                ..Frame::default()
            };
            frames.push((Frame { picture: "0".repeat(32), ..frame }, Image::Jpeg(self.probe.colour.jpeg(&picture))));
        }
        Ok(frames)
    }
}

enum Image {
    /// By its tick.
    Kept(usize),
    Jpeg(Vec<u8>),
}

/// A chapter is a mark and no more, so together they are made to cover the film. One alone says nothing.
fn covering(chapters: &[Scene], end: Time) -> Vec<Scene> {
    let mut scenes: Vec<Scene> =
        chapters.iter().filter(|chapter| (Time::ZERO..end).contains(&chapter.start)).cloned().collect();
    scenes.sort_by_key(|scene| scene.start);
    scenes.dedup_by_key(|scene| scene.start);
    let mut next_start = end;
    for (at, scene) in scenes.iter_mut().enumerate().rev() {
        scene.start = if at == 0 { Time::ZERO } else { scene.start };
        scene.end = next_start;
        next_start = scene.start;
    }
    if scenes.len() > 1 { scenes } else { Vec::new() }
}
