//! Which words of one text are which of another: the script's, the captions' and the voice's.

use crate::script::Cue;
use crate::time::{SECOND, Span, Time};
use crate::voice::HeardWord;
use crate::words::{WORD, letter_count, letters, likeness, word_places};

/// How far from its place a word is looked for. Real films drift by up to 7 s.
pub(super) const REACH: Time = Time::from_millis(9000);
/// The speech model gives a time to a word that it guessed, too, and that time may be another word's.
const LIKELY_WORD: f32 = 0.2;

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub letters: Vec<char>,
    /// Its own time or, where only its line is timed, its share of that.
    pub span: Span,
    /// When it may be, which is all of its line.
    pub window: Span,
    /// The place of its cue or caption.
    pub line: usize,
    /// It was heard, but its time cannot be trusted.
    pub has_doubtful_time: bool,
}

impl Token {
    pub fn letter_count(&self) -> usize {
        letter_count(&self.letters)
    }

    /// The words of `text`, sharing `span` by their lengths.
    pub fn spread(text: &str, span: Span, line: usize) -> Vec<Token> {
        let places = word_places(text);
        // A mark that stands apart, such as a French `?`, stays with the word before it.
        let ends = places.iter().skip(1).map(|next| next.start).chain([text.len()]);
        let token = |word: &str| Token {
            text: word.to_owned(),
            letters: letters(word),
            span,
            window: span,
            line,
            has_doubtful_time: false,
        };
        let mut tokens: Vec<Token> =
            places.iter().zip(ends).map(|(place, end)| token(text[place.start..end].trim())).collect();
        let total: i64 = tokens.iter().map(|token| token.letter_count() as i64 + 1).sum();
        let mut before = 0;
        for token in &mut tokens {
            let after = before + token.letter_count() as i64 + 1;
            token.span =
                Span::new(span.start + span.length() * before / total, span.start + span.length() * after / total);
            before = after;
        }
        tokens
    }

    /// A cue's words, at their own times where the cue has them.
    pub fn of_cue(cue: &Cue, line: usize) -> Vec<Token> {
        let mut tokens = Token::spread(&cue.text, cue.span(), line);
        // By their letters, since a voice and a renderer may count `l'eau` or a spaced `?` differently.
        let timed: Vec<(char, Span)> = cue
            .words
            .iter()
            .flat_map(|word| letters(&word.text).into_iter().map(|letter| (letter, word.span())))
            .collect();
        if timed.iter().map(|(letter, _)| letter).eq(tokens.iter().flat_map(|token| &token.letters)) {
            let mut spans = timed.iter().map(|(_, span)| *span);
            for token in &mut tokens {
                token.span = spans.by_ref().take(token.letters.len()).reduce(Span::union).unwrap_or(token.span);
            }
        }
        tokens
    }

    pub fn of_voice<'a>(heard: impl Iterator<Item = &'a HeardWord>) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut heard = heard.enumerate().peekable();
        while let Some((at, word)) = heard.next() {
            // A sentence's first word may be given to a noise in the pause before it.
            let is_far_from_next = heard.peek().is_some_and(|(_, next)| next.span.start - word.span.end > SECOND);
            let is_stranded =
                is_far_from_next && word.text.ends_with(char::is_alphabetic) && letters(&word.text).len() <= WORD;
            let has_doubtful_time = word.probability < LIKELY_WORD || is_stranded;
            let parts = Token::spread(&word.text, word.span, at).into_iter();
            tokens.extend(parts.map(|part| Token { has_doubtful_time, ..part }));
        }
        tokens
    }

    fn is_like(&self, other: &Token) -> bool {
        let (a, b) = (&self.letters, &other.letters);
        let could_be = a.len().min(b.len()) >= WORD && (a[0] == b[0] || a.last() == b.last());
        a == b || (could_be && likeness(a, b) >= 0.65)
    }
}

pub(super) fn total_letters<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> usize {
    tokens.into_iter().map(Token::letter_count).sum()
}

/// The tokens, which are in order of their windows' starts, that may be within `span`.
pub(super) struct Index<'a> {
    pub tokens: &'a [Token],
    /// For each token, the latest end of any window so far.
    ends: Vec<Time>,
}

impl<'a> Index<'a> {
    pub fn new(tokens: &'a [Token]) -> Index<'a> {
        let latest = |end: &mut Time, token: &Token| {
            *end = token.window.end.max(*end);
            Some(*end)
        };
        Index { tokens, ends: tokens.iter().scan(Time::ZERO, latest).collect() }
    }

    pub fn near(&self, span: Span) -> std::ops::Range<usize> {
        let first = self.ends.partition_point(|&end| end < span.start);
        first..first + self.tokens[first..].partition_point(|token| token.window.start <= span.end)
    }

    /// How much is said during `span`.
    pub fn letters_in(&self, span: Span) -> usize {
        total_letters(self.tokens[self.near(span)].iter().filter(|token| span.contains(token.span.middle())))
    }
}

/// A word of one text, and the same word in the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    pub written: usize,
    pub other: usize,
    /// It is long, or beside another match. Short words turn up in any two texts.
    pub is_firm: bool,
}

/// The best chain of matches that keeps the order of both texts. Long words, runs and nearness in time count.
pub(super) fn matches(written: &[Token], others: &Index) -> Vec<Match> {
    let are_alike = |a: usize, b: usize| written.get(a).zip(others.tokens.get(b)).is_some_and(|(a, b)| a.is_like(b));
    let first = written.first().map_or(0, |token| others.near(token.window.widened(REACH)).start);
    // Each link is a match, with the link before it in its best chain.
    let mut links: Vec<(Match, Option<usize>)> = Vec::new();
    let mut best = PrefixMaximum::default();
    for (at, token) in written.iter().enumerate() {
        // Backwards, so that no chain has one word twice.
        for other in
            others.near(token.window.widened(REACH)).rev().filter(|&other| other >= first && are_alike(at, other))
        {
            let sides = [are_alike(at.wrapping_sub(1), other.wrapping_sub(1)), are_alike(at + 1, other + 1)];
            let is_in_line = |side: usize| written.get(side).is_some_and(|beside| beside.line == token.line);
            let in_line =
                usize::from(sides[0] && is_in_line(at.wrapping_sub(1))) + usize::from(sides[1] && is_in_line(at + 1));
            // A word keeps to its own line before it is drawn to the next.
            let neighbours = if in_line > 0 { in_line } else { sides.into_iter().filter(|&is_alike| is_alike).count() };
            let seconds_apart =
                token.span.middle().distance(others.tokens[other].span.middle()).min(REACH).millis() / 100;
            // A run goes on across one word that was misheard.
            let bridges = [at.wrapping_sub(2), at + 2].into_iter().zip([other.wrapping_sub(2), other + 2]);
            let bridged = bridges.filter(|&(far, other)| is_in_line(far) && are_alike(far, other)).count();
            let halves = 2 + 2 * neighbours + bridged.min(2 - neighbours);
            let score = (token.letter_count().min(8) * halves) as i64 * 50 - seconds_apart;
            let before = best.below(other - first);
            best.raise(other - first, (before.map_or(0, |(total, _)| total) + score, links.len()));
            let is_firm = neighbours > 0 || token.letters.len() > WORD;
            links.push((Match { written: at, other, is_firm }, before.map(|(_, link)| link)));
        }
    }
    let last = best.below(usize::MAX).map(|(_, link)| link);
    let mut chain: Vec<Match> = std::iter::successors(last, |&link| links[link].1).map(|link| links[link].0).collect();
    chain.reverse();
    chain
}

/// The best total and its link among the places before any one. It keeps only places that beat all before them.
#[derive(Default)]
struct PrefixMaximum(std::collections::BTreeMap<usize, (i64, usize)>);

impl PrefixMaximum {
    fn below(&self, place: usize) -> Option<(i64, usize)> {
        self.0.range(..place).next_back().map(|(_, best)| *best)
    }

    fn raise(&mut self, place: usize, value: (i64, usize)) {
        if self.below(place + 1).is_some_and(|best| best.0 >= value.0) {
            return;
        }
        while let Some((&beaten, _)) = self.0.range(place..).next().filter(|(_, later)| later.0 <= value.0) {
            self.0.remove(&beaten);
        }
        self.0.insert(place, value);
    }
}

#[test]
fn a_word_is_matched_in_its_run_and_not_where_it_first_turns_up() {
    let span = |end: i64| Span::new(Time::ZERO, Time::from_millis(end));
    let written = Token::spread("the blue trane left", span(2000), 0);
    let others = Token::spread("the horses ran and the blue train left", span(4000), 0);
    let found: Vec<usize> = matches(&written, &Index::new(&others)).iter().map(|found| found.other).collect();
    assert_eq!(found, [4, 5, 7]);
}
