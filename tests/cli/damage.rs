//! What is the film's fault, and what is ffmpeg's.

use crate::harness::Scratch;
use frameaudit_core::rule::Rule;
use frameaudit_core::verdict::Verdict;
use frameaudit_tests::defects::zero_middle_third;

const SOURCES: &str = "-f lavfi -i testsrc2=s=160x90:d=12 -f lavfi -i sine=d=12 -g 25";

/// In whole seconds.
fn damage(verdict: &Verdict) -> Vec<[i64; 2]> {
    let findings = verdict.findings.iter().filter(|finding| finding.rule == Rule::FilmDamaged);
    findings.map(|finding| [finding.start, finding.end].map(|time| time.seconds().round() as i64)).collect()
}

#[test]
fn a_film_whose_middle_is_zeroed_is_damaged_there() {
    let scratch = Scratch::new();
    for film in ["film.mp4", "film.mkv", "film.ts", "film.avi"] {
        scratch.ffmpeg(&format!("{SOURCES} -c:v libx264 -preset ultrafast {film}"));
        assert!(damage(&scratch.audit(&format!("{film} --judge none"))).is_empty());
        zero_middle_third(&scratch.path(film));
        let verdict = scratch.audit(&format!("{film} --judge none"));
        assert!(matches!(damage(&verdict)[..], [[3..=5, 7..=9]]) && verdict.failed(), "{film}: {:?}", verdict.findings);
    }
}

#[test]
fn sound_that_cannot_be_decoded_is_damage() {
    let scratch = Scratch::new();
    scratch.ffmpeg(&format!("{SOURCES} -bsf:a noise=1 film.mp4"));
    assert_eq!(damage(&scratch.audit("film.mp4 --judge none")), [[0, 12]]);
}

#[test]
fn a_tool_that_dies_blames_no_film() {
    let deaths = ["kill -KILL $$", "kill -INT $$", "echo Immediate exit requested >&2; exit 255", "exit 1"];
    for (tool, death) in ["ffprobe", "ffmpeg"].into_iter().flat_map(|tool| deaths.map(|death| (tool, death))) {
        let mut scratch = Scratch::new();
        scratch.write("films/.keep", "");
        scratch.ffmpeg("-f lavfi -i testsrc=d=1 -f lavfi -i sine=d=1 films/film.mp4");
        scratch.wrap_tools(&format!("if [[ $tool == {tool} ]] && rm doomed 2>/dev/null; then {death}; fi"));
        let rescore = "rescore films --judge none --max-cost 0 --json";
        for command in ["audit films/film.mp4 --judge none --out out", rescore] {
            scratch.write("doomed", "");
            scratch.run(command).is_refused_with(&[tool, "not a fault in the film"]);
        }
        assert!(scratch.run(rescore).stdout.contains("\"audited\": 1"), "{tool}: {death}");
    }
}

#[test]
fn ffmpeg_4_4_is_used_and_an_older_one_is_named() {
    // The first lacks one option, whose older name not every present ffmpeg has.
    let as_4_4 = r#"[[ $* == *-fps_mode* ]] && { echo "Unrecognized option 'fps_mode'." >&2; exit 1; }
        set -- "${@/#-vsync/-fps_mode}""#;
    let as_3_4 = "[[ $1 == -version ]] && { echo ffmpeg version 3.4.11; exit; }; echo No such filter >&2; exit 1";
    let mut scratch = Scratch::new();
    scratch.ffmpeg(&format!("{SOURCES} film.mp4"));
    let usual = scratch.audit("film.mp4 --judge none");
    scratch.wrap_tools(as_4_4);
    assert_eq!(scratch.audit("film.mp4 --judge none").frames, usual.frames);
    scratch.wrap_tools(as_3_4);
    scratch.run("audit film.mp4 --judge none").is_refused_with(&["ffmpeg 3.4 is too old", "4.4 or later"]);
}
