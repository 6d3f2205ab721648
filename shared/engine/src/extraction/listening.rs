//! Makes the voice track from a film's recorded sound, a window at a time.

use crate::media::{MediaError, Recording, Tools};
use crate::senses::{Listener, Written};
use frameaudit_core::align::second_look::Trial;
use frameaudit_core::time::{Span, Time};
use frameaudit_core::voice::{Passage, SoundTrack, VoiceTrack, speech};
use std::time::Instant;

/// In LUFS. A quieter film is raised to this, since the models learnt from speech at usual levels.
const USUAL_LOUDNESS: f32 = -23.0;

pub(super) struct Hearing<'a> {
    pub listener: &'a dyn Listener,
    pub recording: &'a Recording,
    pub sound: &'a SoundTrack,
    pub deadline: Option<Instant>,
    pub tools: &'a Tools,
}

impl Hearing<'_> {
    fn samples(&self, span: Span) -> Result<impl Iterator<Item = f32> + Send + use<>, MediaError> {
        let gain = 10f32.powf((USUAL_LOUDNESS - self.sound.loudness).max(0.0) / 20.0);
        self.recording.samples(span, gain).map_err(MediaError::Scratch)
    }

    pub fn track(&self) -> Result<VoiceTrack, MediaError> {
        let mut all = self.samples(Span::new(Time::ZERO, self.sound.end))?;
        let chances = self.listener.speech_chances(&mut all).map_err(MediaError::Model)?;
        let mut track = VoiceTrack { speech: speech::spans(&chances), ..VoiceTrack::default() };
        let mut from = Time::ZERO;
        while let Some(window) = speech::next_window(&track.speech, from) {
            if self.is_out_of_time() {
                // A passage with no words is one that was not understood.
                track.passages.push(Passage { span: Span::new(window.start, self.sound.end), ..Passage::default() });
                break;
            }
            let mut passage = self.hear(window, None, &track.speech)?;
            from = speech::resumption(&passage, &track.speech);
            passage.span.end = from;
            track.passages.push(passage);
        }
        Ok(track)
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn try_out(&self, trial: &Trial, speech: &[Span]) -> Result<Passage, MediaError> {
        self.hear(trial.span, Some(Written { language: &trial.language, text: &trial.text }), speech)
    }

    fn hear(&self, window: Span, written: Option<Written>, speech: &[Span]) -> Result<Passage, MediaError> {
        self.tools.check_cancelled()?;
        let samples: Vec<f32> = self.samples(window)?.collect();
        let heard = self.listener.hear(&samples, written).map_err(MediaError::Model)?;
        let mut passage = Passage { span: window, ..heard.delayed(window.start) };
        speech::fit_words_to(speech, &mut passage);
        Ok(passage)
    }
}
