//! Text that reads the same and looks different: another typeface, size or colour.

use super::clock::{AFTER, BEFORE, Clock};
use super::pictures::Pictures;
use super::text::Screens;
use super::{Change, What};
use crate::picture::grey::Correlation;
use crate::picture::yuv::is_other_colour;
use crate::record::Writing;
use crate::share::{HALF, ratio, share, share_of};
use crate::time::{MOMENT, SECOND, Time};
use crate::words::{PHRASE, WORD, letters};
use std::collections::HashSet;
use std::ptr::from_ref;

/// The narrower of two showings over the wider. Two encodings are mostly within a hundredth.
const SAME_WIDTH: f32 = 0.99;
const OTHER_WIDTH: f32 = 0.955;
const SURELY_OTHER_WIDTH: f32 = 0.88;
/// Lines that are this near in time bear each other out.
const NEAR: Time = Time::from_millis(4000);

/// Each line of the new render that the approved one has too, with that one. In order of start.
pub(super) fn same_lines<'a>(screens: &Screens<'a>, clocks: &[&Clock]) -> Vec<[&'a Writing; 2]> {
    let is_telling =
        |line: &&Writing| letters(&line.text).len() >= WORD && line.span.length() >= MOMENT && screens.is_large(line);
    let pair = |line: &'a Writing| {
        let due = clocks[0].span_across(AFTER, line.span);
        let others = screens.across_from(AFTER, line, clocks).into_iter().filter(is_telling);
        let same = others.filter(|other| letters(&other.text) == letters(&line.text));
        let nearness = |other: &&Writing| {
            (other.area.touches(line.area), other.span.overlap(due), Time::ZERO - other.span.gap(due))
        };
        Some([same.max_by_key(nearness)?, line])
    };
    let mut pairs: Vec<_> = screens.records[AFTER].writings().iter().filter(is_telling).filter_map(pair).collect();
    // A menu that repeats a heading may be read in one render only, and the heading has not moved there.
    let is_in_place = |[old, new]: &[&Writing; 2]| old.area.touches(new.area);
    let stayed: HashSet<_> = pairs.iter().filter(|pair| is_in_place(pair)).map(|pair| from_ref(pair[BEFORE])).collect();
    pairs.retain(|pair| is_in_place(pair) || !stayed.contains(&from_ref(pair[BEFORE])));
    pairs
}

/// One line may be measured badly, but a renderer sets many in one way.
pub(super) fn changes(pairs: &[[&Writing; 2]], pictures: &Pictures) -> Vec<Change> {
    // Tiles have too few tints to show the colour of thin letters.
    let shows = |[old, new]: &[&Writing; 2]| pictures.differ_in(old.area.union(new.area), old.span) != Some(false);
    let differs: Vec<bool> =
        pairs.iter().map(|pair| has_other_colour(pair) || (has_other_type(pair) && shows(pair))).collect();
    let mut changes = Vec::new();
    for (at, pair) in pairs.iter().enumerate().filter(|(at, _)| differs[*at]) {
        let place = |time: Time| pairs.partition_point(|other| other[AFTER].span.start < time);
        let near = place(pair[AFTER].span.start - NEAR)..place(pair[AFTER].span.start + NEAR).max(at + 1);
        let is_peer = |&other: &usize| {
            pairs[other][BEFORE].is_caption == pair[BEFORE].is_caption
                && pairs[other][BEFORE].area.is_as_tall_as(pair[BEFORE].area)
        };
        let peers: Vec<usize> = near.filter(is_peer).collect();
        let is_borne_out = peers.len() > 1 && share_of(&peers, |&other| differs[other]) > HALF;
        if is_borne_out || (is_plainly_different(pair) && shows(pair)) {
            let (words, area) = (pair.map(|line| line.text.clone()), Some(pair[AFTER].area));
            changes.push(Change { words, area, ..Change::new(What::Look, pair.map(|line| line.span)) });
        }
    }
    changes
}

fn has_other_colour([old, new]: &[&Writing; 2]) -> bool {
    old.colour.zip(new.colour).is_some_and(|(old, new)| is_other_colour(old, new))
}

/// Thin letters lose some of their ink at another size, so a profile alone proves nothing.
fn has_other_type([old, new]: &[&Writing; 2]) -> bool {
    let has_other_shapes = profile_likeness(old, new).is_some_and(|likeness| likeness < HALF);
    width_ratio(old, new) < if has_other_shapes { SAME_WIDTH } else { OTHER_WIDTH }
}

fn is_plainly_different([old, new]: &[&Writing; 2]) -> bool {
    let stands = old.is_certain && new.is_certain && old.span.length().min(new.span.length()) >= SECOND;
    let has_other_shapes =
        letters(&new.text).len() >= PHRASE && profile_likeness(old, new).is_some_and(|likeness| likeness < HALF);
    // A bar or a bullet before a line is taken into it in one render, and not in the other.
    let ends_elsewhere = share((old.area.right() - new.area.right()).abs(), old.area.width) > 1.0 - SAME_WIDTH;
    let is_another_line = has_other_shapes && ends_elsewhere && width_ratio(old, new) < OTHER_WIDTH;
    stands && (is_another_line || width_ratio(old, new) < SURELY_OTHER_WIDTH)
}

/// The letters' own bounds leave out a word of another colour, and the OCR's box takes in a bullet now and then.
fn width_ratio(old: &Writing, new: &Writing) -> f32 {
    ratio(old.width, new.width).max(ratio(old.area.width, new.area.width))
}

/// From -1 to 1.
fn profile_likeness(old: &Writing, new: &Writing) -> Option<f32> {
    let mut correlation = Correlation::default();
    for (a, b) in old.profile.chars().zip(new.profile.chars()) {
        correlation.add(a.to_digit(16)? as f32, b.to_digit(16)? as f32);
    }
    (old.profile.len() == new.profile.len() && !old.profile.is_empty()).then(|| correlation.coefficient())
}
