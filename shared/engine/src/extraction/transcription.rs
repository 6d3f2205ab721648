//! Makes the voice track from a film's recorded sound, a window at a time.

use crate::media::{MediaError, Recording, Tools};
use crate::track_models::{OnDemand, SpeechRecogniser, Written};
use frameaudit_core::align::Alignment;
use frameaudit_core::align::second_look::Unheard;
use frameaudit_core::align::tracks::Tracks;
use frameaudit_core::time::{Span, Time};
use frameaudit_core::voice::trials::{ScoredTrial, Trial};
use frameaudit_core::voice::{Passage, SoundTrack, VoiceTrack, speech};
use std::time::Instant;

/// In LUFS. A quieter film is raised to this, since the models learnt from speech at usual levels.
const USUAL_LOUDNESS: f32 = -23.0;

pub(super) struct Transcriber<'a> {
    pub recogniser: &'a dyn SpeechRecogniser,
    pub recording: &'a Recording,
    pub sound: &'a SoundTrack,
    pub deadline: Option<Instant>,
    pub tools: &'a Tools,
}

impl Transcriber<'_> {
    fn samples(&self, span: Span) -> Result<impl Iterator<Item = f32> + Send + use<>, MediaError> {
        let gain = 10f32.powf((USUAL_LOUDNESS - self.sound.loudness).max(0.0) / 20.0);
        self.recording.samples(span, gain).map_err(MediaError::Scratch)
    }

    pub fn track(&self) -> Result<VoiceTrack, MediaError> {
        let mut all = self.samples(Span::new(Time::ZERO, self.sound.end))?;
        let probabilities = self.recogniser.speech_probabilities(&mut all).map_err(MediaError::Model)?;
        let mut track = VoiceTrack { speech: speech::spans(&probabilities), ..VoiceTrack::default() };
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

    /// Scores the written lines that were not heard, and then hears and tries what is in doubt word by word.
    pub fn listen_again(
        &self,
        tracks: &mut Tracks,
        second: Option<&OnDemand>,
        warnings: &mut Vec<String>,
    ) -> Result<(), MediaError> {
        let speech = tracks.voice.iter().flat_map(|voice| voice.speech.clone()).collect::<Vec<_>>();
        let unheard = Alignment::of(tracks).unheard();
        let forced = self.in_time(unheard).map(|unheard| self.force(&unheard, &speech)).collect::<Result<_, _>>()?;
        tracks.voice.get_or_insert_default().forced = forced;

        let film = Alignment::of(tracks);
        let (doubted, buried) = (film.passages_in_doubt(), film.trials_of_buried_lines());
        let larger = second.filter(|_| !doubted.is_empty()).map(|load| load()).transpose().unwrap_or_else(|cause| {
            warnings.push(format!("{cause}, so single words were checked less surely"));
            None
        });
        let best = Transcriber { recogniser: larger.as_deref().unwrap_or(self.recogniser), ..*self };
        let trials = if larger.is_some() {
            let reheard = self.in_time(doubted).map(|span| best.hear(span, None, &speech)).collect::<Result<_, _>>()?;
            tracks.voice.get_or_insert_default().reheard = reheard;
            Alignment::of(tracks).trials_of_words()
        } else {
            film.trials_of_words()
        };
        let of_words = self.in_time(trials).map(|trial| best.score(trial));
        let scored = self.in_time(buried).map(|trial| self.score(trial)).chain(of_words).collect::<Result<_, _>>()?;
        tracks.voice.get_or_insert_default().scored = scored;
        self.recogniser.rest();
        best.recogniser.rest();
        Ok(())
    }

    fn in_time<T>(&self, work: Vec<T>) -> impl Iterator<Item = T> {
        work.into_iter().take_while(|_| !self.is_out_of_time())
    }

    fn score(&self, trial: Trial) -> Result<ScoredTrial, MediaError> {
        self.tools.check_cancelled()?;
        let mut samples: Vec<f32> = self.samples(trial.span)?.collect();
        if trial.is_backwards {
            samples.reverse();
        }
        let scores = self.recogniser.score(&samples, &trial.language, &trial.texts);
        Ok(ScoredTrial { log_probabilities: scores.map_err(MediaError::Model)?, trial })
    }

    fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn force(&self, unheard: &Unheard, speech: &[Span]) -> Result<Passage, MediaError> {
        self.hear(unheard.span, Some(Written { language: &unheard.language, text: &unheard.text }), speech)
    }

    fn hear(&self, window: Span, written: Option<Written>, speech: &[Span]) -> Result<Passage, MediaError> {
        self.tools.check_cancelled()?;
        let samples: Vec<f32> = self.samples(window)?.collect();
        let heard = self.recogniser.hear(&samples, written).map_err(MediaError::Model)?;
        let mut passage = Passage { span: window, ..heard.delayed(window.start) };
        speech::fit_words_to(speech, &mut passage);
        Ok(passage)
    }
}
