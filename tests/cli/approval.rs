//! Approving a render, and what later audits list.

use crate::harness::Scratch;
use frameaudit_core::document::Document;
use frameaudit_core::verdict::Verdict;
use frameaudit_tests::films::{Film, Source};
use frameaudit_tests::tour::spoken_tour;

/// Two photos around a card.
pub fn advert(price: &str) -> Film {
    let mut film = spoken_tour(3);
    film.takes[1].source = Source::Slide(format!("From {price} a day"));
    film
}

fn listed(verdict: &Verdict) -> Vec<String> {
    let differences = verdict.differences.as_ref().expect("it has an approval").iter();
    differences.map(|own| format!("{}@{}", own.kind.name(), verdict.frame(&own.frames[0]).unwrap().scene)).collect()
}

#[test]
fn only_what_has_changed_since_the_approved_render_is_listed() {
    let scratch = Scratch::new();
    let first = advert("$49").render(&scratch.path("film.mp4")).script;
    assert_eq!(scratch.audit("film.mp4").differences, None);
    assert_eq!(scratch.run("approve out").code, 0);
    std::fs::remove_dir_all(scratch.path("out")).unwrap();
    std::fs::rename(scratch.path("film.mp4"), scratch.path("old.mp4")).unwrap();

    scratch.ffmpeg("-i old.mp4 -vf scale=720:-2,fps=30 -crf 30 -ac 2 film.mp4");
    let copy = scratch.audit("film.mp4 --fail-on-change");
    assert!(copy.passed && listed(&copy).is_empty(), "{:?}", copy.differences);

    advert("$0").render(&scratch.path("film.mp4"));
    let repriced = scratch.audit("film.mp4");
    let difference = &repriced.listed_differences()[0];
    assert_eq!((listed(&repriced), repriced.exit_code()), (vec!["text@scene-2".to_owned()], 0));
    assert_eq!([&difference.before, &difference.after], ["From $49 a day", "From $0 a day"]);
    assert!(difference.span().share_in(first.scenes[1].span()) > 0.9 && difference.before_thumbnail.is_some());
    let gated = scratch.run("audit film.mp4 --fail-on-change --junit junit.xml --markdown summary.md");
    assert_eq!(gated.code, 1);
    for text in [gated.stdout, scratch.text("summary.md"), scratch.text("junit.xml")] {
        assert!(text.contains("“From $49 a day” → “From $0 a day”") && !text.contains('\\'), "{text}");
    }

    let mut longer = advert("$49");
    longer.takes.insert(1, spoken_tour(4).takes.remove(3));
    longer.render(&scratch.path("film.mp4"));
    assert_eq!(listed(&scratch.audit("film.mp4")), ["timing@scene-2"]);
}

#[test]
fn run_says_which_films_are_unchanged_and_the_config_can_fail_the_others() {
    let scratch = Scratch::new();
    scratch.write("site/frameaudit.toml", "judge = 'none'\nfail_on_change = true\n[[film]]\npath = 'out/*/home.mp4'");
    for language in ["de", "en", "fr"] {
        scratch.write(&format!("site/out/{language}/.keep"), "");
        scratch.ffmpeg(&format!("-f lavfi -i testsrc2=s=320x180:d=3 site/out/{language}/home.mp4"));
    }
    assert_eq!(scratch.run("run site/frameaudit.toml").code, 0);
    assert_eq!(["en", "fr"].map(|language| scratch.run(&format!("approve site/audits/{language}-home")).code), [0, 0]);
    assert!(scratch.path("site/frameaudit-approved/out/fr/home.mp4.json").is_file());

    scratch.ffmpeg("-f lavfi -i testsrc2=s=320x180:d=3,drawbox=280:150:20:20:white:fill site/out/fr/home.mp4");
    let ran = scratch.run("run site/frameaudit.toml --markdown summary.md --junit junit.xml");
    let ends: Vec<&str> =
        ran.stdout.lines().rev().skip(2).take(3).map(|row| row.rsplit("  ").next().unwrap().trim()).collect();
    assert_eq!((ran.code, ends), (1, vec!["1", "unchanged", "not approved"]), "{}", ran.stdout);
    for file in ["summary.md", "junit.xml", "site/audits/index.html"] {
        assert_eq!(scratch.text(file).matches("Unchanged since it was approved").count(), 1, "{file}");
    }
}

#[test]
fn an_approval_that_cannot_be_used_is_refused_by_name_and_none_replaces_another_file() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc2=s=320x180:d=2 film.mp4");
    let mut verdict = scratch.audit("film.mp4 --judge none");
    assert_eq!(scratch.run("approve out --out kept.json").code, 0);
    let kept = scratch.text("kept.json");
    scratch.write("kept.json", format!("\u{feff}{}", kept.replace('\n', "\r\n")));
    assert_eq!(scratch.audit("film.mp4 --judge none --approved kept.json").differences, Some(Vec::new()));

    for (content, cause) in [
        (kept[..kept.len() / 2].to_owned(), "not a valid record"),
        (kept.replacen("\"version\":1", "\"version\":9", 1), "upgrade frameaudit"),
        (kept.replacen("\"times\":[", "\"times\":[0,", 1), "wrong size"),
        (kept.replacen("\"duration\":", "\"duration\":99999", 1), "not those of any film"),
    ] {
        scratch.write("bad.json", content);
        scratch.run("audit film.mp4 --judge none --approved bad.json").is_refused_with(&["bad.json", cause]);
    }
    scratch.run("audit film.mp4 --judge none --approved absent.json").is_refused_with(&["absent.json"]);
    scratch.run("approve out --out film.mp4").is_refused_with(&["film.mp4", "will not replace"]);
    verdict.record = None;
    scratch.write("out/verdict.json", verdict.to_json());
    scratch.run("approve out").is_refused_with(&["verdict.json", "audit the film again"]);
}
