//! Ctrl-C leaves no child process, no temporary file and no half-written verdict.

use crate::harness::Scratch;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use std::process::Stdio;
use std::time::Duration;

#[test]
fn an_interrupted_audit_leaves_the_earlier_verdict_and_nothing_else() {
    let mut scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=60 -preset ultrafast film.mp4");
    scratch.audit("film.mp4 --judge none");
    let earlier = scratch.read("out/verdict.json");

    // The real ffmpeg, slowed to the film's own pace, with its process id noted.
    scratch
        .wrap_tools("if [[ $tool == ffmpeg ]]; then echo $$ >child.part; mv child.part child; set -- -re \"$@\"; fi");
    std::fs::create_dir(scratch.path("tmp")).unwrap();
    scratch.environment.push(("TMPDIR", scratch.path("tmp").display().to_string()));

    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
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
        assert_eq!(audit.wait().unwrap().code(), Some(code));
        assert!(test_kill_process(child).is_err(), "ffmpeg is still there");
        assert_eq!(scratch.read("out/verdict.json"), earlier);
        assert_eq!(std::fs::read_dir(scratch.path("tmp")).unwrap().count(), 0);
        std::fs::remove_file(scratch.path("child")).unwrap();
    }
}
