use crate::fixture::*;
use frameaudit_core::rule::{Rule, Severity};
use frameaudit_core::rules::Doubt;
use frameaudit_core::text::Reading;
use frameaudit_core::time::{Span, Time};
use frameaudit_core::verdict::changes::Baseline;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn a_faultless_film_scores_100_and_says_how_much_was_checked() {
    let verdict = Fixture::new().verdict();
    let coverage = verdict.coverage.unwrap();
    assert_eq!((verdict.score, coverage.cues, coverage.cues_checked, coverage.heard), (Some(100), 3, 3, true));
    assert_eq!(coverage.rules - coverage.rules_checked, verdict.not_checked.len());
}

#[test]
fn a_warning_that_lasts_a_third_of_the_film_fails_it_unless_the_config_has_chosen() {
    let mut film = Fixture::new();
    film.picture.stalls = vec![span(4.5, 8.0)];
    assert!(film.verdict().passed);
    film.picture.stalls.push(span(9.5, 11.5));
    let verdict = film.verdict();
    assert!(!verdict.passed && verdict.findings.iter().all(|finding| finding.severity == Severity::Error));
    film.policy.severities.insert(Rule::FrozenPicture, Severity::Warning);
    assert!(film.verdict().passed);
}

#[test]
fn a_fault_is_fixed_only_where_it_was_checked_again() {
    let before = Baseline::of(&Fixture::new().redrawn("The baker sells 94 loaves before noon.").verdict());
    let outcome = |film: &Fixture| {
        let changes = before.changes_in(&film.verdict());
        (changes.fixed.len(), changes.not_checked.len())
    };
    let unread = |caption: usize| {
        let mut film = Fixture::new();
        film.text.lines[caption].reading = Reading { confidence: 0.4, ..reading("T b4k r s ls") };
        film
    };
    assert_eq!([outcome(&Fixture::new()), outcome(&unread(0)), outcome(&unread(1))], [(1, 0), (1, 0), (0, 1)]);
}

#[test]
fn a_note_costs_nothing_says_why_and_is_one_of_a_few() {
    let mut film = Fixture::new();
    film.picture.end = at(60.0);
    film.sound.as_mut().unwrap().audible = vec![film.picture.span()];
    film.text.lines.extend((3..12).map(|scene| line("Top ten failed video games", turn(scene), 100)).step_by(2));
    let verdict = film.verdict();
    assert_eq!((verdict.score, verdict.passed, verdict.findings.len()), (Some(100), true, 3));
    let note = &verdict.findings[0];
    assert_eq!((note.severity, note.points, note.doubt), (Severity::Note, 0, Some(Doubt::MayBeMeant)));
    assert!(note.message.contains("Worth a look") && !note.frames.is_empty());
}

fn any_span() -> impl Strategy<Value = Span> {
    (0..13_000i64, 0..5000i64)
        .prop_map(|(start, length)| Span::new(Time::from_millis(start), Time::from_millis(start + length)))
}

fn any_text() -> impl Strategy<Value = String> {
    let words = [
        "The", "baker", "sells", "49", "loaves", "noon.", "面包", "。", "?", "[x]", "{{a}}", "été", "ß", "İ", "хлеб",
        "",
    ];
    prop::collection::vec(prop::sample::select(words.to_vec()), 0..9).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_tracks_give_a_verdict_whose_findings_all_cite_frames(
        lines in prop::collection::vec((any_text(), any_span(), prop::sample::select(&[80, 570, 620, 635][..])), 0..8),
        cue in any_text(),
        said in any_text(),
        is_scripted: bool,
    ) {
        let mut film = Fixture::new().rewritten(&cue);
        film.said.as_mut().unwrap()[2].0 = said;
        film.script = film.script.filter(|_| is_scripted);
        film.text.lines.extend(lines.iter().map(|(text, span, row)| line(text, *span, *row)));
        let verdict = film.verdict();
        prop_assert!(verdict.findings.iter().all(|finding| !finding.frames.is_empty() && finding.start <= finding.end));
        prop_assert!(verdict.defects().all(|finding| !finding.witnesses.is_empty() && finding.doubt.is_none()));
        let coverage = verdict.coverage.unwrap();
        prop_assert!(coverage.cues_checked <= coverage.cues && coverage.rules_checked <= coverage.rules);
    }
}
