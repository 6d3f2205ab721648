//! Policy, accepted findings, and the comparison with the last render.

use crate::harness::{NONE, Scratch, defects};
use frameaudit_core::rule::Severity;
use frameaudit_core::verdict::Verdict;
use frameaudit_tests::films::{Film, Take};
use frameaudit_tests::tour::tour;

const AUDIT: &str = "film.mp4 --judge none";

/// Its last scene repeats its first.
fn repeating() -> Film {
    let mut film = tour("en", 2);
    film.takes.push(Take::new(film.takes[0].source.clone(), "And so we are back where we began."));
    film
}

#[test]
fn an_accepted_finding_follows_its_picture_and_warns_when_it_is_gone() {
    let (scratch, mut film) = (Scratch::new(), repeating());
    film.render(&scratch.path("film.mp4"));
    assert!(!scratch.audit(AUDIT).passed);
    scratch.run("accept out 2 --reason x").is_refused_with(&["1 findings"]);
    assert_eq!(scratch.run_with(&["accept", "out", "1", "--reason", "A \"bookend\""]).code, 0);

    film.takes.insert(1, tour("en", 3).takes.remove(2));
    film.render(&scratch.path("film.mp4"));
    let moved = scratch.audit(AUDIT);
    assert_eq!(
        (moved.score, moved.passed, moved.findings[0].accepted.as_deref()),
        (Some(100), true, Some("A \"bookend\""))
    );
    assert_eq!(moved.changes.unwrap().fixed, [], "accepted is not fixed");

    film.takes[3].source = film.takes[1].source.clone();
    film.render(&scratch.path("film.mp4"));
    let other = scratch.audit(AUDIT);
    assert!(defects(&other) == ["repeated_shot@scene-4"] && other.warnings[0].contains("no longer matches"));
}

#[test]
fn findings_are_new_fixed_still_there_or_not_checked() {
    let (scratch, mut film) = (Scratch::new(), repeating());
    let counts = |verdict: &Verdict| {
        let changes = verdict.changes.as_ref().unwrap();
        ([&changes.new, &changes.fixed, &changes.still_there, &changes.not_checked].map(Vec::len), verdict.passed)
    };
    let audit = |film: &Film, options: &str| {
        film.render(&scratch.path("film.mp4"));
        scratch.audit(&format!("{AUDIT} --fail-on-new {options}"))
    };
    assert!(!audit(&film, "").passed, "with no earlier render, every finding is new");
    film.takes[0].narration += " It is very tall, and it is rather old as well.";
    film.takes[1].silent = true;
    assert_eq!(counts(&audit(&film, "")), ([1, 0, 1, 0], false));
    assert_eq!(counts(&audit(&film, "--no-script")), ([0, 0, 1, 1], true));
    assert_eq!(counts(&audit(&film, "")), ([0, 0, 2, 0], true));
    film.takes[1].silent = false;
    assert_eq!(counts(&audit(&film, "")), ([0, 1, 1, 0], true));
}

#[test]
fn the_config_sets_points_cards_and_language() {
    let scratch = Scratch::new();
    let last = repeating().render(&scratch.path("film.mp4")).script.scenes[2].span();
    let audit = |config: &str| {
        scratch.write("frameaudit.toml", format!("judge = \"none\"\n{config}"));
        scratch.audit("film.mp4")
    };
    let lenient = audit("language = \"de\"\n[rules.repeated_shot]\nseverity = \"warning\"\npoints = 4");
    assert_eq!((lenient.score, lenient.passed, lenient.findings[0].severity), (Some(96), true, Severity::Warning));
    assert_eq!(lenient.findings[0].message, "Szene 3 zeigt dieselbe Einstellung wie Szene 1.");
    assert!(String::from_utf8(scratch.read("out/report.html")).unwrap().contains("Wiederholte Einstellung"));
    assert_eq!(defects(&audit(&format!("[renderer]\noutro = {}", last.length().seconds()))), NONE);
}

#[test]
fn declared_subtitles_and_safe_zone_are_held_to() {
    let (scratch, mut film) = (Scratch::new(), tour("en", 1));
    let audit = |film: &Film, renderer: &str| {
        film.render(&scratch.path("film.mp4"));
        scratch.write("frameaudit.toml", format!("[renderer]\n{renderer}"));
        defects(&scratch.audit("film.mp4"))
    };
    assert_eq!(audit(&film, "safe_margin = 5"), NONE);
    assert_eq!(audit(&film, "safe_margin = 15"), ["subtitle_cut_off@scene-1"]);
    film.takes[0].label = Some(("tours.example".into(), 0.2));
    assert_eq!(audit(&film, "watermark = \"tours.example\""), NONE);
    film.takes[0].label = None;
    film.takes[0].redraw = |_| String::new();
    assert_eq!(audit(&film, "subtitles = \"burnt_in\""), ["subtitle_missing@scene-1"]);
}

/// A film of 8 s that is black whenever `when` holds.
fn render_blank(scratch: &Scratch, when: &str) {
    scratch.ffmpeg(&format!("-y -f lavfi -i testsrc2=s=160x90:d=8,drawbox=t=fill:enable='{when}' film.mp4"));
}

#[test]
fn a_retry_does_not_make_a_new_finding_old() {
    let scratch = Scratch::new();
    let passes = || scratch.audit(&format!("{AUDIT} --fail-on-new")).passed;
    render_blank(&scratch, "gt(t,7)");
    assert!(!passes() && !passes(), "also with no earlier render");
    render_blank(&scratch, "0");
    assert!(passes());
    for (when, is_mended) in [("gt(t,7)", false), ("gt(t,7)", false), ("gt(t,6.8)", false), ("0", true)] {
        render_blank(&scratch, when);
        assert_eq!(passes(), is_mended, "{when}");
    }
}

#[test]
fn a_findings_id_outlasts_its_number_and_accept_finds_the_config_above() {
    let scratch = Scratch::new();
    render_blank(&scratch, "gt(t,7)");
    scratch.write(
        "film.json",
        r#"{"version": 1, "scenes": [{"start": 0, "end": 4}, {"start": 4, "end": 8, "narration": "End."}]}"#,
    );
    let blanks = || scratch.audit(AUDIT).findings.into_iter().filter(|finding| finding.rule.name() == "blank_picture");
    let id = blanks().next().unwrap().id;
    render_blank(&scratch, "lt(t,1)+gt(t,7)");
    assert_eq!(blanks().position(|finding| finding.id == id), Some(1));

    for placeholder in ["…", "TODO", "<your reason>", " "] {
        scratch.run_with(&["accept", "out", &id, "--reason", placeholder]).is_refused_with(&["is only a placeholder"]);
    }
    scratch.run("accept out blank_picture-000000 --reason Meant").is_refused_with(&[&id]);
    scratch.write("frameaudit.toml", "fail_under = 5");
    let in_results =
        |arguments: &[&str]| scratch.command(arguments).current_dir(scratch.path("out/frames")).output().unwrap();
    assert!(in_results(&["accept", "..", &id, "--reason", "An end card"]).status.success());
    assert_eq!(blanks().find(|finding| finding.id == id).unwrap().accepted.as_deref(), Some("An end card"));
    let elsewhere = in_results(&["audit", "../../film.mp4", "--judge=none", "--out=other", "--json"]).stdout;
    assert!(String::from_utf8(elsewhere).unwrap().contains("\"fail_under\": 80"), "no other command walks up");
}

#[test]
fn every_output_gives_the_reason_and_the_coverage() {
    let scratch = Scratch::new();
    scratch.write("film.vtt", "WEBVTT");
    let outputs = |options: &str| {
        let printed = scratch.run(&format!("audit {AUDIT} --out out --junit a.xml --markdown a.md {options}")).stdout;
        [printed, scratch.text("out/report.html"), scratch.text("a.xml"), scratch.text("a.md").replace('\\', "")]
    };
    for (when, config, options, reason) in [
        ("0", "", "", "Nothing that was checked fails it, but much was not verified: its text was not read."),
        ("gt(t,7)", "", "--fail-under 5", "An error fails a film whatever its score"),
        ("gt(t,7)", "", "--fail-on-new", "It passes only because none of the defects that would fail it is new."),
        ("gt(t,7)", "[rules.blank_picture]\nseverity = 'warning'", "--fail-under 99", "is under the pass mark of 99."),
        ("0", "", "--require voice_missing", "A required rule was not checked"),
    ] {
        render_blank(&scratch, when);
        scratch.write("frameaudit.toml", config);
        for output in outputs(options) {
            assert!(output.contains(reason) && output.contains("of 28 rules checked · voice not heard"), "{output}");
            assert!(output.contains("emark"), "the empty sidecar gives a remark: {output}");
        }
        assert!(scratch.text("out/verdict.json").contains(reason));
    }
}

#[test]
fn an_accepted_finding_holds_for_one_film_at_about_its_size() {
    let scratch = Scratch::new();
    let films = ["home.mp4", "out/fr/home.mp4", "out/de/home.mp4"];
    let render = |film: &str, when: &str| {
        render_blank(&scratch, when);
        scratch.write(film, scratch.read("film.mp4"));
    };
    let passing = || films.map(|film| scratch.audit(&format!("{film} --judge none")).passed);
    films.iter().for_each(|film| render(film, "between(t,3,3.9)"));
    scratch.write("frameaudit.toml", "judge = 'none'\n[[film]]\npath = 'out/*/home.mp4'");
    assert_eq!(scratch.audit("home.mp4").findings.len(), 1);
    assert_eq!(scratch.run("accept out 1 --reason Pause").code, 0);
    assert_eq!(passing(), [true, false, false]);
    assert_eq!([scratch.run("run").code, scratch.run("accept audits/fr-home 1 --reason Pause").code], [1, 0]);
    assert_eq!(passing(), [true, true, false]);
    render(films[0], "between(t,5,6)");
    render(films[1], "between(t,3,6)");
    assert_eq!(passing(), [true, false, false]);
}

#[test]
fn a_verdict_and_accepted_findings_with_no_size_go_on_and_hide_no_worse_film() {
    let scratch = Scratch::new();
    let restore = |name: &str| {
        let sample = format!("{}/tests/samples/reviewed/{name}", env!("CARGO_MANIFEST_DIR"));
        scratch.write(name, std::fs::read(sample).unwrap());
    };
    ["home.mp4", "verdict.json"].into_iter().for_each(restore);
    scratch.write("de/.keep", "");
    let clipping = "-f lavfi -i sine=d=7 -af volume=30dB:precision=fixed,adelay=500";
    scratch.ffmpeg(&format!("-f lavfi -i color=black:s=128x72:d=8 {clipping} de/home.mp4"));

    let compared = |film: &str| scratch.audit(&format!("{film} --judge none --baseline verdict.json")).changes.unwrap();
    let (same, worse) = (compared("home.mp4"), compared("de/home.mp4"));
    assert_eq!([&same.still_there, &same.new, &worse.still_there, &worse.new].map(Vec::len), [2, 0, 0, 2]);

    restore("frameaudit-accepted.toml");
    let left = |film: &str| scratch.audit(&format!("{film} --judge none")).defects().count();
    assert_eq!([left("home.mp4"), left("de/home.mp4")], [0, 2]);
}
