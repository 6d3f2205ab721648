//! When, and whether, written words are spoken.

use super::matching::{Index, Token, matches, total_letters};
use crate::share::{HALF, LITTLE, MOST, SOME, share};
use crate::time::{MOMENT, SECOND, Span};
use crate::voice::{Passage, VoiceTrack, room_in, sureness};
use crate::words::{joined, letters};

/// A caption, a cue or a scene's narration.
#[derive(Clone, Debug)]
pub struct Utterance {
    pub text: String,
    /// When it is shown, or due.
    pub span: Span,
    /// Its place among the main captions, if it is one.
    pub caption: Option<usize>,
    /// It is many captions that slide along their text, so that its words have no times of their own.
    pub slides: bool,
    pub words: Vec<Token>,
    /// For each word, when it is heard.
    pub heard: Vec<Option<Span>>,
    /// The same, for only the words whose times can be held against the film.
    pub timed: Vec<Option<Span>>,
}

impl Utterance {
    pub(super) fn new(text: &str, span: Span, caption: Option<usize>) -> Utterance {
        let words = Token::spread(&without_asides(text), span, 0);
        let heard = vec![None; words.len()];
        Utterance { text: text.to_owned(), span, caption, slides: false, timed: heard.clone(), heard, words }
    }

    pub fn letter_count(&self) -> usize {
        total_letters(&self.words)
    }

    /// How much of it is heard, from 0 to 1.
    pub fn share_heard(&self) -> f32 {
        let heard = self.words.iter().zip(&self.heard).filter(|(_, heard)| heard.is_some());
        share(total_letters(heard.map(|(word, _)| word)), self.letter_count())
    }

    pub fn is_heard(&self) -> bool {
        self.share_heard() >= HALF
    }

    /// Any two sentences have a few words in common.
    pub fn is_unheard(&self) -> bool {
        self.share_heard() < SOME
    }

    /// From its first word that is heard to its last.
    pub fn heard_span(&self) -> Option<Span> {
        self.heard.iter().flatten().copied().reduce(Span::union)
    }

    /// Whether the two are one caption, of which one showing is too brief for its words. Some renderers draw a line only
    /// while one of its words is lit.
    fn resumes_as(&self, next: &Utterance) -> bool {
        let is_piece = room_in(self.span.length().min(next.span.length())) < self.letter_count();
        is_piece && self.span.gap(next.span) <= SECOND && letters(&self.text) == letters(&next.text)
    }
}

/// Without what describes and is not spoken: `[Anna]`, `(laughs)`, or a line of song.
fn without_asides(text: &str) -> String {
    if text.contains(['♪', '♫']) {
        return String::new();
    }
    let is_all_aside = text.trim().starts_with('(') && text.trim().ends_with(')');
    let mut is_inside = false;
    let is_spoken = |&character: &char| {
        let was_inside = is_inside || character == '[';
        is_inside = was_inside && character != ']';
        !was_inside && !is_all_aside
    };
    text.chars().filter(is_spoken).collect()
}

/// Makes one utterance of captions that slide along their text, each beginning with the end of the one before.
pub(super) fn without_overlaps(captions: impl Iterator<Item = Utterance>) -> Vec<Utterance> {
    let mut utterances: Vec<Utterance> = Vec::new();
    for next in captions {
        if let Some(last) = utterances.last_mut().filter(|last| last.resumes_as(&next)) {
            last.span = last.span.union(next.span);
            continue;
        }
        let Some(last) = utterances.last_mut().filter(|last| last.span.gap(next.span) <= MOMENT) else {
            utterances.push(next);
            continue;
        };
        // The same line shown again is no slide: it may be a transcriber that is stuck.
        let is_again = last.text == next.text && last.span.length() >= SECOND;
        let end = &last.words[last.words.len().saturating_sub(next.words.len() + 2)..];
        let is_repeated = |pair: &[Token]| {
            end.windows(2).any(|last| last[0].letters == pair[0].letters && last[1].letters == pair[1].letters)
        };
        let repeated = next.words.windows(2).filter(|pair| is_repeated(pair)).count();
        let slides = !is_again && repeated > 1 && share(repeated, next.words.len() - 1) > HALF;
        match next.words.windows(2).rposition(is_repeated).filter(|_| slides) {
            Some(last_pair) => {
                let text = joined(last.words.iter().chain(&next.words[last_pair + 2..]).map(|word| word.text.as_str()));
                *last = Utterance { slides: true, ..Utterance::new(&text, last.span.union(next.span), last.caption) };
            }
            None => utterances.push(next),
        }
    }
    utterances
}

/// Gives each word of `utterances` the time at which the voice says it. Those with no spoken word are dropped.
pub(super) fn listen_for(mut utterances: Vec<Utterance>, voice: Option<&VoiceTrack>, heard: &Index) -> Vec<Utterance> {
    // A caption that could not be read has no words, and is spoken all the same.
    let is_unread =
        |utterance: &Utterance| utterance.caption.is_some() && !utterance.text.contains(['[', '(', '♪', '♫']);
    utterances.retain(|utterance| !utterance.words.is_empty() || is_unread(utterance));
    mark(&mut utterances, heard);
    let forced: Vec<Token> = voice.iter().flat_map(|voice| &voice.forced).flat_map(spoken_in).collect();
    let mut again = utterances.clone();
    mark(&mut again, &Index::new(&forced));
    for (utterance, again) in utterances.iter_mut().zip(again) {
        if !utterance.is_heard() && again.share_heard() >= MOST {
            *utterance = again;
        }
    }
    utterances
}

/// The force-aligned words that, with the words around them, are likely enough to have been spoken. Spoken ones are so
/// even in a poor voice.
fn spoken_in(forced: &Passage) -> Vec<Token> {
    let around = |at: usize| &forced.words[at.saturating_sub(3)..(at + 4).min(forced.words.len())];
    let mut tokens = Token::of_voice(forced.words.iter());
    tokens.retain(|token| sureness(around(token.line)) >= LITTLE);
    // The sound reaches into the lines on either side, and its outermost words are stretched over them.
    for token in &mut tokens {
        token.has_doubtful_time |= token.line == 0 || token.line + 1 == forced.words.len();
    }
    tokens
}

fn mark(utterances: &mut [Utterance], heard: &Index) {
    let places = |(at, utterance): (usize, &Utterance)| (0..utterance.words.len()).map(move |word| (at, word));
    let places: Vec<(usize, usize)> = utterances.iter().enumerate().flat_map(places).collect();
    let token = |&(line, word): &(usize, usize)| Token { line, ..utterances[line].words[word].clone() };
    let written: Vec<Token> = places.iter().map(token).collect();
    for found in matches(&written, heard).into_iter().filter(|found| found.is_firm) {
        let (utterance, word) = places[found.written];
        let token = &heard.tokens[found.other];
        utterances[utterance].heard[word] = Some(token.span);
        utterances[utterance].timed[word] = (!token.has_doubtful_time).then_some(token.span);
    }
}
