use super::{Caption, Check, Definition, Facts, quoted};
use crate::align::flaws::Cut;
use crate::picture::rect::Rect;
use crate::rule::Rule;
use crate::text::looks::Side;

pub(super) const RULE: Definition = Definition {
    title: "Subtitle cut off",
    what: "The subtitle is clipped by the edge of the frame or by its own box, or leaves a declared safe zone.",
    not: "Whole letters with no margin.",
    how: "It counts when a line fills the frame and runs into its side, when words are lost at an edge, or when Latin \
          letters end in stems where they should have bowls and bars.",
    cause: "A long line that does not wrap, a text box that is too low for its font, or a landscape layout cropped to vertical.",
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let measured = facts.each_caption(|caption| {
        let phrase = match caption.flaws.cut {
            Some(Cut::ByFrame(Side::Left | Side::Right)) => "The subtitle runs off the side of the frame: {0}",
            Some(Cut::ByFrame(Side::Top)) => "The subtitle is cut off by the top of the frame: {0}",
            Some(Cut::ByFrame(Side::Bottom)) => "The subtitle is cut off by the bottom of the frame: {0}",
            Some(Cut::LowerPart) => "The lower part of the subtitle's letters is cut off: {0}",
            Some(Cut::Ends) => "Both ends of the subtitle are cut off: {0}",
            None if leaves_safe_zone(facts, caption) => "The subtitle leaves the safe zone: {0}",
            None => return Check::Clean,
        };
        caption.fault(facts.say(phrase, &[&facts.words_of(caption)]))
    });
    facts.with_opinions(measured, |judged| {
        let phrase = "The subtitle is cut off by the edge of the frame or of its box: {0}";
        judged.claim(Rule::SubtitleCutOff, facts.say(phrase, &[&quoted(&judged.frame.subtitle)]))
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
