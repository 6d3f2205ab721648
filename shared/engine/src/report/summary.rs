//! The first screen of a report: a strip of frames, what was checked, and the moments that are worth a look.

use frameaudit_core::language::Phrase;
use frameaudit_core::rule::{Group, Rule, Severity};
use frameaudit_core::time::{SECOND, Span, Time};
use frameaudit_core::verdict::{Caption, Finding, ScoredFrame, Verdict};

const FRAMES_IN_STRIP: usize = 6;
const MOST_MOMENTS: usize = 3;
/// Enough to tell whether something is wrong.
const GLANCE: Time = Time::from_millis(4000);

/// Evenly spread over the film.
pub(super) fn strip(verdict: &Verdict) -> Vec<&ScoredFrame> {
    let (frames, count) = (&verdict.frames, verdict.frames.len().min(FRAMES_IN_STRIP));
    (0..count).map(|at| &frames[at * (frames.len() - 1) / (count - 1).max(1)]).collect()
}

/// The rules of one group.
pub(super) struct Checks {
    pub group: Group,
    pub made: usize,
    pub passed: usize,
    /// The class that colours it.
    pub tone: &'static str,
}

pub(super) fn checks(verdict: &Verdict) -> Vec<Checks> {
    let of_group = |rules: &[Rule]| {
        let is_skipped =
            |rule: Rule| verdict.not_checked.iter().any(|own| own.rule == rule && own.is_about_whole_film());
        let worst = |rule: Rule| verdict.defects().filter(|own| own.rule == rule).map(|own| own.severity).min();
        let made: Vec<Option<Severity>> = rules
            .iter()
            .map(|&rule| (rule, worst(rule)))
            .filter(|&(rule, worst)| worst.is_some() || !is_skipped(rule))
            .map(|own| own.1)
            .collect();
        let clean = if made.is_empty() { "plain" } else { "passed" };
        Checks {
            group: rules[0].group(),
            made: made.len(),
            passed: made.iter().filter(|worst| worst.is_none()).count(),
            tone: made.iter().flatten().min().map_or(clean, |worst| worst.name()),
        }
    };
    Rule::ALL.chunk_by(|a, b| a.group() == b.group()).map(of_group).collect()
}

pub(super) struct Moment {
    pub span: Span,
    pub title: String,
    pub tone: &'static str,
    /// The id of its card.
    pub card: Option<String>,
}

/// The worst first. A film with nothing against it gets its opening and its ending, where renders most often go wrong.
pub(super) fn moments(verdict: &Verdict) -> Vec<Moment> {
    let text = |phrase: Phrase| verdict.language.text(phrase).to_owned();
    let plain = |span: Span, phrase: Phrase| Moment { span, title: text(phrase), tone: "plain", card: None };
    let of_finding = |(number, finding): (usize, &Finding)| Moment {
        tone: finding.severity.name(),
        card: Some(format!("finding-{number}")),
        ..plain(finding.span(), finding.rule.title())
    };
    let findings = || (1..).zip(&verdict.findings).filter(|(_, finding)| finding.accepted.is_none());
    let is_note = |(_, finding): &(usize, &Finding)| finding.severity == Severity::Note;
    let differences = (1..).zip(verdict.listed_differences()).map(|(number, difference)| Moment {
        span: difference.span(),
        title: difference.message.trim_end_matches('.').to_owned(),
        tone: "changed",
        card: Some(format!("difference-{number}")),
    });
    let longest_unknown = |stretches: &[Caption], phrase: Phrase| {
        let unknown = stretches.iter().filter(|own| own.text.is_empty()).map(Caption::span);
        unknown.max_by_key(|span| span.length()).filter(|span| span.length() >= SECOND).map(|span| plain(span, phrase))
    };
    let mut moments: Vec<Moment> = findings().filter(|own| !is_note(own)).map(of_finding).chain(differences).collect();
    if verdict.differences.is_none() {
        moments.extend(findings().filter(is_note).map(of_finding));
        moments.extend(longest_unknown(&verdict.speech, Phrase::UnclearSpeech));
        moments.extend(longest_unknown(&verdict.captions, Phrase::UnclearCaption));
        let (end, glance) = (verdict.duration, GLANCE.min(verdict.duration / 2));
        let ends = [
            plain(Span::new(end - glance, end), Phrase::Ending),
            plain(Span::new(Time::ZERO, glance), Phrase::Opening),
        ];
        let wanted = ends.len().saturating_sub(moments.len());
        moments.extend(ends.into_iter().take(wanted).rev());
    }
    moments.truncate(MOST_MOMENTS);
    moments
}
