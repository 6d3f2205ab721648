//! What the first release left in `tests/samples/first-release`, whose README says how it was made.

use crate::bench::Bench;
use crate::harness::Scratch;
use frameaudit_core::document::Document;
use frameaudit_core::verdict::Status;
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

#[test]
fn its_job_goes_on_from_its_cap_with_its_id_and_its_spend() {
    let bench = left_by_the_release();
    let before = Results::from_json(&bench.scratch.read("job/rescore.json")).unwrap().progress;
    assert_eq!((before.status, before.audited), (State::CapReached, 1));

    let ran = bench.scratch.run(&format!("rescore films --out job --json --max-cost 1 {}", bench.options(Api::OpenAi)));
    let Results { progress, results, .. } = Results::from_json(ran.stdout.as_bytes()).expect(&ran.stderr);
    assert_eq!((progress.id, progress.status, progress.audited), (before.id, State::Complete, 2));
    assert_eq!((progress.spent_usd, bench.provider.calls().len()), (before.spent_usd + bench.provider.bill(), 2));
    assert!(results.iter().all(|row| row.status == Some(Status::Complete)));
}
