//! Published schemas, stored samples, and scripts inside a film.

use crate::harness::Scratch;
use frameaudit_core::document::Document;
use frameaudit_core::script::Script;
use serde_json::Value;

fn in_repository(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_config_and_accepted_findings_of_every_version_open() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 film.mp4");
    scratch.write("frameaudit.toml", in_repository("tests/samples/config-v1.toml"));
    scratch.write("frameaudit-accepted.toml", in_repository("tests/samples/accepted-v1.toml"));
    let verdict = scratch.audit("film.mp4 --judge none");
    assert!(verdict.fail_under == 75 && verdict.warnings[0].contains("repeated_shot"));
}

#[test]
fn the_published_schemas_are_current_and_fit_the_samples() {
    let config: Value =
        toml::from_str(&String::from_utf8(in_repository("tests/samples/config-v1.toml")).unwrap()).unwrap();
    let sample = |name: &str| serde_json::from_slice(&in_repository(&format!("tests/samples/{name}-v1.json"))).unwrap();
    for (name, sample) in [("script", sample("script")), ("verdict", sample("verdict")), ("config", config)] {
        let schema = Scratch::new().run(&format!("schema {name}")).stdout;
        assert!(schema.as_bytes() == in_repository(&format!("docs/schemas/{name}.json")), "run `make schemas`");
        let schema: Value = serde_json::from_str(&schema).unwrap();
        jsonschema::validate(&schema, &sample).unwrap();
        assert!(!jsonschema::is_valid(&schema, &serde_json::json!({"version": "one"})));
    }
    assert!(Scratch::new().run("completions bash").stdout.contains("--fail-on-new"));
}

#[test]
fn a_films_own_track_and_chapters_are_its_script() {
    let scratch = Scratch::new();
    scratch
        .write("cues.srt", "1\n00:00:00,500 --> 00:00:01,500\nFirst.\n\n2\n00:00:02,500 --> 00:00:03,500\nSecond.\n");
    scratch.write(
        "chapters.txt",
        ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=2\n[CHAPTER]\nTIMEBASE=1/1\nSTART=2\nEND=4\n",
    );
    for (film, codec) in [("film.mp4", "mov_text"), ("film.mkv", "srt")] {
        scratch.ffmpeg(&format!(
            "-f lavfi -i testsrc=d=4 -i cues.srt -i chapters.txt -map_chapters 2 -c:s {codec} {film}"
        ));
        let script = Script::from_json(scratch.run(&format!("script {film}")).stdout.as_bytes()).unwrap();
        assert_eq!((script.scenes.len(), script.subtitles.len()), (2, 2));
        let narrations: Vec<String> =
            scratch.audit(&format!("{film} --judge none")).frames.into_iter().map(|frame| frame.narration).collect();
        assert_eq!(narrations, ["First.", "Second."]);
    }
}

#[test]
fn sound_from_before_the_first_frame_gets_a_remark() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-itsoffset 2 -f lavfi -i testsrc=d=1 -f lavfi -i sine=d=3 -vsync passthrough late.mkv");
    assert!(
        scratch.audit("late.mkv --judge none").warnings.concat().contains("the picture begins 2.0 s into the file")
    );
}

#[test]
fn sound_that_begins_after_the_picture_keeps_its_time() {
    let scratch = Scratch::new();
    for film in ["late.mkv", "late.ts"] {
        scratch.ffmpeg(&format!("-f lavfi -i testsrc=d=4 -itsoffset 2 -f lavfi -i sine=d=2 {film}"));
        scratch.audit(&format!("{film} --judge none"));
        let manifest: Value = serde_json::from_slice(&scratch.read("out/manifest.json")).unwrap();
        let start = manifest["tracks"]["sound"]["audible"][0]["start"].as_f64().unwrap();
        assert!((start - 2.0).abs() < 0.1, "{film}: {start}");
    }
}
