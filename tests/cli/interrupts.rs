//! A signal leaves no child process, no temporary file and no half-written verdict.

use crate::bench::Bench;
use crate::harness::Scratch;
use frameaudit_engine::hosted::Api;
use frameaudit_tests::provider::clean;
use frameaudit_tests::tour::tour;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

#[test]
fn an_interrupted_audit_leaves_the_earlier_verdict_and_nothing_else() {
    let mut scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=60 -f lavfi -i sine=d=60 -preset ultrafast film.mp4");
    scratch.audit("film.mp4 --judge none");
    let earlier = scratch.read("out/verdict.json");

    // The real ffmpeg, slowed to the film's own pace, with its process id noted.
    scratch
        .wrap_tools("if [[ $tool == ffmpeg ]]; then echo $$ >child.part; mv child.part child; set -- -re \"$@\"; fi");
    std::fs::create_dir(scratch.path("tmp")).unwrap();
    scratch.environment.push(("TMPDIR", scratch.path("tmp").display().to_string()));

    for (signal, code) in [(Signal::INT, Some(130)), (Signal::TERM, Some(143)), (Signal::KILL, None)] {
        let mut audit = scratch
            .command(&["audit", "film.mp4", "--judge", "none", "--out", "out"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while !scratch.path("child").exists() {
            assert!(audit.try_wait().unwrap().is_none(), "the audit ended before ffmpeg began");
            std::thread::sleep(Duration::from_millis(20));
        }
        let child = Pid::from_raw(String::from_utf8(scratch.read("child")).unwrap().trim().parse().unwrap()).unwrap();
        kill_process(Pid::from_child(&audit), signal).unwrap();
        assert_eq!(audit.wait().unwrap().code(), code);
        assert!(code.is_none() || test_kill_process(child).is_err(), "ffmpeg is still there");
        assert_eq!(scratch.read("out/verdict.json"), earlier);
        assert_eq!(std::fs::read_dir(scratch.path("tmp")).unwrap().count(), 0);
        std::fs::remove_file(scratch.path("child")).unwrap();
    }
}

#[test]
fn nothing_in_the_temporary_folder_has_a_name_while_frames_are_judged() {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, most) = (temporary.path().to_owned(), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let mut bench = Bench::new(move |_| {
        seen.fetch_max(std::fs::read_dir(&folder).unwrap().count(), Ordering::Relaxed);
        clean()
    });
    bench.scratch.environment.push(("TMPDIR", temporary.path().display().to_string()));
    tour("en", 1).render(&bench.scratch.path("film.mp4"));
    bench.scratch.write("out/.staging-killed/frames/f01.jpg", "");
    bench.scratch.audit(&format!("film.mp4 {}", bench.options(Api::OpenAi)));
    assert!(!bench.provider.calls().is_empty());
    assert_eq!(most.load(Ordering::Relaxed), 0);
    assert!(!bench.scratch.path("out/.staging-killed").exists(), "what a killed audit had staged is removed");
}
