mod collisions;
mod fixtures;

use super::{Check, Definition, Facts, Proof, Suspicion, Witness, lasting, quoted};
use crate::language::Phrase;
use crate::picture::rect::Rect;
use crate::rule::Rule;
use crate::share::MOST;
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
    fix: |_| Phrase::FixCoveredText,
    is_about_sound: false,
    check,
};

struct Collision {
    /// Empty where the two were read as one line.
    text: String,
    span: Span,
    area: Rect,
}

fn check(facts: &Facts) -> Vec<Check> {
    let message = |covered: &str| match covered.trim() {
        "" => facts.say(Phrase::DrawnOverText, &[]),
        _ => facts.say(Phrase::DrawnOverQuotedText, &[&quoted(covered)]),
    };
    let watermark = letters(facts.evidence.policy.renderer.watermark.as_deref().unwrap_or_default());
    let is_watermark = |covered: &str| share_within(&letters(covered), &watermark) >= MOST;
    let fixtures = fixtures::among(&facts.film.captions, facts.film.tracks.picture.span());
    let measured = facts.each_caption(|caption| {
        let mut collisions = collisions::with(facts, caption);
        collisions.extend(fixtures::beneath(caption.block, &fixtures));
        collisions.retain(|collision| !is_watermark(&collision.text));
        let plainest = collisions.iter().max_by_key(|collision| collision.span.length());
        let Some(plainest) = plainest else { return Check::Clean };
        let spans = merged(collisions.iter().map(|collision| collision.span), Time::ZERO);
        let suspicion = Suspicion::new(spans.iter().copied().fold(plainest.span, Span::union), message(&plainest.text));
        let proof = Proof::During { plainest: plainest.span, spans };
        let suspicion = Suspicion { proof, area: Some(plainest.area), ..suspicion };
        Check::Suspected(suspicion.seen_by(Witness::OtherFrames))
    });
    facts.with_opinions_of_subtitles(facts.as_witnessed(Rule::TextUnderSubtitle, lasting(measured)), |judged| {
        let claim = judged.claim(Rule::TextUnderSubtitle).filter(|claim| !is_watermark(&claim.words))?;
        Some(judged.suspect_subtitle(message(&claim.words), claim.held))
    })
}
