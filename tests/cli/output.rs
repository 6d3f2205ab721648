//! What an audit prints and writes.

use crate::harness::Scratch;
use frameaudit_core::rule::Rule;
use frameaudit_engine::out_folder::OutFolder;
use frameaudit_engine::unnamed_store::UnnamedStore;
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn names_and_narration_stay_text() {
    let scratch = Scratch::new();
    let film = "-a <b>&\u{1b}[31m é:#1.mp4";
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 -f lavfi -i sine=d=1 film.mp4");
    std::fs::rename(scratch.path("film.mp4"), scratch.path(film)).unwrap();
    scratch.write(
        "script.json",
        json!({"version": 1, "scenes": [{"start": 0, "end": 1, "narration": "<script>alert(1)</script>"}]}).to_string(),
    );
    let ran = scratch.run_with(&["audit", "--judge", "none", "--script", "script.json", "--", film]);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert!(!(ran.stdout + &ran.stderr).contains('\u{1b}'));
    let report = String::from_utf8(scratch.read(&film.replace(".mp4", ".audit/report.html"))).unwrap();
    assert!(report.contains("alert(1)") && !report.contains("<script>alert") && !report.contains("<b>&"));
    assert!(report.contains("src=\"../-a%20%3Cb%3E%26%1B%5B31m%20%C3%A9%3A%231.mp4\""));
}

#[test]
fn a_new_audit_replaces_the_old_one_and_nothing_else() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc2=d=40:r=10 long.mp4 -t 1 short.mp4");
    scratch.write("out/frames/mine.jpg", "mine");
    assert!(scratch.audit("long.mp4 --judge none").frames.len() > 1);
    scratch.audit("short.mp4 --judge none");
    let mut left: Vec<_> =
        std::fs::read_dir(scratch.path("out/frames")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, ["f01.jpg", "mine.jpg"]);
}

#[test]
fn every_rule_is_explained() {
    let scratch = Scratch::new();
    for rule in Rule::ALL {
        assert!(scratch.run(&format!("explain {}", rule.name())).stdout.contains(rule.definition().how));
        assert!(include_str!("../../docs/rules.md").contains(&format!("`{}`", rule.name())));
        assert_eq!(json!(rule), rule.name());
    }
    scratch.run("explain repeat").is_refused_with(&["repeated_shot"]);
}

#[test]
fn bidi_and_control_characters_are_taken_out_of_pages_and_escaped_in_json() {
    let scratch = Scratch::new();
    let film = "a\u{202e}4pm\u{9b}\u{7}.mp4";
    scratch.write("films/.keep", "");
    scratch.ffmpeg(&format!("-f lavfi -i testsrc=d=1 films/{film}"));
    scratch.write(
        "frameaudit.toml",
        format!("judge = 'none'\n[[film]]\nname = \"b\\u202e\"\npath = {}", json!(format!("films/{film}"))),
    );
    let mut texts =
        vec![scratch.run("run --json").stdout, scratch.run("rescore films --max-cost 0 --out job --json").stdout];
    assert_eq!(scratch.audit(&format!("films/{film}")).film.name, film, "JSON keeps its values");
    let files = ["out/verdict.json", "out/report.html", "audits/index.html", "job/rescore.html", "job/rescore.csv"];
    texts.extend(files.map(|file| scratch.text(file)));
    for text in texts {
        assert!(!text.is_empty() && !text.contains(['\u{202e}', '\u{9b}', '\u{7}']), "{text}");
    }
}

#[test]
fn a_users_own_file_is_never_replaced() {
    let audit = "audit film.mp4 --out out";
    let rescore = "rescore . --max-cost 0 --out out";
    for (command, file) in [
        (audit, "manifest.json"),
        (audit, "verdict.json"),
        (audit, "report.html"),
        (audit, "frames/f01.jpg"),
        ("run --out out", "index.html"),
        (rescore, "rescore.csv"),
    ] {
        let scratch = Scratch::new();
        scratch.ffmpeg("-f lavfi -i testsrc=d=1 film.mp4");
        scratch.write("frameaudit.toml", "judge = 'none'\n[[film]]\nname = 'film'\npath = 'film.mp4'");
        let (path, own) = (format!("out/{file}"), r#"{"version": 1, "name": "my site"}"#);
        scratch.write(&path, own);
        scratch.run(command).is_refused_with(&[file, "will not replace"]);
        assert_eq!(scratch.text(&path), own);
        std::fs::remove_file(scratch.path(&path)).unwrap();
        assert_eq!([scratch.run(command).code, scratch.run(command).code], [0, 0]);
    }
}

#[tokio::test]
async fn an_audit_waits_for_another_in_its_folder() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 film.mp4");
    let other = OutFolder::open(&scratch.path("out"), || ()).await.unwrap();
    let mut command = scratch.command(&["audit", "film.mp4", "--judge", "none", "--out", "out"]);
    let mut audit = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(audit.stderr.take().unwrap()).lines();
    assert!(messages.any(|line| line.unwrap().contains("waiting for another audit")));
    assert!(!scratch.path("out/verdict.json").exists());
    drop(other);
    assert!(audit.wait().unwrap().success());
}

#[tokio::test]
async fn an_audit_that_cannot_be_written_whole_leaves_the_last_one_whole() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc2=d=20:r=10 film.mp4");
    let verdict = scratch.audit("film.mp4 --judge none");
    let stored = || ["out/verdict.json", "out/manifest.json", "out/frames/f01.jpg"].map(|file| scratch.read(file));
    let before = stored();
    // Only the first frame can be copied, as on a disk that is then full.
    let images = UnnamedStore::new().unwrap();
    images.write("frames/f01.jpg", b"another picture").unwrap();
    let out = OutFolder::open(&scratch.path("out"), || ()).await.unwrap();
    assert!(out.publish(&verdict, None, &images, &Default::default()).is_err());
    assert_eq!(stored(), before);
}

#[test]
fn a_required_rule_that_was_not_checked_keeps_a_film_from_passing() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 film.mp4 -vf drawbox=t=fill black.mp4");
    assert!(scratch.audit("film.mp4 --judge none --require blank_picture").passed);
    let verdict = scratch.audit("film.mp4 --judge none --require blank_picture,subtitle_wrong");
    assert_eq!((verdict.exit_code(), verdict.required_unchecked), (3, vec![Rule::SubtitleWrong]));
    scratch.write("frameaudit.toml", "require = ['voice_mismatch']");
    let ran = scratch.run("audit film.mp4 --judge none");
    assert!(ran.code == 3 && ran.stdout.contains("voice_mismatch is required"));
    assert_eq!(scratch.audit("black.mp4 --judge none").exit_code(), 1);
    scratch.run("audit film.mp4 --require subtitles").is_refused_with(&["no such rule"]);
}
