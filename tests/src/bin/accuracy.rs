//! Renders clean films and films with one planted defect, audits them, and prints what was found for each rule.
//! The arguments are frameaudit, the number of rounds, and any options for `audit`.

use frameaudit_core::document::Document;
use frameaudit_core::rules::Rule;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use frameaudit_tests::defects::{PAN, render_with};
use frameaudit_tests::films::{Film, Style};
use frameaudit_tests::tour::{LANGUAGES, tour};
use std::collections::BTreeMap;

fn any_film(random: &mut fastrand::Rng) -> Film {
    let mut film = tour(random.choice(LANGUAGES).unwrap(), 6);
    random.shuffle(&mut film.takes);
    film.takes.truncate(4);
    film.takes.iter_mut().filter(|_| random.bool()).for_each(|take| take.filters = PAN.into());
    (film.size, film.foot, film.words_per_cue) =
        random.choice([((960, 540), 0.92, 7), ((540, 960), 0.6, 3), ((720, 720), 0.85, 5)]).unwrap();
    film.style = random.choice([Style::Outlined, Style::Boxed, Style::Karaoke]).unwrap();
    film.font = random.choice(["DejaVu Sans", "Liberation Sans", "Liberation Serif"]).unwrap();
    film.transition = random.choice([None, None, Some("fade"), Some("fadeblack")]).unwrap();
    film
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (rounds, folder): (usize, _) = (arguments[1].parse().unwrap(), tempfile::tempdir().unwrap());
    let (path, mut random) = (folder.path().join("film.mp4"), fastrand::Rng::with_seed(2026));
    let audit = || {
        let output = std::process::Command::new(&arguments[0])
            .arg("audit")
            .arg(&path)
            .arg("--json")
            .args(&arguments[2..])
            .output();
        Verdict::from_json(&output.unwrap().stdout).unwrap()
    };
    // Found, and false alarms.
    let mut counts: BTreeMap<Rule, [usize; 2]> = BTreeMap::new();
    for round in 0..rounds {
        for planted in Rule::ALL.map(Some).into_iter().chain([None; 4]) {
            let film = any_film(&mut random);
            let span = planted.map(|rule| render_with(rule, round, film.clone(), &path).1);
            if span.is_none() {
                film.render(&path);
            }
            let verdict = audit();
            // One defect may well trip a second rule, so only findings away from it are false.
            let (at, away): (Vec<_>, Vec<_>) = verdict
                .defects()
                .partition(|finding| span.is_some_and(|span| span.overlap(finding.span()) > Time::ZERO));
            away.iter().for_each(|finding| counts.entry(finding.rule).or_default()[1] += 1);
            if let Some(rule) = planted {
                counts.entry(rule).or_default()[0] += usize::from(at.iter().any(|finding| finding.rule == rule));
            }
        }
    }
    println!("| Rule | Found | False alarms in {} films |\n| --- | --- | --- |", rounds * (Rule::ALL.len() + 4));
    for (rule, [found, false_alarms]) in counts {
        println!("| `{}` | {found} of {rounds} | {false_alarms} |", rule.name());
    }
}
