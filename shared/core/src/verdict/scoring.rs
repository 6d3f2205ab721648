//! From evidence to a verdict: the film's score is the mean of its frames, less a fixed penalty for each repeat.

use super::{Caption, Coverage, Finding, NotChecked, Provenance, ScoredFrame, Status, Unverified, Verdict, remedy};
use crate::align::Alignment;
use crate::cost::money::Usage;
use crate::document::{Document, digest};
use crate::judging::manifest::Manifest;
use crate::judging::observation::Outcome;
use crate::language::Phrase;
use crate::policy::Policy;
use crate::rule::{Rule, Severity};
use crate::rules::{self, Check, Checks, Evidence, Suspicion, Why};
use crate::time::{Span, Time, merged};
use crate::words::joined;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Unknown stretches of one rule and reason that are no further apart are listed as one.
const ONE_STRETCH: Time = Time::from_millis(1500);

pub fn verdict(evidence: &Evidence, mut provenance: Provenance, elapsed: Time) -> Verdict {
    let (manifest, policy) = (evidence.manifest, evidence.policy);
    let no_tracks = Default::default();
    let alignment = Alignment::of(manifest.tracks.as_deref().unwrap_or(&no_tracks));
    let Checks { by_rule, marred } = rules::check_all(evidence, &alignment);
    let mut findings = Vec::new();
    let (mut not_checked, mut unread) = (Vec::new(), Vec::new());
    for (rule, checks) in by_rule {
        not_checked.extend(unknowns(rule, &checks, evidence));
        unread.extend(checks.iter().filter_map(Check::unread_span));
        let mut faults = rules::listed(checks);
        faults.retain(|fault| !policy.renderer.excuses(rule, fault.span, manifest.film.duration));
        let severity = severity_of(rule, &faults, policy, manifest.film.duration);
        findings.extend(faults.into_iter().map(|fault| finding(rule, severity, fault, evidence, &alignment)));
    }
    provenance.weights.extend(manifest.weights.clone());
    let frames = scored_frames(evidence);
    let judged = frames.iter().filter(|frame| frame.score.is_some()).count();
    let unanswered = unanswered(evidence);
    let status = match judged {
        _ if judged == 0 || judged * 2 < frames.len() => Status::Inconclusive,
        _ if alignment.tracks.damage.missing_decoder.is_some() => Status::Partial,
        _ if judged < frames.len() || evidence.repeats.unjudged.is_some() => Status::Partial,
        _ if !manifest.missing_models.is_empty() || !unanswered.is_empty() => Status::Partial,
        _ => Status::Complete,
    };
    let usage = evidence.outcomes.iter().map(|outcome| outcome.usage).sum::<Usage>() + evidence.repeats.usage;
    let repeat_warning =
        evidence.repeats.unjudged.iter().map(|reason| format!("the repeat pass is incomplete: {reason}"));
    let (coverage, speech) = (Coverage::of(&alignment, &not_checked, &marred, &unread), speech(&alignment));
    let mut verdict = Verdict {
        version: Verdict::VERSION,
        status,
        fail_under: policy.fail_under,
        language: policy.language,
        had_voice: policy.had_voice,
        duration: manifest.film.duration.max(alignment.tracks.length()),
        record: manifest.record.clone(),
        elapsed,
        cost_usd: usage.cost_usd,
        usage,
        film: manifest.film.clone(),
        media: manifest.media.clone(),
        script: manifest.script.clone(),
        provenance,
        findings,
        frames,
        missing_decoder: alignment.tracks.damage.missing_decoder.clone(),
        captions: captions(&alignment),
        unverified: Unverified::all_of(&alignment, &coverage, &speech),
        speech,
        coverage: Some(coverage),
        not_checked,
        missing_models: manifest.missing_models.clone(),
        warnings: manifest.warnings.iter().cloned().chain(repeat_warning).chain(unanswered).collect(),
        ..Verdict::default()
    };
    if policy.renderer.has_idle_safe_zone(manifest.film.height > manifest.film.width) {
        verdict.warnings.push(policy.language.say(Phrase::SafeZoneDoesNotApply, &[]));
    }
    name_findings(&mut verdict);
    note_unchecked_requirements(&mut verdict, policy);
    tally(&mut verdict);
    verdict
}

/// A remark for each rule about which a further question got no answer.
fn unanswered(evidence: &Evidence) -> Vec<String> {
    let opinions = evidence.outcomes.iter().filter_map(Outcome::opinion);
    let reasons: BTreeMap<&Rule, &String> = opinions.flat_map(|opinion| &opinion.unanswered).collect();
    reasons.into_iter().map(|(rule, reason)| format!("a question about {} failed: {reason}", rule.name())).collect()
}

/// Gives each its scene and its name. A name begins with its rule's, so that it is never taken for a finding's number.
fn name_findings(verdict: &mut Verdict) {
    let frames: HashMap<&str, &ScoredFrame> = verdict.frames.iter().map(|frame| (frame.id.as_str(), frame)).collect();
    let mut times_taken: HashMap<String, u32> = HashMap::new();
    for finding in &mut verdict.findings {
        let shown = finding.plainest_frame().and_then(|id| frames.get(id));
        finding.scene = shown.map(|frame| frame.scene.clone());
        let identity = shown.map_or([""; 2], |frame| [&frame.picture, &frame.narration]).map(str::as_bytes);
        let id = format!("{}-{}", finding.rule.name(), &digest(&identity)[..6]);
        let times = times_taken.entry(id.clone()).and_modify(|times| *times += 1).or_insert(1);
        finding.id = if *times == 1 { id } else { format!("{id}-{times}") };
    }
}

fn note_unchecked_requirements(verdict: &mut Verdict, policy: &Policy) {
    for &rule in &policy.require {
        if let Some(entry) = verdict.not_checked.iter().find(|entry| entry.rule == rule) {
            verdict.warnings.push(policy.language.say(Phrase::RequiredRuleUnchecked, &[&rule.name(), &entry.reason]));
            verdict.required_unchecked.push(rule);
        }
    }
}

/// Puts the findings in order, and works out from them every score and whether the film passed.
pub(crate) fn tally(verdict: &mut Verdict) {
    let heads_the_list = |finding: &Finding| finding.rule == Rule::RepeatedShot && finding.severity != Severity::Note;
    verdict.findings.sort_by_key(|finding| (!heads_the_list(finding), finding.severity, finding.start));
    verdict.repeat_penalty =
        verdict.findings.iter().filter(|finding| heads_the_list(finding)).map(|finding| finding.points).sum();
    let mut lost: HashMap<&str, u32> = HashMap::new();
    for finding in verdict.findings.iter().filter(|finding| finding.rule != Rule::RepeatedShot) {
        for id in finding.frames.iter().collect::<HashSet<_>>() {
            *lost.entry(id).or_default() += finding.points;
        }
    }
    for frame in verdict.frames.iter_mut().filter(|frame| frame.score.is_some()) {
        frame.score = Some(100_u32.saturating_sub(lost.get(frame.id.as_str()).copied().unwrap_or(0)));
    }
    let mean = verdict.frames_mean().filter(|_| verdict.status != Status::Inconclusive);
    // Rounding must not hide a finding in a long film.
    let rounded = mean.map(|mean| if mean < 100.0 { (mean.round() as u32).min(99) } else { 100 });
    verdict.score = rounded.map(|mean| mean.saturating_sub(verdict.repeat_penalty));
    verdict.passed = verdict.status == Status::Complete && !verdict.failed() && verdict.required_unchecked.is_empty();
    verdict.reason = verdict.reason_in(verdict.language);
}

fn ids(frames: &[usize], manifest: &Manifest) -> Vec<String> {
    frames.iter().map(|&index| manifest.frames[index].id.clone()).collect()
}

fn unknowns(rule: Rule, checks: &[Check], evidence: &Evidence) -> Vec<NotChecked> {
    let mut stretches: BTreeMap<Why, Vec<Option<Span>>> = Default::default();
    for check in checks {
        if let Check::Unknown(why, span) = check {
            stretches.entry(*why).or_default().push(*span);
        }
    }
    // A rule that could tell nowhere was not checked, whatever seconds it tried.
    let is_all_unknown = checks.iter().all(|check| matches!(check, Check::Unknown(..)));
    let mut entries = Vec::new();
    for (why, spans) in stretches {
        let reason = evidence.policy.language.say(why.phrase(), &[]);
        let entry = NotChecked { rule, reason, frames: Vec::new(), start: None, end: None };
        match spans.into_iter().collect::<Option<Vec<Span>>>().filter(|_| !is_all_unknown) {
            None => entries.push(entry),
            Some(spans) => entries.extend(merged(spans, ONE_STRETCH).into_iter().map(|span| NotChecked {
                frames: ids(&evidence.manifest.frames_in(span).collect::<Vec<_>>(), evidence.manifest),
                start: Some(span.start),
                end: Some(span.end),
                ..entry.clone()
            })),
        }
    }
    entries
}

/// A warning that lasts a third of the film is an error, unless the config has chosen the rule's severity.
fn severity_of(rule: Rule, faults: &[Suspicion], policy: &Policy, length: Time) -> Severity {
    let spans = faults.iter().filter(|fault| fault.is_confirmed()).flat_map(|fault| fault.faulty_spans());
    let lasting: Time = merged(spans, ONE_STRETCH).iter().map(|span| span.length()).sum();
    let is_usual_warning = rule.usual_severity() == Severity::Warning && !policy.severities.contains_key(&rule);
    if is_usual_warning && lasting * 3 >= length { Severity::Error } else { policy.severity(rule) }
}

fn captions(film: &Alignment) -> Vec<Caption> {
    let mut captions = Vec::new();
    for block in film.captions.all() {
        let is_read = block.is_legible() || block.lines.iter().all(|line| line.reading.confidence >= 0.7);
        let text = if is_read { block.text.clone() } else { String::new() };
        captions.push(Caption { start: block.span.start, end: block.span.end, text });
    }
    captions.sort_by_key(|caption| caption.start);
    captions
}

fn speech(film: &Alignment) -> Vec<Caption> {
    let Some(voice) = &film.tracks.voice else { return Vec::new() };
    let mut said: Vec<Vec<&str>> = vec![Vec::new(); voice.speech.len()];
    for word in voice.understood() {
        let stretch = voice.speech.partition_point(|span| span.start <= word.span.middle()).saturating_sub(1);
        said.get_mut(stretch).into_iter().for_each(|words| words.push(&word.text));
    }
    let stretch = |(span, words): (&Span, Vec<&str>)| Caption { start: span.start, end: span.end, text: joined(words) };
    voice.speech.iter().zip(said).map(stretch).collect()
}

fn finding(rule: Rule, severity: Severity, suspicion: Suspicion, evidence: &Evidence, film: &Alignment) -> Finding {
    let policy = evidence.policy;
    let doubt = suspicion.doubt();
    let severity = match doubt {
        Some(_) => Severity::Note,
        None if suspicion.is_grave && !policy.severities.contains_key(&rule) => Severity::Error,
        None => severity,
    };
    Finding {
        id: String::new(),
        scene: None,
        fix: Some(remedy::fix_of(rule, &suspicion, policy.language)),
        cue: remedy::cue_of(rule, &suspicion, film),
        word: remedy::word_of(rule, &suspicion),
        shift: suspicion.shift,
        rule,
        severity,
        start: suspicion.span.start,
        end: suspicion.span.end,
        message: match doubt {
            Some(doubt) => policy.language.say(doubt.phrase(), &[&suspicion.message]),
            None => suspicion.message,
        },
        witnesses: suspicion.witnesses,
        doubt,
        particulars: suspicion.particulars,
        frames: ids(&suspicion.proof.frames(evidence.manifest), evidence.manifest),
        area: suspicion.area,
        basis: suspicion.basis,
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
            heard: frame.is_heard,
            subtitle: frame.subtitle.clone(),
            picture: frame.picture.clone(),
            score: outcome.observation().map(|_| 100),
            weight: 1 + frame.further_windows,
            reason: outcome.reason().map(str::to_owned),
            usage: outcome.usage,
        })
        .collect()
}
