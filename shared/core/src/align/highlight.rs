//! Which word a karaoke highlight is on, from moment to moment.
//!
//! It may colour the letters or the ground behind them, and may be on one word or on all that have been spoken.

use super::Block;
use crate::picture::yuv::{Colour, distance, is_other_colour, is_same_colour, median_colour};
use crate::share::{MOST, share};
use crate::text::{Line, WordColours};
use crate::time::{Span, Time, merged};
use crate::words::words;

/// A word may have one colour before it is spoken, one while it is, and one after.
const STATES_OF_A_WORD: usize = 3;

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
    let noted: Vec<&WordColours> =
        captions.iter().flat_map(|block| &block.lines).flat_map(|line| &line.word_colours).collect();
    let schemes = (0..2).flat_map(|side| schemes(&noted, side));
    let tried = schemes.map(|scheme| captions.iter().map(|block| follow(block, scheme)).collect::<Vec<_>>());
    let merit = |(onwards, astray): (usize, usize)| onwards as i64 - 2 * astray as i64;
    let best = tried.max_by_key(|lit| merit(steps(lit))).unwrap_or_default();
    // Words coloured for emphasis, and footage behind the letters, take no steps from one word to the next.
    let possible: usize = captions.iter().map(|block| words(&block.text).len().saturating_sub(1)).sum();
    let (onwards, astray) = steps(&best);
    let is_karaoke = onwards >= (possible / 5).max(3) && share(onwards, onwards + astray) >= MOST;
    if is_karaoke { best } else { Vec::new() }
}

/// Those to the next word or the one after, and those back. A longer leap tells nothing: the words between went unseen.
fn steps(captions: &[Vec<Lit>]) -> (usize, usize) {
    let pairs = || captions.iter().flat_map(|lit| lit.windows(2));
    let onwards = pairs().filter(|pair| (1..=2).contains(&pair[1].word.wrapping_sub(pair[0].word))).count();
    (onwards, pairs().filter(|pair| pair[1].word <= pair[0].word).count())
}

/// Any of a side's commonest colours may be the lit one: a sweep leaves more words lit than plain.
fn schemes(noted: &[&WordColours], side: usize) -> Vec<Scheme> {
    let seen = noted.iter().flat_map(|noted| &noted.words).filter(|word| is_seen(word));
    let mut colours: Vec<Colour> = seen.map(|word| word[side]).collect();
    let next = || {
        let found = commonest(&colours)?;
        colours.retain(|&colour| !is_same_colour(colour, found));
        Some(found)
    };
    let palette: Vec<Colour> = std::iter::from_fn(next).take(STATES_OF_A_WORD).collect();
    let scheme = |&lit: &Colour| Some(Scheme { side, lit, plain: *palette.iter().find(|&&plain| plain != lit)? });
    palette.iter().filter_map(scheme).collect()
}

/// A word that swells or is pushed aside has left its strokes, and has no colours.
fn is_seen(word: &[Colour; 2]) -> bool {
    *word != <[Colour; 2]>::default()
}

fn commonest(colours: &[Colour]) -> Option<Colour> {
    let near = |centre: Colour| colours.iter().filter(move |&&colour| is_same_colour(colour, centre));
    let centre =
        *colours.iter().step_by(colours.len().div_ceil(50).max(1)).max_by_key(|&&colour| near(colour).count())?;
    median_colour(near(centre).copied())
}

/// The last of a line's words that is lit at `time`.
fn last_lit(line: &Line, time: Time, scheme: Scheme) -> Option<usize> {
    let noted = line.word_colours.iter().rfind(|noted| noted.from <= time)?;
    let is_lit = |word: &[Colour; 2]| {
        distance(word[scheme.side], scheme.lit) < distance(word[scheme.side], scheme.plain)
            && !is_other_colour(word[scheme.side], scheme.lit)
    };
    noted.words.iter().rposition(is_lit)
}

fn follow(block: &Block, scheme: Scheme) -> Vec<Lit> {
    let changes = block.lines.iter().flat_map(|line| &line.word_colours).map(|noted| Span::new(noted.from, noted.from));
    let mut lit: Vec<Lit> = Vec::new();
    for time in merged(changes, Time::ZERO).into_iter().map(|change| change.start) {
        let mut word = None;
        let mut before = 0;
        for line in &block.lines {
            word = last_lit(line, time, scheme).map(|in_line| before + in_line).or(word);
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
