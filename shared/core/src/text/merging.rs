//! Joins the tracker's sightings into lines.
//!
//! A line is sighted again whenever its strokes change: as it fades in, pops, grows by a word, is lit, or moves.

use super::{Line, WordColours};
use crate::picture::yuv::is_same_colour;
use crate::share::{HALF, LITTLE, MOST, SOME, share};
use crate::time::{MOMENT, SECOND, Span, Time};
use crate::words::{WORD, fit, words};

pub(super) struct Sighting {
    pub line: Line,
    /// Sightings are numbered as they are found.
    pub number: usize,
    /// The earlier sightings whose strokes were still there, within its box, when it was found.
    pub keeps_strokes_of: Vec<usize>,
}

/// The one answer to whether `later` is `earlier` again, whole, in part or with more words.
///
/// Strokes mislead both ways: a highlight changes those of a line that stays, and a new line may have most of the last
/// one's. So where both were read, their words decide, and the strokes only say how many slips to allow.
pub(super) fn is_same_line(earlier: &Line, later: &Line, keeps_strokes: bool) -> bool {
    let (old, new) = (earlier.area, later.area);
    if !old.grown(old.height, old.height / 2).touches(new) {
        return false;
    }
    let is_in_place = keeps_strokes && old.is_level_with(new) && old.share_in(new).max(new.share_in(old)) >= MOST;
    if !earlier.reading.is_legible() || !later.reading.is_legible() {
        // A few strokes that stay through several lines are part of none.
        let is_whole_or_brief = old.coincides_with(new) || earlier.span.length().min(later.span.length()) <= MOMENT;
        return is_in_place && old.is_as_tall_as(new) && is_whole_or_brief;
    }
    let (was, is) = (earlier.reading.letters(), later.reading.letters());
    let (part, whole) = if was.len() <= is.len() { (&was, &is) } else { (&is, &was) };
    let is_trusted = |line: &Line| line.reading.is_certain() && line.span.length() > MOMENT;
    let slips = match is_trusted(earlier) && is_trusted(later) && later.span.share_in(earlier.span) < MOST {
        true => 0,
        false => (part.len() as f32 * if is_in_place { SOME } else { LITTLE }) as usize,
    };
    let has_its_words = fit(part, whole).edits <= slips;
    // Two lines of one caption may say the same. A line has one place, so one that scrolls on after a rest is another.
    let is_passing = later.read_at >= earlier.span.end && earlier.span.length() <= SECOND;
    let has_moved = whole.len() - part.len() <= slips && (old.is_level_with(new) || is_passing);
    // A caption that is typed out, or revealed word by word, may be centred anew each time.
    let ends_a_word = later.reading.text.starts_with(&format!("{} ", earlier.reading.text));
    let has_grown = is.starts_with(&was) && (ends_a_word || was.len() >= WORD) && old.is_in_row_with(new);
    has_its_words && (is_in_place || has_moved || has_grown)
}

/// In order of start.
pub(super) fn lines_of(mut sightings: Vec<Sighting>) -> Vec<Line> {
    sightings.sort_by_key(|sighting| (sighting.line.span.start, sighting.number));
    let mut groups: Vec<Vec<Sighting>> = Vec::new();
    let mut open: Vec<Vec<Sighting>> = Vec::new();
    for next in sightings {
        let is_standing = |sighting: &&Sighting| sighting.line.span.end >= next.line.span.start;
        groups.extend(open.extract_if(.., |group| !group.iter().rev().any(|sighting| is_standing(&sighting))));
        let is_its_own =
            |group: &mut Vec<Sighting>| group.iter().filter(is_standing).any(|other| are_one(other, &next));
        let mut group: Vec<Sighting> = open.extract_if(.., is_its_own).flatten().collect();
        group.push(next);
        open.push(group);
    }
    let mut lines: Vec<Line> = groups.into_iter().chain(open).map(joined).collect();
    lines.retain(|line| line.span.length() > Time::ZERO);
    lines.sort_by_key(|line| (line.span.start, line.area.y));
    end_replaced(&mut lines);
    lines
}

fn are_one(one: &Sighting, other: &Sighting) -> bool {
    let (earlier, later) = if one.number < other.number { (one, other) } else { (other, one) };
    is_same_line(&earlier.line, &later.line, later.keeps_strokes_of.contains(&earlier.number))
}

/// It has the words and the appearance of its best sighting, and the past of all.
fn joined(group: Vec<Sighting>) -> Line {
    let sightings: Vec<Line> = group.into_iter().map(|sighting| sighting.line).collect();
    // A glimpse of it in a cross-fade has letters of the line before as well.
    let settled = sightings.iter().filter(|line| line.reading.is_certain() && line.span.length() > SECOND);
    let settled_until = settled.map(|line| line.span.end).max();
    let is_glimpse = |line: &Line| line.span.length() <= MOMENT && Some(line.span.end + MOMENT) < settled_until;
    let legible = sightings.iter().filter(|line| line.reading.is_legible() && !is_glimpse(line));
    let most_letters = legible.map(|line| line.reading.letters().len()).max().unwrap_or(0);
    // One letter more may be a slip.
    let is_whole = |line: &Line| line.reading.is_legible() && line.reading.letters().len() + 1 >= most_letters;
    let rank = |line: &&Line| (is_whole(line), line.was_read(), line.reading.is_certain(), line.span.length());
    let best = sightings.iter().max_by_key(rank).unwrap_or(&sightings[0]);

    let mut contrasts: Vec<_> = sightings.iter().flat_map(|line| line.contrasts.iter().copied()).collect();
    contrasts.sort_by_key(|contrast| contrast.from);
    let span = sightings.iter().map(|line| line.span).fold(best.span, Span::union);
    let rests = |line: &Line| !line.moves && (line.span.length() > SECOND || span.share_in(line.span) >= HALF);
    let is_displaced = |line: &Line| line.moves || line.area.share_in(best.area) < HALF;
    Line {
        span,
        contrasts,
        word_colours: changes_of_colour(&sightings, words(&best.reading.text).len()),
        moves: !sightings.iter().any(rests) && sightings.iter().any(is_displaced),
        ..best.clone()
    }
}

fn changes_of_colour(sightings: &[Line], word_count: usize) -> Vec<WordColours> {
    let noted = sightings.iter().flat_map(|line| &line.word_colours);
    let mut changes: Vec<WordColours> = noted.filter(|colours| colours.words.len() == word_count).cloned().collect();
    changes.sort_by_key(|colours| colours.from);
    changes.dedup_by(|next, last| next.changed_since(last) == 0);
    if changes.len() > 1 { changes } else { Vec::new() }
}

/// Ends each line where another of its size and colour is read in its place with no doubt, as no line over another is.
/// Dense glyphs on one grid have so many strokes in common that the earlier line seems to stay.
fn end_replaced(lines: &mut [Line]) {
    for at in 0..lines.len() {
        let line = &lines[at];
        let takes_its_place = |next: &&Line| {
            let (old, new) = (line.letters_area(), next.letters_area());
            let rows = [old.y - new.y, old.centre().1 - new.centre().1, old.bottom() - new.bottom()];
            let is_on_its_row = rows.iter().any(|apart| share(apart.abs(), old.height) <= LITTLE);
            let is_in_place = is_on_its_row && line.area.share_in(next.area) >= MOST;
            let is_its_like = line.has_type_of(next) && are_painted_alike(line, next);
            is_in_place && is_its_like && next.reading.is_certain() && next.span.start > line.span.start
        };
        let mut during = lines[at + 1..].iter().take_while(|next| next.span.start < line.span.end);
        if let Some(next) = during.find(takes_its_place) {
            lines[at].span.end = next.span.start;
        }
    }
}

/// Of outlined letters, either the fill or the outline may have been taken for the ink. The two colours are then the
/// two sides of the same edges, so they are as far apart as each line's contrast.
fn are_painted_alike(one: &Line, other: &Line) -> bool {
    let Some((ones, others)) = one.appearance.colour.zip(other.appearance.colour) else { return false };
    let apart = [ones[0].abs_diff(others[0]); 3];
    let spans_both = |line: &Line| line.contrasts.last().is_some_and(|last| is_same_colour([last.levels; 3], apart));
    is_same_colour(ones, others) || (spans_both(one) && spans_both(other))
}

#[test]
fn a_line_ends_where_its_like_is_read_in_its_place_and_a_label_under_it_does_not() {
    let line = |start: i64, width: i32, level: u8| {
        let mut line = Line {
            area: crate::picture::rect::Rect { x: 400 - width / 2, y: 500, width, height: 50 },
            ..Line::default()
        };
        line.span = Span::new(Time::from_millis(start), Time::from_millis(5000));
        line.reading.confidence = 1.0;
        line.appearance.colour = Some([level, 128, 128]);
        line.contrasts.push(super::Contrast { from: line.span.start, levels: 218 });
        line
    };
    // The last is white, or else its black outline was taken for its ink.
    for level in [235, 19] {
        let mut lines = [line(0, 300, 235), line(0, 300, 120), line(2000, 420, level)];
        end_replaced(&mut lines);
        assert_eq!(lines.map(|line| line.span.end.millis()), [2000, 5000, 5000]);
    }
    let mut lines = [line(0, 300, 235), line(2000, 420, 235)];
    lines[0].area.y += 7;
    end_replaced(&mut lines);
    assert_eq!(lines[0].span.end.millis(), 5000, "a label of its size and colour sticks out below it");
}

#[test]
fn a_glimpse_in_a_cross_fade_does_not_give_a_line_its_words_and_the_last_of_a_typed_line_does() {
    let words_of = |sightings: [(&str, i64, i64); 2]| {
        let sighting = |(text, start, end): (&str, i64, i64)| {
            let reading = super::Reading { text: text.into(), confidence: 0.99, ..Default::default() };
            let span = Span::new(Time::from_millis(start), Time::from_millis(end));
            Sighting { line: Line { span, reading, ..Line::default() }, number: 0, keeps_strokes_of: Vec::new() }
        };
        joined(sightings.map(sighting).into()).reading.text
    };
    assert_eq!(words_of([("Bread is soldoven", 0, 200), ("Bread is sold", 0, 3000)]), "Bread is sold");
    assert_eq!(words_of([("Bread is sold", 0, 1500), ("Bread is sold out", 1500, 1800)]), "Bread is sold out");
}
