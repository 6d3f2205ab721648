use super::{Check, Definition, Doubt, Facts, Judged, Proof, Suspicion, Why, quoted};
use crate::align::roles::PictureKind;
use crate::judging::manifest::Frame;
use crate::judging::opinion::PictureFit as Fit;
use crate::language::Phrase;
use crate::rule::Rule;
use crate::share::{HALF, MOST, SOME, share, share_of};
use crate::time::{SECOND, Span, Time};
use crate::words::{PHRASE, is_latin, letters};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleNarrationMismatch,
    what: "The picture has nothing to do with what its scene says.",
    not: "B-roll that is only loosely related, a speaker, a slide, or narration that names nothing visible. Moving \
          footage of one subject that fits none of the film's sentences well is taken for a backdrop, such as gameplay behind a story.",
    how: "An image-text model compares the picture, with its text removed, with the scene's narration. A scene with \
          several shots is reported only if none of them fits. A borderline match is reported only if the scene next \
          to it is clearly wrong, or if two neighbouring pictures seem to have been swapped. In a film whose \
          other pictures fit well, one that is beyond doubt is an error.",
    cause: "Pictures and sentences that slipped by one scene, or a stock search that found nothing apt.",
    fix: |_| Phrase::FixMismatch,
    is_about_sound: false,
    check,
};

/// SigLIP2 cosine under which a picture and a sentence are unrelated. Of 184 sentences written for their photos, the
/// lowest scored 0.053; against photos of another topic, 96% score under this.
const UNRELATED: f32 = 0.048;
/// The same, where a neighbouring scene bears it out: pictures slip or swap in runs. 3% of true pairs score under it.
const UNRELATED_IN_A_RUN: f32 = 0.065;
/// Nine in ten true pairs score over this, and three in a thousand of the others.
const WELL_FITTED: f32 = 0.09;
/// Sentences that name nothing visible score under -0.4, and most that do, over 0.1.
const CONCRETE: f32 = 0.1;
/// A sentence that only mentions a thing in passing is held against a picture only if they are far apart.
const BARELY_CONCRETE: f32 = -0.2;
const FAR_APART: f32 = 0.03;
/// Photos score under 0.013, even of screens, and slides over 0.023.
const GRAPHIC: f32 = 0.018;

/// A picture that stands for longer goes with many sentences, and illustrates none of them.
const LONGEST_ILLUSTRATION: Time = Time::from_millis(20_000);
/// The cosine of two pictures. Shots of one game or one place score over it, and different photos at most 0.76.
const ONE_SUBJECT: f32 = 0.76;

fn is_backdrop_or_speaker(frame: &Frame) -> bool {
    frame.piece.length() > LONGEST_ILLUSTRATION || (frame.is_live_and_fixed && frame.moves)
}

fn has_telling_words(frame: &Frame) -> bool {
    let words = letters(if frame.sentence.is_empty() { &frame.narration } else { &frame.sentence });
    // The limits were measured on Latin letters. The model knows other alphabets less well, and scores them lower.
    words.len() >= PHRASE && words.into_iter().all(is_latin)
}

fn fit(seen: &Judged, unrelated: f32) -> Option<Fit> {
    if let Some(opinion) = &seen.observation.opinion {
        // Only a shot's first frame gets a second look, so the others can clear it but not accuse it.
        return Some(opinion.picture)
            .filter(|fit| !seen.frame.narration.is_empty() && (seen.frame.leads || *fit == Fit::Fits));
    }
    let affinity = seen.observation.affinity?;
    Some(match affinity {
        _ if affinity.cosine >= unrelated => Fit::Fits,
        _ if affinity.graphic > GRAPHIC || is_backdrop_or_speaker(seen.frame) => Fit::CannotTell,
        _ if !has_telling_words(seen.frame) => Fit::CannotTell,
        _ if affinity.concreteness >= CONCRETE => Fit::Unrelated,
        _ if affinity.concreteness >= BARELY_CONCRETE && affinity.cosine < FAR_APART => Fit::Unrelated,
        _ => Fit::CannotTell,
    })
}

fn check(facts: &Facts) -> Vec<Check> {
    if facts.evidence.manifest.frames.iter().all(|frame| frame.narration.is_empty()) {
        return Why::NoNarration.for_whole_film();
    }
    // A flat picture shows nothing that could fit.
    let flats = &facts.film.tracks.picture.flats;
    let judged: Vec<Judged> =
        facts.judged().filter(|seen| !flats.iter().any(|flat| flat.span.contains(seen.frame.shown_at))).collect();
    if judged.iter().all(|seen| fit(seen, UNRELATED).is_none()) {
        return if judged.is_empty() { Why::NothingVisible } else { Why::NoPictureJudge }.for_whole_film();
    }
    let scenes: Vec<&[Judged]> = judged.chunk_by(|a, b| a.frame.scene == b.frame.scene).collect();
    let has =
        |scene: &[Judged], wanted: Fit, unrelated: f32| scene.iter().any(|seen| fit(seen, unrelated) == Some(wanted));
    let is_plainly_wrong =
        |scene: &&[Judged]| has(scene, Fit::Unrelated, UNRELATED) && !has(scene, Fit::Fits, UNRELATED);
    if let Some(slip) = slipped(facts, &scenes) {
        return vec![Check::Suspected(slip)];
    }
    if is_backdrop(&judged) {
        return Why::NothingVisible.for_whole_film();
    }
    let illustrates = share_of(&scenes, |scene| has(scene, Fit::Fits, WELL_FITTED)) >= HALF;
    let mut checks = Vec::new();
    for (at, scene) in scenes.iter().enumerate() {
        let neighbours = &scenes[at.saturating_sub(1)..(at + 2).min(scenes.len())];
        let is_borne_out = neighbours.iter().any(|other| are_swapped(scene, other) || is_plainly_wrong(other));
        let unrelated = if is_borne_out { UNRELATED_IN_A_RUN } else { UNRELATED };
        let any = |scene: &[Judged], wanted: Fit| has(scene, wanted, unrelated);
        // A sentence that runs across a cut need only fit one side.
        if any(scene, Fit::Fits) || neighbours.iter().any(|other| any(other, Fit::Fits) && share_words(scene, other)) {
            checks.push(Check::Clean);
            continue;
        }
        if any(scene, Fit::CannotTell) {
            checks.push(Why::NothingVisible.during(span_of(scene)));
        } else if any(scene, Fit::Unrelated) {
            let is_grave = illustrates && scene.iter().all(is_beyond_doubt);
            checks.push(Check::Suspected(Suspicion { is_grave, ..suspect(facts, scene) }));
        }
    }
    checks
}

/// The sentence plainly names something, and the picture is further from it than any apt one has been. A vision model
/// has said so twice. A frame that no judge compared with its words says nothing either way.
fn is_beyond_doubt(seen: &Judged) -> bool {
    seen.observation.affinity.is_none_or(|affinity| affinity.concreteness >= CONCRETE && affinity.cosine < FAR_APART)
}

/// Footage of one subject that never fits well is gameplay or scenery behind a story. Clips of many subjects are
/// meant to illustrate, even if all of them are wrong.
fn is_backdrop(judged: &[Judged]) -> bool {
    let pictures: Vec<_> = judged.iter().filter_map(|seen| seen.observation.embeddings.as_ref()).collect();
    let changes_subject = share_of(pictures.windows(2), |pair| pair[0].with_picture_of(pair[1]) < ONE_SUBJECT) > HALF;
    !changes_subject && judged.iter().all(|seen| seen.frame.moves && fit(seen, WELL_FITTED) != Some(Fit::Fits))
}

fn span_of(scene: &[Judged]) -> Span {
    scene.iter().fold(scene[0].frame.piece, |span, seen| span.union(seen.frame.piece))
}

/// The best cosine of one scene's pictures and another's sentence. The model saw each frame alone: only its vectors
/// are compared across scenes.
fn cosine(pictures: &[Judged], sentences: &[Judged]) -> Option<f32> {
    let sentence = sentences.iter().find_map(|seen| seen.observation.embeddings.as_ref())?;
    let pictures = pictures.iter().filter_map(|seen| seen.observation.embeddings.as_ref());
    pictures.map(|picture| picture.with_sentence_of(sentence)).reduce(f32::max)
}

fn are_swapped(a: &[Judged], b: &[Judged]) -> bool {
    cosine(a, b) >= Some(WELL_FITTED) && cosine(b, a) >= Some(WELL_FITTED)
}

/// Whether nearly every picture fits the sentence of the scene after it, or before it, far better than its own.
fn slipped(facts: &Facts, scenes: &[&[Judged]]) -> Option<Suspicion> {
    let belongs_to = |pictures: &[Judged], sentences: &[Judged]| {
        let (with_own, with_other) =
            (cosine(pictures, pictures).unwrap_or(1.0), cosine(pictures, sentences).unwrap_or(0.0));
        with_other >= WELL_FITTED && with_own < UNRELATED_IN_A_RUN
    };
    let early = scenes.windows(2).filter(|pair| belongs_to(pair[0], pair[1])).count();
    let late = scenes.windows(2).filter(|pair| belongs_to(pair[1], pair[0])).count();
    if early.max(late) <= 1 || share(early.max(late), scenes.len() - 1) < MOST {
        return None;
    }
    let phrase = match early > late {
        true => Phrase::PicturesOneSceneEarly,
        false => Phrase::PicturesOneSceneLate,
    };
    let all = scenes.concat();
    let proof = Proof::Frames(all.iter().map(|seen| seen.index).collect());
    Some(Suspicion { proof, ..Suspicion::new(span_of(&all), facts.say(phrase, &[])) }.by_opinion(true))
}

/// Whether one cue, or one sentence, runs across the cut between two scenes.
fn share_words(a: &[Judged], b: &[Judged]) -> bool {
    let runs_into = |from: &[Judged], into: &[Judged]| {
        let mut cues = from.iter().filter_map(|seen| seen.frame.cue);
        cues.any(|cue| into.iter().any(|other| cue.share_in(other.frame.piece) >= SOME))
    };
    let is_said_over_both = |seen: &Judged| {
        !seen.frame.sentence.is_empty() && b.iter().any(|other| other.frame.sentence == seen.frame.sentence)
    };
    runs_into(a, b) || runs_into(b, a) || a.iter().any(is_said_over_both)
}

fn suspect(facts: &Facts, scene: &[Judged]) -> Suspicion {
    let first = scene[0].frame;
    let held = scene.iter().all(|seen| seen.claim(Rule::NarrationMismatch).is_none_or(|claim| claim.held));
    let message = facts.say(Phrase::PictureDoesNotFit, &[&facts.scene_name(&first.scene), &quoted(&first.narration)]);
    let proof = Proof::Frames(scene.iter().map(|seen| seen.index).collect());
    let suspicion = Suspicion { proof, ..Suspicion::new(span_of(scene), message) }.by_opinion(held);
    // There is no time to say a sentence over a cutaway.
    let is_cutaway = suspicion.span.length() <= SECOND;
    // The embedded model sees a picture with its text painted out, and of a page or a slide that leaves little.
    let measured_kind = || facts.film.tracks.picture_during(suspicion.span).answer;
    let is_page =
        scene[0].opinion().and_then(|opinion| opinion.kind).unwrap_or_else(measured_kind) != PictureKind::Scene;
    suspicion.doubted_if(Doubt::MayBeMeant, is_cutaway || is_page)
}
