//! A film's scenes and cues: the script's own, or scenes from the cuts in the picture.

use super::Sentence;
use crate::film::scan::Shot;
use crate::script::{Cue, Scene};
use crate::share::{HALF, SOME};
use crate::time::{MOMENT, Span, Time};
use crate::words::joined;
use std::collections::BTreeMap;

pub struct Timeline {
    /// In order. Their own `subtitles` are empty: every cue is in `cues`.
    pub scenes: Vec<Scene>,
    /// In order of start.
    pub cues: Vec<Cue>,
    /// In order.
    sentences: Vec<Sentence>,
    /// The places of the cues, in order, under the power of two that their milliseconds stay below. A cue that stays
    /// for the whole film then does not lengthen the search among the brief ones.
    by_length: BTreeMap<u64, Vec<usize>>,
}

impl Timeline {
    /// With no `scenes`, they come from the shots. `cues` are in order.
    pub fn new(scenes: &[Scene], cues: Vec<Cue>, sentences: Vec<Sentence>, shots: &[Shot]) -> Timeline {
        let mut by_length: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        for (at, cue) in cues.iter().enumerate() {
            by_length.entry(cue.span().length().millis().unsigned_abs().next_power_of_two()).or_default().push(at);
        }
        let mut timeline = Timeline { scenes: Vec::new(), cues, sentences, by_length };
        let mut scenes = if scenes.is_empty() { scenes_from(shots) } else { scenes.to_vec() };
        for scene in &mut scenes {
            scene.subtitles.clear();
            if scene.narration.trim().is_empty() {
                scene.narration = timeline.spoken_over(scene.span());
            }
        }
        timeline.scenes = scenes;
        timeline
    }

    /// The cues that are on screen during any part of `span`.
    pub(crate) fn cues_in(&self, span: Span) -> impl Iterator<Item = &Cue> {
        let mut found = Vec::new();
        for (&longest, places) in &self.by_length {
            let starting_before = |time: Time| places.partition_point(|&at| self.cues[at].start < time);
            let near = starting_before(span.start - Time::from_millis(longest as i64))..starting_before(span.end);
            found.extend(places[near].iter().copied().filter(|&at| self.cues[at].end > span.start));
        }
        found.sort_unstable();
        found.into_iter().map(|at| &self.cues[at])
    }

    pub(crate) fn cues_at(&self, time: Time) -> impl Iterator<Item = &Cue> {
        self.cues_in(Span::new(time, time + Time::from_millis(1)))
    }

    fn sentences_in(&self, span: Span) -> impl Iterator<Item = &Sentence> {
        let first = self.sentences.partition_point(|sentence| sentence.span.end <= span.start);
        self.sentences[first..].iter().take_while(move |sentence| sentence.span.start < span.end)
    }

    /// A sentence that runs across a cut belongs, whole, to each side that holds a fair part of it.
    fn sentences_of(&self, scene: Span) -> impl Iterator<Item = &Sentence> {
        let belongs = move |said: Span| said.share_in(scene) >= SOME || scene.share_in(said) >= HALF;
        self.sentences_in(scene).filter(move |sentence| belongs(sentence.span))
    }

    fn spoken_over(&self, scene: Span) -> String {
        joined(self.sentences_of(scene).map(|sentence| sentence.text.as_str()))
    }

    /// The sentence of `scene` that is nearest to `time`.
    pub(crate) fn sentence_near(&self, scene: Span, time: Time) -> Option<&Sentence> {
        self.sentences_of(scene).max_by_key(|sentence| sentence.span.depth(time).min(Time::ZERO))
    }
}

/// A shot of a moment is a flash or part of a transition, and nothing is said over it.
fn scenes_from(shots: &[Shot]) -> Vec<Scene> {
    let mut spans: Vec<Span> =
        shots.iter().filter(|shot| shot.clear.length() >= MOMENT).map(|shot| shot.span).collect();
    if spans.is_empty() {
        spans.extend(shots.iter().map(|shot| shot.span).reduce(Span::union));
    }
    let scene = |(span, number): (Span, usize)| Scene {
        id: format!("scene-{number}"),
        start: span.start,
        end: span.end,
        ..Scene::default()
    };
    spans.into_iter().zip(1..).map(scene).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(start: i64, end: i64) -> Span {
        Span::new(Time::from_millis(start), Time::from_millis(end))
    }

    #[test]
    fn a_cue_that_stays_is_found_with_the_brief_ones_in_order() {
        let cue = |span: Span| Cue { start: span.start, end: span.end, ..Cue::default() };
        let spans = [span(0, 90_000), span(100, 900), span(40_000, 41_000), span(40_500, 50_000), span(60_000, 61_000)];
        let timeline = Timeline::new(&[], spans.map(cue).into(), Vec::new(), &[]);
        let found: Vec<Span> = timeline.cues_at(Time::from_millis(40_900)).map(Cue::span).collect();
        assert_eq!(found, [spans[0], spans[2], spans[3]]);
    }

    #[test]
    fn a_sentence_that_barely_crosses_a_cut_stays_with_its_own_scene() {
        let said = |span: Span, text: &str| Sentence { text: text.into(), span, is_heard: false };
        let sentences =
            vec![said(span(500, 4200), "first"), said(span(4500, 6000), "second"), said(span(7000, 9000), "both")];
        let shots = [span(0, 4000), span(4000, 8000), span(8000, 12_000)].map(|span| Shot { span, clear: span });
        let timeline = Timeline::new(&[], Vec::new(), sentences, &shots);
        let narrations: Vec<&str> = timeline.scenes.iter().map(|scene| scene.narration.as_str()).collect();
        assert_eq!(narrations, ["first", "second both", "both"]);
    }
}
