//! A defect that was accepted, or was in the last render, hides no other.

use crate::fixture::*;
use frameaudit_core::rules::Particulars;
use frameaudit_core::time::Span;
use frameaudit_core::verdict::Verdict;
use frameaudit_core::verdict::acceptance::{self, Acceptance};
use frameaudit_core::verdict::changes::Baseline;

/// Every frame has one picture and one narration, so that neither tells two findings apart.
fn verdict_of(film: &Fixture) -> Verdict {
    let mut verdict = film.verdict();
    for frame in &mut verdict.frames {
        frame.picture = "0f".repeat(16);
        frame.narration = "The same words.".into();
    }
    verdict
}

fn showing(texts: &[&str]) -> Verdict {
    let cards = texts.iter().zip([100, 300]).map(|(text, row)| line(text, span(4.0, 8.0), row));
    verdict_of(&cards.fold(Fixture::new(), Fixture::with_line))
}

fn sounding(loudness: f32, clipped: &[Span]) -> Verdict {
    let mut film = Fixture::new();
    let sound = film.sound.as_mut().unwrap();
    sound.loudness = loudness;
    sound.clipped = clipped.to_vec();
    verdict_of(&film)
}

fn stalling(stalls: &[Span]) -> Verdict {
    let mut film = Fixture::new();
    film.picture.stalls = stalls.to_vec();
    verdict_of(&film)
}

fn late_by(seconds: f64) -> Verdict {
    let mut film = Fixture::new();
    film.picture.end = at(16.0);
    for line in &mut film.text.lines {
        line.span = Span::new(line.span.start + at(seconds), line.span.end + at(seconds));
    }
    verdict_of(&film)
}

fn accepted(known: &Verdict) -> Vec<Acceptance> {
    known.defects().map(|finding| Acceptance::of(finding, known, "Meant").unwrap()).collect()
}

fn defects_left(entries: &[Acceptance], verdict: &Verdict) -> usize {
    let mut verdict = verdict.clone();
    acceptance::apply(&mut verdict, entries);
    verdict.defects().count()
}

fn new_defects(known: &Verdict, verdict: &Verdict) -> usize {
    Baseline::of(known).changes_in(verdict).new.len()
}

#[test]
fn a_known_defect_covers_itself_and_no_other_fault_words_or_size() {
    let (card, greeting) = ("Image not found", "Hello {{first_name}}");
    let subtitled = |text: &str| verdict_of(&Fixture::new().redrawn(text));
    let sold = |count: &str| subtitled(&format!("The baker sells {count} loaves before noon."));
    let stall = span(5.0, 6.2);
    let cases = [
        (showing(&[card]), showing(&["IMAGE NOT FOUND."]), showing(&[greeting])),
        (showing(&[card]), showing(&[card]), showing(&[card, greeting])),
        (sold("94"), sold("94"), sold("95")),
        (sounding(-40.0, &[]), sounding(-41.0, &[]), sounding(-10.0, &[span(0.0, 12.0)])),
        (sounding(-37.0, &[]), sounding(-36.0, &[]), sounding(-55.0, &[])),
        (stalling(&[stall]), stalling(&[span(9.0, 10.4)]), stalling(&[span(4.6, 7.8)])),
        (stalling(&[stall]), stalling(&[stall]), stalling(&[stall, span(9.0, 10.2)])),
        (late_by(1.0), late_by(1.2), late_by(3.0)),
    ];
    for (known, again, other) in cases {
        let entries = accepted(&known);
        assert_eq!((entries.len(), again.defects().count()), (1, 1), "{:?}", known.findings);
        assert_eq!([defects_left(&entries, &again), new_defects(&known, &again)], [0, 0], "{:?}", again.findings);
        assert_eq!([defects_left(&entries, &other), new_defects(&known, &other)], [1, 1], "{:?}", other.findings);
    }
}

#[test]
fn each_of_two_entries_keeps_its_finding_when_the_two_change_places() {
    let entries = accepted(&stalling(&[span(0.6, 3.4), span(9.0, 10.2)]));
    assert_eq!(defects_left(&entries, &stalling(&[span(1.0, 2.2), span(8.6, 11.4)])), 0);
}

#[test]
fn a_defect_that_has_grown_is_new_until_it_is_back_to_its_size() {
    let (small, large) = (stalling(&[span(5.0, 6.2)]), stalling(&[span(4.6, 7.8)]));
    let mut last = small.clone();
    for (render, is_new) in [(&large, true), (&large, true), (&small, false)] {
        let mut next = Verdict { fail_under: 100, ..render.clone() };
        Baseline::after(&last, &next).mark(&mut next, true);
        assert_eq!((next.findings[0].new, next.passed), (Some(is_new), !is_new));
        assert_eq!(next.changes.as_ref().unwrap().fixed, []);
        last = next;
    }
}

#[test]
fn a_verdict_stored_without_particulars_is_told_apart_by_its_messages() {
    let quiet_and_clipped = [sounding(-40.0, &[]), sounding(-10.0, &[span(0.0, 12.0)])];
    for [known, other] in [quiet_and_clipped, [showing(&["Image not found"]), showing(&["Hello {{first_name}}"])]] {
        let mut stored = known.clone();
        stored.findings[0].particulars = Particulars::default();
        assert_eq!([new_defects(&stored, &known), new_defects(&stored, &other)], [0, 1]);
        assert_eq!([&known, &other].map(|verdict| defects_left(&accepted(&stored), verdict)), [0, 1]);
    }
}

#[test]
fn an_entry_with_no_size_covers_only_the_nearest_finding_that_could_be_its_own() {
    let sizeless = |known: &Verdict| [Acceptance { lasts: None, kinds: Vec::new(), ..accepted(known).remove(0) }];
    let mut two = stalling(&[span(1.0, 2.2), span(9.0, 10.2)]);
    acceptance::apply(&mut two, &sizeless(&stalling(&[span(8.8, 10.0)])));
    assert_eq!(two.defects().map(|finding| finding.start).collect::<Vec<_>>(), [at(1.0)]);

    let (quiet, clipped) = (sounding(-40.0, &[]), sounding(-10.0, &[span(0.5, 11.5)]));
    assert_eq!([&quiet, &clipped].map(|verdict| defects_left(&sizeless(&quiet), verdict)), [0, 1]);
    assert_eq!([&quiet, &clipped].map(|verdict| defects_left(&sizeless(&clipped), verdict)), [1, 0]);
}
