//! Doubtful measurements count only when another frame bears them out.

use frameaudit_core::looks::Colour;
use frameaudit_core::manifest::{Frame, Manifest, ScriptSource};
use frameaudit_core::observation::{Affinity, Embeddings, Judgement, Looks, Observation, Outcome, Reading, TextLine};
use frameaudit_core::policy::Policy;
use frameaudit_core::rect::Rect;
use frameaudit_core::repeats::RepeatPass;
use frameaudit_core::rules::Evidence;
use frameaudit_core::scoring;
use frameaudit_core::time::{Span, Time};
use frameaudit_core::verdict::Provenance;

/// The ids of the accused frames, in a film with one scene for each frame.
fn accused(frames: impl IntoIterator<Item = (Frame, Observation)>) -> Vec<String> {
    let script = ScriptSource { name: "film.json".into(), digest: String::new(), language: None, is_track: false };
    let (mut manifest, mut outcomes) = (Manifest { script: Some(script), ..Manifest::default() }, Vec::new());
    (manifest.film.width, manifest.film.height) = (1280, 720);
    for ((frame, observation), at) in frames.into_iter().zip(0..) {
        let (id, span) =
            (format!("f{at}"), Span::new(Time::from_millis(4000 * at), Time::from_millis(4000 * at + 3000)));
        outcomes.push(Outcome::new(&id, Judgement::Judged(observation), Default::default()));
        let (scene, shown_at) = (id.clone(), span.middle());
        manifest.frames.push(Frame { id, scene, piece: span, span, cue: Some(span), shown_at, leads: true, ..frame });
    }
    let (repeats, policy) = (&RepeatPass::default(), &Policy::default());
    let verdict = scoring::verdict(
        &Evidence { manifest: &manifest, outcomes: &outcomes, repeats, policy },
        Provenance::of("test"),
        Time::ZERO,
    );
    verdict.defects().flat_map(|finding| finding.frames.clone()).collect()
}

#[test]
fn a_loose_picture_is_accused_only_beside_a_plainly_wrong_one() {
    let scene = |cosine: f32| {
        let affinity = Some(Affinity { cosine, concreteness: 1.0, graphic: -0.1 });
        (
            Frame { narration: "Gulls ride the wind.".into(), ..Frame::default() },
            Observation { affinity, ..Observation::default() },
        )
    };
    assert_eq!(accused([0.052, 0.052, 0.12, 0.01, 0.06, 0.06].map(scene)), ["f3", "f4"]);
}

#[test]
fn loose_pictures_are_accused_when_each_fits_the_others_words() {
    let scene = |(shown, said): (usize, usize)| {
        let vector = |subject: usize| [0, 1, 2].map(|at| if at == subject { 0.4 } else { 0.0 });
        let affinity = Some(Affinity { cosine: 0.06, concreteness: 1.0, graphic: -0.1 });
        let embeddings = Some(Box::new(Embeddings::new(&vector(shown), &vector(said))));
        (
            Frame { narration: "Gulls ride the wind.".into(), ..Frame::default() },
            Observation { affinity, embeddings, ..Observation::default() },
        )
    };
    assert_eq!(accused([(0, 1), (1, 0), (2, 1)].map(scene)), ["f0", "f1"]);
}

#[test]
fn a_highlight_counts_only_in_colours_that_another_frame_has() {
    let [white, yellow, ground] = [[250, 250, 250], [250, 230, 20], [150, 120, 100]].map(Some);
    let scene = |colours: [Option<Colour>; 4]| {
        let subtitle = "Gulls ride winds up".to_owned();
        let area = Rect { x: 400, y: 600, width: 480, height: 50 };
        let lines = vec![TextLine { text: subtitle.clone(), confidence: 1.0, area, columns: Vec::new() }];
        let looks =
            Some(Looks { contrast: 200, word_colours: colours.map(|own| [own, None]).into(), ..Looks::default() });
        let text = Some(Reading { lines, looks, ..Reading::default() });
        (
            Frame { subtitle, spoken: Some(1), cue_changes: true, ..Frame::default() },
            Observation { text, ..Observation::default() },
        )
    };
    assert_eq!(
        accused(
            [[white, yellow, white, white], [ground, white, white, white], [white, white, yellow, None]].map(scene)
        ),
        ["f2"]
    );
}

#[test]
fn a_subtitle_that_is_drawn_early_does_not_cover_itself() {
    let scene = |under: &str| {
        let area = Rect { x: 400, y: 600, width: 340, height: 36 };
        let line = |text: &str, area: Rect| TextLine { text: text.into(), confidence: 1.0, area, columns: Vec::new() };
        let lines = vec![line("Our new offices", area), line("open in the spring.", area.moved(0, 40))];
        let text = Some(Reading { lines, beneath: vec![line(under, area.grown(6, 9))], ..Reading::default() });
        let subtitle = "Our new offices open in the spring.".to_owned();
        (
            Frame { nearby_cues: vec![subtitle.clone()], subtitle, ..Frame::default() },
            Observation { text, ..Observation::default() },
        )
    };
    assert_eq!(accused(["Our new offices", "Photo: city archive"].map(scene)), ["f1"]);
}
