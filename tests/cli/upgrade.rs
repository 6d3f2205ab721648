//! What earlier releases left in `tests/samples`, where a README says how each folder was made.

use crate::bench::Bench;
use crate::harness::Scratch;
use frameaudit_core::document::Document;
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_core::verdict::{Status, Verdict};
use frameaudit_engine::hosted::Api;
use frameaudit_engine::service::bulk::{Results, State};
use frameaudit_tests::provider::clean;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// Every file gets the date that the films had, by which a job knows them.
fn copy_into(scratch: &Scratch, from: &Path, prefix: &str) {
    for entry in fs::read_dir(from).unwrap().flatten() {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            copy_into(scratch, &entry.path(), &format!("{name}/"));
        } else {
            scratch.write(&name, fs::read(entry.path()).unwrap());
            let file = fs::File::options().write(true).open(scratch.path(&name)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_798_000_000)).unwrap();
        }
    }
}

fn left_by_the_release() -> Bench {
    let bench = Bench::new(|_| clean());
    copy_into(&bench.scratch, &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/first-release"), "");
    bench
}

#[test]
fn its_verdict_is_a_baseline_and_its_accepted_finding_holds() {
    let scratch = &left_by_the_release().scratch;
    let verdict = scratch.audit("faulty.mp4 --judge none --fail-on-new");
    let marks: Vec<Vec<String>> =
        verdict.findings.iter().map(|finding| finding.marks().map(|mark| mark.to_string()).collect()).collect();
    assert_eq!(marks, [["still there"], ["accepted"]], "{:?}", verdict.findings);
    assert!(verdict.passed && verdict.changes.unwrap().old_score.is_some());
}

/// One of the job's two films was scored, and the other prepared.
fn assert_goes_on(bench: &Bench, out: &str) {
    let before = Results::from_json(&bench.scratch.read(&format!("{out}/rescore.json"))).unwrap();
    assert_eq!((before.progress.status, before.progress.audited), (State::CapReached, 1));
    let rescore = |cap: f64| {
        let judge = bench.options(Api::OpenAi);
        let ran = bench.scratch.run(&format!("rescore films --out {out} --json --max-cost {cap} {judge}"));
        Results::from_json(ran.stdout.as_bytes()).expect(&ran.stderr)
    };
    let still = rescore(before.progress.spent_usd.dollars());
    assert_eq!((&still.results, &still.changed[..]), (&before.results, &["a.mp4".to_owned()][..]));
    assert!(still.progress.status == State::CapReached && bench.provider.calls().is_empty());

    let done = rescore(1.0);
    let progress = &done.progress;
    assert_eq!((&progress.id, progress.status, progress.audited), (&before.progress.id, State::Complete, 2));
    assert_eq!(progress.spent_usd, before.progress.spent_usd + bench.provider.bill());
    for row in &done.results {
        let verdict =
            Verdict::from_json(&bench.scratch.read(&format!("{out}/audits/{}/verdict.json", row.audit))).unwrap();
        let frame = bench.scratch.path(out).join(verdict.frames[0].image.trim_start_matches("../"));
        let manifest = Manifest::from_json(&fs::read(frame.with_file_name("../manifest.json")).unwrap()).unwrap();
        assert!(!manifest.is_outdated() && verdict.frames.iter().all(|frame| frame.score.is_some()), "{}", row.film);
    }
    assert_eq!(rescore(1.0), done, "nothing is left to bring up to date");
}

#[test]
fn its_job_goes_on_from_its_cap_with_its_id_and_its_spend_and_new_frames() {
    assert_goes_on(&left_by_the_release(), "job");
}

#[test]
fn so_does_the_second_releases_job() {
    let bench = left_by_the_release();
    copy_into(
        &bench.scratch,
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/second-release-job"),
        "second/",
    );
    assert_goes_on(&bench, "second/job");
}

#[test]
fn rescore_extracts_again_beside_an_audit_with_a_version_1_manifest() {
    let mut bench = left_by_the_release();
    let scratch = &mut bench.scratch;
    scratch.write("one/faulty.mp4", scratch.read("faulty.mp4"));
    fs::rename(scratch.path("out"), scratch.path("one/faulty.audit")).unwrap();
    scratch.environment.push(("FRAMEAUDIT_FFMPEG", "nowhere".into()));
    scratch.run("rescore one --judge none").is_refused_with(&["faulty.mp4", "ff"]);
    scratch.environment.pop();
    let ran = scratch.run("rescore one --judge none --json");
    let row = Results::from_json(ran.stdout.as_bytes()).expect(&ran.stderr).results.remove(0);
    assert!(row.status == Some(Status::Complete) && row.old_score.is_some());
}
