//! Which word a karaoke highlight is on, from moment to moment.
//!
//! It may colour the letters or the ground behind them, and may be on one word or on all that have been spoken.

use super::Block;
use crate::picture::yuv::{Colour, distance, median_colour};
use crate::text::{Line, Tints};
use crate::time::{Span, Time, merged};
use crate::words::words;

/// Levels in one channel. Words of one colour differ by less than the first, and a highlight by more than the second.
const SAME_COLOUR: u8 = 32;
const OTHER_COLOUR: u8 = 40;

/// One word of a caption, for as long as the highlight is on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lit {
    pub word: usize,
    pub span: Span,
}

/// What tells lit words from plain ones in a film.
#[derive(Clone, Copy)]
struct Scheme {
    /// Of the strokes' edges: 0 for the light side, and 1 for the dark.
    side: usize,
    plain: Colour,
    lit: Colour,
}

/// For each caption, the words that are lit in turn. Empty for a film whose colours follow no order of words.
pub(super) fn highlights(captions: &[Block]) -> Vec<Vec<Lit>> {
    let tints: Vec<&Tints> = captions.iter().flat_map(|block| &block.lines).flat_map(|line| &line.tints).collect();
    let schemes = (0..2).flat_map(|side| schemes(&tints, side));
    let tried = schemes.map(|scheme| captions.iter().map(|block| follow(block, scheme)).collect::<Vec<_>>());
    let best = tried.max_by_key(|lit| steps(lit, true) as i64 - 2 * steps(lit, false) as i64).unwrap_or_default();
    // Words coloured for emphasis, and footage behind the letters, take no steps from one word to the next.
    let possible: usize = captions.iter().map(|block| words(&block.text).len().saturating_sub(1)).sum();
    let is_karaoke = steps(&best, true) >= (possible / 5).max(3) && steps(&best, true) >= 2 * steps(&best, false);
    if is_karaoke { best } else { Vec::new() }
}

fn steps(captions: &[Vec<Lit>], onwards: bool) -> usize {
    let pairs = captions.iter().flat_map(|lit| lit.windows(2));
    pairs.filter(|pair| (1..=2).contains(&pair[1].word.wrapping_sub(pair[0].word)) == onwards).count()
}

/// The two commonest colours of a side, either way round: a sweep may leave more words lit than plain.
fn schemes(tints: &[&Tints], side: usize) -> Vec<Scheme> {
    let colours: Vec<Colour> = tints.iter().flat_map(|tints| &tints.words).map(|word| word[side]).collect();
    let Some(first) = commonest(&colours) else { return Vec::new() };
    let others: Vec<Colour> = colours.into_iter().filter(|&colour| distance(colour, first) >= OTHER_COLOUR).collect();
    let Some(second) = commonest(&others) else { return Vec::new() };
    vec![Scheme { side, plain: second, lit: first }, Scheme { side, plain: first, lit: second }]
}

fn commonest(colours: &[Colour]) -> Option<Colour> {
    let near = |centre: Colour| colours.iter().filter(move |&&colour| distance(colour, centre) <= SAME_COLOUR / 2);
    let centre = *colours.iter().step_by(colours.len().div_ceil(50).max(1)).max_by_key(|&&own| near(own).count())?;
    median_colour(near(centre).copied())
}

/// The last of a line's words that is lit at `time`.
fn last_lit(line: &Line, time: Time, scheme: Scheme) -> Option<usize> {
    let tints = line.tints.iter().rfind(|tints| tints.from <= time)?;
    let is_lit = |word: &[Colour; 2]| {
        let to_lit = distance(word[scheme.side], scheme.lit);
        to_lit < distance(word[scheme.side], scheme.plain) && to_lit <= SAME_COLOUR * 2
    };
    tints.words.iter().rposition(is_lit)
}

fn follow(block: &Block, scheme: Scheme) -> Vec<Lit> {
    let changes = block.lines.iter().flat_map(|line| &line.tints).map(|tints| Span::new(tints.from, tints.from));
    let mut lit: Vec<Lit> = Vec::new();
    for time in merged(changes, Time::ZERO).into_iter().map(|change| change.start) {
        let mut word = None;
        let mut before = 0;
        for line in &block.lines {
            word = last_lit(line, time, scheme).map(|own| before + own).or(word);
            before += words(&line.reading.text).len();
        }
        if let Some(open) = lit.last_mut().filter(|last| last.span.end > time) {
            if Some(open.word) == word {
                continue;
            }
            open.span.end = time;
        }
        lit.extend(word.map(|word| Lit { word, span: Span::new(time, block.span.end) }));
    }
    lit
}
