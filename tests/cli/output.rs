//! What an audit prints and writes.

use crate::harness::Scratch;
use frameaudit_core::rule::Rule;
use serde_json::json;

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
