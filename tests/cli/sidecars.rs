//! Finding a film's script among the files beside it.

use crate::harness::Scratch;
use frameaudit_core::document::Document;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::service::bulk::Results;

const SRT: &str = "1\n00:00:00,100 --> 00:00:00,900\nHello\n";

/// The script's name and the warnings, on which `audit` and `rescore` must agree.
fn audit_beside(files: &[(&str, &str)]) -> (Option<String>, String) {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 -f lavfi -i sine=d=1 film.mp4");
    files.iter().for_each(|(name, content)| scratch.write(name, content));
    let choice = |verdict: Verdict| (verdict.script.map(|script| script.name), verdict.warnings.join("\n"));
    let audited = choice(scratch.audit("film.mp4 --judge none"));
    let results = scratch.run("rescore . --judge none --max-cost 0 --out job --json").stdout;
    let rows = Results::from_json(results.as_bytes()).unwrap().results;
    let row = rows.iter().find(|row| row.film == "film.mp4").unwrap();
    let rescored = Verdict::from_json(&scratch.read(&format!("job/audits/{}/verdict.json", row.audit))).unwrap();
    assert_eq!(choice(rescored), audited);
    audited
}

#[test]
fn a_file_that_is_no_script_is_passed_over_by_name() {
    for content in [
        r#"{"version": 1, "title": "x"}"#,
        r#"{"version": "2.0", "title": "x"}"#,
        r#"{"title": "x"}"#,
        r#"{"scenes": [{"prompt": "A harbour at dawn"}]}"#,
        r#"{"segments": []}"#,
        "",
    ] {
        let (script, warnings) = audit_beside(&[("film.json", content), ("film.srt", SRT)]);
        assert!(script.as_deref() == Some("film.srt") && warnings.contains("film.json was passed over"), "{content}");
    }
    let (script, warnings) = audit_beside(&[("film.vtt", "WEBVTT\n\n")]);
    assert!(script.is_none() && warnings.contains("film.vtt was passed over"));
}

#[test]
fn a_script_may_have_a_language_or_the_films_extension_in_its_name() {
    for name in ["film.fr.srt", "film.pt-BR.SRT", "film.mp4.srt"] {
        assert_eq!(audit_beside(&[(name, SRT)]), (Some(name.into()), String::new()));
    }
    let (script, warnings) = audit_beside(&[("film.srt", SRT), ("film.fr.srt", SRT)]);
    assert!(script.as_deref() == Some("film.srt") && warnings.contains("film.fr.srt was not used"));
    let (script, warnings) = audit_beside(&[("film.de.srt", SRT), ("film.fr.srt", SRT)]);
    assert!(script.is_none() && warnings.contains("film.de.srt, film.fr.srt"));
    assert_eq!(audit_beside(&[("film.fr.srt", SRT), ("film.fr.mp4", "")]), (None, String::new()), "it is another's");
}

#[test]
fn a_broken_script_beside_the_film_is_refused() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 film.mp4");
    scratch.write("film.srt", SRT);
    scratch.write("film.json", r#"{"scenes": [{"start": 0, "end": 1}]}"#);
    scratch.run("audit film.mp4 --judge none").is_refused_with(&["film.json", "version"]);
}
