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

#[test]
fn a_decoder_that_ffmpeg_lacks_is_named_and_is_no_damage() {
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 -f lavfi -i sine=d=1 -c:v qtrle -c:a pcm_alaw whole.mov");
    let with_unknown_codec = |tag: &[u8]| {
        let mut film = scratch.read("whole.mov");
        let at = film.windows(4).rposition(|bytes| bytes == tag).unwrap();
        film[at..at + 4].copy_from_slice(b"zq9x");
        scratch.write("film.mov", film);
    };
    with_unknown_codec(b"rle ");
    scratch.run("audit film.mov --judge none").is_refused_with(&["no decoder for its picture's codec, zq9x"]);

    with_unknown_codec(b"alaw");
    scratch.write("narration.txt", "The film says this.");
    let verdict = scratch.audit("film.mov --judge none --script narration.txt");
    assert_eq!((verdict.exit_code(), &verdict.findings[..]), (3, &[][..]));
    assert!(verdict.reason.contains("no decoder for zq9x"), "{}", verdict.reason);
}

#[test]
fn colour_tags_that_ffmpeg_9_refuses_to_scale_do_not_reach_the_scaler() {
    // An ffmpeg of any version fails here as 9 does, if a frame comes to `scale` with one of these tags.
    let as_9 = r#"for argument; do
        [[ $tool == ffmpeg && $argument == *scale=* ]] || continue
        seen=$(ffmpeg -i film.mp4 -vf "${argument%%scale=*}showinfo" -frames:v 1 -f null - 2>&1 | grep color_trc:)
        [[ $seen == *log100* || $seen == *ycgco* ]] && { echo Unsupported input >&2; exit 1; }
    done"#;
    let mut scratch = Scratch::new();
    scratch.wrap_tools(as_9);
    for tag in ["transfer_characteristics=9", "matrix_coefficients=8"] {
        scratch
            .ffmpeg(&format!("-y -f lavfi -i testsrc2=s=160x90:d=1 -c:v libx264 -bsf:v h264_metadata={tag} film.mp4"));
        assert!(scratch.audit("film.mp4 --judge none").passed, "{tag}");
    }
}
