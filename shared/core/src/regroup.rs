//! A transcript says what the voice says, not how captions are cut. This cuts it as the picture does.

use crate::script::{Cue, Word, cue_of};
use crate::time::{Span, Time};
use crate::words::{fit, letters};

/// How far from its words' own times a caption may be shown.
const SLACK: Time = Time::from_millis(1500);
/// Speech with no caption keeps a cue of its own if it lasts this long. Less is a caption's fade.
const LEAST_UNCAPTIONED: Time = Time::from_millis(1200);

/// Each word of a cue. Where the cue does not time them, they share its length.
fn words_of(cue: &Cue) -> Vec<Word> {
    let texts: Vec<&str> = cue.text.split_whitespace().collect();
    let edge = |at: usize| cue.start + cue.span().length() * at as i64 / texts.len() as i64;
    let shared =
        texts.iter().enumerate().map(|(at, text)| Word { text: text.to_string(), start: edge(at), end: edge(at + 1) });
    if cue.words.is_empty() { shared.collect() } else { cue.words.clone() }
}

/// The places in `words` of those that `caption` shows or, if it shows others, of those spoken over it.
fn shown_by(caption: &Cue, words: &[Word]) -> std::ops::Range<usize> {
    let during = |span: Span| {
        words.partition_point(|word| word.span().middle() < span.start)
            ..words.partition_point(|word| word.span().middle() < span.end)
    };
    let read = letters(&caption.text);
    for near in [during(caption.span().widened(SLACK / 4)), during(caption.span().widened(SLACK))] {
        let owners: Vec<(usize, char)> =
            near.flat_map(|at| letters(&words[at].text).into_iter().map(move |letter| (at, letter))).collect();
        let found = fit(&read, &owners.iter().map(|(_, letter)| *letter).collect::<Vec<_>>());
        if let [(first, _), .., (last, _)] = owners[found.within]
            && found.edits * 4 <= read.len()
        {
            return first..last + 1;
        }
    }
    during(caption.span())
}

/// The words of `transcript` under the times of the `captions` that were read from the picture.
pub fn regroup(transcript: &[Cue], captions: &[Cue]) -> Vec<Cue> {
    let mut words: Vec<Word> = transcript.iter().flat_map(words_of).collect();
    words.sort_by_key(|word| word.span().middle());
    let are_timed = transcript.iter().all(|cue| !cue.words.is_empty());
    let mut is_shown = vec![false; words.len()];
    let mut cues = Vec::new();
    for caption in captions {
        let shown = shown_by(caption, &words);
        is_shown[shown.clone()].fill(true);
        cues.extend(cue_of(&words[shown]).map(|cue| Cue { start: caption.start, end: caption.end, ..cue }));
    }
    let places: Vec<usize> = (0..words.len()).filter(|&at| !is_shown[at]).collect();
    let unshown = places
        .chunk_by(|&a, &b| a + 1 == b && words[b].start - words[a].end < SLACK / 3)
        .flat_map(|run| run.chunks(12));
    let unshown = unshown.filter_map(|run| cue_of(&words[run[0]..=run[run.len() - 1]]));
    cues.extend(unshown.filter(|cue| cue.span().length() >= LEAST_UNCAPTIONED));
    cues.iter_mut().filter(|_| !are_timed).for_each(|cue| cue.words.clear());
    cues.sort_by_key(|cue| cue.start);
    cues
}
