use super::{Accusation, Definition, Evidence, Report, opening, scene_name};
use crate::policy::Severity;
use crate::repeats::{Framing, Likeness, Pair, PairAnswer};
use crate::verdict::Basis;

pub(super) const RULE: Definition = Definition {
    name: "repeated_shot",
    severity: Severity::Error,
    what: "The same shot appears in two scenes, even reframed, zoomed, mirrored or under another subtitle.",
    not: "Slides on one template, or one shot that runs on over two scenes.",
    how: "Corners are matched between two frames, the frames are laid over each other, and their detail is compared \
          block by block with the subtitle masked. Each repeat costs the film a fixed penalty.",
    cause: "A stock search that gave two scenes the same first result, or a fallback picture.",
    check,
};

fn check(evidence: &Evidence) -> Report {
    let frames = &evidence.manifest.frames;
    let mut accusations: Vec<Accusation> =
        evidence.repeats.pairs.iter().filter_map(|pair| accuse(evidence, pair)).collect();
    // One finding for each later shot: the surest, and of those the one that names the first showing.
    let later_shot = |accusation: &Accusation| frames[accusation.frames[1]].shot;
    accusations.sort_by_key(|accusation| (later_shot(accusation), !accusation.sure, accusation.frames.clone()));
    accusations.dedup_by_key(|accusation| later_shot(accusation));
    Report { accusations, abstentions: Vec::new() }
}

fn accuse(evidence: &Evidence, pair: &Pair) -> Option<Accusation> {
    let frames = &evidence.manifest.frames;
    let (earlier, later) = (frames.get(pair.earlier)?, frames.get(pair.later)?);
    // Pixels that leave no doubt overrule a model's "different". Pairs that the pixels reject are never asked about.
    let basis = match (pair.likeness, pair.answer) {
        (Likeness::Identical | Likeness::Same, _) => Basis::Measured,
        (Likeness::Alike, Some(PairAnswer::SameShot)) => Basis::Opinion,
        (Likeness::Alike, _) => return None,
    };
    let only_setting = pair.likeness == Likeness::Same
        && pair.framing == Framing::Same
        && pair.answer == Some(PairAnswer::SameSetting);
    let (this, that) = (opening(&scene_name(&later.scene)), scene_name(&earlier.scene));
    // A cut to a closer view of the same picture is an editor's device.
    let runs_on = earlier.shot + 1 == later.shot && pair.framing != Framing::Mirrored;
    let message = match pair.framing {
        _ if runs_on => format!("{this} goes on with the shot of {that} after a cut."),
        _ if only_setting => format!("{this} returns to the setting of {that}."),
        Framing::Same => format!("{this} shows the same shot as {that}."),
        Framing::Reframed => format!("{this} shows the same shot as {that}, reframed."),
        Framing::Mirrored => format!("{this} shows the same shot as {that}, mirrored."),
    };
    let span =
        frames.iter().filter(|frame| frame.shot == later.shot).fold(later.piece, |span, frame| span.union(frame.piece));
    Some(Accusation {
        span,
        frames: vec![pair.earlier, pair.later],
        area: None,
        message,
        basis,
        sure: !runs_on && !only_setting,
    })
}
