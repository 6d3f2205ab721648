use super::{Accusation, Check, Definition, Facts, Proof, quoted};
use crate::rule::Rule;
use crate::time::{Span, Time, merged};
use crate::words::{letters, share_within};

pub(super) const RULE: Definition = Definition {
    title: "Text under the subtitle",
    what: "The subtitle covers other text, or collides with it.",
    not: "A title or watermark elsewhere in the frame, a karaoke highlight, or incidental print in a photo.",
    how: "Every line of text is followed for as long as its strokes show, also between a subtitle's. It counts when \
          its letters and the subtitle's are in the same place at the same time, or when it is lost under the subtitle \
          while the text beside it stays.",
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
        let counted = || caption.flaws.collisions.iter().filter(|collision| !is_watermark(&collision.text));
        let Some(longest) = counted().max_by_key(|collision| collision.span.length()) else { return Check::Clean };
        let spans = merged(counted().map(|collision| collision.span), Time::ZERO);
        let whole = spans.iter().copied().fold(longest.span, Span::union);
        let proof = Proof::During { plainest: longest.span, spans };
        Check::Fault(Accusation {
            proof,
            area: Some(longest.area),
            ..Accusation::measured(whole, message(&longest.text))
        })
    });
    facts.with_opinions(measured, |judged| {
        let covered = &judged.observation.opinion.as_ref()?.covered_text;
        judged.claim(Rule::TextUnderSubtitle, message(covered)).filter(|_| !is_watermark(covered))
    })
}
