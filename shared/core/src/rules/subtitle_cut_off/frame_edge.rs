//! Captions that lose letters to an edge of the frame.

use crate::align::{Alignment, Utterance};
use crate::rules::{Caption, Facts, Witness};
use crate::share::{HALF, MOST, share};
use crate::text::appearance::Side;
use crate::text::{Line, is_in_ocr_alphabet};
use crate::time::Span;
use crate::words::{WORD, letter_count, letters};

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
    let ((start, end), witness) = match caption.cue_match {
        Some(cue_match) => (facts.film.lost_letters(caption.block, cue_match), Witness::Script),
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
    let is_near = |margin: i32| share(margin, area.height) <= MOST;
    let (at_left, at_right) = (is_near(area.x), is_near(frame.right() - area.right()));
    // Short lines may be set flush with an edge.
    let is_long = share(line.area.width, frame.width) >= HALF;
    let fills_row = at_left && at_right && line.appearance.ink.is_some();
    let runs_off = |side: Side, is_near_edge: bool, letters_lost: usize| {
        let touches = line.appearance.touches.contains(&side);
        // One letter may be the OCR's slip, unless ink reaches the edge as well.
        let is_short = letters_lost > usize::from(!touches);
        sign(side, is_near_edge && is_short && (is_long || lost.witness == Witness::Script), Some(lost.witness))
            .or(sign(side, touches && fills_row, Some(Witness::Measurement)))
            .or_else(|| sign(side, touches && facts.film.breaks_a_word(line, side), Some(Witness::Voice)))
    };
    // The ink's bounds leave out a word of another colour, such as a highlight. The OCR's box does not.
    [
        runs_off(Side::Left, at_left || line.area.x <= 0, lost.start),
        runs_off(Side::Right, at_right || line.area.right() >= frame.right(), lost.end),
    ]
}

fn at_top_and_foot(facts: &Facts, caption: Caption, line: &Line, lost: Lost) -> [Option<Cut>; 6] {
    let (frame, area) = (facts.film.tracks.picture.bounds, line.letters_area());
    let touches = |side: Side| line.appearance.touches.contains(&side);
    let is_near = |margin: i32| share(margin, line.area.height) <= MOST;
    let has_line_above = caption.block.lines.len() > 1 && is_near(line.area.y);
    // Only a script breaks a line that is far from full.
    let is_broken = caption.cue_match.is_some() || share(area.width, frame.width) >= HALF;
    let has_line_below = is_broken && is_near(frame.bottom() - line.area.bottom());
    let is_readable = caption.cue_match.map(|cue_match| is_in_ocr_alphabet(&cue_match.written));
    let is_garbled = !line.reading.is_legible()
        && !facts.film.tracks.has_weak_ocr()
        && is_readable.unwrap_or(touches(Side::Top) || touches(Side::Bottom));
    // Failing to read a line is no evidence against it. Its ink at the edge is.
    let ink_at = |side: Side| touches(side).then_some(Witness::Measurement);
    let lacks_heads = touches(Side::Top) && share(area.height, line.area.height) < HALF;
    let lacks_feet = touches(Side::Bottom) && line.appearance.open_rounds > line.appearance.closed_rounds;
    [
        sign(Side::Top, has_line_above && lost.start >= WORD, Some(lost.witness)),
        sign(Side::Top, lacks_heads, ink_at(Side::Top)),
        sign(Side::Top, is_garbled && (touches(Side::Top) || line.area.y <= 1), ink_at(Side::Top)),
        sign(Side::Bottom, has_line_below && lost.end >= WORD, Some(lost.witness)),
        sign(Side::Bottom, lacks_feet, ink_at(Side::Bottom)),
        sign(Side::Bottom, is_garbled && line.area.bottom() >= frame.bottom() - 1, ink_at(Side::Bottom)),
    ]
}

/// Letters that the voice says while a caption stands, before its first word and after its last.
fn lost_spoken_letters(film: &Alignment, caption: usize) -> Option<(usize, usize)> {
    let utterance = film.shown.iter().find(|utterance| utterance.caption == Some(caption))?;
    let (voice, heard) = (film.tracks.voice.as_ref()?, utterance.heard_span()?);
    if !utterance.is_heard() || film.tracks.has_weak_ocr() {
        return None;
    }
    let is_shown = |span: Span| {
        film.shown.iter().any(|other| other.heard_span().is_some_and(|heard| heard.contains(span.middle())))
    };
    let unshown = |span: Span| {
        let words = voice.words_in(span).filter(|word| !is_shown(word.span));
        let said: usize = words.map(|word| letter_count(&letters(&word.text))).sum();
        // The speech model mishears a word or two at either end, and the caption has those.
        said.saturating_sub(total_unheard(utterance) + WORD)
    };
    Some((unshown(Span::new(utterance.span.start, heard.start)), unshown(Span::new(heard.end, utterance.span.end))))
}

fn total_unheard(utterance: &Utterance) -> usize {
    let words = utterance.words.iter().zip(&utterance.heard);
    words.filter(|(_, heard)| heard.is_none()).map(|(word, _)| word.letter_count()).sum()
}
