//! Audits labelled films, and prints what was found for each rule. The arguments are frameaudit, the films, and any
//! options for `audit`. The films are a folder with a `labels.json`, or a number of rounds of films to render.

use frameaudit_core::document::Document;
use frameaudit_core::rule::Rule;
use frameaudit_core::verdict::Verdict;
use frameaudit_tests::defects::{PAN, render_with};
use frameaudit_tests::films::{Film, Style};
use frameaudit_tests::labels::{Absent, All, Defect, Label, Tally};
use frameaudit_tests::tour::{LANGUAGES, spoken_tour, tour};
use std::path::Path;
use std::process::{Command, ExitCode};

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

/// In each round, one film with each rule's defect and four with none.
fn render(rounds: usize, folder: &Path) -> Vec<Label> {
    let mut random = fastrand::Rng::with_seed(2026);
    let mut labels = Vec::new();
    for round in 0..rounds {
        // A damaged film breaks several other rules as well.
        let rules = Rule::ALL.into_iter().filter(|rule| *rule != Rule::FilmDamaged);
        for planted in rules.map(Some).chain([None; 4]) {
            let mut film = any_film(&mut random);
            // The other films' voice is too robotic to be quoted.
            if planted == Some(Rule::VoiceMismatch) {
                (film.language, film.takes) = ("en", spoken_tour(4).takes);
            }
            let (name, script) = (format!("{}.mp4", labels.len()), Some(format!("{}.json", labels.len())));
            let expect = if let Some(rule) = planted {
                let (_, span) = render_with(rule, round, film, &folder.join(&name));
                vec![Defect { rule, start: span.start, end: span.end }]
            } else {
                film.render(&folder.join(&name));
                Vec::new()
            };
            labels.push(Label { film: name, script, expect, absent: Absent::Every(All::All) });
        }
    }
    labels
}

fn read_labels(folder: &Path) -> Result<Vec<Label>, String> {
    let path = folder.join("labels.json");
    let bytes = std::fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    serde_json::from_slice(&bytes).map_err(|error| format!("{}: {error}", path.display()))
}

fn measure(frameaudit: &str, films: &str, options: &[String]) -> Result<Tally, String> {
    let scratch = tempfile::tempdir().map_err(|error| error.to_string())?;
    let (folder, labels) = match films.parse() {
        Ok(rounds) => (scratch.path(), render(rounds, scratch.path())),
        Err(_) => (Path::new(films), read_labels(Path::new(films))?),
    };
    let mut tally = Tally::default();
    for label in &labels {
        let mut audit = Command::new(frameaudit);
        audit.arg("audit").arg(folder.join(&label.film)).arg("--json").arg("--out").arg(scratch.path().join("out"));
        match &label.script {
            Some(script) => audit.arg("--script").arg(folder.join(script)),
            None => audit.arg("--no-script"),
        };
        let output = audit.args(options).output().map_err(|error| format!("{frameaudit}: {error}"))?;
        let verdict = Verdict::from_json(&output.stdout)
            .map_err(|_| format!("{} has no verdict: {}", label.film, String::from_utf8_lossy(&output.stderr)))?;
        let findings: Vec<Defect> =
            verdict.defects().map(|found| Defect { rule: found.rule, start: found.start, end: found.end }).collect();
        tally.add(label, &findings);
    }
    Ok(tally)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let measured = match &arguments[..] {
        [frameaudit, films, options @ ..] => measure(frameaudit, films, options),
        _ => Err("usage: accuracy FRAMEAUDIT FOLDER|ROUNDS [OPTION…]".to_owned()),
    };
    match measured {
        Ok(tally) => println!("{}", tally.table()),
        Err(cause) => {
            eprintln!("{cause}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
