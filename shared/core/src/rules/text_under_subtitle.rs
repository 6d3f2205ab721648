use super::{Accusation, Check, Definition, Facts, quoted};
use crate::align::flaws::Collision;
use crate::rule::Rule;
use crate::words::{letters, share_within};

pub(super) const RULE: Definition = Definition {
    title: "Text under the subtitle",
    what: "The subtitle covers other text, or collides with it.",
    not: "A title or watermark elsewhere in the frame, a karaoke highlight, or incidental print in a photo.",
    how: "Every line of text is followed for as long as its strokes show, also between a subtitle's. It counts when \
          its letters and the subtitle's are in the same place at the same time.",
    cause: "A lower third, a card, a slide's footer or a second layer of captions inside the subtitle's area.",
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let message = |covered: &str| match covered.trim() {
        "" => facts.say("The subtitle is drawn over other text.", &[]),
        _ => facts.say("The subtitle is drawn over other text: {0}", &[&quoted(covered)]),
    };
    let watermark = letters(facts.evidence.policy.renderer.watermark.as_deref().unwrap_or_default());
    let is_watermark = |covered: &str| share_within(&letters(covered), &watermark) >= 0.6;
    let measured = facts.each_caption(|caption| {
        let counted = caption.flaws.collisions.iter().filter(|collision| !is_watermark(&collision.text));
        match counted.max_by_key(|collision| collision.span.length()) {
            Some(Collision { text, span, area }) => {
                Check::Fault(Accusation::measured(*span, message(text)).shown(*span, *area))
            }
            None => Check::Clean,
        }
    });
    facts.with_opinions(measured, |judged| {
        let covered = &judged.observation.opinion.as_ref()?.covered_text;
        judged.claim(Rule::TextUnderSubtitle, message(covered)).filter(|_| !is_watermark(covered))
    })
}
