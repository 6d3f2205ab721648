//! What a finding tells a program, and what a verdict says of its own gaps.

use crate::fixture::*;
use frameaudit_core::language::Language;
use frameaudit_core::rule::{Rule, Severity};
use frameaudit_core::text::Reading;
use frameaudit_core::time::Span;
use frameaudit_core::verdict::acceptance::{self, Acceptance};
use frameaudit_core::verdict::changes::Baseline;
use frameaudit_core::verdict::{Unverified, Verdict};

#[test]
fn a_wrong_subtitle_names_its_scene_its_cue_and_its_word() {
    let verdict = Fixture::new().redrawn("The baker sells 94 loaves before noon.").verdict();
    let finding = &verdict.findings[0];
    assert_eq!(finding.scene.as_ref(), Some(&verdict.frame(&finding.frames[0]).unwrap().scene));
    assert_eq!((finding.cue, finding.word.as_deref()), (Some(2), Some("49")));
    assert_eq!(finding.fix.as_deref(), Some("Change “94” to “49” in the subtitles at 0:04.5–0:07.5."));
}

/// Each caption is late by so many seconds.
fn mistimed(lateness: [f64; 3]) -> Verdict {
    let mut film = Fixture::unscripted();
    film.picture.end = at(16.0);
    for (line, late) in film.text.lines.iter_mut().zip(lateness) {
        line.span = Span::new(line.span.start + at(late), line.span.end + at(late));
    }
    film.verdict()
}

#[test]
fn mistimed_subtitles_say_whether_they_need_one_shift_or_drift() {
    let steady = &mistimed([1.25, 1.2, 1.15]).findings[0];
    assert_eq!(steady.shift.map(|shift| (shift.offset, shift.drift)), Some((at(1.2), 0.0)));
    assert!(steady.fix.as_ref().unwrap().ends_with("1.2 s earlier."), "{steady:?}");

    let drifting = &mistimed([1.0, 1.4, 1.8]).findings[0];
    let shift = drifting.shift.unwrap();
    assert_eq!((shift.offset, shift.drift), (at(1.0), 0.091));
    // 1.5 s and 10.3 s become 0.5 s and 8.5 s.
    assert!(
        drifting.fix.as_ref().unwrap().ends_with("multiply their times by 0.909, then add -0.9 s."),
        "{drifting:?}"
    );
}

#[test]
fn a_film_whose_voice_was_not_understood_and_whose_sound_stops_is_only_partly_verified() {
    assert_eq!(Fixture::new().verdict().result(), "passed");
    let mut film = Fixture::unscripted();
    film.text.lines.clear();
    film.said = Some(vec![("Hm".into(), span(0.5, 3.5))]);
    film.sound.as_mut().unwrap().audible = vec![span(0.0, 4.0)];
    film.policy.severities.insert(Rule::DeadAir, Severity::Note);
    let verdict = film.verdict();
    assert_eq!(verdict.unverified, [Unverified::VoiceNotUnderstood, Unverified::SoundStops]);
    assert_eq!((verdict.result(), verdict.exit_code()), ("passed, partly verified", 0));
    assert!(verdict.coverage.unwrap().in_words(Language::En).ends_with("voice not understood"));
}

#[test]
fn a_film_lasts_as_long_as_its_sound_but_for_an_encoders_padding() {
    let mut film = Fixture::new();
    for (sound_end, length) in [(12.06, 12.0), (15.0, 15.0)] {
        film.sound.as_mut().unwrap().end = at(sound_end);
        let verdict = film.verdict();
        assert_eq!((verdict.duration, verdict.film.duration), (at(length), at(12.0)));
    }
}

#[test]
fn coverage_never_says_what_a_reason_beside_it_denies() {
    let mut unread = Fixture::new();
    unread.text.lines[1].reading = Reading { confidence: 0.4, ..reading("T b4k r s ls") };
    let mut marred = unread.clone();
    marred.text.lines[1].contrasts[0].levels = 20;
    let mut hardly_spoken = Fixture::new();
    hardly_spoken.said =
        Some((0..3).map(|scene| ("Oh".into(), Span::new(turn(scene).start, turn(scene).start + at(0.2)))).collect());
    for film in [unread, marred, hardly_spoken] {
        let verdict = film.verdict();
        let says = |words: &str| verdict.not_checked.iter().any(|entry| entry.reason.contains(words));
        let coverage = verdict.coverage.unwrap();
        assert_eq!(says("could not be read"), coverage.cues_checked < coverage.cues, "{:?}", verdict.not_checked);
        assert!(!says("no speech was heard") && verdict.speech.len() == 3);
    }
}

#[test]
fn a_defect_that_is_accepted_or_made_a_note_is_still_there() {
    let mut film = Fixture::new().redrawn("The baker sells 94 loaves before noon.");
    let mut first = film.verdict();
    first.frames.iter_mut().for_each(|frame| frame.picture = "0f".repeat(16));
    let mut accepted = first.clone();
    acceptance::apply(&mut accepted, &[Acceptance::of(&first.findings[0], &first, "Meant").unwrap()]);
    film.policy.severities.insert(Rule::SubtitleWrong, Severity::Note);
    for (last, next) in [(&first, &accepted), (&accepted, &accepted), (&first, &film.verdict())] {
        let summary = Baseline::of(last).changes_in(next).summary(Language::En);
        assert!(summary.contains("Fixed: 0. Still there: 1 (accepted, or now a note: 1)"), "{summary}");
    }
}
