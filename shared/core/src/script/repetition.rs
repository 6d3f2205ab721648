//! Subtitle files that say things more than once: karaoke with a cue for each word, and rolling captions.

use super::{Cue, Word};
use crate::time::Time;
use crate::words::letters;

/// Between two showings of one karaoke line.
const LONGEST_GAP: Time = Time::from_millis(400);

/// How many words have begun before each tag of a cue's raw text.
pub(super) fn tag_places(raw: &str) -> Vec<usize> {
    let (mut plain, mut places, mut rest) = (String::new(), Vec::new(), raw);
    while let Some((before, after)) = rest.split_once(['<', '{']).filter(|_| places.len() < 100) {
        plain.push_str(&before.replace("\\N", " "));
        places.push(plain.split_whitespace().count());
        rest = after.split_once(['>', '}']).map_or("", |(_, rest)| rest);
    }
    places
}

/// A cue, and its [`tag_places`].
type Marked = (Cue, Vec<usize>);

/// Joins each run of cues that show one line with another word marked.
pub(super) fn join_karaoke(cues: Vec<Marked>) -> Vec<Cue> {
    let runs_on = |(a, a_tags): &Marked, (b, b_tags): &Marked| {
        a.text == b.text
            && a.words.is_empty()
            && a.start < b.start
            && b.start.distance(a.end) <= LONGEST_GAP
            && a_tags != b_tags
    };
    cues.chunk_by(runs_on).map(|run| if let [(alone, _)] = run { alone.clone() } else { joined(run) }).collect()
}

fn joined(run: &[Marked]) -> Cue {
    let (first, last) = (&run[0].0, &run[run.len() - 1].0);
    let texts: Vec<&str> = first.text.split_whitespace().collect();
    let spoken: Vec<usize> = (0..texts.len()).filter(|&at| !letters(texts[at]).is_empty()).collect();
    let style = shared_tags(run);
    let marked = |tags: &[usize]| tags.iter().copied().find(|&place| count(tags, place) > count(&style, place));
    let mut words: Vec<Word> =
        texts.iter().map(|text| Word { text: text.to_string(), start: last.end, end: last.end }).collect();
    for (number, (cue, tags)) in run.iter().enumerate() {
        let at = if run.len() == texts.len() {
            Some(number)
        } else if run.len() == spoken.len() {
            Some(spoken[number])
        } else {
            marked(tags)
        };
        if let Some(word) = at.and_then(|at| words.get_mut(at)) {
            (word.start, word.end) = (cue.start, cue.end);
        }
    }
    // A word that is never marked takes no time, just before the next that is.
    for at in (1..words.len()).rev() {
        if words[at - 1].start == last.end {
            (words[at - 1].start, words[at - 1].end) = (words[at].start, words[at].start);
        }
    }
    Cue { end: last.end, words, ..first.clone() }
}

fn count(tags: &[usize], place: usize) -> usize {
    tags.iter().filter(|&&own| own == place).count()
}

/// The tags that every cue of the run has, which are the line's own style.
fn shared_tags(run: &[Marked]) -> Vec<usize> {
    let mut shared = Vec::new();
    for &place in &run[0].1 {
        let so_far = count(&shared, place);
        if run.iter().all(|(_, tags)| count(tags, place) > so_far) {
            shared.push(place);
        }
    }
    shared
}

/// Automatic captions show each line again above the next. If these do, the repeats are removed.
pub(super) fn unroll(cues: &mut Vec<Cue>) -> bool {
    let repeats = |earlier: &Cue, cue: &Cue| {
        cue.start.distance(earlier.end) <= LONGEST_GAP
            && earlier.text.lines().last().is_some_and(|line| cue.text.lines().next() == Some(line))
    };
    let repeating: Vec<bool> = cues.windows(2).map(|pair| repeats(&pair[0], &pair[1])).collect();
    let rolls = cues.iter().skip(1).zip(&repeating).any(|(cue, &repeats)| repeats && cue.text.contains('\n'));
    if !rolls || repeating.iter().filter(|&&repeats| repeats).count() * 2 < repeating.len() {
        return false;
    }
    for (cue, _) in cues.iter_mut().skip(1).zip(repeating).filter(|(_, repeats)| *repeats) {
        let (old, new) = cue.text.split_once('\n').unwrap_or((&cue.text, ""));
        cue.words.drain(..old.split_whitespace().count().min(cue.words.len()));
        cue.text = new.to_owned();
    }
    cues.retain(|cue| !cue.text.is_empty());
    true
}
