//! What each finding costs, and what passes.

use crate::language::Language;
use crate::rule::{Rule, Severity};
use crate::time::{Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

fn usual_points(severity: Severity) -> u32 {
    match severity {
        Severity::Error => 60,
        Severity::Warning => 30,
        Severity::Note => 0,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub fail_under: u32,
    pub repeat_penalty: u32,
    /// Where a rule's severity is not its usual one.
    pub severities: BTreeMap<Rule, Severity>,
    /// Where a rule's cost is not its severity's.
    pub points: BTreeMap<Rule, u32>,
    /// Of the findings' messages.
    pub language: Language,
    pub renderer: Renderer,
    /// A film does not pass unless these were checked for the whole of it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub require: BTreeSet<Rule>,
}

/// What the renderer draws on purpose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Renderer {
    /// Without this, the film itself decides.
    pub subtitles: Option<Subtitles>,
    /// The text of a watermark that subtitles may cover.
    pub watermark: Option<String>,
    /// Seconds of opening card, which may be flat, still, repeated or unrelated to the voice.
    pub intro: Time,
    /// Seconds of closing card, likewise.
    pub outro: Time,
    /// Percent of the frame, on each side, that subtitles must keep out of.
    pub safe_margin: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Subtitles {
    BurntIn,
    Separate,
}

impl Renderer {
    /// Whether a finding is about no more than the declared cards of a film of this length.
    pub(crate) fn excuses(&self, rule: Rule, span: Span, length: Time) -> bool {
        let on_cards =
            span.overlap(Span::new(Time::ZERO, self.intro)) + span.overlap(Span::new(length - self.outro, length));
        let is_about_picture =
            matches!(rule, Rule::RepeatedShot | Rule::NarrationMismatch | Rule::BlankPicture | Rule::FrozenPicture);
        // A card's edges are found to the nearest tick, or in the middle of a fade.
        is_about_picture && on_cards > Time::ZERO && span.length() - on_cards < Time::from_millis(500)
    }
}

impl Default for Policy {
    fn default() -> Policy {
        Policy {
            fail_under: 80,
            repeat_penalty: 15,
            severities: BTreeMap::new(),
            points: BTreeMap::new(),
            language: Language::En,
            renderer: Renderer::default(),
            require: BTreeSet::new(),
        }
    }
}

impl Policy {
    /// Refuses figures that make no sense.
    pub fn check(&self) -> Result<(), &'static str> {
        let Renderer { intro, outro, safe_margin, .. } = self.renderer;
        match () {
            _ if self.fail_under > 100 => Err("fail_under must be from 0 to 100"),
            _ if self.points.values().chain([&self.repeat_penalty]).any(|&points| points > 100) => {
                Err("points must be from 0 to 100")
            }
            _ if intro.min(outro) < Time::ZERO => Err("intro and outro must not be negative"),
            _ if safe_margin.is_some_and(|percent| !(0.0..50.0).contains(&percent)) => {
                Err("safe_margin must be a percentage under 50")
            }
            _ => Ok(()),
        }
    }

    pub fn severity(&self, rule: Rule) -> Severity {
        self.severities.get(&rule).copied().unwrap_or(rule.usual_severity())
    }

    /// What a finding costs each frame that it cites, or, for a repeat, the film.
    pub fn points(&self, rule: Rule, severity: Severity) -> u32 {
        match (rule, severity) {
            (_, Severity::Note) => 0,
            (Rule::RepeatedShot, _) => self.repeat_penalty,
            _ => self.points.get(&rule).copied().unwrap_or(usual_points(severity)),
        }
    }
}
