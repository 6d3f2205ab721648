use super::{Accusation, Check, Definition, Facts, seconds};
use crate::align::flaws::Illegible;
use crate::rule::Rule;

pub(super) const RULE: Definition = Definition {
    title: "Subtitle hard to read",
    what: "The subtitle is too faint or too small to read, is hidden by something, or is gone too fast.",
    not: "A pale subtitle with a dark outline or box, one caught while it fades in, or single words at the pace of speech.",
    how: "The size and the contrast of each caption's letters are measured at their best, and its length is held \
          against the time for which it stands.",
    cause: "White letters with no outline over a bright picture, or a font size meant for a smaller frame.",
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let measured = facts.each_caption(|caption| {
        let phrase = match caption.flaws.illegible {
            Some(Illegible::Faint(span)) => {
                let message = facts.say("The subtitle is too faint to read: {0}", &[&facts.words_of(caption)]);
                return Check::Fault(Accusation::measured(span, message).shown(span, caption.block.area));
            }
            Some(Illegible::Tiny) => "The subtitle is too small to read: {0}",
            Some(Illegible::Hidden) => "Part of the subtitle is hidden: {0}",
            Some(Illegible::Fleeting) => "The subtitle is gone after {1} s, too fast to read: {0}",
            None => return Check::Clean,
        };
        caption.fault(facts.say(phrase, &[&facts.words_of(caption), &seconds(caption.block.span.length())]))
    });
    let claim = || facts.say("The subtitle is too faint or too small to read.", &[]);
    facts.with_opinions(measured, |judged| judged.claim(Rule::SubtitleUnreadable, claim()))
}
