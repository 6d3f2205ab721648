//! Captions that lose letters to an edge of the frame.

use crate::align::{Alignment, Utterance};
use crate::rules::{Caption, Facts, Witness};
use crate::text::looks::Side;
use crate::text::{Line, is_in_readers_alphabet};
use crate::time::Span;
use crate::words::{letters, weight};

/// Letters. Fewer may be the reader's slip, unless ink reaches the edge as well.
const LEAST_LOST: usize = 2;
/// Letters that must be lost for a whole line to be taken to lie outside the frame.
const LEAST_LOST_LINE: usize = 3;
/// Letters. The listener mishears a word or two at either end, and the caption has those.
const MISHEARD: usize = 6;

pub(super) struct Cut {
    pub side: Side,
    pub witness: Option<Witness>,
}

/// The letters that a caption lacks at each end, and what says that it should have them.
#[derive(Clone, Copy)]
struct Lost {
    start: usize,
    end: usize,
    witness: Witness,
}

pub(super) fn cut(facts: &Facts, caption: Caption) -> Option<Cut> {
    let ((start, end), witness) = match caption.showing {
        Some(showing) => (facts.film.lost_letters(caption.block, showing), Witness::Script),
        None => (lost_spoken_letters(facts.film, caption.at).unwrap_or_default(), Witness::Voice),
    };
    let lost = Lost { start, end, witness };
    let lines = caption.block.lines.iter().filter(|line| facts.is_writing(line));
    let signs = lines
        .flat_map(|line| at_sides(facts, line, lost).into_iter().chain(at_top_and_foot(facts, caption, line, lost)));
    signs.flatten().min_by_key(|cut| cut.witness.is_none())
}

fn sign(side: Side, holds: bool, witness: Option<Witness>) -> Option<Cut> {
    holds.then_some(Cut { side, witness })
}

fn at_sides(facts: &Facts, line: &Line, lost: Lost) -> [Option<Cut>; 2] {
    let (frame, area) = (facts.film.tracks.picture.bounds, line.letters_area());
    let is_near = |margin: i32| margin <= area.height * 2 / 3;
    let (at_left, at_right) = (is_near(area.x), is_near(frame.right() - area.right()));
    let fills_row = at_left && at_right && line.looks.ink.is_some();
    let runs_off = |side: Side, is_near_edge: bool, letters_lost: usize| {
        let touches = line.looks.touches.contains(&side);
        let least_lost = if touches { 1 } else { LEAST_LOST };
        sign(side, is_near_edge && letters_lost >= least_lost, Some(lost.witness)).or(sign(
            side,
            touches && fills_row,
            Some(Witness::Measurement),
        ))
    };
    // The ink's bounds leave out a word of another colour, such as a highlight. The reader's box does not.
    [
        runs_off(Side::Left, at_left || line.area.x <= 0, lost.start),
        runs_off(Side::Right, at_right || line.area.right() >= frame.right(), lost.end),
    ]
}

fn at_top_and_foot(facts: &Facts, caption: Caption, line: &Line, lost: Lost) -> [Option<Cut>; 6] {
    let (frame, area) = (facts.film.tracks.picture.bounds, line.letters_area());
    let touches = |side: Side| line.looks.touches.contains(&side);
    let is_near = |margin: i32| margin <= line.area.height / 2;
    let has_line_above = caption.block.lines.len() >= 3 && is_near(line.area.y);
    // Only a script breaks a line that is far from full.
    let is_broken = caption.showing.is_some() || area.width * 2 >= frame.width;
    let has_line_below = is_broken && is_near(frame.bottom() - line.area.bottom());
    let is_garbled = !line.reading.is_legible()
        && !facts.film.tracks.has_weak_reader()
        && caption.showing.is_some_and(|showing| is_in_readers_alphabet(&showing.written));
    // Failing to read a line is no evidence against it. Its ink at the edge is.
    let ink_at = |side: Side| touches(side).then_some(Witness::Measurement);
    let lacks_heads = touches(Side::Top) && area.height * 2 < line.area.height;
    let lacks_feet = touches(Side::Bottom) && line.looks.open_rounds > line.looks.closed_rounds;
    [
        sign(Side::Top, has_line_above && lost.start >= LEAST_LOST_LINE, Some(lost.witness)),
        sign(Side::Top, lacks_heads, ink_at(Side::Top)),
        sign(Side::Top, is_garbled && (touches(Side::Top) || line.area.y <= 1), ink_at(Side::Top)),
        sign(Side::Bottom, has_line_below && lost.end >= LEAST_LOST_LINE, Some(lost.witness)),
        sign(Side::Bottom, lacks_feet, ink_at(Side::Bottom)),
        sign(Side::Bottom, is_garbled && line.area.bottom() >= frame.bottom() - 1, ink_at(Side::Bottom)),
    ]
}

/// Letters that the voice says while a caption stands, before its first word and after its last.
fn lost_spoken_letters(film: &Alignment, caption: usize) -> Option<(usize, usize)> {
    let utterance = film.shown.iter().find(|utterance| utterance.caption == Some(caption))?;
    let (voice, heard) = (film.tracks.voice.as_ref()?, utterance.heard_span()?);
    if utterance.share_heard() < 0.5 || film.tracks.has_weak_reader() {
        return None;
    }
    let is_shown = |span: Span| {
        film.shown.iter().any(|other| other.heard_span().is_some_and(|heard| heard.contains(span.middle())))
    };
    let unshown = |span: Span| {
        let words = voice.words_in(span).filter(|word| !is_shown(word.span));
        let said: usize = words.map(|word| weight(&letters(&word.text))).sum();
        said.saturating_sub(total_unheard(utterance) + MISHEARD)
    };
    Some((unshown(Span::new(utterance.span.start, heard.start)), unshown(Span::new(heard.end, utterance.span.end))))
}

fn total_unheard(utterance: &Utterance) -> usize {
    let words = utterance.words.iter().zip(&utterance.heard);
    words.filter(|(_, heard)| heard.is_none()).map(|(word, _)| word.weight()).sum()
}
