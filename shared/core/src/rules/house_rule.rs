use super::{Check, Definition, Facts, Judged, Why, lasting, quoted};
use crate::house_rules::HouseRule;
use crate::judging::opinion::Compliance;
use crate::language::Phrase;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleHouseRule,
    what: "A frame breaks one of the config's [[house_rule]] sentences.",
    not: "A sentence that one frame cannot settle, or anything between two sampled frames.",
    how: "A hosted judge is asked whether each sentence is true of the frame, in a call of its own. One that it calls \
          false is put to it again alone, on another frame of the shot where there is one.",
    cause: "A template that lost a logo or an end card, or a house rule that is out of date: `calibrate` shows those.",
    fix: |_| Phrase::FixHouseRule,
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let rules = &facts.evidence.policy.house_rules;
    if rules.is_empty() {
        return Why::NoHouseRules.for_whole_film();
    }
    if !facts.has_opinions() {
        return Why::NoHostedJudge.for_whole_film();
    }
    rules.iter().flat_map(|rule| lasting(facts.judged().filter_map(|judged| in_frame(facts, rule, judged)))).collect()
}

fn in_frame(facts: &Facts, rule: &HouseRule, judged: Judged) -> Option<Check> {
    Some(match judged.opinion()?.house_rules.get(&rule.name)? {
        Compliance::Kept => Check::Clean,
        Compliance::CannotTell => Why::JudgeCannotTell.during(judged.frame.span),
        Compliance::Broken { held, seen } => {
            let message =
                facts.say(Phrase::BreaksHouseRule, &[&quoted(&rule.name), &quoted(&rule.must), &quoted(seen)]);
            Check::Suspected(judged.suspect(message, *held).of_kind(&rule.name).with_expected(&rule.must))
        }
    })
}
