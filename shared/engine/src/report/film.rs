//! `report.html`: the film beside its verdict, with the proof of each finding.

use super::{Unchecked, summary, timeline, words};
use crate::config::Accepted;
use askama::Template;
use frameaudit_core::language::{Language, Phrase};
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::rule::{Rule, Severity};
use frameaudit_core::time::{SECOND, Span};
use frameaudit_core::verdict::acceptance::Acceptance;
use frameaudit_core::verdict::{Finding, ScoredFrame, Unverified, Verdict};
use std::collections::HashMap;

/// What a report can point to. Links are URLs, relative to the page or absolute.
#[derive(Default)]
pub struct Surroundings {
    pub film: Option<String>,
    pub index: Option<String>,
    /// Without it, the page shows the entry that would accept a finding.
    pub paths: Option<Paths>,
    /// The audit's id, for a page that a stack serves.
    pub stack_audit: Option<String>,
}

/// Absolute paths, so that a command works from any folder.
pub struct Paths {
    pub audit: String,
    /// The folder whose accepted findings the audit has read.
    pub config: String,
    /// Where the film's approval is, or would be.
    pub approval: String,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    verdict: &'a Verdict,
    frames: HashMap<&'a str, &'a ScoredFrame>,
    around: &'a Surroundings,
    language: Language,
}

/// One finding, or every repeat of one shot.
struct Card<'a> {
    /// With each one's number in the verdict, from 1.
    findings: Vec<(usize, &'a Finding)>,
    first: &'a Finding,
    /// Shown large: the plainest frame, or each showing of a repeat.
    frames: Vec<&'a ScoredFrame>,
    /// The other frames that it cites.
    more: Vec<&'a ScoredFrame>,
}

/// For a POSIX shell.
fn shell_quoted(text: &str) -> String {
    let is_plain = text.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// For the page's script: the start and the end of each, in seconds.
fn stretches(spans: impl AsRef<[Span]>) -> String {
    let stretch = |span: &Span| format!("{}-{}", span.start.seconds().max(0.0), span.at_least(SECOND).end.seconds());
    spans.as_ref().iter().map(stretch).collect::<Vec<_>>().join(" ")
}

impl<'a> Page<'a> {
    fn first_of(&self, ids: &[String]) -> Option<&'a ScoredFrame> {
        self.frames.get(ids.first()?.as_str()).copied()
    }

    /// What is heard during a finding about sound. `None` for any other, and if the film was not listened to.
    fn heard(&self, finding: &Finding) -> Option<String> {
        let was_listened_to = !self.verdict.unverified.contains(&Unverified::VoiceNotListenedTo);
        let heard = match words::heard_during(self.verdict, finding.span()) {
            None => format!("({})", self.language.text(Phrase::NothingHeard)),
            Some(text) if text.is_empty() => format!("({})", self.language.text(Phrase::NotUnderstood)),
            Some(text) => text,
        };
        (was_listened_to && finding.rule.definition().is_about_sound).then_some(heard)
    }

    fn approve_command(&self) -> Option<String> {
        let here = self.around.paths.as_ref().map(|paths| {
            format!("frameaudit approve {} --out {}", shell_quoted(&paths.audit), shell_quoted(&paths.approval))
        });
        let on_stack =
            self.around.stack_audit.as_ref().map(|id| format!("frameaudit stack approve {}", shell_quoted(id)));
        let is_approved = self.verdict.differences.as_ref().is_some_and(Vec::is_empty);
        here.or(on_stack).filter(|_| self.verdict.record.is_some() && !is_approved)
    }

    fn cards(&self) -> Vec<Card<'a>> {
        let mut cards: Vec<Card> = Vec::new();
        for (finding, number) in self.verdict.findings.iter().zip(1..) {
            let is_repeat = finding.rule == Rule::RepeatedShot;
            let mut frames: Vec<_> =
                finding.frames.iter().filter_map(|id| self.frames.get(id.as_str()).copied()).collect();
            let more = frames.split_off(frames.len().min(1 + usize::from(is_repeat)));
            let shows_it = |card: &&mut Card| {
                let has_scene = |earlier: &&ScoredFrame| card.frames.iter().any(|frame| frame.scene == earlier.scene);
                card.first.rule == finding.rule
                    && card.first.severity == finding.severity
                    && frames.first().is_some_and(has_scene)
            };
            if is_repeat && let Some(card) = cards.iter_mut().find(shows_it) {
                card.findings.push((number, finding));
                card.frames.extend(frames.last());
            } else {
                cards.push(Card { findings: vec![(number, finding)], first: finding, frames, more });
            }
        }
        cards
    }

    fn plainest(&self, finding: &Finding) -> Option<&'a ScoredFrame> {
        self.frames.get(finding.plainest_frame()?).copied()
    }

    /// Where a click on a finding takes the film: to the very frame that proves it.
    fn instant(&self, finding: &Finding) -> f64 {
        self.plainest(finding).map_or(finding.start, |frame| frame.shown_at.unwrap_or(frame.time)).seconds()
    }

    fn accept_command(&self, paths: &Paths, finding: &Finding) -> String {
        format!(
            "frameaudit accept {} {} --config {}",
            shell_quoted(&paths.audit),
            finding.id,
            shell_quoted(&paths.config)
        )
    }

    /// Its reason is left for the user, and the file is refused without one.
    fn accept_entry(&self, finding: &Finding) -> String {
        Acceptance::of(finding, self.verdict, "").map(Accepted::entry).unwrap_or_default()
    }

    fn bounds(&self) -> Rect {
        Rect::of_size(self.verdict.film.width.max(1), self.verdict.film.height.max(1))
    }

    fn box_style(&self, area: &Rect) -> String {
        placed(*area, self.bounds())
    }

    /// The style of a window on the frame around `area`, and of the frame behind it.
    fn crop_styles(&self, area: &Rect) -> [String; 2] {
        let margin = area.height.clamp(16, 48) / 2;
        let window = area.grown(margin.max((area.height * 3 - area.width) / 2), margin).intersection(self.bounds());
        [format!("aspect-ratio:{}/{}", window.width.max(1), window.height.max(1)), placed(self.bounds(), window)]
    }

    fn timeline_style(&self, span: Span) -> String {
        timeline::style(span, self.verdict.duration)
    }

    fn arithmetic(&self) -> Option<String> {
        let (mean, score) = (format!("{:.1}", self.verdict.frames_mean()?), self.verdict.score?);
        let judged = self.verdict.frames.iter().filter(|frame| frame.score.is_some()).count();
        Some(self.language.say(Phrase::ScoreArithmetic, &[&judged, &mean, &self.verdict.repeat_penalty, &score]))
    }

    fn cost(&self, finding: &Finding) -> String {
        let phrase = if finding.rule == Rule::RepeatedShot { Phrase::CostForFilm } else { Phrase::CostForEachFrame };
        if finding.severity == Severity::Note {
            self.language.text(Phrase::CostsNothing).into()
        } else {
            self.language.say(phrase, &[&finding.points])
        }
    }

    fn unchecked(&self) -> Vec<Unchecked<'a>> {
        Unchecked::of(self.verdict)
    }

    fn titles(&self, group: &Unchecked) -> String {
        group.rules.iter().map(|rule| self.language.text(rule.title())).collect::<Vec<_>>().join(", ")
    }
}

/// Where `area` is, as shares of `within`.
fn placed(area: Rect, within: Rect) -> String {
    let share = |length: i32, of: i32| f64::from(length) * 100.0 / f64::from(of.max(1));
    let [left, width] = [area.x - within.x, area.width].map(|length| share(length, within.width));
    let [top, height] = [area.y - within.y, area.height].map(|length| share(length, within.height));
    format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%")
}

pub fn html(verdict: &Verdict, around: &Surroundings) -> String {
    super::page(&Page { verdict, frames: verdict.frames_by_id(), around, language: verdict.language })
}
