//! What a film's verdict is held against, and the parts of a config that change it.

use frameaudit_core::house_rules::HouseRule;
use frameaudit_core::language::Language;
use frameaudit_core::policy::{Policy, SafeZone, Subtitles};
use frameaudit_core::rule::{Rule, Severity};
use frameaudit_core::spec::Spec;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::acceptance::Acceptance;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Terms {
    pub policy: Policy,
    pub accepted: Vec<Acceptance>,
    pub fail_on_new: bool,
    pub fail_on_change: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RuleConfig {
    severity: Option<Severity>,
    /// What a finding costs each frame that it cites or, for repeated_shot, the film.
    #[schemars(range(max = 100))]
    points: Option<u32>,
}

/// What the renderer draws on purpose.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RendererConfig {
    /// Without this, the film itself decides.
    subtitles: Option<Subtitles>,
    /// The text of a watermark that subtitles may cover.
    watermark: Option<String>,
    /// Seconds of opening card, which may be flat, still, repeated or unrelated to the voice.
    intro: Option<Time>,
    /// Seconds of closing card, likewise.
    outro: Option<Time>,
    /// Percent of the frame, on every side, that subtitles must keep out of.
    safe_margin: Option<f32>,
    /// The same for each side: an app's name, or percentages.
    safe_zone: Option<SafeZone>,
}

/// The settings that both a config and each of its films may have.
pub(super) struct Overrides<'a> {
    pub language: Option<Language>,
    pub fail_under: Option<u32>,
    pub rules: &'a BTreeMap<Rule, RuleConfig>,
    pub renderer: &'a RendererConfig,
    pub spec: &'a Spec,
    pub house_rules: &'a [HouseRule],
}

impl Overrides<'_> {
    pub fn apply_to(&self, policy: &mut Policy) {
        policy.language = self.language.unwrap_or(policy.language);
        policy.fail_under = self.fail_under.unwrap_or(policy.fail_under);
        policy.spec = self.spec.over(&policy.spec);
        policy.house_rules.retain(|known| self.house_rules.iter().all(|own| own.name != known.name));
        policy.house_rules.extend_from_slice(self.house_rules);
        for (&rule, own) in self.rules {
            policy.severities.extend(own.severity.map(|severity| (rule, severity)));
            match own.points {
                Some(points) if rule == Rule::RepeatedShot => policy.repeat_penalty = points,
                Some(points) => drop(policy.points.insert(rule, points)),
                None => {}
            }
        }
        let (own, renderer) = (self.renderer, &mut policy.renderer);
        renderer.subtitles = own.subtitles.or(renderer.subtitles);
        renderer.watermark = own.watermark.clone().or(renderer.watermark.take());
        renderer.intro = own.intro.unwrap_or(renderer.intro);
        renderer.outro = own.outro.unwrap_or(renderer.outro);
        // The two say the same thing in two ways, so either replaces both.
        if own.safe_margin.is_some() || own.safe_zone.is_some() {
            renderer.safe_margin = own.safe_margin;
            renderer.safe_zone = own.safe_zone;
        }
    }
}
