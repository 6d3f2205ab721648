//! From evidence to a verdict: the film's score is the mean of its frames, less a fixed penalty for each repeat.

use crate::document::Document;
use crate::money::Usage;
use crate::policy::{Policy, Severity};
use crate::rules::{Accusation, Evidence, Rule};
use crate::time::Time;
use crate::verdict::{Basis, Finding, NotChecked, Provenance, ScoredFrame, Status, Verdict};

pub fn verdict(evidence: &Evidence, provenance: Provenance, elapsed: Time) -> Verdict {
    let (mut findings, mut not_checked, policy) = (Vec::new(), Vec::new(), evidence.policy);
    for rule in Rule::ALL {
        let mut report = (rule.definition().check)(evidence);
        report.accusations.retain(|found| !policy.renderer.excuses(rule, found.span, evidence.manifest.film.duration));
        findings.extend(report.accusations.into_iter().map(|accusation| finding(rule, accusation, evidence, policy)));
        not_checked.extend(report.abstentions.into_iter().map(|(reason, frames)| NotChecked {
            rule,
            reason,
            frames: ids(&frames, evidence),
        }));
    }
    let frames = scored_frames(evidence);
    let judged = frames.iter().filter(|frame| frame.score.is_some()).count();
    let status = match judged {
        _ if judged == 0 || judged * 2 < frames.len() => Status::Inconclusive,
        _ if judged < frames.len() || evidence.repeats.unjudged.is_some() => Status::Partial,
        _ => Status::Complete,
    };
    let usage = evidence.outcomes.iter().map(|outcome| outcome.usage).sum::<Usage>() + evidence.repeats.usage;
    let manifest = evidence.manifest;
    let repeat_warning =
        evidence.repeats.unjudged.iter().map(|reason| format!("the repeat pass is incomplete: {reason}"));
    let mut verdict = Verdict {
        version: Verdict::VERSION,
        status,
        fail_under: policy.fail_under,
        language: policy.language,
        duration: manifest.film.duration,
        elapsed,
        cost_usd: usage.cost_usd,
        usage,
        film: manifest.film.clone(),
        script: manifest.script.clone(),
        provenance,
        findings,
        frames,
        not_checked,
        warnings: manifest.warnings.iter().cloned().chain(repeat_warning).collect(),
        ..Verdict::default()
    };
    tally(&mut verdict);
    verdict
}

/// Puts the findings in order, and works out from them every score and whether the film passed.
pub(crate) fn tally(verdict: &mut Verdict) {
    let heads_the_list = |finding: &Finding| finding.rule == Rule::RepeatedShot && finding.severity != Severity::Note;
    verdict.findings.sort_by_key(|finding| (!heads_the_list(finding), finding.severity, finding.start));
    verdict.repeat_penalty =
        verdict.findings.iter().filter(|finding| heads_the_list(finding)).map(|finding| finding.points).sum();
    for frame in verdict.frames.iter_mut().filter(|frame| frame.score.is_some()) {
        let cited = verdict
            .findings
            .iter()
            .filter(|finding| finding.rule != Rule::RepeatedShot && finding.frames.contains(&frame.id));
        frame.score = Some(cited.fold(100, |score: u32, finding| score.saturating_sub(finding.points)));
    }
    let mean = verdict.frames_mean().filter(|_| verdict.status != Status::Inconclusive);
    // Rounding must not hide a finding in a long film: only a faultless one scores 100.
    let rounded = mean.map(|mean| if mean < 100.0 { (mean.round() as u32).min(99) } else { 100 });
    verdict.score = rounded.map(|mean| mean.saturating_sub(verdict.repeat_penalty));
    verdict.passed = verdict.status == Status::Complete && !verdict.failed();
}

fn ids(frames: &[usize], evidence: &Evidence) -> Vec<String> {
    frames.iter().map(|&index| evidence.manifest.frames[index].id.clone()).collect()
}

fn finding(rule: Rule, accusation: Accusation, evidence: &Evidence, policy: &Policy) -> Finding {
    let severity = if accusation.sure { policy.severity(rule) } else { Severity::Note };
    Finding {
        rule,
        severity,
        start: accusation.span.start,
        end: accusation.span.end,
        message: match accusation.basis {
            Basis::Opinion if !accusation.sure && rule != Rule::RepeatedShot => {
                policy.language.say("{0} (This did not hold on a second look.)", &[&accusation.message])
            }
            _ => accusation.message,
        },
        frames: ids(&accusation.frames, evidence),
        area: accusation.area,
        basis: accusation.basis,
        points: policy.points(rule, severity),
        accepted: None,
        new: None,
    }
}

/// Each judged frame still has its full score.
fn scored_frames(evidence: &Evidence) -> Vec<ScoredFrame> {
    let frames = evidence.manifest.frames.iter().zip(evidence.outcomes);
    frames
        .map(|(frame, outcome)| ScoredFrame {
            id: frame.id.clone(),
            scene: frame.scene.clone(),
            time: frame.time,
            shown_at: (frame.shown_at != frame.time).then_some(frame.shown_at),
            image: frame.image.clone(),
            narration: frame.narration.clone(),
            subtitle: frame.subtitle.clone(),
            picture: frame.picture.clone(),
            score: outcome.observation().map(|_| 100),
            reason: outcome.reason().map(str::to_owned),
            usage: outcome.usage,
        })
        .collect()
}
