use super::{Definition, Evidence, Report, Rule};
use crate::policy::Severity;

pub(super) const RULE: Definition = Definition {
    name: "film_truncated",
    title: "Film cut short",
    severity: Severity::Error,
    what: "The film ends before its script does.",
    not: "A last subtitle that lingers a little after the voice has finished.",
    how: "The decoded length of picture and sound is compared with the script's last scene and cue.",
    cause: "A render that stops with its shortest input, or a script from a longer render.",
    check,
};

fn check(evidence: &Evidence) -> Report {
    let ends = evidence.manifest.film.duration;
    match evidence.why_no_script() {
        Some(reason) => evidence.not_checked(reason),
        None => evidence.lapses(Rule::FilmTruncated, |span| {
            evidence.say("The film ends at {0}, and its script at {1}.", &[&ends, &span.end])
        }),
    }
}
