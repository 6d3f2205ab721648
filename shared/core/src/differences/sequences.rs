//! Two sequences of words, laid side by side.

use super::clock::{AFTER, Anchor, BEFORE};
use crate::record::Word;
use crate::text::differences::shape;
use crate::words::{WORD, joined, letter_count, letters};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::ops::Range;

pub(super) struct Sequences<'a> {
    pub words: [&'a [Word]; 2],
    /// The runs that both have, in order.
    shared: Vec<[Range<usize>; 2]>,
}

/// What lies between two runs that both have.
pub(super) struct Edit<'a> {
    /// One side may be empty.
    pub words: [&'a [Word]; 2],
    /// The same, with the shared word on each side, where there is one.
    pub in_context: [&'a [Word]; 2],
    /// The end of the shared word before it, and the start of the one after.
    pub bounds: [Option<Anchor>; 2],
}

pub(super) fn text_of(words: &[Word]) -> String {
    joined(words.iter().map(|word| word.text.as_str()))
}

pub(super) fn letters_in(words: &[Word]) -> usize {
    letter_count(&letters(&text_of(words)))
}

/// As [`shape`], but a number keeps its sign, its decimal mark and its currency.
pub(super) fn spelling(word: &str) -> String {
    if !word.contains(char::is_numeric) {
        return shape(word);
    }
    let marks = word.trim_end_matches(['.', ',']).matches(['.', ',', '-', '−', '$', '€', '£', '¥', '%']);
    shape(word) + &marks.collect::<String>().replace(',', ".").replace('−', "-")
}

impl<'a> Sequences<'a> {
    pub fn of(words: [&'a [Word]; 2]) -> Sequences<'a> {
        let [before, after] = words.map(|words| words.iter().map(|word| spelling(&word.text)).collect::<Vec<_>>());
        let mut shared = Vec::new();
        for operation in capture_diff_slices(Algorithm::Myers, &before, &after) {
            let (old, new) = (operation.old_range(), operation.new_range());
            let is_at_an_end = (old.start, new.start) == (0, 0) || (old.end, new.end) == (before.len(), after.len());
            // Any two sentences share a short word or two.
            let is_telling = is_at_an_end || letters_in(&words[BEFORE][old.clone()]) >= 2 * WORD;
            if matches!(operation, DiffOp::Equal { .. }) && is_telling {
                shared.push([old, new]);
            }
        }
        Sequences { words, shared }
    }

    /// The start of each shared word.
    pub fn anchors(&self) -> Vec<Anchor> {
        let pairs = self.shared.iter().flat_map(|[old, new]| old.clone().zip(new.clone()));
        pairs.map(|(old, new)| [self.words[BEFORE][old].span.start, self.words[AFTER][new].span.start]).collect()
    }

    pub fn edits(&self) -> Vec<Edit<'a>> {
        let end = self.words.map(|words| words.len()..words.len());
        let mut next = [0, 0];
        let mut edits = Vec::new();
        for run in self.shared.iter().chain([&end]) {
            let places = [BEFORE, AFTER].map(|side| next[side]..run[side].start);
            if places.iter().any(|place| !place.is_empty()) {
                edits.push(self.edit(places));
            }
            next = [run[BEFORE].end, run[AFTER].end];
        }
        edits
    }

    fn edit(&self, places: [Range<usize>; 2]) -> Edit<'a> {
        let earlier = |side: usize| Some(self.words[side].get(places[side].start.checked_sub(1)?)?.span.end);
        let later = |side: usize| Some(self.words[side].get(places[side].end)?.span.start);
        let widened = |side: usize| {
            let (words, place) = (self.words[side], &places[side]);
            &words[place.start.saturating_sub(1)..(place.end + 1).min(words.len())]
        };
        Edit {
            words: [BEFORE, AFTER].map(|side| &self.words[side][places[side].clone()]),
            in_context: [BEFORE, AFTER].map(widened),
            bounds: [earlier(BEFORE).zip(earlier(AFTER)), later(BEFORE).zip(later(AFTER))]
                .map(|own| own.map(Anchor::from)),
        }
    }
}
