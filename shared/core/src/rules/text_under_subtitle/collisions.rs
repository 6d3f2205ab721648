//! Other text in the same place as a caption, at the same time.

use super::Collision;
use crate::align::Alignment;
use crate::align::roles::{Block, LONGEST_CROSS_FADE};
use crate::picture::yuv::distance;
use crate::rules::{Caption, Facts};
use crate::text::Line;
use crate::time::{Span, Time, covered, merged};
use crate::words::{letters, share_within};

/// A collision that is briefer is a cross-fade.
const LEAST_COLLISION: Time = Time::from_millis(190);
/// Lines come or go at one instant if they are seen to within this time.
pub(super) const AT_ONCE: Time = Time::from_millis(250);
const LONGEST_COVERING: Time = Time::from_millis(15_000);

pub(super) fn with(facts: &Facts, Caption { block, showing, .. }: Caption) -> Vec<Collision> {
    let film = facts.film;
    let own_words = letters(showing.map_or(&block.text, |showing| &showing.written));
    let others = film.captions.other_text.iter().chain(&film.captions.second);
    let near = others.filter(|other| other.span.gap(block.span) <= AT_ONCE);
    let near: Vec<&Line> = near.flat_map(|other| &other.lines).copied().filter(|line| is_text(line)).collect();
    let mut found = Vec::new();
    for &line in &near {
        let collision = |own: &&Line| {
            let together = own.span.intersection(line.span);
            let is_seen = together.length() >= LEAST_COLLISION && !is_captions_own(line, block, &own_words);
            let span = match is_seen {
                true => together,
                false if sticks_out(line, own) => own.span,
                false => hidden_span(line, own, &near)?,
            };
            let is_borne_out = !is_seen || !is_stale(line, own);
            Some(Collision { text: line.reading.text.clone(), span, area: own.area.union(line.area), is_borne_out })
        };
        found.extend(block.lines.iter().filter(|own| collide(own, line)).find_map(collision));
    }
    found.extend(label_beneath(film, block));
    let lasting =
        block.lines.iter().filter(|line| line.span.length() >= LEAST_COLLISION * 2 && line.reading.weight() >= 4);
    let mingled = lasting.filter(|line| facts.is_writing(line) && holds_other_layer(film, line));
    found.extend(mingled.map(|line| Collision {
        text: String::new(),
        span: line.span,
        area: line.area,
        is_borne_out: true,
    }));
    found
}

/// A label that is in the caption's place before it and after it, with nothing but captions in between.
fn label_beneath(film: &Alignment, block: &Block) -> Option<Collision> {
    let near = film.captions.other_text.iter().filter(|other| other.span.gap(block.span) <= LONGEST_COVERING);
    let labels = near.flat_map(|other| &other.lines).copied();
    let labels: Vec<&Line> = labels.filter(|line| is_text(line) && is_over(block, line)).collect();
    let before = labels.iter().rfind(|line| line.span.end <= block.span.start + AT_ONCE)?;
    let after = labels.iter().find(|line| line.span.start + AT_ONCE >= block.span.end)?;
    let between = Span::new(before.span.end, after.span.start);
    let covers = merged(film.captions.main.iter().map(|own| own.span).filter(|own| own.meets(between)), AT_ONCE);
    let is_covered = covered(&covers, between) + AT_ONCE * 2 >= between.length() && between.length() >= LEAST_COLLISION;
    let area = block.area.union(before.area);
    (before.is_like(after) && is_covered).then(|| Collision {
        text: before.reading.text.clone(),
        span: block.span,
        area,
        is_borne_out: true,
    })
}

/// Two lines that come together in one place are read as one. The other shows by its colour, which is that of the
/// text that has this place before or after. A colour that the spoken captions have too is their highlight.
fn holds_other_layer(film: &Alignment, line: &Line) -> bool {
    let Some((mingled, own)) = line.looks.mingled_colour.zip(line.looks.colour).filter(|_| line.tints.is_empty())
    else {
        return false;
    };
    let others = film.captions.all().chain(&film.captions.other_text);
    let near = others.filter(|other| other.span.gap(line.span) <= Time::from_millis(6000));
    let has_that_colour = |other: &&&Line| {
        other.looks.colour.is_some_and(|colour| distance(colour, mingled) < distance(colour, own).min(60))
            && other.reading.is_legible()
            && other.area.share_in(line.area) >= 0.6
            && other.area.width * 5 >= line.area.width
    };
    let witnesses: Vec<&&Line> = near.flat_map(|other| &other.lines).filter(has_that_colour).collect();
    let has_words = film.tracks.voice.is_some() || !film.tracks.cues().is_empty();
    has_words && !witnesses.is_empty() && !witnesses.iter().any(|other| film.is_said(other))
}

/// Two lines of one size and colour, right on top of each other, cannot both be read with no doubt. If they were, one
/// had gone, and the tracker held on to the strokes that the two share.
fn is_stale(line: &Line, caption: &Line) -> bool {
    let (area, others) = (line.letters_area(), caption.letters_area());
    let is_on_top = area.share_in(others).max(others.share_in(area)) >= 0.9 && area.is_as_tall_as(others, 1.2);
    let has_its_colour = line.looks.colour.zip(caption.looks.colour).is_some_and(|(a, b)| distance(a, b) <= 30);
    is_on_top && has_its_colour && line.reading.is_certain() && caption.reading.is_certain()
}

/// Texture is read as a few uncertain letters, and a lattice or a railing as one sure letter many times over.
pub(super) fn is_text(line: &Line) -> bool {
    let read = letters(&line.reading.text);
    let is_pattern = read.iter().all(|letter| *letter == read[0]);
    line.reading.is_legible() && line.reading.weight() >= 4 && !is_pattern && !line.moves && line.area.height >= 10
}

/// Whether `line` is `caption` boxed a second time, or the caption before or after it.
fn is_captions_own(line: &Line, caption: &Block, written: &[char]) -> bool {
    let read = letters(&line.reading.text);
    let is_part = share_within(&read, written).max(share_within(&read, &letters(&caption.text))) >= 0.7;
    let is_as_tall = |own: &Line| own.area.is_as_tall_as(line.area, 1.3);
    let has_its_size = |own: &Line| is_as_tall(own) || own.has_letters_as_wide_as(line);
    let is_in_its_row = caption.lines.iter().any(|own| own.area.is_level_with(line.area) && has_its_size(own));
    // The caption before may seem to linger, where the two have many strokes in common.
    let is_caption = is_in_its_row && (is_part || line.span.length() < Time::from_millis(1500));
    let gives_way = line.span.end.distance(caption.span.start).min(line.span.start.distance(caption.span.end));
    let is_cross_fade = gives_way <= LONGEST_CROSS_FADE && is_as_tall(caption.lines[0]) && line.contrasts.len() > 1;
    is_caption || is_cross_fade || (is_part && line.span.share_in(caption.span) >= 0.7)
}

/// Whether `line`, which is seen only before or after `caption`, sticks out from under it and is read as a part of it.
fn sticks_out(line: &Line, caption: &Line) -> bool {
    const LETTERS: usize = 4;
    let (own, read, slack) = (letters(&line.reading.text), letters(&caption.reading.text), line.area.height / 2);
    let has_its_start =
        own.first_chunk::<LETTERS>() == read.first_chunk() && (line.area.x - caption.area.x).abs() <= slack;
    let has_its_end =
        own.last_chunk::<LETTERS>() == read.last_chunk() && (line.area.right() - caption.area.right()).abs() <= slack;
    // A caption that grows or slides shares an end with the one before it, but also most of its words and its colour.
    let has_other_colour = line.looks.colour.zip(caption.looks.colour).is_some_and(|(a, b)| distance(a, b) > 60);
    let is_other_text = has_other_colour && own.len() > LETTERS && share_within(&own, &read) < 0.7;
    (has_its_start || has_its_end) && is_other_text && line.span.overlap(caption.span) < LEAST_COLLISION
}

/// When `caption` hides `line`, if it does. A line is lost as a caption covers it, or found as one uncovers it. What
/// tells that from a title that makes way is a neighbour of the same layout, which comes or goes with the line and
/// stays beside the caption.
fn hidden_span(line: &Line, caption: &Line, others: &[&Line]) -> Option<Span> {
    let (area, height) = (line.area, line.area.height);
    let is_set_as_caption =
        (area.centre().0 - caption.area.centre().0).abs() <= height || (area.x - caption.area.x).abs() * 2 <= height;
    let at_once = |a: Time, b: Time| a.distance(b) <= AT_ONCE;
    let is_witness = |other: &&&Line| {
        let is_covered = at_once(line.span.end, caption.span.start) && at_once(line.span.start, other.span.start);
        let is_uncovered = at_once(line.span.start, caption.span.end) && at_once(line.span.end, other.span.end);
        let is_in_column = (other.area.x - area.x).abs() * 2 <= height && other.area.touches(area.grown(0, 2 * height));
        (is_covered || is_uncovered)
            && (is_in_column || other.area.is_level_with(area))
            && other.area.is_as_tall_as(area, 1.5)
            && !std::ptr::eq(**other, line)
    };
    let shared = others.iter().filter(is_witness).map(|other| other.span.intersection(caption.span));
    shared.max_by_key(|span| span.length()).filter(|span| span.length() >= LEAST_COLLISION && !is_set_as_caption)
}

pub(super) fn is_over(caption: &Block, line: &Line) -> bool {
    caption.lines.iter().any(|own| collide(own, line))
}

/// Whether the letters of two lines are over each other. The boxes of well-spaced lines overlap, but not their letters.
fn collide(caption: &Line, other: &Line) -> bool {
    let (own, others) = (caption.letters_area(), other.letters_area());
    let (shared, height) = (own.intersection(others), own.height.min(others.height));
    shared.height * 6 >= height && shared.width >= height
}
