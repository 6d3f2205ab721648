//! The result of an audit, as users store and parse it.

pub mod acceptance;
pub mod approval;
pub mod changes;
mod coverage;
mod reasons;
mod remedy;
mod sameness;
pub mod scoring;

use crate::film::media::Media;
pub use crate::judging::observation::{Basis, Provenance};
pub use coverage::{Coverage, Unverified};

use crate::cost::money::{Money, Usage};
use crate::document::Document;
use crate::judging::manifest::{Film, ScriptSource};
use crate::language::{Language, Phrase};
use crate::picture::rect::Rect;
use crate::rule::Rule;
use crate::rule::Severity;
use crate::rules::{Doubt, Particulars, Shift, Witness};
use crate::time::{Span, Time};
use approval::Difference;
use changes::Changes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap};
use strum::IntoStaticStr;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    pub version: u32,
    pub status: Status,
    pub passed: bool,
    /// Why it passed or did not, in one line.
    #[serde(default)]
    pub reason: String,
    pub score: Option<u32>,
    pub fail_under: u32,
    pub repeat_penalty: u32,
    /// Of the picture or the sound, whichever lasts longer.
    pub duration: Time,
    pub elapsed: Time,
    pub cost_usd: Money,
    pub usage: Usage,
    pub film: Film,
    /// Absent where no frame was decoded, and from verdicts that were stored before it was recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub media: Option<Media>,
    /// From the config's folder, as `./out/film.mp4`, or in S3. Absent where the film's name is its key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub film_path: Option<String>,
    pub script: Option<ScriptSource>,
    #[serde(flatten)]
    pub provenance: Provenance,
    pub findings: Vec<Finding>,
    pub frames: Vec<ScoredFrame>,
    pub not_checked: Vec<NotChecked>,
    pub warnings: Vec<String>,
    /// Each caption as it was read in the picture. The text is empty where it could not be read.
    #[serde(default)]
    pub captions: Vec<Caption>,
    /// Each stretch of speech. The text is empty where it was not understood.
    #[serde(default)]
    pub speech: Vec<Caption>,
    /// Absent from the verdicts of the first release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    /// Why even a score of 100 would say little. With any, a film that passes is only partly verified.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unverified: Vec<Unverified>,
    /// The file that `frameaudit approve` keeps of this render, relative to the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// From the approved render, in order of time. Absent if none has been approved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub differences: Option<Vec<Difference>>,
    /// Any difference fails the film.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fail_on_change: bool,
    /// Why the status is `failed` or `superseded`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The codec of the film's sound, if ffmpeg had no decoder for it. The status is then `partial`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_decoder: Option<String>,
    /// Of the findings' messages.
    #[serde(default)]
    pub language: Language,
    /// Since the last render, where its verdict was at hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    /// An earlier render had a voice, so this one must have one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub had_voice: bool,
    /// Only findings that the last render did not have can fail the film.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fail_on_new: bool,
    /// The rules that were required, and were not wholly checked. With any, the film does not pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub required_unchecked: Vec<Rule>,
    /// The models that the judge uses, and that could not be had. With any, the film does not pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_models: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Caption {
    pub start: Time,
    pub end: Time,
    pub text: String,
}

impl Caption {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }
}

impl Document for Verdict {
    const KIND: &'static str = "verdict";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Complete,
    /// Some frames, or the repeat pass, went unjudged, or a model could not be had.
    Partial,
    /// Under half the frames were judged, so there is no score.
    #[default]
    Inconclusive,
    /// The film or its script cannot be used. Only in stored audits.
    Failed,
    /// The film or its script was replaced during the audit. Only in stored audits.
    Superseded,
}

impl Status {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// It stays the same from one audit to the next, while the rule, the picture and the narration do.
    #[serde(default)]
    pub id: String,
    pub rule: Rule,
    pub severity: Severity,
    pub start: Time,
    pub end: Time,
    pub message: String,
    /// What to do about it, in one sentence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// The scene of the frame that shows it best.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scene: Option<String>,
    /// The script's cue in which it begins, counting from 1 in order of time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cue: Option<usize>,
    /// The first word that is wrong, missing or mistimed, as it is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub word: Option<String>,
    /// For subtitles that one offset or one drift puts out of step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shift: Option<Shift>,
    #[serde(flatten)]
    pub particulars: Particulars,
    /// Never empty. For a repeat: the earlier showing, then the later.
    pub frames: Vec<String>,
    /// Where the fault is in the first of `frames`.
    #[serde(rename = "box", default, skip_serializing_if = "Option::is_none")]
    pub area: Option<Rect>,
    pub basis: Basis,
    /// What bears it out.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub witnesses: BTreeSet<Witness>,
    /// Why it could not be confirmed, which makes it a note.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// What it costs each frame that it cites, or, for a repeat, the film.
    pub points: u32,
    /// The reason for which the team has accepted it, which makes it a note.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    /// Whether the last render lacked it, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new: Option<bool>,
}

impl Finding {
    /// What is said of it besides its severity.
    pub fn marks(&self) -> impl Iterator<Item = Phrase> + use<> {
        self.accepted
            .as_ref()
            .map(|_| Phrase::Accepted)
            .into_iter()
            .chain(self.new.map(|new| if new { Phrase::New } else { Phrase::StillThere }))
    }

    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    /// Who saw it.
    pub fn seen_by(&self) -> Phrase {
        match self.basis {
            Basis::Measured if self.witnesses.contains(&Witness::Judge) => Phrase::MeasuredAndConfirmed,
            Basis::Measured => Phrase::Measured,
            Basis::Opinion => Phrase::Opinion,
        }
    }

    pub fn message_and_fix(&self) -> String {
        self.fix.as_ref().map_or(self.message.clone(), |fix| format!("{} {fix}", self.message))
    }

    /// The id of the frame that shows it best: of a repeat, the later showing.
    pub fn plainest_frame(&self) -> Option<&str> {
        if self.rule == Rule::RepeatedShot { self.frames.last() } else { self.frames.first() }.map(String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScoredFrame {
    pub id: String,
    pub scene: String,
    pub time: Time,
    /// For a frame held on screen past its own timestamp: the instant that its words belong to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown_at: Option<Time>,
    /// Relative to the verdict.
    pub image: String,
    /// A fingerprint that is nearly the same for any encoding of this picture.
    #[serde(default)]
    pub picture: String,
    pub narration: String,
    /// The narration is what was heard, and not the script's or the captions' words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub heard: bool,
    pub subtitle: String,
    pub score: Option<u32>,
    /// How many of the film's equal time windows it stands for.
    #[serde(default = "one_window")]
    pub weight: u32,
    /// Why `score` is null.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub usage: Usage,
}

fn one_window() -> u32 {
    1
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NotChecked {
    pub rule: Rule,
    pub reason: String,
    /// The judged frames that this is about, if it is about part of the film.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<String>,
    /// With `end`, the part of the film that this is about. Absent for the whole film.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<Time>,
}

impl NotChecked {
    pub fn span(&self) -> Option<Span> {
        Some(Span::new(self.start?, self.end?))
    }

    pub fn is_about_whole_film(&self) -> bool {
        self.span().is_none() && self.frames.is_empty()
    }
}

impl Verdict {
    /// For an audit that ended before any frame was judged.
    pub fn without_frames(film: &str, status: Status, cause: &str, provenance: Provenance) -> Verdict {
        let film = Film { name: film.to_owned(), ..Film::default() };
        Verdict {
            version: Verdict::VERSION,
            status,
            film,
            provenance,
            error: Some(cause.to_owned()),
            reason: cause.to_owned(),
            ..Verdict::default()
        }
    }

    /// Whether something is known to be wrong, as opposed to unknown.
    pub fn failed(&self) -> bool {
        self.has_failing_findings() || (self.fail_on_change && !self.listed_differences().is_empty())
    }

    fn has_failing_findings(&self) -> bool {
        let scores_too_low = self.score.is_some_and(|score| score < self.fail_under)
            && (!self.fail_on_new || self.counted().next().is_some());
        scores_too_low || self.counted().any(|finding| finding.severity == Severity::Error)
    }

    /// The defects that can fail the film.
    fn counted(&self) -> impl Iterator<Item = &Finding> {
        self.defects().filter(|finding| !self.fail_on_new || finding.new != Some(false))
    }

    /// The findings that are more than notes.
    pub fn defects(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity != Severity::Note)
    }

    pub fn exit_code(&self) -> u8 {
        match (self.passed, self.failed()) {
            _ if self.error.is_some() => 2,
            (true, _) => 0,
            (false, true) => 1,
            (false, false) => 3,
        }
    }

    /// Whether it passed, though much of it could not be checked.
    pub fn is_partly_verified(&self) -> bool {
        self.passed && !self.unverified.is_empty()
    }

    /// In a word or three.
    pub fn result(&self) -> &'static str {
        Language::En.text(self.result_phrase())
    }

    pub fn result_phrase(&self) -> Phrase {
        match self.status {
            _ if self.is_partly_verified() => Phrase::PartlyVerified,
            _ if self.passed => Phrase::Passed,
            _ if self.failed() => Phrase::Failed,
            Status::Complete => Phrase::Unchecked,
            Status::Partial => Phrase::Partial,
            Status::Inconclusive => Phrase::Inconclusive,
            Status::Failed => Phrase::Failed,
            Status::Superseded => Phrase::Superseded,
        }
    }

    pub fn frame(&self, id: &str) -> Option<&ScoredFrame> {
        self.frames.iter().find(|frame| frame.id == id)
    }

    /// For looking up many.
    pub fn frames_by_id(&self) -> HashMap<&str, &ScoredFrame> {
        self.frames.iter().map(|frame| (frame.id.as_str(), frame)).collect()
    }

    /// The mean score of the judged frames, each counting by its weight.
    pub fn frames_mean(&self) -> Option<f64> {
        let judged = || self.frames.iter().filter_map(|frame| Some((f64::from(frame.score?), f64::from(frame.weight))));
        let windows: f64 = judged().map(|(_, weight)| weight).sum();
        (windows > 0.0).then(|| judged().map(|(score, weight)| score * weight).sum::<f64>() / windows)
    }
}
