use super::{Check, Definition, Doubt, Facts, Proof, Suspicion, Why, Witness, lasting};
use crate::judging::manifest::Frame;
use crate::language::Phrase;
use crate::rule::Rule;
use crate::time::SECOND;
use crate::words::WORD;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitlePictureDegraded,
    what: "A shot is plainly stretched, sideways, or blown up from a thumbnail.",
    not: "A blurred ground behind a fitted picture or a title, shallow focus, or a style.",
    how: "The width of the sharpest edges in each sampled frame, outside its text, says how many lines its source had. \
          A shot is reported if all its frames have a thumbnail's, in a film that has sharp shots too. A stretched or \
          sideways picture cannot be measured, so only a hosted judge finds one.",
    cause: "A search result's preview in place of its picture, or a scale filter that does not keep the aspect.",
    fix: |kind| match kind {
        "stretched" | "sideways" => Phrase::FixShape,
        _ => Phrase::FixCoarse,
    },
    is_about_sound: false,
    check,
};

/// Lines of detail. A source of about 50 lines gives this many.
const THUMBNAIL: u32 = 60;
/// A source of 33 lines gives this many. Shots of clouds, or in shallow focus, have had as few as 44.
const SURELY_THUMBNAIL: u32 = 40;
const SHARP: u32 = 2 * THUMBNAIL;

fn check(facts: &Facts) -> Vec<Check> {
    facts.with_judge(Rule::PictureDegraded, lasting(measured(facts)), |judged, claim| {
        let (phrase, kind) = match claim.kind.as_str() {
            "stretched" => (Phrase::PictureStretched, "stretched"),
            "sideways" => (Phrase::PictureSideways, "sideways"),
            _ => (Phrase::PictureCoarse, "blown_up"),
        };
        let lines = judged.frame.inspection.as_ref().and_then(|inspection| inspection.lines_of_detail);
        let suspicion = judged.suspect(facts.say(phrase, &[]), claim.held).of_kind(kind);
        Some(suspicion.doubted_if(Doubt::Overruled, claim.kind == "blown_up" && lines > Some(SHARP)))
    })
}

fn measured(facts: &Facts) -> Vec<Check> {
    let details: Vec<(usize, &Frame, Option<u32>)> =
        facts.inspected().map(|(index, frame, inspection)| (index, frame, inspection.lines_of_detail)).collect();
    if details.is_empty() {
        return Why::NotInspected.for_whole_film();
    }
    let has_sharp_shot = details.iter().any(|(_, _, lines)| *lines > Some(SHARP));
    let mut checks = vec![Check::Clean];
    if !facts.has_opinions() {
        checks.push(Why::OnlyBlowUps.during(facts.film.tracks.picture.span()));
    }
    for shot in details.chunk_by(|a, b| a.1.shot == b.1.shot) {
        let sharpest = shot.iter().map(|(_, _, lines)| lines.unwrap_or(u32::MAX)).max().unwrap_or(u32::MAX);
        let span = shot[0].1.piece.union(shot[shot.len() - 1].1.piece);
        if sharpest > THUMBNAIL || span.length() < SECOND {
            continue;
        }
        let proof = Proof::Frames(shot.iter().map(|(index, ..)| *index).collect());
        let suspicion = Suspicion { proof, ..Suspicion::new(span, facts.say(Phrase::PictureBlownUp, &[&sharpest])) };
        let suspicion = suspicion.of_kind("blown_up").with_measure(sharpest.into(), THUMBNAIL.into(), "lines");
        let suspicion = suspicion.past_margin_if(sharpest <= SURELY_THUMBNAIL);
        let is_a_ground = shot.iter().any(|(_, frame, _)| has_title(facts, frame));
        checks.push(Check::Suspected(
            suspicion.seen_by(Witness::Measurement).doubted_if(Doubt::MayBeMeant, is_a_ground || !has_sharp_shot),
        ));
    }
    checks
}

/// A picture is blurred on purpose behind words that are not at its foot.
fn has_title(facts: &Facts, frame: &Frame) -> bool {
    let (captions, bounds) = (&facts.film.captions, facts.film.tracks.picture.bounds);
    let mut shown = captions.other_text.iter().filter(|block| block.span.contains(frame.shown_at));
    shown.any(|block| {
        block.is_legible() && block.letter_count() >= WORD && !block.is_at_foot(bounds) && !block.is_aside(bounds)
    })
}
