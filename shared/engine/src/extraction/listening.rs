//! Decodes a film's sound and hears its voice. It needs nothing of the picture, so the two go on side by side.

use super::transcription::Transcriber;
use crate::media::{MediaError, Probe, Recording, Tools};
use crate::track_models::SpeechRecogniser;
use frameaudit_core::film::damage::Damage;
use frameaudit_core::voice::{SoundTrack, VoiceTrack};
use std::time::Instant;

#[derive(Default)]
pub(super) struct Heard {
    pub recording: Option<Recording>,
    pub sound: Option<SoundTrack>,
    pub voice: Option<VoiceTrack>,
    /// Damage that ffmpeg met.
    pub complaint: Option<String>,
    pub damage: Damage,
}

pub(super) fn listen(
    probe: &Probe,
    recogniser: Option<&dyn SpeechRecogniser>,
    deadline: Option<Instant>,
    tools: &Tools,
) -> Result<Heard, MediaError> {
    let Some(stream) = probe.sound_stream else { return Ok(Heard::default()) };
    // Sound that cannot be decoded must not cost the picture its audit.
    let (recording, complaint) = match Recording::of(probe, stream, tools) {
        Err(MediaError::Damaged(cause)) => {
            let complaint = Some(format!("its sound cannot be decoded: {cause}"));
            return Ok(Heard {
                complaint,
                damage: Damage { has_lost_sound: true, ..Damage::default() },
                ..Heard::default()
            });
        }
        Err(MediaError::NoDecoder(_)) => {
            let damage = Damage { missing_decoder: probe.sound_codec.clone(), ..Damage::default() };
            return Ok(Heard { damage, ..Heard::default() });
        }
        outcome => outcome?,
    };
    let sound = recording.track().map_err(MediaError::Scratch)?;
    let transcribed =
        |(recogniser, sound)| Transcriber { recogniser, recording: &recording, sound, deadline, tools }.track();
    let voice = recogniser.zip(sound.as_ref()).map(transcribed).transpose()?;
    let damage = Damage { has_lost_sound: complaint.is_some() && recording.is_empty(), ..Damage::default() };
    Ok(Heard { recording: Some(recording), sound, voice, complaint, damage })
}
