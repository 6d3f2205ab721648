use super::{Accusation, Check, Definition, Facts, Proof, quoted};
use crate::language::Phrase;
use crate::rule::Rule;
use crate::time::{Span, Time, merged};
use crate::words::{letters, share_within};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleTextUnderSubtitle,
    what: "The subtitle covers other text, or collides with it.",
    not: "A title or watermark elsewhere in the frame, a karaoke highlight, or incidental print in a photo.",
    how: "Every line of text is tracked for as long as it is visible, even through the gaps in a subtitle. It is \
          reported when its letters overlap the subtitle's, or when it disappears behind the subtitle while the text \
          next to it stays. For example, a name in a lower third is reported when a two-line subtitle grows over it. \
          So is a credit that is visible whenever no subtitle is in its place.",
    cause: "A lower third, a card, a slide's footer or a second layer of captions inside the subtitle's area.",
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let message = |covered: &str| match covered.trim() {
        "" => facts.say(Phrase::DrawnOverText, &[]),
        _ => facts.say(Phrase::DrawnOverQuotedText, &[&quoted(covered)]),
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
