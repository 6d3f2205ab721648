//! `report.html`: the film beside its verdict, with the proof of each finding.

use super::Unchecked;
use askama::Template;
use frameaudit_core::language::Language;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::rule::Rule;
use frameaudit_core::rule::Severity;
use frameaudit_core::time::{Span, Time};
use frameaudit_core::verdict::{Finding, ScoredFrame, Verdict};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    verdict: &'a Verdict,
    film_link: Option<&'a str>,
    language: Language,
}

/// One finding, or every repeat of one shot.
struct Card<'a> {
    /// With each one's number in the verdict, from 1.
    findings: Vec<(usize, &'a Finding)>,
    first: &'a Finding,
    frames: Vec<&'a ScoredFrame>,
}

impl<'a> Page<'a> {
    fn cards(&self) -> Vec<Card<'a>> {
        let mut cards: Vec<Card> = Vec::new();
        for (finding, number) in self.verdict.findings.iter().zip(1..) {
            let is_repeat = finding.rule == Rule::RepeatedShot;
            let frames: Vec<_> = finding
                .frames
                .iter()
                .take(1 + usize::from(is_repeat))
                .filter_map(|id| self.verdict.frame(id))
                .collect();
            let shows_it = |card: &&mut Card| {
                let is_alike = is_repeat && card.first.rule == finding.rule && card.first.severity == finding.severity;
                is_alike
                    && frames
                        .first()
                        .is_some_and(|earlier| card.frames.iter().any(|frame| frame.scene == earlier.scene))
            };
            match cards.iter_mut().find(shows_it) {
                Some(card) => {
                    card.findings.push((number, finding));
                    card.frames.extend(frames.last());
                }
                None => cards.push(Card { findings: vec![(number, finding)], first: finding, frames }),
            }
        }
        cards
    }

    /// Where a click on a finding takes the film: to the very frame that proves it.
    fn instant(&self, finding: &Finding) -> f64 {
        let id = if finding.rule == Rule::RepeatedShot { finding.frames.last() } else { finding.frames.first() };
        id.and_then(|id| self.verdict.frame(id))
            .map_or(finding.start, |frame| frame.shown_at.unwrap_or(frame.time))
            .seconds()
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
        let length = self.verdict.duration.max(Time::from_millis(1));
        let share = |time: Time| (time.seconds() * 100.0 / length.seconds()).clamp(0.0, 100.0);
        format!("left:{:.2}%;width:{:.2}%", share(span.start).min(99.0), share(span.end) - share(span.start))
    }

    fn arithmetic(&self) -> Option<String> {
        let (mean, score) = (format!("{:.1}", self.verdict.frames_mean()?), self.verdict.score?);
        let judged = self.verdict.frames.iter().filter(|frame| frame.score.is_some()).count();
        let phrase = "The mean of {0} judged frames is {1}. Less {2} for repeats, that is {3}. The pass mark is {4}.";
        Some(
            self.language
                .say(phrase, &[&judged, &mean, &self.verdict.repeat_penalty, &score, &self.verdict.fail_under]),
        )
    }

    fn cost(&self, finding: &Finding) -> String {
        let phrase = if finding.rule == Rule::RepeatedShot { "−{0} for the film" } else { "−{0} for each frame" };
        if finding.severity == Severity::Note {
            self.language.text("costs nothing").into()
        } else {
            self.language.say(phrase, &[&finding.points])
        }
    }

    fn unchecked(&self) -> Vec<Unchecked<'a>> {
        Unchecked::of(self.verdict)
    }

    fn titles(&self, group: &Unchecked) -> String {
        group.rules.iter().map(|rule| self.language.text(rule.definition().title)).collect::<Vec<_>>().join(", ")
    }
}

/// Where `area` is, as shares of `within`.
fn placed(area: Rect, within: Rect) -> String {
    let share = |length: i32, of: i32| f64::from(length) * 100.0 / f64::from(of.max(1));
    let [left, width] = [area.x - within.x, area.width].map(|length| share(length, within.width));
    let [top, height] = [area.y - within.y, area.height].map(|length| share(length, within.height));
    format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%")
}

/// `film_link` is a URL, relative to the page or absolute.
pub fn html(verdict: &Verdict, film_link: Option<&str>) -> String {
    super::page(&Page { verdict, film_link, language: verdict.language })
}
