//! Judges that are vision models behind an HTTP API.

mod answers;
mod anthropic;
mod api;
mod bedrock;
mod call;
mod openai;
mod prompts;
mod questions;
mod settings;
mod transport;
mod trouble;
mod wire;

pub use api::{Api, JudgeName};
pub use prompts::Prompts;
pub use settings::Settings;
pub use transport::{Authoriser, HttpTransport, Reply, Transport, TransportError, key_authoriser};

use crate::judge::{FrameQuestion, Judge, JudgeError};
use crate::meter::Meter;
use crate::store::Store;
use answers::{Choice, FrameAnswer, Transcription};
use async_trait::async_trait;
use bytes::Bytes;
use frameaudit_core::judging::observation::Provenance;
use frameaudit_core::judging::observation::{Claim, Observation, Opinion, PictureFit, Sighting};
use frameaudit_core::judging::repeats::PairAnswer;
use frameaudit_core::rule::Rule;
use frameaudit_core::text::agreement::{self, Agreement};
use questions::SECOND_LOOKS;
use std::sync::{Arc, OnceLock};
use wire::Format;

#[derive(Clone)]
pub struct HostedJudge {
    pub settings: Settings,
    pub transport: Arc<dyn Transport>,
    /// Answers, under a hash of the whole request.
    pub cache: Option<Arc<dyn Store>>,
    /// The way of asking for JSON that the provider has taken, once one is known.
    format: Arc<OnceLock<Format>>,
}

impl HostedJudge {
    pub fn new(settings: Settings, transport: Arc<dyn Transport>, cache: Option<Arc<dyn Store>>) -> HostedJudge {
        HostedJudge { settings, transport, cache, format: Arc::default() }
    }
}

#[async_trait]
impl Judge for HostedJudge {
    fn provenance(&self) -> Provenance {
        self.settings.provenance()
    }

    async fn judge_frame(&self, frame: FrameQuestion, meter: &Meter) -> Result<Observation, JudgeError> {
        if !frame.has_words() {
            return Ok(Observation::default());
        }
        let prompts = &self.settings.prompts;
        let first: FrameAnswer = self.ask(&questions::frame(prompts, &frame).await?, meter).await?;
        let again = |error: JudgeError| error.during("the second look");
        let has_subtitle = !frame.subtitle.is_empty();
        let mut claims = Vec::new();
        for look in SECOND_LOOKS {
            let claimed = match look.rule {
                Rule::NarrationMismatch => {
                    first.picture == PictureFit::Unrelated && frame.leads && !frame.narration.is_empty()
                }
                Rule::TextUnderSubtitle => first.text_under_subtitle && has_subtitle,
                Rule::SubtitleCutOff => first.subtitle_cut_off && has_subtitle,
                Rule::SubtitleUnreadable => first.subtitle_unreadable && has_subtitle,
                _ => false,
            };
            if claimed {
                let second: Choice<String> =
                    self.ask(&look.question(prompts, &frame).await?, meter).await.map_err(again)?;
                claims.push(Claim { rule: look.rule, held: second.answer == look.faulty });
            }
        }
        let mut sightings = vec![Sighting::from(first.transcription)];
        let differs = agreement::compare(&sightings[0].text, &frame.subtitle) != Agreement::Same;
        if has_subtitle && (differs || agreement::is_highlight_off(&sightings[0].highlighted, &frame.spoken)) {
            let second: Transcription =
                self.ask(&questions::transcription(prompts, &frame).await?, meter).await.map_err(again)?;
            sightings.push(second.into());
        }
        let opinion = Opinion { sightings, picture: first.picture, covered_text: first.covered_text, claims };
        Ok(Observation { opinion: Some(opinion), ..Observation::default() })
    }

    async fn try_blank_frame(&self, jpeg: &[u8], meter: &Meter) -> Result<(), JudgeError> {
        self.ask_provider(&questions::blank_frame(&self.settings.prompts, jpeg).await?, meter).await.map(drop)
    }

    fn compares_shots(&self) -> bool {
        true
    }

    async fn compare_shots(&self, earlier: Bytes, later: Bytes, meter: &Meter) -> Result<PairAnswer, JudgeError> {
        let choice: Choice<PairAnswer> =
            self.ask(&questions::repeat(&self.settings.prompts, earlier, later).await?, meter).await?;
        Ok(choice.answer)
    }

    fn warnings(&self) -> Vec<String> {
        self.settings.warnings()
    }
}
