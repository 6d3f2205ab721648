//! What each threshold and branch of the rules is worth, in makers. It needs a core that has been instrumented.

use crate::audits::Audit;
use crate::grading::{Grade, Mark};
use frameaudit_probes::{Change, Probe, recording, with_change};
use std::cmp::Ordering;
use std::collections::BTreeSet;

const FACTORS: [f64; 2] = [0.7, 1.4];

struct Baseline<'a> {
    audit: &'a Audit,
    grade: Grade,
    /// No other probe can change its verdict.
    reached: BTreeSet<usize>,
}

/// The makers whose films a change grades otherwise.
#[derive(Default)]
struct Effect<'a> {
    worse: BTreeSet<&'a str>,
    better: BTreeSet<&'a str>,
    /// They gain or lose a finding that their labels do not settle.
    unsettled: BTreeSet<&'a str>,
    panics: bool,
}

/// Less is better. A false alarm is worse than any number of misses.
fn errors(grade: &Grade) -> (bool, bool, usize) {
    (grade.is_rejected, grade.count(Mark::False) > 0, grade.count(Mark::Missed))
}

fn effect<'a>(change: Change, films: &'a [Baseline]) -> Effect<'a> {
    let mut effect = Effect::default();
    for film in films.iter().filter(|film| film.reached.contains(&change.probe)) {
        let Some(verdict) = with_change(change, || film.audit.verdict()) else {
            return Effect { panics: true, ..effect };
        };
        let grade = Grade::of(&verdict, &film.audit.label);
        let makers = match errors(&grade).cmp(&errors(&film.grade)) {
            Ordering::Greater => &mut effect.worse,
            Ordering::Less => &mut effect.better,
            Ordering::Equal if grade.count(Mark::Unsettled) != film.grade.count(Mark::Unsettled) => {
                &mut effect.unsettled
            }
            Ordering::Equal => continue,
        };
        makers.insert(film.audit.label.maker());
    }
    effect
}

fn baseline(audit: &Audit) -> Baseline<'_> {
    let (verdict, reached) = recording(|| audit.verdict());
    Baseline { audit, grade: Grade::of(&verdict, &audit.label), reached }
}

/// Prints a row of tab-separated values for each change, as it is tried.
pub fn print(probes: &[Probe], audits: &[Audit]) -> anyhow::Result<()> {
    let films: Vec<Baseline> = audits.iter().map(baseline).collect();
    anyhow::ensure!(films.iter().any(|film| !film.reached.is_empty()), "no probe was reached: use `make sweep`");
    // A guard that is switched off is expected to panic.
    std::panic::set_hook(Box::new(|_| {}));
    println!("place\tchange\tworse\tbetter\tunsettled\tdecision\tmakers");
    for (id, probe) in probes.iter().enumerate() {
        for &factor in if probe.is_threshold { &FACTORS[..] } else { &[1.0] } {
            let Effect { worse, better, unsettled, panics } = effect(Change { probe: id, factor }, &films);
            let change = match (panics, probe.is_threshold) {
                (true, _) => "panics".to_owned(),
                (_, true) => format!("x{factor}"),
                (_, false) => "off".to_owned(),
            };
            let counts = format!("{}\t{}\t{}", worse.len(), better.len(), unsettled.len());
            let signed = [('-', worse), ('+', better), ('?', unsettled)].into_iter();
            let makers: Vec<String> = signed
                .flat_map(|(sign, makers)| makers.into_iter().map(move |maker| format!("{sign}{maker}")))
                .collect();
            println!("{}:{}\t{change}\t{counts}\t{}\t{}", probe.file, probe.line, probe.source, makers.join(" "));
        }
    }
    Ok(())
}
