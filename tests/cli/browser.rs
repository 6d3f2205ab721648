//! The report, the index, the re-score page and the web component, in headless Chromium.

use crate::chromium::{WIDTHS, probe, probe_under};
use crate::harness::Scratch;
use axum::http::{StatusCode, Uri};
use frameaudit_core::document::Document;
use frameaudit_core::rule::Rule;
use frameaudit_core::verdict::{ScoredFrame, Verdict};
use frameaudit_tests::films::Take;
use frameaudit_tests::server::Server;
use frameaudit_tests::tour::spoken_tour;
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const MARKUP: &str = "<img src=x onerror=window.ran=1>";
const REPORT: &str = "audits/it's a film/report.html";

/// One film with a repeat and, in the same scene, a label under its subtitles. Its name and its script hold markup.
static SITE: LazyLock<(Scratch, Verdict)> = LazyLock::new(|| {
    let (scratch, mut film) = (Scratch::new(), spoken_tour(3));
    film.takes[2] = Take { source: film.takes[0].source.clone(), ..film.takes[2].clone() };
    film.takes[2].label = Some(("Archive 1987, tape 4".into(), 0.2));
    film.render(&scratch.path("film.mp4"));
    scratch.write(&format!("films/name {MARKUP}.mp4"), scratch.read("film.mp4"));
    let script = scratch.text("film.json").replace("scene-1", &format!("scene {MARKUP}"));
    scratch.write(&format!("films/name {MARKUP}.json"), script);
    scratch.write("frameaudit.toml", format!("[[film]]\nname = \"it's a film\"\npath = 'films/name {MARKUP}.mp4'"));
    assert_eq!(scratch.run("run").code, 1);
    let verdict = Verdict::from_json(&scratch.read("audits/it's a film/verdict.json")).unwrap();
    (scratch, verdict)
});

/// A copy of the site, so that tests may change it.
fn site() -> (Scratch, &'static Verdict) {
    let scratch = Scratch::new();
    assert!(Command::new("cp").arg("-R").arg(SITE.0.root().join(".")).arg(scratch.root()).status().unwrap().success());
    (scratch, &SITE.1)
}

fn proof(verdict: &Verdict) -> &ScoredFrame {
    let finding = verdict.findings.iter().find(|finding| finding.rule == Rule::TextUnderSubtitle).unwrap();
    verdict.frame(&finding.frames[0]).unwrap()
}

#[track_caller]
pub fn assert_shows(page: &Value, texts: &[&str]) {
    for text in texts {
        assert!(page["text"].as_str().unwrap().contains(text), "`{text}` is not in {}", page["text"]);
    }
}

#[test]
fn the_report_can_be_used_wide_and_narrow() {
    let (scratch, verdict) = site();
    for width in WIDTHS {
        let page = probe(&scratch, REPORT, width, "report");
        assert!((page["time"].as_f64().unwrap() - proof(verdict).time.seconds()).abs() < 0.02, "{page}");
        let cited: usize = verdict.findings.iter().map(|finding| finding.frames.len()).sum();
        let expected = json!({
            "hasOwnControls": false, "isTransportOverFilm": false, "marks": verdict.findings.len(), "hiddenMarks": 0,
            "areShowingsSideBySide": true, "isFocusHidden": false, "isEnlargedInView": true, "isEnlargedWithBox": true,
            "citedFrames": cited, "lanes": [verdict.captions.len(), verdict.speech.len()], "back": "../index.html",
        });
        for (name, value) in expected.as_object().unwrap() {
            assert_eq!(&page[name], value, "{name} at {width} pixels");
        }
        let (name, scene) = (format!("name {MARKUP}"), format!("scene {MARKUP}"));
        assert_shows(
            &page,
            &[&name, &scene, &verdict.reason, "voice heard", &verdict.captions[0].text, &verdict.speech[0].text],
        );
    }
}

#[test]
fn a_film_that_cannot_be_played_is_said_so_and_a_click_shows_the_frame() {
    let (scratch, verdict) = site();
    scratch.write(&format!("films/name {MARKUP}.mp4"), "no film");
    let page = probe(&scratch, REPORT, WIDTHS[0], "unplayable");
    assert_eq!(page["still"], proof(verdict).image);
    assert_shows(&page, &["cannot play"]);
}

#[test]
fn the_index_and_the_rescore_page_give_the_reason_and_the_coverage() {
    let (scratch, verdict) = site();
    let film = format!("films/name {MARKUP}.mp4");
    scratch.write("lenient.toml", "[rules.repeated_shot]\nseverity = 'note'");
    assert_eq!(scratch.run_with(&["audit", &film, "--judge=none", "--config=lenient.toml"]).code, 0);
    assert_eq!(scratch.run("rescore films --judge none --out job").code, 0);
    for width in WIDTHS {
        let index = probe(&scratch, "audits/index.html", width, "page");
        assert_shows(&index, &[&verdict.reason, "rules checked", "cues read"]);
        assert_eq!(index["links"], json!(["it%27s%20a%20film/report.html"]));
        let results = probe(&scratch, "job/rescore.html", width, "page");
        assert_shows(
            &results,
            &[MARKUP, "passed → failed", "No longer passing: 1", "rules checked", "voice not heard"],
        );
        assert!(scratch.path("job").join(results["links"][0].as_str().unwrap()).is_file());
    }
}

/// From a folder that has nothing to do with the site, with `typed` as the answer to any question.
pub fn paste(command: &Value, typed: &str) {
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_frameaudit")).parent().unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", command.as_str().unwrap()]).env("PATH", programs).current_dir(elsewhere.path());
    let mut shell = shell.stdin(Stdio::piped()).spawn().unwrap();
    // A command that asks nothing may have ended already.
    let _ = shell.stdin.take().unwrap().write_all(typed.as_bytes());
    assert!(shell.wait().unwrap().success(), "{command}");
}

#[test]
fn the_accept_command_works_exactly_as_the_page_prints_it() {
    let (scratch, _) = site();
    let accepted = || {
        scratch.run("run --judge none");
        let verdict = Verdict::from_json(&scratch.read("audits/it's a film/verdict.json")).unwrap();
        std::fs::remove_file(scratch.path("frameaudit-accepted.toml")).unwrap();
        scratch.run("run --judge none");
        verdict.findings[0].accepted.clone()
    };
    // This report has been copied here from the folder where it was written.
    paste(&probe(&scratch, REPORT, WIDTHS[0], "accept")["copied"], "");
    assert_eq!(accepted().as_deref(), Some("It's the $HOME shot"));
    paste(&probe(&scratch, REPORT, WIDTHS[0], "accept")["asItStands"], "A bookend\n");
    assert_eq!(accepted().as_deref(), Some("A bookend"));
}

#[test]
fn the_web_component_seeks_the_pages_own_video_and_shows_the_frame() {
    let (scratch, verdict) = site();
    let mut verdict = verdict.clone();
    verdict.findings.truncate(2);
    verdict.findings[1].message = MARKUP.into();
    let link = |frame: &ScoredFrame| (frame.id.clone(), json!(format!("frames/{}.jpg", frame.id)));
    let frames: serde_json::Map<_, _> = verdict.frames.iter().map(link).collect();
    scratch.write("audit.json", json!({"state": "done", "verdict": verdict, "links": {"frames": frames}}).to_string());
    std::fs::rename(scratch.path("audits/it's a film/frames"), scratch.path("frames")).unwrap();
    scratch.write("frameaudit-verdict.js", include_str!("../../web/frameaudit-verdict.js"));
    // A browser seeks only in a film that is served in ranges, or is a blob.
    let film =
        r#"<script type="module">player.src = URL.createObjectURL(await (await fetch("film.mp4")).blob());</script>"#;
    scratch.write("example.html", include_str!("../../web/example.html").replace(r#" src="film.mp4""#, "") + film);

    let root = scratch.root().to_owned();
    let server = Server::start(axum::Router::new().fallback(async move |uri: Uri| {
        let kind = if uri.path().ends_with(".js") { "text/javascript" } else { "text/html; charset=utf-8" };
        let content = std::fs::read(root.join(&uri.path()[1..])).map_err(|_| StatusCode::NOT_FOUND);
        content.map(|content| ([("content-type", kind)], content))
    }));
    let page = probe_under(&server.url, &scratch, "example.html", WIDTHS[1], "component");
    let frame = verdict.frame(verdict.findings[1].plainest_frame().unwrap()).unwrap();
    assert!((page["time"].as_f64().unwrap() - frame.time.seconds()).abs() < 0.02, "{page}");
    assert_eq!((&page["image"], &page["waiting"]), (&json!(frame.image), &json!("The film is being audited.")));
    let shown = page["shown"].to_string();
    assert!(shown.contains(&format!("{} · not passed", verdict.score.unwrap())) && shown.contains(MARKUP), "{shown}");
}
