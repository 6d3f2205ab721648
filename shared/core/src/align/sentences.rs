//! What is said, in whole sentences with their times.

use super::Alignment;
use super::matching::{Index, Token, matches, total_weight};
use super::tracks::Tracks;
use crate::script::Cue;
use crate::time::{Span, Time};
use crate::words::{ends_sentence, joined};

/// Captions and transcripts often lack stops. A pause this long then ends a sentence.
const PAUSE: Time = Time::from_millis(700);
/// In Latin letters: about what an image-text model takes in.
const LONGEST_SENTENCE: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub text: String,
    pub span: Span,
    /// It is the listener's own words, and not written ones.
    pub is_heard: bool,
}

fn cut(tokens: &[Token]) -> Vec<&[Token]> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let pauses = |next: &Token| next.span.start - token.span.end >= PAUSE;
        let is_long = total_weight(&tokens[start..=at]) >= LONGEST_SENTENCE;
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
        let is_legible = |caption: Option<usize>| caption.is_none_or(|at| self.captions.main[at].is_legible());
        let mut written: Vec<Token> = Vec::new();
        for utterance in self.meant.iter().filter(|utterance| is_legible(utterance.caption)) {
            written.extend(utterance.words.iter().cloned());
        }
        let is_heard = self.tracks.script.is_none()
            && total_weight(&understood) * 2 > total_weight(&written).min(self.speech_weight());
        let sentence = |tokens: &[Token]| Sentence {
            text: text_of(tokens),
            span: Span::new(tokens[0].span.start, tokens[tokens.len() - 1].span.end),
            is_heard,
        };
        cut(if is_heard { &understood } else { &written }).into_iter().map(sentence).collect()
    }

    /// About how many letters are spoken, at 12 a second.
    fn speech_weight(&self) -> usize {
        let speech = self.tracks.voice.iter().flat_map(|voice| &voice.speech);
        (speech.map(|span| span.length()).sum::<Time>().seconds() * 12.0) as usize
    }
}

/// Times plain `text` by the voice or, failing that, by the captions. `None` if neither says much of it.
pub fn place_untimed(text: &str, tracks: &Tracks) -> Option<Vec<Cue>> {
    let end = tracks.sound.as_ref().map_or(tracks.picture.end, |sound| sound.end.max(tracks.picture.end));
    let mut own = Token::spread(text, Span::new(Time::ZERO, end), 0);
    let heard =
        Token::of_voice(tracks.voice.iter().flat_map(|voice| &voice.passages).flat_map(|passage| &passage.words));
    let drawn: Vec<Token> = Alignment::of(tracks).shown.into_iter().flat_map(|utterance| utterance.words).collect();
    let anchors_in = |telling: &Vec<Token>| {
        let firm = matches(&own, &Index::new(telling)).into_iter().filter(|found| found.is_firm);
        let anchors: Vec<(usize, Span)> = firm.map(|found| (found.own, telling[found.other].span)).collect();
        (!anchors.is_empty() && anchors.len() * 3 >= own.len().min(telling.len())).then_some(anchors)
    };
    let anchors = [heard, drawn].iter().find_map(anchors_in)?;
    // Words that were not found share the time between those that were. Those past the last go on at a usual pace.
    let usual_word = Time::from_millis(350);
    for (at, token) in own.iter_mut().enumerate() {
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
    Some(cut(&own).into_iter().map(cue).collect())
}
