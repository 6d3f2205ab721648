//! The rules. Each has a file with its explanation and its check, and sees the same [`Evidence`].

mod narration_mismatch;
mod repeated_shot;
mod subtitle_cut_off;
mod subtitle_missing;
mod subtitle_unreadable;
mod subtitle_wrong;
mod text_under_subtitle;

use crate::manifest::{Frame, Manifest};
use crate::observation::{Observation, Outcome};
use crate::policy::Severity;
use crate::rect::Rect;
use crate::repeats::RepeatPass;
use crate::time::Span;
use crate::verdict::Basis;
use crate::words::{shortened, single_spaced};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    RepeatedShot,
    NarrationMismatch,
    TextUnderSubtitle,
    SubtitleMissing,
    SubtitleWrong,
    SubtitleCutOff,
    SubtitleUnreadable,
}

impl Rule {
    pub const ALL: [Rule; 7] = [
        Rule::RepeatedShot,
        Rule::NarrationMismatch,
        Rule::TextUnderSubtitle,
        Rule::SubtitleMissing,
        Rule::SubtitleWrong,
        Rule::SubtitleCutOff,
        Rule::SubtitleUnreadable,
    ];

    pub fn definition(self) -> &'static Definition {
        match self {
            Rule::RepeatedShot => &repeated_shot::RULE,
            Rule::NarrationMismatch => &narration_mismatch::RULE,
            Rule::TextUnderSubtitle => &text_under_subtitle::RULE,
            Rule::SubtitleMissing => &subtitle_missing::RULE,
            Rule::SubtitleWrong => &subtitle_wrong::RULE,
            Rule::SubtitleCutOff => &subtitle_cut_off::RULE,
            Rule::SubtitleUnreadable => &subtitle_unreadable::RULE,
        }
    }

    pub fn name(self) -> &'static str {
        self.definition().name
    }
}

impl std::str::FromStr for Rule {
    type Err = String;
    fn from_str(name: &str) -> Result<Rule, String> {
        let found = Rule::ALL.into_iter().find(|rule| rule.name() == name.replace('-', "_"));
        found.ok_or_else(|| format!("there is no such rule; the rules are {}", Rule::ALL.map(Rule::name).join(", ")))
    }
}

/// A rule, with the text behind `frameaudit explain`.
pub struct Definition {
    pub name: &'static str,
    pub severity: Severity,
    /// What the film shows.
    pub what: &'static str,
    /// What looks like it and is not reported.
    pub not: &'static str,
    /// How it is found.
    pub how: &'static str,
    /// What usually causes it.
    pub cause: &'static str,
    pub(crate) check: fn(&Evidence) -> Report,
}

/// All that is known about a film once its frames are judged.
pub struct Evidence<'a> {
    pub manifest: &'a Manifest,
    /// One for each of the manifest's frames, in the same order.
    pub outcomes: &'a [Outcome],
    pub repeats: &'a RepeatPass,
}

/// A frame that was judged.
#[derive(Clone, Copy)]
struct Seen<'a> {
    index: usize,
    frame: &'a Frame,
    observation: &'a Observation,
}

impl Seen<'_> {
    /// The accusation, if a model claimed this fault in the frame's subtitle.
    fn claim(self, rule: Rule, message: String) -> Option<Accusation> {
        Some(Accusation::of_subtitle(self, None, message).by_opinion(self.observation.claim_held(rule)?))
    }
}

impl<'a> Evidence<'a> {
    fn judged(&self) -> impl Iterator<Item = Seen<'a>> + use<'a> {
        let frames = self.manifest.frames.iter().zip(self.outcomes).enumerate();
        frames.filter_map(|(index, (frame, outcome))| Some(Seen { index, frame, observation: outcome.observation()? }))
    }

    fn subtitled(&self) -> impl Iterator<Item = Seen<'a>> + use<'a> {
        self.judged().filter(|seen| !seen.frame.subtitle.is_empty())
    }

    /// Why no rule about the subtitle's looks can be checked, if none can.
    fn why_subtitles_unseen(&self) -> Option<&'static str> {
        if self.manifest.script.is_none() {
            Some("there is no script")
        } else if self.manifest.script.as_ref().is_some_and(|script| script.is_track) {
            Some("the subtitles are a separate track")
        } else if self.manifest.frames.iter().all(|frame| frame.subtitle.is_empty()) {
            Some("the script has no subtitles")
        } else if self.judged().all(|seen| seen.observation.text.is_none() && seen.observation.opinion.is_none()) {
            Some("the judge read no text")
        } else {
            None
        }
    }
}

/// What a rule found, and what it could not tell.
#[derive(Default)]
pub(crate) struct Report {
    pub accusations: Vec<Accusation>,
    /// Each with the frames that it is about, or none for the whole film.
    pub abstentions: Vec<(String, Vec<usize>)>,
}

impl Report {
    fn not_checked(reason: &str) -> Report {
        Report { accusations: Vec::new(), abstentions: vec![(reason.to_owned(), Vec::new())] }
    }

    /// From accusations of single frames, in order. One that goes on through a scene's next frame is reported once.
    fn lasting(evidence: &Evidence, accusations: impl IntoIterator<Item = Accusation>) -> Report {
        let frames = &evidence.manifest.frames;
        let mut joined: Vec<Accusation> = Vec::new();
        for next in accusations {
            let index = next.frames[0];
            match joined.last_mut() {
                Some(open)
                    if open.sure == next.sure
                        && open
                            .frames
                            .last()
                            .is_some_and(|&last| last + 1 == index && frames[last].scene == frames[index].scene) =>
                {
                    open.span = open.span.union(next.span);
                    open.frames.push(index);
                }
                _ => joined.push(next),
            }
        }
        Report { accusations: joined, abstentions: Vec::new() }
    }
}

pub(crate) struct Accusation {
    pub span: Span,
    /// Indexes into the manifest's frames.
    pub frames: Vec<usize>,
    pub area: Option<Rect>,
    pub message: String,
    pub basis: Basis,
    /// Otherwise it is a note, and costs nothing.
    pub sure: bool,
}

impl Accusation {
    /// Only a model says so. `held` is whether it said so again on a second look.
    fn by_opinion(self, held: bool) -> Accusation {
        let message =
            if held { self.message } else { format!("{} (This did not hold on a second look.)", self.message) };
        Accusation { basis: Basis::Opinion, sure: held, message, ..self }
    }

    /// A measured fault in one frame's subtitle.
    fn of_subtitle(seen: Seen, area: Option<Rect>, message: String) -> Accusation {
        Accusation {
            span: seen.frame.subtitle_span(),
            frames: vec![seen.index],
            area,
            message,
            basis: Basis::Measured,
            sure: true,
        }
    }
}

/// Someone else's words, for a message.
fn quoted(text: &str) -> String {
    format!("“{}”", shortened(&single_spaced(text), 80))
}

/// `scene 5` for `scene-5` and `5`; any other id as its author wrote it.
fn scene_name(id: &str) -> String {
    let number = id.trim_start_matches("scene").trim_start_matches(['-', '_', ' ']);
    match number.parse::<u32>() {
        Ok(number) => format!("scene {number}"),
        Err(_) => format!("scene {}", quoted(id)),
    }
}

/// `text` with a capital, to open a sentence.
fn opening(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
