//! What a program needs to mend a finding: its scene, its cue, its word and its fix.

use crate::align::Alignment;
use crate::language::Language;
use crate::rule::{Group, Rule};
use crate::rules::{Particulars, Suspicion, quoted};
use crate::text::differences;
use crate::time::Time;

/// Bytes of a text whose words are compared with another's. That costs the product of their lengths.
const LONGEST_COMPARED: usize = 2000;

/// The script's cue that the fault is about, counting from 1.
pub(super) fn cue_of(rule: Rule, suspicion: &Suspicion, film: &Alignment) -> Option<usize> {
    let time = suspicion.span.start + suspicion.span.length().min(Time::from_millis(500)) / 2;
    let cues = film.tracks.cues();
    let drawn = film.captions.main.partition_point(|block| block.span.start <= time).checked_sub(1);
    let drawn = drawn.filter(|&at| rule.group() == Group::Captions && film.captions.main[at].span.contains(time));
    let matched = drawn.and_then(|at| film.cue_match_of(at)).map(|own| film.script_words[own.words.start].line);
    let due = cues.partition_point(|cue| cue.start <= time).checked_sub(1).filter(|&at| cues[at].span().contains(time));
    let is_about_words = matches!(rule.group(), Group::Captions | Group::Voice) && rule != Rule::SoundLevel;
    let at = if rule == Rule::SubtitleMissing { due } else { matched.or(due) };
    at.filter(|_| is_about_words).map(|at| at + 1)
}

/// What is expected and what is there, of the first fault that a finding joins.
fn first_lines(particulars: &Particulars) -> [&str; 2] {
    [&particulars.expected, &particulars.actual]
        .map(|lines| lines.iter().flat_map(|own| own.lines()).next().unwrap_or(""))
}

/// The first words in which the two part: as they should be, and as they are. One may be empty.
fn parting(rule: Rule, particulars: &Particulars) -> Option<[String; 2]> {
    let [expected, actual] = first_lines(particulars);
    let is_about_words = matches!(rule, Rule::SubtitleWrong | Rule::VoiceMismatch | Rule::VoiceMissing);
    let are_comparable = [expected, actual].iter().all(|text| (1..=LONGEST_COMPARED).contains(&text.len()));
    if !is_about_words || !are_comparable || particulars.kinds.iter().any(|kind| kind == "language") {
        return None;
    }
    differences::between(actual, expected).into_iter().next().map(|first| [first.written, first.drawn])
}

pub(super) fn word_of(rule: Rule, suspicion: &Suspicion) -> Option<String> {
    let parted = parting(rule, &suspicion.particulars).into_iter().flatten().find(|words| !words.is_empty());
    suspicion.word.clone().or(parted)
}

pub(super) fn fix_of(rule: Rule, suspicion: &Suspicion, language: Language) -> String {
    let particulars = &suspicion.particulars;
    let phrase = (rule.definition().fix)(particulars.kinds.first().map_or("", String::as_str));
    let parted =
        parting(rule, particulars).filter(|words| rule == Rule::SubtitleWrong && !words.contains(&String::new()));
    let [expected, actual] = parted.unwrap_or_else(|| first_lines(particulars).map(str::to_owned));
    suspicion
        .fix
        .clone()
        .unwrap_or_else(|| language.say(phrase, &[&suspicion.span, &quoted(&expected), &quoted(&actual)]))
}
