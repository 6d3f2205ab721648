use super::{Accusation, Check, Definition, Facts, seconds};
use crate::align::flaws::Illegible;
use crate::language::Phrase;
use crate::rule::Rule;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSubtitleUnreadable,
    what: "The subtitle is too faint or too small to read, is hidden by something, or is gone too fast.",
    not: "A pale subtitle with a dark outline or box, one caught while it fades in, or single words at the pace of speech.",
    how: "The size and contrast of each caption are measured in the frame where it is clearest. Its number of \
          characters is compared with the time for which it is on screen.",
    cause: "White letters with no outline over a bright picture, or a font size meant for a smaller frame.",
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let measured = facts.each_caption(|caption| {
        let (phrase, kind) = match caption.flaws.illegible {
            Some(Illegible::Faint(span)) => {
                let message = facts.say(Phrase::TooFaint, &[&facts.words_of(caption)]);
                return Check::Fault(
                    Accusation::measured(span, message).shown(span, caption.block.area).of_kind("faint"),
                );
            }
            Some(Illegible::Tiny) => (Phrase::TooSmall, "small"),
            Some(Illegible::Hidden) => (Phrase::PartlyHidden, "hidden"),
            Some(Illegible::Fleeting) => (Phrase::GoneTooFast, "fleeting"),
            None => return Check::Clean,
        };
        let message = facts.say(phrase, &[&facts.words_of(caption), &seconds(caption.block.span.length())]);
        Check::Fault(caption.accuse(message).of_kind(kind))
    });
    let claim = || facts.say(Phrase::TooFaintOrSmall, &[]);
    facts.with_opinions(measured, |judged| judged.claim(Rule::SubtitleUnreadable, claim()))
}
