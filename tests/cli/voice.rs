//! The rules that listen, on films with a neural voice.

use crate::harness::{NONE, Scratch, defects, installed_models};
use frameaudit_core::rule::Rule;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use frameaudit_embedded::weights::{FOR_DOUBTS, FOR_PICTURES, FOR_TEXT, FOR_VOICE, Models};
use frameaudit_tests::defects::render_with;
use frameaudit_tests::tour::spoken_tour;

fn rules(verdict: &Verdict) -> Vec<Rule> {
    verdict.defects().map(|finding| finding.rule).collect()
}

#[test]
fn a_shift_of_the_captions_is_measured_to_a_fifth_of_a_second() {
    let scratch = Scratch::new();
    let mut film = spoken_tour(5);
    (film.words_per_cue, film.subtitle_delay) = (20, Time::from_millis(1500));
    film.render(&scratch.path("film.mp4"));
    let verdict = scratch.audit("film.mp4 --no-script");
    assert_eq!(rules(&verdict), [Rule::SubtitleOutOfSync]);
    let message = &verdict.findings[0].message;
    let seconds: f64 = message.split(' ').find_map(|word| word.parse().ok()).expect(message);
    assert!((seconds - 1.5).abs() <= 0.2 && message.contains("behind"), "{message}");
}

#[test]
fn another_sentence_in_the_voice_is_quoted() {
    let scratch = Scratch::new();
    render_with(Rule::VoiceMismatch, 0, spoken_tour(4), &scratch.path("film.mp4"));
    let verdict = scratch.audit("film.mp4");
    let found = verdict.defects().find(|finding| finding.rule == Rule::VoiceMismatch).unwrap();
    assert!(found.message.contains("mountain") && found.message.contains("long wall"), "{found:?}");
    assert!(defects(&verdict).iter().all(|defect| defect.ends_with("@scene-3")), "{:?}", verdict.findings);
}

#[test]
fn another_number_and_a_skipped_clause_are_quoted_also_without_the_second_model() {
    let mut scratch = Scratch::new();
    let mut film = spoken_tour(3);
    film.takes[1].narration = "Seven rows of Roman arches cross the river.".into();
    film.takes[2].narration = "In China, far from any city, a long wall winds over the hills.".into();
    film.words_per_cue = 20;
    film.render(&scratch.path("film.mp4"));
    let quotes = |verdict: &Verdict| {
        assert_eq!(defects(verdict), ["voice_mismatch@scene-2", "voice_missing@scene-3"]);
        let [number, clause] = [0, 1].map(|at| verdict.findings[at].message.to_lowercase());
        assert!(number.contains("seven") && (number.contains("three") || number.contains('3')), "{number}");
        assert!(clause.contains("far from any city"), "{clause}");
    };
    let verdict = scratch.audit("film.mp4");
    quotes(&verdict);
    assert!(verdict.provenance.weights.contains_key(&FOR_DOUBTS[1].name()));

    let (models, installed) = (Models { folder: scratch.path("models") }, installed_models());
    for weights in FOR_PICTURES.into_iter().chain(FOR_VOICE).chain(FOR_TEXT) {
        std::fs::create_dir_all(models.path(weights).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(installed.path(weights), models.path(weights)).unwrap();
    }
    scratch.environment.push(("FRAMEAUDIT_MODELS", "models".into()));
    let verdict = scratch.audit("film.mp4");
    quotes(&verdict);
    assert!(verdict.warnings.concat().contains("whisper-base"), "{:?}", verdict.warnings);
}

#[test]
fn stars_that_are_read_aloud_and_a_drowned_voice_are_reported_as_that_alone() {
    for rule in [Rule::VoiceReadsMarkup, Rule::VoiceUnclear] {
        let scratch = Scratch::new();
        let mut film = spoken_tour(3);
        film.words_per_cue = 20;
        render_with(rule, 0, film, &scratch.path("film.mp4"));
        let verdict = scratch.audit("film.mp4");
        assert!(
            !rules(&verdict).is_empty() && rules(&verdict).iter().all(|&found| found == rule),
            "{:?}",
            verdict.findings
        );
    }
}

#[test]
fn dead_air_and_a_voice_in_one_ear_are_found_with_no_model() {
    let scratch = Scratch::new();
    let mut film = spoken_tour(3);
    film.sound_filters = "pan=stereo|c1=c0".into();
    render_with(Rule::DeadAir, 0, film, &scratch.path("film.mp4"));
    let found = rules(&scratch.audit("film.mp4 --judge none"));
    assert!(found.contains(&Rule::DeadAir) && found.contains(&Rule::SoundLevel), "{found:?}");
}

#[test]
fn plain_narration_is_a_script_and_shows_an_ending_that_was_lost() {
    let scratch = Scratch::new();
    let film = spoken_tour(3);
    film.render(&scratch.path("film.mp4"));
    let narration: Vec<&str> = film.takes.iter().map(|take| take.narration.as_str()).collect();
    scratch.write("narration.txt", narration.join("\n"));
    assert_eq!(defects(&scratch.audit("film.mp4 --script narration.txt")), NONE);

    let longer: Vec<String> = spoken_tour(5).takes.into_iter().map(|take| take.narration).collect();
    scratch.write("narration.txt", longer.join("\n"));
    assert_eq!(rules(&scratch.audit("film.mp4 --script narration.txt")), [Rule::FilmTruncated]);
}

#[test]
fn sound_that_is_far_too_quiet_or_clipped_is_found_with_no_model() {
    for variant in 0..2 {
        let scratch = Scratch::new();
        render_with(Rule::SoundLevel, variant, spoken_tour(3), &scratch.path("film.mp4"));
        assert_eq!(rules(&scratch.audit("film.mp4 --judge none")), [Rule::SoundLevel], "{variant}");
    }
}

#[test]
fn each_channel_is_measured_and_a_sound_track_that_was_not_used_is_named() {
    let scratch = Scratch::new();
    let audit = |sound: &str| {
        scratch.ffmpeg(&format!("-y -f lavfi -i testsrc=s=128x72:d=3 -f lavfi -i sine=1000:d=3 {sound} film.mp4"));
        scratch.audit("film.mp4 --judge none")
    };
    // ffmpeg's sine is at -21 LUFS.
    assert_eq!(rules(&audit("-af volume=-11dB,pan=5.1|FC=c0")), []);
    let quiet = audit("-af volume=-19dB,pan=5.1|FC=c0").findings.remove(0).particulars.measure.unwrap();
    assert!((quiet.value + 40.0).abs() < 0.5, "{quiet:?}");
    assert_eq!(audit("-af pan=stereo|c0=c0|c1=20*c0").findings[0].particulars.kinds, ["clipped"]);
    let remarks = audit("-map 0 -map 1 -map 1 -metadata:s:a:1 language=fra").warnings;
    assert_eq!(remarks, ["only sound track 1 (aac) was audited; not used: 2 (fra, aac)"]);
}

#[test]
fn a_voice_whose_channels_cancel_is_heard_and_reported() {
    let scratch = Scratch::new();
    spoken_tour(2).render(&scratch.path("plain.mp4"));
    scratch.ffmpeg("-i plain.mp4 -c:v copy -af pan=stereo|c0=c0|c1=-1*c0 film.mp4");
    let verdict = scratch.audit("film.mp4 --script plain.json");
    assert!(verdict.coverage.unwrap().heard && rules(&verdict) == [Rule::SoundLevel], "{verdict:?}");
    assert_eq!(verdict.findings[0].particulars.kinds, ["cancelling"]);
}

#[test]
fn a_film_that_has_lost_the_voice_of_its_last_render_fails_also_on_a_retry() {
    let scratch = Scratch::new();
    spoken_tour(2).render(&scratch.path("film.mp4"));
    assert_eq!(rules(&scratch.audit("film.mp4 --no-script")), []);
    scratch.ffmpeg("-i film.mp4 -c:v copy -an mute.mp4");
    scratch.write("film.mp4", scratch.read("mute.mp4"));
    for _ in 0..2 {
        let verdict = scratch.audit("film.mp4 --no-script --judge none --fail-on-new");
        assert_eq!((rules(&verdict), verdict.exit_code()), (vec![Rule::VoiceMissing], 1));
    }
    assert!(scratch.audit("mute.mp4 --judge none").passed, "another film owes no voice");
}
