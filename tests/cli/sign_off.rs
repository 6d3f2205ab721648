//! What a producer needs of a report to sign a film off, in headless Chromium.

use crate::approval::advert;
use crate::browser::{assert_shows, paste};
use crate::chromium::{WIDTHS, probe};
use crate::harness::Scratch;
use frameaudit_core::rule::Rule;
use frameaudit_tests::films::Source;
use frameaudit_tests::tour::spoken_tour;
use serde_json::{Value, json};

const REPORT: &str = "out/report.html";

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[test]
fn a_film_that_was_hardly_verified_is_not_green_and_its_first_screen_has_all_that_a_glance_needs() {
    let scratch = Scratch::new();
    spoken_tour(4).render(&scratch.path("whole.mp4"));
    // Speech that is played backwards is still speech.
    scratch.ffmpeg("-i whole.mp4 -c:v copy -af atrim=0:4,areverse film.mp4");
    scratch.write("frameaudit.toml", "[rules]\ndead_air.severity = 'note'\nvoice_missing.severity = 'note'");
    let verdict = scratch.audit("film.mp4");
    assert_eq!((verdict.score, verdict.passed), (Some(100), true));
    for width in WIDTHS {
        let page = probe(&scratch, REPORT, width, "glance");
        let expected =
            json!({"header": "partial", "outOfView": [], "frames": verdict.frames.len().min(6), "groups": 5});
        for (name, value) in expected.as_object().unwrap() {
            assert_eq!(&page[name], value, "{name} at {width} pixels");
        }
        assert!((2..=3).contains(&page["moments"].as_u64().unwrap()));
        let gaps = "its voice was not understood; its sound stops long before its picture";
        assert_shows(&page, &["partly verified", gaps, "voice not understood", "Never checked"]);
        assert!(!page["text"].as_str().unwrap().contains("no speech was heard"));
    }
}

#[test]
fn differences_stand_side_by_side_only_they_are_played_and_the_command_approves() {
    let scratch = Scratch::new();
    let mut film = advert("$49");
    film.takes.push(spoken_tour(4).takes.remove(3));
    film.render(&scratch.path("film.mp4"));
    scratch.audit("film.mp4");
    paste(&probe(&scratch, REPORT, WIDTHS[0], "approve")["copied"], "");
    film.takes[1].source = Source::Slide("From $0 a day <img src=x onerror=window.ran=1>".into());
    film.takes[3].source = Source::Photo("colosseum");
    film.render(&scratch.path("film.mp4"));
    let verdict = scratch.audit("film.mp4");
    let [card, photo] = verdict.stretches_to_watch()[..] else { panic!("{:?}", verdict.differences) };
    for width in WIDTHS {
        let page = probe(&scratch, REPORT, width, "differences");
        assert_eq!(page["areSideBySide"], json!([true, true]));
        let played = numbers(&page["played"]);
        let is_in = |span: frameaudit_core::time::Span, time: &f64| {
            (span.start.seconds()..span.end.seconds() + 1.5).contains(time)
        };
        assert!(played.iter().all(|time| is_in(card, time) || is_in(photo, time)), "{played:?}");
        assert!(is_in(card, &played[0]) && is_in(photo, &played[played.len() - 1]), "{played:?}");
        assert_shows(&page, &[&verdict.differences_in_words(verdict.language).unwrap(), "From $49 a day"]);
    }
    paste(&probe(&scratch, REPORT, WIDTHS[1], "approve")["copied"], "");
    assert_eq!(scratch.audit("film.mp4").differences, Some(Vec::new()));
}

#[test]
fn a_finding_about_sound_shows_what_was_heard_and_plays_past_the_pictures_end() {
    let (scratch, mut film) = (Scratch::new(), spoken_tour(4));
    film.takes[1].recording = Some("machu");
    let script = film.render(&scratch.path("whole.mp4")).script;
    scratch.ffmpeg(&format!(
        "-i whole.mp4 -vf trim=0:{} -preset superfast -c:a copy film.mp4",
        script.scenes[3].start.seconds()
    ));
    let verdict = scratch.audit("film.mp4 --script whole.json");
    assert!(verdict.duration.distance(script.scenes[3].end).millis() < 200);
    let late = verdict.findings.iter().position(|finding| finding.rule == Rule::FrozenPicture).unwrap();
    for width in WIDTHS {
        let page = probe(&scratch, REPORT, width, "sound");
        assert!(page["heard"].to_string().contains("mountain"), "{}", page["heard"]);
        let marked = page["marked"].as_array().unwrap();
        assert!(marked.contains(&json!("mountain")) && marked.contains(&json!("arches")), "{marked:?}");
        assert_eq!(page["markedRows"], 1);
        assert!(numbers(&page["reached"])[late] > verdict.film.duration.seconds() + 0.3, "{page}");
        assert_shows(&page, &[&verdict.duration.to_string(), "Voice says other words"]);
        assert!(!verdict.reason.contains('_'));

        let page = probe(&scratch, REPORT, width, "buttons");
        for name in ["silentButtons", "buttonsThatHideThePlayer"] {
            assert_eq!(page[name], json!([]), "{name} at {width} pixels");
        }
        assert_eq!([&page["stopsAtItsEnd"], &page["playsOnAfterSeek"]], [true, true]);
    }
}

#[test]
fn the_rescore_page_says_when_a_rule_or_the_pass_mark_moved_the_result() {
    let (scratch, mut film) = (Scratch::new(), spoken_tour(3));
    film.takes[2].source = film.takes[0].source.clone();
    film.render(&scratch.path("films/film.mp4"));
    assert_eq!(scratch.run("audit films/film.mp4 --judge none").code, 1);
    scratch.write("frameaudit.toml", "fail_under = 95\n[rules.repeated_shot]\nseverity = 'note'");
    assert_eq!(scratch.run("rescore films --judge none --out job").code, 0);
    assert_eq!(scratch.run("audit films/film.mp4 --judge none").code, 0);
    for width in WIDTHS {
        let causes = ["The pass mark was 80, and is now 95.", "Repeated shot at", "and is now a note"];
        assert_shows(&probe(&scratch, "job/rescore.html", width, "page"), &causes);
        assert_shows(
            &probe(&scratch, "films/film.audit/report.html", width, "page"),
            &["Still there: 1 (accepted, or now a note: 1)"],
        );
    }
}

#[test]
fn the_example_page_shows_a_verdict_when_it_is_opened_as_a_file() {
    let scratch = Scratch::new();
    scratch.write("example.html", include_str!("../../web/example.html"));
    scratch.write("frameaudit-verdict.js", include_str!("../../web/frameaudit-verdict.js"));
    for width in WIDTHS {
        let shown = probe(&scratch, "example.html", width, "example")["shown"].to_string();
        assert!(shown.contains("75 · not passed") && shown.contains("the same shot"), "{shown}");
    }
}
