use super::{Definition, Evidence, Report, Rule, seconds};
use crate::policy::Severity;

pub(super) const RULE: Definition = Definition {
    name: "voice_missing",
    title: "Voice missing",
    severity: Severity::Error,
    what: "There is silence where the script has narration.",
    not: "A film with no sound at all, which gets one warning, or a cue such as [music].",
    how: "The sound's level is measured ten times a second through each cue. Music hides a missing voice.",
    cause: "A speech request that failed, or a sound track that ends early.",
    check,
};

fn check(evidence: &Evidence) -> Report {
    match evidence.why_no_script().or((!evidence.manifest.has_sound).then_some("the film has no sound")) {
        Some(reason) => evidence.not_checked(reason),
        None => evidence.lapses(Rule::VoiceMissing, |span| {
            evidence.say("Nothing is heard for {0} s where the script has narration.", &[&seconds(span)])
        }),
    }
}
