//! What is said, in whole sentences with their times.

use super::Alignment;
use super::matching::{Index, Token, matches, total_letters};
use super::tracks::Tracks;
use crate::script::Cue;
use crate::share::{HALF, SOME, share};
use crate::time::{Span, Time, total_length};
use crate::voice::USUAL_LETTER;
use crate::words::{WORD, ends_sentence, joined};

/// Captions and transcripts often lack stops. A pause this long then ends a sentence.
const PAUSE: Time = Time::from_millis(700);
/// In Latin letters: about what an image-text model takes in.
const LONGEST_SENTENCE: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub text: String,
    pub span: Span,
    /// It is the speech model's own words, and not written ones.
    pub is_heard: bool,
}

fn cut(tokens: &[Token]) -> Vec<&[Token]> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let pauses = |next: &Token| next.span.start - token.span.end >= PAUSE;
        let is_long = total_letters(&tokens[start..=at]) >= LONGEST_SENTENCE;
        if ends_sentence(&token.text) || tokens.get(at + 1).is_none_or(pauses) || is_long {
            sentences.push(&tokens[start..=at]);
            start = at + 1;
        }
    }
    sentences
}

fn text_of(tokens: &[Token]) -> String {
    joined(tokens.iter().map(|token| token.text.as_str()))
}

impl Alignment<'_> {
    /// From the script or, without one, from the voice where it was understood, or else from the captions. In order.
    pub fn sentences(&self) -> Vec<Sentence> {
        let understood = Token::of_voice(self.tracks.voice.iter().flat_map(|voice| voice.understood()));
        let mut written: Vec<Token> = Vec::new();
        for utterance in self.meant.iter().filter(|utterance| self.was_read(utterance)) {
            written.extend(utterance.words.iter().cloned());
        }
        let is_heard = self.tracks.script.is_none()
            && share(total_letters(&understood), total_letters(&written).min(self.letters_spoken())) > HALF;
        let sentence = |tokens: &[Token]| Sentence {
            text: text_of(tokens),
            span: Span::new(tokens[0].span.start, tokens[tokens.len() - 1].span.end),
            is_heard,
        };
        cut(if is_heard { &understood } else { &written }).into_iter().map(sentence).collect()
    }

    /// Roughly.
    fn letters_spoken(&self) -> usize {
        let speech = self.tracks.voice.iter().flat_map(|voice| &voice.speech);
        (total_length(speech).millis() / USUAL_LETTER.millis()) as usize
    }
}

/// Times plain `text` by the voice or, failing that, by the captions. `None` if neither says much of it.
pub fn place_untimed(text: &str, tracks: &Tracks) -> Option<Vec<Cue>> {
    let end = tracks.end();
    let mut tokens = Token::spread(text, Span::new(Time::ZERO, end), 0);
    let heard = Token::of_voice(tracks.voice.iter().flat_map(|voice| voice.words()));
    let drawn: Vec<Token> = Alignment::of(tracks).shown.into_iter().flat_map(|utterance| utterance.words).collect();
    let anchors_in = |source: &Vec<Token>| {
        let firm = matches(&tokens, &Index::new(source)).into_iter().filter(|found| found.is_firm);
        let anchors: Vec<(usize, Span)> = firm.map(|found| (found.written, source[found.other].span)).collect();
        (share(anchors.len(), tokens.len().min(source.len())) >= SOME).then_some(anchors)
    };
    let anchors = [heard, drawn].iter().find_map(anchors_in)?;
    // Words that were not found share the time between those that were. Those past the last go on at a usual pace.
    let usual_word = USUAL_LETTER * WORD as i64;
    for (at, token) in tokens.iter_mut().enumerate() {
        let next = anchors.partition_point(|(place, _)| *place < at);
        token.span = match (next.checked_sub(1).map(|last| anchors[last]), anchors.get(next)) {
            (_, Some(&(place, span))) if place == at => span,
            (Some((from, before)), Some(&(to, after))) => {
                let edge =
                    |word: usize| before.end + before.gap(after) * (word - from - 1) as i64 / (to - from - 1) as i64;
                Span::new(edge(at), edge(at + 1))
            }
            (Some((from, before)), None) => Span::new(
                before.end + usual_word * (at - from - 1) as i64,
                before.end + usual_word * (at - from) as i64,
            ),
            (None, Some(&(to, after))) => {
                Span::new(after.start * at as i64 / to as i64, after.start * (at + 1) as i64 / to as i64)
            }
            (None, None) => token.span,
        };
    }
    let cue = |tokens: &[Token]| Cue {
        start: tokens[0].span.start,
        end: tokens[tokens.len() - 1].span.end,
        text: text_of(tokens),
        words: Vec::new(),
    };
    Some(cut(&tokens).into_iter().map(cue).collect())
}
