//! A film's scenes and cues: the script's own, or scenes from the cuts in the picture.

use crate::scan::Shot;
use crate::script::{Cue, Scene};
use crate::time::{Span, Time};
use crate::words::single_spaced;

/// A shorter shot is a flash or part of a transition, and nothing is said over it.
const SHORTEST_SHOT: Time = Time::from_millis(300);

pub struct Timeline {
    /// In order. Their own `subtitles` are empty: every cue is in `cues`.
    pub scenes: Vec<Scene>,
    /// In order of start.
    pub cues: Vec<Cue>,
    longest_cue: Time,
}

impl Timeline {
    /// With no `scenes`, they come from the shots. `cues` are in order.
    pub fn new(scenes: &[Scene], cues: Vec<Cue>, shots: &[Shot]) -> Timeline {
        let longest_cue = cues.iter().map(|cue| cue.span().length()).max().unwrap_or_default();
        let mut timeline = Timeline { scenes: Vec::new(), cues, longest_cue };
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
        let first = self.cues.partition_point(|cue| cue.start + self.longest_cue < span.start);
        self.cues[first..].iter().take_while(move |cue| cue.start < span.end).filter(move |cue| cue.end > span.start)
    }

    pub(crate) fn cues_at(&self, time: Time) -> impl Iterator<Item = &Cue> {
        self.cues_in(Span::new(time, time + Time::from_millis(1)))
    }

    /// A cue that runs across a cut belongs to each side that holds a fair part of it.
    fn spoken_over(&self, scene: Span) -> String {
        let belongs = |cue: &&Cue| {
            let shared = cue.span().overlap(scene);
            shared * 3 >= cue.span().length() || shared * 2 >= scene.length()
        };
        single_spaced(&self.cues_in(scene).filter(belongs).map(|cue| cue.text.as_str()).collect::<Vec<_>>().join(" "))
    }
}

fn scenes_from(shots: &[Shot]) -> Vec<Scene> {
    let mut spans: Vec<Span> =
        shots.iter().filter(|shot| shot.clear.length() >= SHORTEST_SHOT).map(|shot| shot.span).collect();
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
    fn a_cue_that_barely_crosses_a_cut_stays_with_its_own_scene() {
        let cue = |at: Span, text: &str| Cue { start: at.start, end: at.end, text: text.into(), words: Vec::new() };
        let cues = vec![cue(span(500, 4200), "first"), cue(span(4500, 6000), "second"), cue(span(7000, 9000), "both")];
        let shots = [span(0, 4000), span(4000, 8000), span(8000, 12_000)].map(|span| Shot { span, clear: span });
        let timeline = Timeline::new(&[], cues, &shots);
        let narrations: Vec<&str> = timeline.scenes.iter().map(|scene| scene.narration.as_str()).collect();
        assert_eq!(narrations, ["first", "second both", "both"]);
    }
}
