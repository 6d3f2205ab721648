//! A recording that plays again, and words that are said again.

use super::VoiceTrack;
use crate::share::{MOST, NEARLY_ALL};
use crate::time::{Span, Time};
use crate::words::{letters, likeness, share_within};
use std::ops::Range;

/// Speech is found in steps of 32 ms, so two playings of one recording differ by up to three of them.
const SLACK: Time = Time::from_millis(100);
/// No speaker times this many phrases, and the pauses between them, alike twice.
const LEAST_PHRASES: usize = 5;
const MOST_PHRASES_IN_LOOP: usize = 60;
const MOST_WORDS_REPEATED: usize = 60;

/// Throughout `span`, the voice is what it was one `period` before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub span: Span,
    pub period: Time,
}

impl Loop {
    /// Where what is heard during `span` was heard before.
    pub fn before(&self, span: Span) -> Span {
        Span::new(span.start - self.period, span.end - self.period)
    }
}

/// The same words, two or more times in a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repetition {
    /// The places of the first time, among the words of all passages.
    pub first: Range<usize>,
    pub times: usize,
}

impl Repetition {
    pub fn words(&self) -> Range<usize> {
        self.first.start..self.first.start + self.first.len() * self.times
    }
}

impl VoiceTrack {
    /// In order and apart.
    pub fn repetitions(&self) -> Vec<Repetition> {
        let words: Vec<Vec<char>> = self.words().map(|word| letters(&word.text)).collect();
        let starting_at = |start: usize, count: usize| {
            let mut copies = words[start..].chunks_exact(count);
            let first = copies.next().filter(|first| first[count - 1].len() > 1)?;
            let is_copy =
                |copy: &&[Vec<char>]| copy[0] == first[0] && likeness(&copy.concat(), &first.concat()) >= NEARLY_ALL;
            let times = 1 + copies.take_while(is_copy).count();
            (times > 1).then_some(Repetition { first: start..start + count, times })
        };
        let (mut repetitions, mut start) = (Vec::new(), 0);
        while start < words.len() {
            let found = (1..=MOST_WORDS_REPEATED).find_map(|count| starting_at(start, count));
            start = found.as_ref().map_or(start + 1, |found| found.words().end);
            repetitions.extend(found);
        }
        repetitions
    }

    /// The longest stretch that has the rhythm and the words of an earlier one.
    pub fn longest_loop(&self) -> Option<Loop> {
        let mut loops = Vec::new();
        for apart in 1..self.speech.len().min(MOST_PHRASES_IN_LOOP) {
            let pairs: Vec<(&Span, &Span)> = self.speech.iter().zip(&self.speech[apart..]).collect();
            let lags = |(earlier, later): &(&Span, &Span)| [later.start - earlier.start, later.end - earlier.end];
            let keep_one_lag = |a: &(&Span, &Span), b: &(&Span, &Span)| {
                lags(a).iter().all(|lag| lags(b).iter().all(|other| lag.distance(*other) <= SLACK))
            };
            for run in pairs.chunk_by(keep_one_lag).filter(|run| run.len() >= LEAST_PHRASES) {
                loops.push(Loop { span: run[0].1.union(*run[run.len() - 1].1), period: lags(&run[0])[0] });
            }
        }
        // Evenly timed words, as in a count, have the rhythm alone.
        loops.retain(|found| self.has_same_words(found));
        loops.into_iter().max_by_key(|found| found.span.length())
    }

    fn has_same_words(&self, found: &Loop) -> bool {
        let once = Span::new(found.span.start, found.span.end.min(found.span.start + found.period));
        let [first, again] = [found.before(once), once].map(|span| letters(&self.text_in(span)));
        !again.is_empty() && share_within(&again, &first).max(share_within(&first, &again)) >= MOST
    }
}
