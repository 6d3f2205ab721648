use super::{Accusation, Definition, Evidence, Report, Rule, Seen, quoted};
use crate::observation::PictureFit as Fit;
use crate::policy::Severity;
use crate::verdict::Basis;
use crate::words::shortened;

pub(super) const RULE: Definition = Definition {
    name: "narration_mismatch",
    title: "Picture does not fit the voice",
    severity: Severity::Warning,
    what: "The picture has nothing to do with what its scene says.",
    not: "Loose but fair b-roll, narration that names nothing visible, or a slide.",
    how: "The picture, with its text painted out, is compared with its own scene's narration. A scene of several \
          shots is reported only when none of them fits. A loose fit counts only beside a plainly wrong scene, or \
          when two neighbours each fit the other's words.",
    cause: "Pictures and sentences that slipped by one scene, or a stock search that found nothing apt.",
    check,
};

/// SigLIP2 cosine under which a picture and a sentence are unrelated. Of 184 sentences written for their photos, the
/// lowest scored 0.053; against photos of another topic, 96% score under this.
const UNRELATED: f32 = 0.048;
/// The same, beside a scene that is plainly wrong: pictures slip or swap in runs. 3% of true pairs score under it.
const UNRELATED_IN_A_RUN: f32 = 0.065;
/// The same, for two scenes whose pictures each fit the other's sentence as well as `WELL_FITTED`.
const UNRELATED_IF_SWAPPED: f32 = 0.075;
/// Nine in ten true pairs score over this, and three in a thousand of the others.
const WELL_FITTED: f32 = 0.09;
/// Sentences that name nothing visible score under -0.4, and most that do, over 0.1.
const CONCRETE: f32 = 0.1;
/// A sentence that only mentions a thing in passing is held against a picture only if they are far apart.
const BARELY_CONCRETE: f32 = -0.2;
const FAR_APART: f32 = 0.03;
/// Photos score under 0.013, even of screens, and slides over 0.023.
const GRAPHIC: f32 = 0.018;

fn fit(seen: &Seen, unrelated: f32) -> Option<Fit> {
    if let Some(opinion) = &seen.observation.opinion {
        // Only a shot's first frame gets a second look, so the others can clear it but not accuse it.
        return Some(opinion.picture)
            .filter(|fit| !seen.frame.narration.is_empty() && (seen.frame.leads || *fit == Fit::Fits));
    }
    let affinity = seen.observation.affinity?;
    Some(match affinity {
        _ if affinity.cosine >= unrelated => Fit::Fits,
        _ if affinity.graphic > GRAPHIC => Fit::CannotTell,
        _ if affinity.concreteness >= CONCRETE => Fit::Unrelated,
        _ if affinity.concreteness >= BARELY_CONCRETE && affinity.cosine < FAR_APART => Fit::Unrelated,
        _ => Fit::CannotTell,
    })
}

fn check(evidence: &Evidence) -> Report {
    if evidence.manifest.frames.iter().all(|frame| frame.narration.is_empty()) {
        let is_scripted = evidence.manifest.script.is_some();
        return evidence.not_checked(if is_scripted {
            "the script has no narration"
        } else {
            "there is no script, and no captions were read"
        });
    }
    // A blank picture has its own rule.
    let blanks = || evidence.manifest.lapses.iter().filter(|lapse| lapse.rule == Rule::BlankPicture);
    let judged: Vec<Seen> =
        evidence.judged().filter(|seen| !blanks().any(|blank| blank.span.contains(seen.frame.shown_at))).collect();
    if judged.iter().all(|seen| fit(seen, UNRELATED).is_none()) {
        return evidence.not_checked("the judge compared no picture with its narration");
    }
    let scenes: Vec<&[Seen]> = judged.chunk_by(|a, b| a.frame.scene == b.frame.scene).collect();
    let has =
        |scene: &[Seen], wanted: Fit, unrelated: f32| scene.iter().any(|seen| fit(seen, unrelated) == Some(wanted));
    let is_plainly_wrong = |scene: &&[Seen]| has(scene, Fit::Unrelated, UNRELATED) && !has(scene, Fit::Fits, UNRELATED);
    let mut report = Report::default();
    let mut unsure = Vec::new();
    for (at, scene) in scenes.iter().enumerate() {
        let neighbours = &scenes[at.saturating_sub(1)..(at + 2).min(scenes.len())];
        let unrelated = match () {
            _ if neighbours.iter().any(|other| are_swapped(scene, other)) => UNRELATED_IF_SWAPPED,
            _ if neighbours.iter().any(is_plainly_wrong) && !is_plainly_wrong(scene) => UNRELATED_IN_A_RUN,
            _ => UNRELATED,
        };
        let any = |scene: &[Seen], wanted: Fit| has(scene, wanted, unrelated);
        // A sentence that runs across a cut need only fit one side.
        if any(scene, Fit::Fits) || neighbours.iter().any(|other| any(other, Fit::Fits) && share_a_cue(scene, other)) {
            continue;
        }
        if any(scene, Fit::CannotTell) {
            unsure.push(*scene);
        } else if any(scene, Fit::Unrelated) {
            report.accusations.push(accuse(evidence, scene));
        }
    }
    if !unsure.is_empty() {
        let names: Vec<String> = unsure.iter().map(|scene| evidence.scene_name(&scene[0].frame.scene)).collect();
        let reason = evidence.say(
            "{0}: the narration names nothing visible, or the picture is a slide",
            &[&shortened(&names.join(", "), 200)],
        );
        report.abstentions.push((reason, unsure.concat().iter().map(|seen| seen.index).collect()));
    }
    report
}

/// The model saw each frame alone. Only its vectors are compared across scenes.
fn are_swapped(a: &[Seen], b: &[Seen]) -> bool {
    let fits = |pictures: &[Seen], sentences: &[Seen]| {
        let sentence = sentences.iter().find_map(|seen| seen.observation.embeddings.as_ref());
        let mut pictures = pictures.iter().filter_map(|seen| seen.observation.embeddings.as_ref());
        sentence.is_some_and(|sentence| pictures.any(|picture| picture.with_sentence_of(sentence) >= WELL_FITTED))
    };
    fits(a, b) && fits(b, a)
}

fn share_a_cue(a: &[Seen], b: &[Seen]) -> bool {
    let runs_into = |from: &[Seen], into: &[Seen]| {
        let mut cues = from.iter().filter_map(|seen| seen.frame.cue);
        cues.any(|cue| into.iter().any(|other| cue.overlap(other.frame.piece) * 3 >= cue.length()))
    };
    runs_into(a, b) || runs_into(b, a)
}

fn accuse(evidence: &Evidence, scene: &[Seen]) -> Accusation {
    let first = scene[0].frame;
    let held = scene.iter().all(|seen| seen.observation.claim_held(Rule::NarrationMismatch) != Some(false));
    Accusation {
        span: scene.iter().fold(first.piece, |span, seen| span.union(seen.frame.piece)),
        frames: scene.iter().map(|seen| seen.index).collect(),
        area: None,
        message: evidence.say(
            "The picture in {0} does not fit its narration: {1}",
            &[&evidence.scene_name(&first.scene), &quoted(&first.narration)],
        ),
        basis: Basis::Opinion,
        sure: true,
    }
    .by_opinion(held)
}
