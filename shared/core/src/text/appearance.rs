//! How a line's letters look: their place, colour and contrast, and whether they are whole.

use super::Reading;
use super::boxes::has_boxes;
use super::ink::Ink;
use crate::picture::rect::Rect;
use crate::picture::yuv::{Colour, Yuv, distance, is_other_colour, median_colour};
use crate::share::{LITTLE, MOST, SOME, share, share_of};
use crate::statistics::{level_percentile, percentile};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Appearance {
    /// From the top of the tall letters to the line that they stand on. `None` if they could not be made out.
    pub ink: Option<Rect>,
    pub colour: Option<Colour>,
    /// Of other strokes that run among its letters, as where two lines are drawn in one place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mingled_colour: Option<Colour>,
    /// Gaps between letters that are as wide as a space.
    pub gaps: usize,
    /// Of the letters that are round at the foot, such as o, C and D: how many are so, and how many are open there.
    pub closed_rounds: usize,
    pub open_rounds: usize,
    /// The frame's edges that strokes run into.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub touches: Vec<Side>,
    /// It has empty rectangles in place of glyphs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_boxes: bool,
    /// How much ink it has from left to right: a hex digit for each third of a character. Another typeface has another.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub profile: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Appearance {
    pub fn of(frame: &Yuv, area: Rect, reading: &Reading) -> Appearance {
        let plain = Appearance { has_boxes: has_boxes(frame, area), ..Appearance::default() };
        let Some(ink) = Ink::of(frame, area) else { return plain };
        let pixels = inked_pixels(frame, &ink);
        let colour = median_colour(pixels.iter().map(|(_, colour)| *colour));
        let rounds = rounds(&ink, area, reading);
        Appearance {
            ink: Some(ink.body().moved(ink.area.x, ink.area.y)),
            colour,
            mingled_colour: colour.and_then(|usual| mingled_colour(&pixels, usual, ink.area.width as usize)),
            gaps: gaps(&ink),
            closed_rounds: rounds.iter().filter(|&&is_closed| is_closed).count(),
            open_rounds: rounds.iter().filter(|&&is_closed| !is_closed).count(),
            touches: touches(&ink, frame.bounds()),
            profile: if reading.is_legible() { profile(&ink, reading) } else { String::new() },
            ..plain
        }
    }
}

/// Levels across the edge of a stroke, in the fainter part of a line. A tenth of the pixels in the middle rows
/// lie on such an edge.
pub(super) fn contrast(frame: &Yuv, area: Rect) -> u8 {
    let (body, reach) = (area.grown(-area.height / 6, -area.height / 4), (area.height / 16).max(1));
    let cells = (body.width / (2 * area.height).max(1)).max(1);
    let steps_along = |y: i32| {
        let row: Vec<Colour> = (body.x - reach..body.right() + reach).map(|x| frame.colour(x, y)).collect();
        row.windows(2 * reach as usize + 1).map(|run| distance(run[0], run[run.len() - 1])).collect()
    };
    let rows: Vec<Vec<u8>> = (body.y..body.bottom()).map(steps_along).collect();
    let in_cell = |cell: i32| {
        let [first, end] = [cell, cell + 1].map(|cell| (body.width.max(0) * cell / cells) as usize);
        level_percentile(rows.iter().flat_map(|row| &row[first..end]).copied(), 92)
    };
    percentile((0..cells).filter_map(in_cell), 30).unwrap_or(0)
}

/// Each with its column.
fn inked_pixels(frame: &Yuv, ink: &Ink) -> Vec<(usize, Colour)> {
    let width = ink.area.width as usize;
    let colour = |at: usize| frame.colour(ink.area.x + (at % width) as i32, ink.area.y + (at / width) as i32);
    ink.shapes.iter().flat_map(|shape| &shape.pixels).map(|&at| (at % width, colour(at))).collect()
}

/// A highlighted word has columns of its own.
fn mingled_colour(pixels: &[(usize, Colour)], usual: Colour, width: usize) -> Option<Colour> {
    let is_other = |colour: Colour| is_other_colour([usual[0], colour[1], colour[2]], usual);
    let mut counts = vec![[0; 2]; width];
    pixels.iter().for_each(|&(column, colour)| counts[column][usize::from(is_other(colour))] += 1);
    let shared = counts.iter().filter(|[own, others]| *own >= 2 && *others >= 2).count();
    let inked = counts.iter().filter(|counts| **counts != [0; 2]).count();
    let others = pixels.iter().map(|(_, colour)| *colour).filter(|&colour| is_other(colour));
    if share(shared, inked) >= LITTLE { median_colour(others) } else { None }
}

fn profile(ink: &Ink, reading: &Reading) -> String {
    let (body, parts) = (ink.body(), (3 * reading.letters().len() as i32).clamp(12, 72));
    let digit = |part: i32| {
        let (left, right) = (body.width * part / parts, body.width * (part + 1) / parts);
        let pixels = (left..right.max(left + 1)).flat_map(|x| (body.y..body.bottom()).map(move |y| (body.x + x, y)));
        char::from_digit((share_of(pixels, |(x, y)| ink.at(x, y)) * 15.0).round() as u32, 16)
    };
    (0..parts).filter_map(digit).collect()
}

/// Letters stand up to a fifth of their height apart, and words over a third.
fn gaps(ink: &Ink) -> usize {
    let body = ink.body();
    let inked: Vec<bool> = (body.x..body.right()).map(|x| ink.has_column(x)).collect();
    inked.chunk_by(|a, b| a == b).filter(|run| !run[0] && share(run.len() as i32, body.height) >= SOME).count()
}

/// For each round letter that stands apart from its neighbours, whether it has ink in the middle of its foot.
fn rounds(ink: &Ink, line: Rect, reading: &Reading) -> Vec<bool> {
    let is_closed = |column: i32| {
        let x = line.x + column - ink.area.x;
        let shape = ink.shapes.iter().map(|shape| shape.bounds).find(|shape| (shape.x..shape.right()).contains(&x))?;
        let is_one_letter =
            share(shape.width, shape.height) >= SOME && share(shape.width, line.height) <= MOST && shape.height >= 5;
        // A font with hairline arcs is open at the head as well, and tells nothing.
        let rows = (shape.height / 5).max(2);
        let has_arc_from = |top: i32| (top..top + rows).any(|y| ink.at(shape.centre().0, y));
        (is_one_letter && has_arc_from(shape.y)).then(|| has_arc_from(shape.bottom() - rows))
    };
    let letters = reading.text.chars().zip(&reading.columns);
    letters.filter(|(letter, _)| "OoDCcG0".contains(*letter)).filter_map(|(_, &column)| is_closed(column)).collect()
}

fn touches(ink: &Ink, bounds: Rect) -> Vec<Side> {
    let share_at = |is_at_edge: &dyn Fn(Rect) -> bool| {
        share_of(&ink.shapes, |shape| is_at_edge(shape.bounds.moved(ink.area.x, ink.area.y)))
    };
    // Descenders, and the tops of tall letters, may reach an edge while the line is whole.
    let sides = [
        (Side::Left, share_at(&|shape| shape.x == 0) > 0.0),
        (Side::Right, share_at(&|shape| shape.right() == bounds.right()) > 0.0),
        (Side::Top, share_at(&|shape| shape.y == 0) >= MOST),
        (Side::Bottom, share_at(&|shape| shape.bottom() == bounds.bottom()) >= MOST),
    ];
    sides.into_iter().filter(|(_, is_touched)| *is_touched).map(|(side, _)| side).collect()
}
