//! When, and whether, written words are spoken.

use super::matching::{Index, Token, matches, total_weight};
use crate::statistics::share;
use crate::time::{Span, Time};
use crate::voice::{Passage, VoiceTrack, sureness};
use crate::words::{joined, letters};

/// Of words that were tried against the sound. Spoken ones score over it even in a poor voice.
const SPOKEN_IN_TRIAL: f32 = 0.1;
/// The fastest speech has 25 letters a second.
const FASTEST_LETTER: Time = Time::from_millis(40);
/// A pause inside a sentence.
const LONGEST_BLINK: Time = Time::from_millis(1000);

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

    pub fn weight(&self) -> usize {
        total_weight(&self.words)
    }

    /// How much of it is heard, from 0 to 1.
    pub fn share_heard(&self) -> f32 {
        let heard = self.words.iter().zip(&self.heard).filter(|(_, heard)| heard.is_some());
        share(total_weight(heard.map(|(word, _)| word)), self.weight())
    }

    /// From its first word that is heard to its last.
    pub fn heard_span(&self) -> Option<Span> {
        self.heard.iter().flatten().copied().reduce(Span::union)
    }

    /// Whether the two are one caption, of which one showing is too brief for its words. Some renderers draw a line only
    /// while one of its words is lit.
    fn resumes_as(&self, next: &Utterance) -> bool {
        let is_piece = self.span.length().min(next.span.length()) < FASTEST_LETTER * self.weight() as i64;
        is_piece && self.span.gap(next.span) <= LONGEST_BLINK && letters(&self.text) == letters(&next.text)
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
        let Some(last) = utterances.last_mut().filter(|last| last.span.gap(next.span) <= Time::from_millis(300)) else {
            utterances.push(next);
            continue;
        };
        // The same line shown again is no slide: it may be a transcriber that is stuck.
        let is_again = last.text == next.text && last.span.length() >= Time::from_millis(1000);
        let end = &last.words[last.words.len().saturating_sub(next.words.len() + 2)..];
        let is_repeated = |pair: &[Token]| {
            end.windows(2).any(|own| own[0].letters == pair[0].letters && own[1].letters == pair[1].letters)
        };
        let repeated = next.words.windows(2).filter(|pair| is_repeated(pair)).count();
        let slides = !is_again && repeated >= 2 && repeated * 5 >= next.words.len().saturating_sub(1) * 3;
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
    let tried: Vec<Token> = voice.iter().flat_map(|voice| &voice.trials).flat_map(spoken_in).collect();
    let mut again = utterances.clone();
    mark(&mut again, &Index::new(&tried));
    for (utterance, again) in utterances.iter_mut().zip(again) {
        if utterance.share_heard() < 0.5 && again.share_heard() >= 0.7 {
            *utterance = again;
        }
    }
    utterances
}

/// The words of a trial that, with the words around them, are likely enough to have been spoken.
fn spoken_in(trial: &Passage) -> Vec<Token> {
    let around = |at: usize| &trial.words[at.saturating_sub(3)..(at + 4).min(trial.words.len())];
    let mut tokens = Token::of_voice(trial.words.iter());
    tokens.retain(|token| sureness(around(token.line)) >= SPOKEN_IN_TRIAL);
    // A trial's sound reaches into the lines on either side, and its outermost words are stretched over them.
    for token in &mut tokens {
        token.has_doubtful_time |= token.line == 0 || token.line + 1 == trial.words.len();
    }
    tokens
}

fn mark(utterances: &mut [Utterance], heard: &Index) {
    let places = |(at, utterance): (usize, &Utterance)| (0..utterance.words.len()).map(move |word| (at, word));
    let places: Vec<(usize, usize)> = utterances.iter().enumerate().flat_map(places).collect();
    let token = |&(line, word): &(usize, usize)| Token { line, ..utterances[line].words[word].clone() };
    let written: Vec<Token> = places.iter().map(token).collect();
    for found in matches(&written, heard).into_iter().filter(|found| found.is_firm) {
        let (utterance, word) = places[found.own];
        let token = &heard.tokens[found.other];
        utterances[utterance].heard[word] = Some(token.span);
        utterances[utterance].timed[word] = (!token.has_doubtful_time).then_some(token.span);
    }
}
