use super::{Caption, Check, Definition, Facts, quoted};
use crate::align::flaws::Cut;
use crate::language::Phrase;
use crate::picture::rect::Rect;
use crate::rule::Rule;
use crate::text::looks::Side;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSubtitleCutOff,
    what: "The subtitle is clipped by the edge of the frame or by its own box, or leaves a declared safe zone.",
    not: "A subtitle that touches the edge, as long as all its letters are whole.",
    how: "It is reported when a line is as wide as the frame and runs into its side, when words of the script are \
          missing at an edge, or when the shapes of Latin letters show that their lower part has been sliced off.",
    cause: "A long line that does not wrap, a text box that is too low for its font, or a landscape layout cropped to vertical.",
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let measured = facts.each_caption(|caption| {
        let phrase = match caption.flaws.cut {
            Some(Cut::ByFrame(Side::Left | Side::Right)) => Phrase::CutAtSide,
            Some(Cut::ByFrame(Side::Top)) => Phrase::CutAtTop,
            Some(Cut::ByFrame(Side::Bottom)) => Phrase::CutAtBottom,
            Some(Cut::LowerPart) => Phrase::LowerPartCut,
            Some(Cut::Ends) => Phrase::EndsCut,
            None if leaves_safe_zone(facts, caption) => Phrase::LeavesSafeZone,
            None => return Check::Clean,
        };
        let kind = if caption.flaws.cut.is_some() { "cut" } else { "outside_safe_zone" };
        Check::Fault(caption.accuse(facts.say(phrase, &[&facts.words_of(caption)])).of_kind(kind))
    });
    facts.with_opinions(measured, |judged| {
        judged.claim(Rule::SubtitleCutOff, facts.say(Phrase::CutByFrameOrBox, &[&quoted(&judged.frame.subtitle)]))
    })
}

fn leaves_safe_zone(facts: &Facts, caption: Caption) -> bool {
    let bounds = facts.film.tracks.picture.bounds;
    let Some(margins) = facts.evidence.policy.renderer.margins(bounds.height > bounds.width) else { return false };
    let part = |side: i32, percent: f32| (side as f32 * percent / 100.0) as i32;
    let safe = Rect::from_edges(
        part(bounds.width, margins.left),
        part(bounds.height, margins.top),
        bounds.width - part(bounds.width, margins.right),
        bounds.height - part(bounds.height, margins.bottom),
    );
    caption.block.lines.iter().any(|line| line.letters_area().share_in(safe) < 1.0)
}
