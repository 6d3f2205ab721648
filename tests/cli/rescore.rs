//! `frameaudit rescore`, against a loopback provider that keeps its own bill.

use crate::bench::Bench;
use crate::harness::installed_models;
use frameaudit_core::cost::money::Money;
use frameaudit_core::document::Document;
use frameaudit_core::verdict::Status;
use frameaudit_embedded::weights::{FOR_TEXT, Models};
use frameaudit_engine::hosted::Api;
use frameaudit_engine::service::bulk::{Results, State};
use frameaudit_tests::provider::{Behaviour, Billing, Call, clean};
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A folder of films of three frames each, all with other words.
fn catalogue(names: &[&str], script: impl Fn(&Call) -> Behaviour + Send + Sync + 'static) -> Bench {
    let bench = Bench::new(script);
    let words = String::from_utf8(bench.scratch.read("film.json")).unwrap();
    for (name, number) in names.iter().zip(1..) {
        bench.scratch.write(&format!("films/{name}.mp4"), bench.scratch.read("film.mp4"));
        bench.scratch.write(&format!("films/{name}.json"), words.replace("About", &format!("[Film {number}] About")));
    }
    bench
}

fn rescore(bench: &Bench, cap: Money, options: &str) -> (i32, Results) {
    let judge = bench.options(Api::OpenAi);
    let ran =
        bench.scratch.run(&format!("rescore films --out job --json --max-cost {} {judge} {options}", cap.dollars()));
    (ran.code, Results::from_json(ran.stdout.as_bytes()).unwrap_or_else(|_| panic!("{}", ran.stderr)))
}

const DOLLAR: Money = Money::from_nanos(1_000_000_000);

#[test]
fn a_job_is_priced_stops_at_its_cap_and_goes_on_without_paying_twice() {
    let bench = catalogue(&["a", "deep/b", "c", "d"], |_| clean());
    let (code, Results { progress: quote, .. }) = rescore(&bench, Money::ZERO, "--dry-run");
    assert_eq!((code, quote.status, quote.films, quote.frames), (0, State::DryRun, 4, 12));
    assert!(bench.provider.calls().is_empty() && quote.estimated_usd < quote.worst_case_usd);

    // With no ffmpeg, the frames can only be the dry run's.
    let mut bench = bench;
    bench.scratch.environment.push(("FRAMEAUDIT_FFMPEG", "nowhere".into()));
    let (code, stopped) = rescore(&bench, Money::from_nanos(quote.worst_case_usd.nanos() * 27 / 100), "");
    assert_eq!(
        (code, stopped.progress.status, stopped.progress.spent_usd),
        (3, State::CapReached, bench.provider.bill())
    );
    assert!(
        (1..4).contains(&stopped.progress.audited)
            && bench.provider.calls().len() as u64 == stopped.progress.audited * 3
    );

    let (code, done) = rescore(&bench, DOLLAR, "");
    assert_eq!((code, done.progress.audited, done.progress.spent_usd), (0, 4, bench.provider.bill()));
    assert_eq!(bench.provider.calls().len(), 12);
    assert_eq!(rescore(&bench, DOLLAR, "--dry-run").1.progress.estimated_usd, Money::ZERO, "every answer is cached");
}

#[test]
fn results_put_the_largest_change_first_and_names_stay_text() {
    let bench = catalogue(&["a", "=1+<b>"], |call| match call.is_first_look() {
        true if call.mentions("[Film 2] About bravo") => Behaviour::Answer(json!({"subtitle_cut_off": true})),
        false => Behaviour::Answer(json!({"answer": "clipped"})),
        true => clean(),
    });
    bench.scratch.write("films/broken.mp4", "<html>");
    for film in ["films/a.mp4", "films/=1+<b>.mp4"] {
        assert_eq!(bench.scratch.run(&format!("audit {film} --judge none")).code, 0);
    }
    let (code, Results { results, .. }) = rescore(&bench, DOLLAR, "");
    let rows: Vec<_> =
        results.iter().map(|row| (row.film.as_str(), row.old_score, row.new_score, row.gained.len())).collect();
    assert_eq!(
        rows,
        [("=1+<b>.mp4", Some(100), Some(80), 1), ("a.mp4", Some(100), Some(100), 0), ("broken.mp4", None, None, 0)]
    );
    assert!(
        code == 0
            && results[2].status == Some(Status::Failed)
            && results[2].error.as_ref().unwrap().contains("broken.mp4")
    );
    let text = |file: &str| String::from_utf8(bench.scratch.read(file)).unwrap();
    assert!(text("job/rescore.csv").contains("\"'=1+<b>.mp4\",\"complete\",100,80,-20,"));
    assert!(!text("job/rescore.html").contains("<b>"));
    assert!(text(&format!("job/audits/{}/report.html", results[1].audit)).contains("../../../films/a.mp4"));
}

#[test]
fn a_job_that_is_killed_pays_again_only_for_calls_that_had_no_answer() {
    let hangs = Arc::new(AtomicBool::new(true));
    let still_hangs = hangs.clone();
    let bench = catalogue(&["a", "b"], move |call| {
        if call.mentions("[Film 2] About bravo") && still_hangs.load(Ordering::Relaxed) {
            Behaviour::Stall
        } else {
            clean()
        }
    });
    let command = format!("rescore films --out job --fresh --max-cost 1 {}", bench.options(Api::OpenAi));
    let outcomes = || {
        let audits = std::fs::read_dir(bench.scratch.path("job/audits")).into_iter().flatten().flatten();
        let files =
            audits.flat_map(|audit| std::fs::read_dir(audit.path().join("outcomes")).into_iter().flatten().flatten());
        files.filter(|file| file.path().extension().is_some()).count()
    };
    let killed = bench.scratch.run_until(&command, || {
        let only_the_stall_is_left = outcomes() == 5 && bench.provider.calls().len() == 6;
        if only_the_stall_is_left {
            bench.scratch.run(&command).is_refused_with(&["another rescore"]);
        }
        only_the_stall_is_left
    });
    assert_eq!(killed.code, -1);
    hangs.store(false, Ordering::Relaxed);
    let (code, done) = rescore(&bench, DOLLAR, "--fresh");
    assert_eq!((code, done.progress.audited, bench.provider.calls().len()), (0, 2, 7));
    assert!(done.progress.spent_usd >= bench.provider.bill(), "the call that was cut off is still charged");
}

#[test]
fn a_model_with_no_price_is_refused_and_flex_is_half_price() {
    let bench = catalogue(&["a"], |_| clean());
    let unpriced = format!("rescore films --max-cost 1 --model llava {}", bench.options(Api::OpenAi));
    bench.scratch.run(&unpriced).is_refused_with(&["llava", "price"]);
    bench.scratch.run("rescore nowhere --max-cost 1 --judge none").is_refused_with(&["nowhere"]);
    let spent = rescore(&bench, DOLLAR, "--flex").1.progress.spent_usd;
    assert!(
        spent * 2 == bench.provider.bill()
            && bench.provider.calls().iter().all(|call| call.body["service_tier"] == "flex")
    );
}

#[test]
fn odd_usage_never_takes_the_bill_past_a_cap_of_twenty_calls() {
    for billing in [Billing::Input(37_000), Billing::Zeros, Billing::HiddenThinking(8000)] {
        let names: Vec<String> = (0..14).map(|number| format!("film-{number}")).collect();
        let bench = catalogue(&names.iter().map(String::as_str).collect::<Vec<_>>(), move |_| Behaviour::Odd(billing));
        bench.audit(Api::OpenAi, "");
        let before = bench.provider.bill();
        let cap = Money::from_nanos(before.nanos() * 20 / 3);

        let (_, stopped) = rescore(&bench, cap, "");
        let bill = bench.provider.bill() - before;
        assert_eq!(stopped.progress.status, State::CapReached, "{billing:?}");
        assert!(
            bill <= stopped.progress.spent_usd && stopped.progress.spent_usd <= cap,
            "{billing:?}: {bill} of {cap}"
        );

        let (code, done) = rescore(&bench, DOLLAR, "");
        assert!(code == 0 && done.results.iter().all(|row| row.status == Some(Status::Complete)), "{billing:?}");
        assert_eq!(bench.provider.calls().len(), 3 + 14 * 3, "{billing:?}: each frame is paid for once");
        assert_eq!(done.progress.spent_usd, done.results.iter().map(|row| row.cost_usd).sum());
    }
}

#[test]
fn an_error_on_every_call_stops_a_job_and_loses_nothing_and_a_refused_film_does_not_stop_it() {
    let is_down = Arc::new(AtomicBool::new(true));
    let is_still_down = is_down.clone();
    let bench = catalogue(&["a", "b"], move |call| match is_still_down.load(Ordering::Relaxed) {
        true => Behaviour::Error(400, "out_of_credit", None),
        false if call.mentions("Film 1") => Behaviour::Error(403, "flagged", None),
        false => clean(),
    });
    let command = format!("rescore films --out job --max-cost 1 {}", bench.options(Api::OpenAi));
    bench.scratch.run(&command).is_refused_with(&["out_of_credit"]);
    is_down.store(false, Ordering::Relaxed);
    let statuses: Vec<_> = rescore(&bench, DOLLAR, "").1.results.iter().map(|row| row.status).collect();
    assert_eq!(statuses, [Some(Status::Inconclusive), Some(Status::Complete)]);
}

#[test]
fn films_that_changed_after_a_job_are_scored_again_under_the_same_cap() {
    let bench = catalogue(&["a", "b", "gone"], |_| clean());
    let (_, first) = rescore(&bench, DOLLAR, "--fresh");
    bench.scratch.ffmpeg("-y -f lavfi -i color=black:s=320x180:d=6 -f lavfi -i sine=d=6 films/b.mp4");
    std::fs::rename(bench.scratch.path("films/gone.mp4"), bench.scratch.path("films/new.mp4")).unwrap();

    let (code, short) = rescore(&bench, first.progress.spent_usd, "--fresh");
    assert!(code == 3 && short.results.iter().all(|row| row.film != "b.mp4"), "its old row is not shown");
    let (code, second) = rescore(&bench, DOLLAR, "--fresh");
    let films: Vec<_> = second.results.iter().map(|row| (row.film.as_str(), row.new_score == Some(100))).collect();
    assert_eq!((code, films), (0, vec![("b.mp4", false), ("a.mp4", true), ("new.mp4", true)]));
    assert_eq!((second.progress.spent_usd, bench.calls_about("Film 1").len()), (bench.provider.bill(), 3));
    assert_eq!(rescore(&bench, DOLLAR, "--fresh").1, second);
}

#[test]
fn a_job_at_its_cap_names_the_films_that_changed_since_it_scored_them() {
    let bench = catalogue(&["a", "b", "c", "d"], |_| clean());
    let cap = Money::from_nanos(rescore(&bench, DOLLAR, "--dry-run").1.progress.worst_case_usd.nanos() * 27 / 100);
    let scored = rescore(&bench, cap, "").1.results.remove(0).film;
    bench.scratch.write(&format!("films/{scored}"), "replaced");
    assert_eq!(rescore(&bench, cap, "").1.changed, [scored]);
    assert!(String::from_utf8(bench.scratch.read("job/rescore.html")).unwrap().contains("out of date"));
}

#[test]
fn a_job_says_what_no_longer_passes_and_what_it_did_not_reach_and_heeds_accepted_findings() {
    let bench = catalogue(&["a", "b", "c", "d"], |_| clean());
    let scratch = &bench.scratch;
    scratch.run(&format!("rescore films {}", bench.options(Api::OpenAi))).is_refused_with(&["--max-cost"]);
    let (_, capped) = rescore(&bench, Money::ZERO, "");
    assert_eq!(capped.not_reached, ["a.mp4", "b.mp4", "c.mp4", "d.mp4"]);
    assert!(
        scratch.text("job/rescore.csv").contains("\"d.mp4\",\"not_reached\"")
            && scratch.text("job/rescore.html").contains("d.mp4")
    );

    scratch.ffmpeg(
        "-y -f lavfi -i testsrc=s=320x180:d=6,drawbox=t=fill:enable='gt(t,5)' -f lavfi -i sine=d=6 films/d.mp4",
    );
    scratch.write("lenient.toml", "[rules.blank_picture]\nseverity = 'warning'\npoints = 60\n");
    assert_eq!(scratch.run("audit films/d.mp4 --judge none --config lenient.toml --fail-under 5").code, 0);
    let first_row = || {
        let ran = scratch.run("rescore films --judge none --out free --json");
        Results::from_json(ran.stdout.as_bytes()).expect(&ran.stderr).results.remove(0)
    };
    let row = first_row();
    assert_eq!((row.film.as_str(), row.change(), row.flip()), ("d.mp4", Some(0), Some(false)));
    assert_eq!(scratch.run("accept films/d.audit 1 --reason Meant").code, 0);
    let row = first_row();
    assert_eq!((row.film.as_str(), row.new_passed, row.gained.len()), ("d.mp4", Some(true), 0));
}

#[test]
fn a_film_is_extracted_again_for_each_better_reader() {
    let mut bench = catalogue(&["a"], |_| clean());
    bench.scratch.environment.push(("FRAMEAUDIT_MODELS", "ocr".into()));
    bench.scratch.hide_tesseract();
    let manifests = |bench: &Bench| {
        rescore(bench, DOLLAR, "");
        std::fs::read_dir(bench.scratch.path("job/stills")).unwrap().count()
    };
    assert_eq!([manifests(&bench), manifests(&bench)], [1, 1], "with no reader");
    bench.scratch.environment.push(("PATH", std::env::var("PATH").unwrap()));
    assert_eq!([manifests(&bench), manifests(&bench)], [2, 2], "with tesseract");

    let (installed, models) = (installed_models(), Models { folder: bench.scratch.path("ocr") });
    for weights in FOR_TEXT {
        bench.scratch.write(&format!("ocr/{}", weights.name()), std::fs::read(installed.path(weights)).unwrap());
    }
    assert_eq!([manifests(&bench), manifests(&bench)], [3, 3], "with PP-OCRv6");

    // One more field of the ONNX model: its description.
    let detector = [std::fs::read(models.path(FOR_TEXT[0])).unwrap(), b"\x32\x03new".to_vec()].concat();
    std::fs::write(models.path(FOR_TEXT[0]), detector).unwrap();
    assert_eq!(manifests(&bench), 4, "with other weights of the same name");
}
