//! Completes a film's tracks once it has been read and heard: its script, and a second look at any doubt.

use super::listening::Heard;
use super::pass::Kept;
use super::second_look::SecondLook;
use super::transcription::Transcriber;
use crate::media::{MediaError, Tools};
use crate::track_models::TrackModels;
use frameaudit_core::align::place_untimed;
use frameaudit_core::align::tracks::{ScriptKind, ScriptTrack, Tracks};
use frameaudit_core::film::scan::Scan;
use frameaudit_core::record::Spectrum;
use frameaudit_core::script::{Cue, Scene, Script};
use frameaudit_core::text::TextTrack;
use frameaudit_core::time::{Span, Time};
use std::time::Instant;

pub(super) struct Sources<'a> {
    pub scan: &'a Scan,
    pub heard: &'a Heard,
    pub script: Option<&'a Script>,
    /// The script is a track, which the player draws.
    pub is_track: bool,
    pub track_models: &'a TrackModels,
    pub deadline: Option<Instant>,
    pub tools: &'a Tools,
}

impl Sources<'_> {
    pub fn tracks(
        &self,
        text: Option<TextTrack>,
        kept: &Kept,
        warnings: &mut Vec<String>,
    ) -> Result<Tracks, MediaError> {
        let script = self.script.map(|script| self.script_track(script));
        let drawn = script.iter().filter(|script| script.kind == ScriptKind::Subtitles).flat_map(|script| &script.cues);
        let drawn: Vec<Span> = drawn.map(Cue::span).collect();
        let Heard { recording, sound, voice, .. } = self.heard;
        let transcriber = match (&self.track_models.recogniser, recording, sound) {
            (Some(recogniser), Some(recording), Some(sound)) => Some(Transcriber {
                recogniser: recogniser.as_ref(),
                recording,
                sound,
                deadline: self.deadline,
                tools: self.tools,
            }),
            _ => None,
        };
        let is_weak = self.track_models.ocr.as_ref().is_some_and(|ocr| ocr.is_weak());
        let mut tracks = Tracks {
            picture: self.scan.track(&drawn),
            text: text.map(|text| TextTrack { is_weak, ..text }),
            voice: voice.clone(),
            sound: sound.clone(),
            ..Tracks::default()
        };
        tracks.script = self.placed(script, &tracks, warnings);
        if let Some(ocr) = self.track_models.ocr.as_deref().filter(|_| !is_weak && !self.is_track) {
            SecondLook { ocr, kept, scan: self.scan, tools: self.tools }.settle(&mut tracks)?;
        }
        tracks.text.iter_mut().for_each(TextTrack::drop_undisputed_steps);
        release_freed_memory();
        if let Some(transcriber) = transcriber {
            transcriber.listen_again(&mut tracks, self.track_models.second_recogniser.as_ref(), warnings)?;
        }
        Ok(tracks)
    }

    pub fn spectrum(&self) -> Result<Spectrum, MediaError> {
        let Some((recording, sound)) = self.heard.recording.as_ref().zip(self.heard.sound.as_ref()) else {
            return Ok(Spectrum::default());
        };
        Ok(Spectrum::of(recording.samples(Span::new(Time::ZERO, sound.end), 1.0).map_err(MediaError::Scratch)?))
    }

    fn script_track(&self, script: &Script) -> ScriptTrack {
        let kind = match script.end() == Time::ZERO && !script.narration.is_empty() {
            true => ScriptKind::Untimed,
            false if self.is_track => ScriptKind::Track,
            false if script.transcript => ScriptKind::Transcript,
            false => ScriptKind::Subtitles,
        };
        let scenes = script.scenes.iter().map(|scene| Scene { subtitles: Vec::new(), ..scene.clone() }).collect();
        ScriptTrack { kind, language: script.language.clone(), scenes, cues: script.cues() }
    }

    /// Gives plain text its times.
    fn placed(&self, script: Option<ScriptTrack>, tracks: &Tracks, warnings: &mut Vec<String>) -> Option<ScriptTrack> {
        let (track, narration) = (script?, &self.script?.narration);
        if track.kind != ScriptKind::Untimed {
            return Some(track);
        }
        if let Some(cues) = place_untimed(narration, tracks) {
            return Some(ScriptTrack { cues, ..track });
        }
        warnings.push("the script has no times, and its words were not found in the voice or the captions".into());
        // As the narration of one scene, it can still be held against a voice that is missing or says something else.
        let (start, end) = (Time::ZERO, tracks.picture.end);
        Some(ScriptTrack {
            scenes: vec![Scene { start, end, narration: narration.clone(), ..Scene::default() }],
            ..track
        })
    }
}

/// glibc keeps what each thread has freed for that thread. After a film is read that is up to 150 MiB, of no use to the
/// models that come next.
fn release_freed_memory() {
    // SAFETY: it touches only memory that is free.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    let _ = unsafe { libc::malloc_trim(0) };
}
