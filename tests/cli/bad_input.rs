//! Unusable input exits 2, names the file and the cause, and leaves nothing behind.

use crate::harness::Scratch;

#[test]
fn unusable_films_are_refused() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc2=d=6 -movflags faststart good.mp4");
    scratch.ffmpeg("-i good.mp4 -c copy index-last.mp4");
    scratch.ffmpeg("-i good.mp4 -c copy good.mkv");
    scratch.ffmpeg("-f lavfi -i sine=d=1 sound.mp4");
    scratch.ffmpeg("-f lavfi -i color=s=4x4:d=1 tiny.mp4");
    scratch.ffmpeg("-f lavfi -i color=s=8200x64:d=0.1 wide.mp4");
    scratch.ffmpeg("-f lavfi -i color=s=64x64:r=1/60:d=18000 long.mp4");
    scratch.ffmpeg("-i long.mp4 -c copy long.mkv");
    let half = |name: &str| scratch.read(name)[..scratch.read(name).len() / 2].to_vec();
    scratch.write("half.mp4", half("good.mp4"));
    scratch.write("half.mkv", half("good.mkv"));
    scratch.write("kilobyte.mp4", &scratch.read("index-last.mp4")[..1024]);
    scratch.write("empty.mp4", "");
    scratch.write("playlist.mp4", "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\ngood.mp4\n#EXT-X-ENDLIST\n");
    scratch.write("concat.mp4", "ffconcat version 1.0\nfile good.mp4\n");
    scratch.write("page.mp4", "\n<!DOCTYPE html><title>Sign in</title>");
    scratch.write("folder.mp4/inside", "");
    for (film, cause) in [
        ("absent.mp4", "No such file"),
        ("empty.mp4", "empty"),
        ("folder.mp4", "holds no film"),
        ("half.mp4", "truncated"),
        ("half.mkv", "truncated"),
        ("kilobyte.mp4", "truncated"),
        ("sound.mp4", "sound only"),
        ("tiny.mp4", "4x4 pixels"),
        ("wide.mp4", "limit is 8192"),
        ("long.mp4", "limit of 4 hours"),
        ("long.mkv", "limit of 4 hours"),
        ("playlist.mp4", "a playlist"),
        ("concat.mp4", "a playlist"),
        ("page.mp4", "a web page"),
    ] {
        scratch.run(&format!("audit {film} --judge none --out out")).is_refused_with(&[film, cause]);
        assert!(!scratch.path("out").exists(), "{film}");
    }
}

#[test]
fn broken_scripts_are_refused_with_their_line() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 film.mp4");
    let huge = " ".repeat(33 << 20);
    for (script, content, cause) in [
        ("comma.json", "{\"version\": 1,\n\"scenes\": [\n{\"start\": 0 \"end\": 1}]}", "line 3"),
        ("type.json", "{\"version\": 1,\n\"scenes\": [{\"start\": \"soon\", \"end\": 1}]}", "line 2"),
        ("later.json", r#"{"version": 2, "acts": []}"#, "upgrade frameaudit"),
        ("backwards.json", r#"{"version": 1, "scenes": [{"id": "intro", "start": 5, "end": 1}]}"#, "intro"),
        ("times.srt", "1\n00:00:xx,000 --> 00:00:02,000\nHello\n", "line 2"),
        ("zeros.srt", "1\n00:00:00,000 --> 00:00:00,000\nHello\n", "no timing"),
        ("prose.srt", "Once upon a time.", "not script JSON"),
        ("empty.srt", "\n", "empty"),
        ("huge.srt", &huge, "limit of 32 MiB"),
    ] {
        scratch.write(script, content);
        scratch.run(&format!("audit film.mp4 --judge none --script {script}")).is_refused_with(&[script, cause]);
    }
    scratch.run("audit film.mp4 --judge none --script absent.srt").is_refused_with(&["absent.srt", "No such file"]);
}

#[test]
fn a_missing_ffmpeg_and_an_unwritable_folder_are_named() {
    let mut scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 film.mp4");
    scratch.run("audit film.mp4 --judge none --out film.mp4/out").is_refused_with(&["film.mp4/out", "cannot write"]);
    scratch.environment.push(("PATH", scratch.path("nothing").display().to_string()));
    scratch.run("audit film.mp4 --judge none").is_refused_with(&["film.mp4", "Install ffmpeg"]);
}

#[test]
fn the_manual_states_the_limits_that_the_code_has() {
    use frameaudit_core::limits::*;
    let manual = include_str!("../../docs/inputs.md");
    for limit in [
        format!("{} hours", LONGEST_FILM.millis() / 3_600_000),
        format!("{SMALLEST_SIDE} to {LARGEST_SIDE} pixels"),
        format!("{} MiB", LARGEST_SCRIPT_BYTES >> 20),
        format!("{MOST_FRAMES} frames"),
    ] {
        assert!(manual.contains(&limit), "{limit}");
    }
}
