//! Lays a film's words on its timeline: the script's, moved to where they are drawn, or those read from the picture.

use super::captions;
use super::pass::Pass;
use crate::judge::TextReader;
use crate::media::{MediaError, Tools};
use frameaudit_core::rect::Rect;
use frameaudit_core::regroup::regroup;
use frameaudit_core::script::{Cue, Scene, Script};
use frameaudit_core::time::{Span, Time};
use frameaudit_core::timeline::Timeline;

/// Viewers notice a subtitle that is this far out of step.
const NOTICED_DELAY: Time = Time::from_millis(300);

pub(super) struct Sources<'a> {
    pub script: Option<&'a Script>,
    /// The script is a track, which the player draws.
    pub is_track: bool,
    pub chapters: &'a [Scene],
    pub reader: Option<&'a dyn TextReader>,
}

fn spans(cues: &[Cue]) -> Vec<Span> {
    cues.iter().map(Cue::span).collect()
}

/// A chapter is a mark and no more, so together they are made to cover the film. One alone says nothing.
fn covering(chapters: &[Scene], end: Time) -> Vec<Scene> {
    let mut scenes: Vec<Scene> =
        chapters.iter().filter(|chapter| (Time::ZERO..end).contains(&chapter.start)).cloned().collect();
    scenes.sort_by_key(|scene| scene.start);
    scenes.dedup_by_key(|scene| scene.start);
    let mut next_start = end;
    for (at, scene) in scenes.iter_mut().enumerate().rev() {
        (scene.start, scene.end) = (if at == 0 { Time::ZERO } else { scene.start }, next_start);
        next_start = scene.start;
    }
    if scenes.len() > 1 { scenes } else { Vec::new() }
}

impl Sources<'_> {
    /// The timeline, and where its subtitles are drawn.
    pub(crate) fn lay_on(
        &self,
        pass: &mut Pass,
        tools: &Tools,
        warnings: &mut Vec<String>,
    ) -> Result<(Timeline, Option<Rect>), MediaError> {
        let chapters = covering(self.chapters, pass.scan.end);
        let scenes =
            self.script.map(|script| &script.scenes[..]).filter(|scenes| !scenes.is_empty()).unwrap_or(&chapters);
        let mut cues = self.script.map(Script::cues).unwrap_or_default();
        let zone = if self.script.is_some_and(|script| !script.transcript) {
            let delay = if self.is_track { Time::ZERO } else { pass.scan.subtitle_delay(&spans(&cues)) };
            if delay.distance(Time::ZERO) >= NOTICED_DELAY {
                let (seconds, way) = (delay.seconds().abs(), if delay > Time::ZERO { "later" } else { "earlier" });
                warnings.push(format!("the subtitles are drawn about {seconds:.1} s {way} than the script says"));
            }
            // Words keep the voice's own times.
            cues.iter_mut().for_each(|cue| (cue.start, cue.end) = (cue.start + delay, cue.end + delay));
            pass.scan.subtitle_zone(&spans(&cues))
        } else {
            let zone = pass.scan.subtitle_zone(&[]);
            match zone.zip(self.reader).map(|(zone, reader)| captions::read(pass, zone, reader, tools)).transpose()? {
                Some(Ok(read)) if !read.is_empty() => {
                    cues = if self.script.is_some() { regroup(&cues, &read) } else { read }
                }
                Some(Err(cause)) => warnings.push(format!("the film's captions were not read: {cause}")),
                _ => {}
            }
            zone
        };
        Ok((Timeline::new(scenes, cues, &pass.scan.shots), zone))
    }
}
