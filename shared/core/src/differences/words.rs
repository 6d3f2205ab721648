//! Other words in the voice.

use super::clock::{AFTER, BEFORE, Clock};
use super::sequences::{Edit, Sequences, letters_in, text_of};
use super::sound::is_same_recording;
use super::{Change, What};
use crate::align::tracks::ScriptKind;
use crate::record::{Record, Word};
use crate::share::HALF;
use crate::text::numbers::{numbers, unmatched};
use crate::time::{SECOND, Span};
use crate::words::{PHRASE, letters, likeness};

/// Percent. A speech model that hears other words in two takes of one sentence is less sure than this of one of them.
const SURE: u8 = 70;

pub(super) fn changes(records: [&Record; 2], heard: &Sequences, clock: &Clock) -> Vec<Change> {
    let is_heard = |change: &Change| !is_same_recording(records, change.spans[AFTER], clock);
    let are_scripted =
        records[BEFORE].script_kind.is_some() && records[BEFORE].script_kind == records[AFTER].script_kind;
    let mut changes = Vec::new();
    if are_scripted {
        // A player draws a track, whatever the voice says.
        let is_track = records[AFTER].script_kind == Some(ScriptKind::Track);
        let edits = Sequences::of(records.map(|record| &record.scripted[..])).edits();
        changes.extend(edits.iter().map(|edit| change(edit, records)).filter(|change| is_track || is_heard(change)));
    }
    if records.iter().all(|record| record.heard.is_some()) {
        let is_known = |own: &Change| changes.iter().any(|known| known.spans[AFTER].gap(own.spans[AFTER]) <= SECOND);
        let is_plain = |edit: &&Edit| is_other_phrase(edit) || (!are_scripted && is_other_number(edit, records));
        let edits = heard.edits();
        let found = edits.iter().filter(is_plain).map(|edit| change(edit, records));
        let found: Vec<Change> = found.filter(|change| is_heard(change) && !is_known(change)).collect();
        changes.extend(found);
    }
    changes
}

fn change(edit: &Edit, records: [&Record; 2]) -> Change {
    let span = |side: usize| {
        let spoken = edit.words[side].iter().map(|word| word.span).reduce(Span::union);
        let [start, end] = edit.bounds.map(|anchor| anchor.map(|anchor| anchor[side]));
        let join = start.or(end).map(|first| Span::new(first, end.unwrap_or(first).max(first)));
        spoken.or(join).unwrap_or(records[side].span())
    };
    let is_brief = edit.words.iter().all(|words| letters_in(words) < PHRASE);
    let quoted = if is_brief { edit.in_context } else { edit.words };
    Change { words: quoted.map(text_of), ..Change::new(What::Words, [BEFORE, AFTER].map(span)) }
}

fn is_sure(words: &[Word]) -> bool {
    words.iter().map(|word| usize::from(word.sureness)).sum::<usize>() >= words.len() * usize::from(SURE)
}

/// A slip sounds like the word that was said, and is seldom longer than a word or two.
fn is_other_phrase(edit: &Edit) -> bool {
    let [before, after] = edit.words.map(|words| letters(&text_of(words)));
    let is_long = edit.words.iter().any(|words| letters_in(words) >= PHRASE && is_sure(words));
    is_long && likeness(&before, &after) < HALF
}

fn is_other_number(edit: &Edit, records: [&Record; 2]) -> bool {
    let found = |side: usize| numbers(&text_of(edit.words[side]), &records[side].language).unwrap_or_default();
    let (before, after) = (found(BEFORE), found(AFTER));
    let differ = !unmatched(&before, &after).is_empty() && !unmatched(&after, &before).is_empty();
    let is_number = |word: &&Word| word.text.contains(char::is_numeric);
    let mut in_digits = edit.words.iter().flat_map(|words| words.iter()).filter(is_number);
    // A caption that still has the approved number is a witness against a doubtful hearing.
    let said = edit.words[AFTER].iter().map(|word| word.span).reduce(Span::union).unwrap_or_default();
    let is_captioned =
        records[AFTER].writings().iter().filter(|line| line.is_caption && line.span.gap(said) <= SECOND).any(|line| {
            unmatched(&before, &numbers(&line.text, &records[AFTER].language).unwrap_or_default()).is_empty()
        });
    differ && in_digits.all(|word| word.sureness >= if is_captioned { SURE } else { SURE / 2 })
}
