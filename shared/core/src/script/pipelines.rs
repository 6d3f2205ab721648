//! The JSON that speech recognisers, voices and caption tools write, recognised by its shape.

use super::{Cue, Word, units};
use crate::time::{Span, Time};
use crate::words::single_spaced;
use serde_json::Value;

/// Loose words are grouped into a cue up to a sentence's end, a pause this long, or this many.
const PAUSE: Time = Time::from_millis(600);
const MOST_WORDS: usize = 10;

/// A letter, a part of a word, a word or a phrase.
struct Piece {
    text: String,
    span: Option<Span>,
}

fn seconds(value: &Value) -> Option<Time> {
    Time::from_seconds(units::number(value)?)
}

fn span_of(entry: &Value) -> Option<Span> {
    let millis = |value: &Value| Time::from_seconds(value.as_f64()? / 1000.0);
    let ends = (seconds(&entry["start"]).zip(seconds(&entry["end"])))
        .or_else(|| millis(&entry["startMs"]).zip(millis(&entry["endMs"])))
        .or_else(|| millis(&entry["offsets"]["from"]).zip(millis(&entry["offsets"]["to"])));
    ends.map(|(start, end)| Span::new(start, end)).filter(|span| span.start <= span.end)
}

fn text_of(entry: &Value) -> Option<&str> {
    entry["word"].as_str().or(entry["text"].as_str())
}

fn pieces(entries: &Value) -> Vec<Piece> {
    let piece = |entry: &Value| Some(Piece { text: text_of(entry)?.to_owned(), span: span_of(entry) });
    // whisper.cpp's own marks, such as `[_BEG_]`.
    entries.as_array().into_iter().flatten().filter_map(piece).filter(|piece| !piece.text.starts_with("[_")).collect()
}

/// Where pieces carry their own spaces, one without a space before it goes on with the last word.
fn joined(pieces: Vec<Piece>) -> Vec<Piece> {
    let has_spaces = pieces.iter().any(|piece| piece.text.starts_with(char::is_whitespace));
    let mut words: Vec<Piece> = Vec::new();
    let mut is_open = false;
    for Piece { text, span } in pieces {
        match words.last_mut().filter(|_| has_spaces && is_open && !text.starts_with(char::is_whitespace)) {
            Some(word) => {
                word.text.push_str(text.trim_end());
                word.span = word.span.into_iter().chain(span).reduce(Span::union);
            }
            None if text.trim().is_empty() => {}
            None => words.push(Piece { text: single_spaced(&text), span }),
        }
        is_open = !text.ends_with(char::is_whitespace);
    }
    words
}

/// A word with no times, as WhisperX leaves a number, gets the gap between its neighbours.
fn timed(words: Vec<Piece>, within: Option<Span>) -> Vec<Word> {
    let mut timed: Vec<Word> = Vec::new();
    let mut next_starts: Vec<Option<Time>> = words
        .iter()
        .rev()
        .scan(within.map(|span| span.end), |next, word| {
            Some(std::mem::replace(next, word.span.map(|span| span.start).or(*next)))
        })
        .collect();
    for Piece { text, span } in words {
        let (after, before) =
            (timed.last().map(|word| word.end).or(within.map(|span| span.start)), next_starts.pop().flatten());
        if let Some(start) = span.map(|span| span.start).or(after).or(before) {
            timed.push(Word { text, start, end: span.map(|span| span.end).or(before).unwrap_or(start).max(start) });
        }
    }
    timed
}

fn cue_of(words: &[Word]) -> Option<Cue> {
    let text = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    let span = words.iter().map(Word::span).reduce(Span::union)?;
    // A phrase says nothing of when each of its words is spoken.
    let are_words = words.iter().all(|word| !word.text.contains(' '));
    Some(Cue { start: span.start, end: span.end, text, words: if are_words { words.to_vec() } else { Vec::new() } })
}

fn grouped(words: &[Word]) -> Vec<Cue> {
    let is_word = |word: &Word| !word.text.contains(' ');
    let runs_on = |a: &Word, b: &Word| {
        is_word(a) && is_word(b) && !a.text.ends_with(['.', '!', '?', '…']) && b.start - a.end < PAUSE
    };
    words
        .chunk_by(runs_on)
        .flat_map(|run| run.chunks(run.len().div_ceil(run.len().div_ceil(MOST_WORDS))))
        .filter_map(cue_of)
        .collect()
}

fn segment(entry: &Value) -> Option<Cue> {
    let span = span_of(entry);
    let words = timed(joined(pieces(if entry["words"].is_array() { &entry["words"] } else { &entry["tokens"] })), span);
    let of_words = cue_of(&words);
    let span = span.or(of_words.as_ref().map(Cue::span))?;
    let text = text_of(entry).map(single_spaced).or(of_words.map(|cue| cue.text))?;
    Some(Cue { start: span.start, end: span.end, text, words })
}

fn characters(alignment: &Value) -> Option<Vec<Piece>> {
    let (starts, ends) = (&alignment["character_start_times_seconds"], &alignment["character_end_times_seconds"]);
    let piece = |(at, character): (usize, &Value)| {
        let span = seconds(&starts[at]).zip(seconds(&ends[at])).map(|(start, end)| Span::new(start, end));
        Piece { text: character.as_str().unwrap_or_default().to_owned(), span }
    };
    // The space that opens the list marks these as parts of words, even if there is only one word.
    let opening = Piece { text: " ".into(), span: None };
    Some(std::iter::once(opening).chain(alignment["characters"].as_array()?.iter().enumerate().map(piece)).collect())
}

/// The cues, and a warning for each entry that could not be used. `None` for any other JSON.
pub(super) fn read(json: &Value) -> Option<(Vec<Cue>, Vec<String>)> {
    let loose = [json, &json["words"], &json["captions"]]
        .into_iter()
        .find(|list| list.as_array().is_some_and(|list| list.iter().any(|entry| text_of(entry).is_some())));
    let segments = [&json["segments"], &json["transcription"], json].into_iter().find_map(Value::as_array);
    let has_own_words = |segments: &&Vec<Value>| {
        segments.iter().any(|segment| segment["words"].is_array() || segment["tokens"][0].is_object())
    };
    let unusable = |entries: &[Value], is_usable: &dyn Fn(&Value) -> bool| {
        let places = entries.iter().zip(1..).filter(|(entry, _)| !is_usable(entry));
        places.map(|(_, number)| format!("entry {number} has no text or no times")).collect::<Vec<_>>()
    };
    if let Some(characters) = [&json["alignment"], &json["normalized_alignment"], json].into_iter().find_map(characters)
    {
        Some((grouped(&timed(joined(characters), None)), Vec::new()))
    } else if let Some(segments) =
        segments.filter(|segments| has_own_words(segments) || (loose.is_none() && !json.is_array()))
    {
        Some((segments.iter().filter_map(segment).collect(), unusable(segments, &|entry| segment(entry).is_some())))
    } else {
        let entries = loose?;
        let warnings = unusable(entries.as_array()?, &|entry| text_of(entry).is_some() && span_of(entry).is_some());
        Some((grouped(&timed(joined(pieces(entries)), None)), warnings))
    }
}
