//! Corrects where one line ends and the next begins, once the whole film has been followed.
//!
//! Strokes mislead both ways. A highlight or coarse compression changes those of a line that stays, and a new line may
//! have most of the last one's. What was read tells which it was.

use super::Line;
use super::live::CERTAIN;
use crate::picture::rect::Rect;
use crate::picture::yuv::distance;
use crate::words::{fit, letters, words};

/// `lines` are in order of start, and stay so.
pub(super) fn corrected(lines: Vec<Line>) -> Vec<Line> {
    let mut lines = with_pieces_joined(lines);
    end_replaced(&mut lines);
    lines
}

/// Makes one line of each that was lost and found again with no gap, whole or in part.
fn with_pieces_joined(lines: Vec<Line>) -> Vec<Line> {
    let mut joined: Vec<Line> = Vec::new();
    let mut standing: Vec<Line> = Vec::new();
    for mut line in lines {
        joined.extend(standing.extract_if(.., |earlier| earlier.span.end < line.span.start));
        while let Some(at) = standing.iter().position(|own| is_piece_of(&line, own) || is_piece_of(own, &line)) {
            line = one_line(standing.remove(at), line);
        }
        standing.push(line);
    }
    joined.append(&mut standing);
    joined.sort_by_key(|line| (line.span.start, line.area.y));
    joined
}

/// Whether `piece` has letters of `whole`, at the place where `whole` has them.
fn is_piece_of(piece: &Line, whole: &Line) -> bool {
    let is_still_text = |line: &Line| line.reading.is_legible() && !line.moves;
    let is_in_row = piece.area.is_level_with(whole.area) && piece.area.is_as_tall_as(whole.area, 1.5);
    let is_boxed_twice = piece.span.meets(whole.span) && piece.area.share_in(whole.area) >= 0.9;
    if !is_still_text(piece) || !is_still_text(whole) || !(is_in_row || is_boxed_twice) {
        return false;
    }
    let (part, all) = (letters(&piece.reading.text), letters(&whole.reading.text));
    let found = fit(&part, &all);
    let may_have_slipped = piece.reading.confidence.min(whole.reading.confidence) < CERTAIN;
    let slips = if may_have_slipped { part.len() / 8 } else { 0 };
    let column = |letter: usize| whole.area.x + whole.area.width * letter as i32 / all.len() as i32;
    // Letters differ in width, so a column inside a line is known to about one height.
    let is_near = |edge: i32, letter: usize| (edge - column(letter)).abs() <= whole.area.height;
    // A word at either end may be in the box and yet not be read.
    let starts_in_place = is_near(piece.area.x, found.within.start) || is_near(piece.area.x, 0);
    let ends_in_place = is_near(piece.area.right(), found.within.end) || is_near(piece.area.right(), all.len());
    found.edits <= slips && starts_in_place && ends_in_place
}

/// It has the words and looks of the fuller reading, and the past of both.
fn one_line(earlier: Line, later: Line) -> Line {
    // One letter more may be a slip.
    let is_later_better = match earlier.reading.weight().abs_diff(later.reading.weight()) <= 1 {
        true => later.reading.confidence > earlier.reading.confidence,
        false => later.reading.weight() > earlier.reading.weight(),
    };
    let (mut line, other) = if is_later_better { (later, earlier) } else { (earlier, later) };
    line.span = line.span.union(other.span);
    line.contrasts.extend(other.contrasts);
    line.contrasts.sort_by_key(|contrast| contrast.from);
    let word_count = words(&line.reading.text).len();
    line.tints.extend(other.tints.into_iter().filter(|tints| tints.words.len() == word_count));
    line.tints.sort_by_key(|tints| tints.from);
    line
}

/// Ends each line where another of its size and colour is read in its place with no doubt, as no line over another is.
/// Dense glyphs on one grid have so many strokes in common that the earlier line seems to stay.
fn end_replaced(lines: &mut [Line]) {
    for at in 0..lines.len() {
        let own = &lines[at];
        let takes_its_place = |next: &&Line| {
            let anchors = |area: Rect| [area.x, area.centre().0, area.right()];
            let mut anchors = anchors(own.area).into_iter().zip(anchors(next.area));
            // The reader's margin varies, and so does the height of the ink, with the letters that a line has.
            let has_its_size =
                own.area.is_as_tall_as(next.area, 1.2) || own.letters_area().is_as_tall_as(next.letters_area(), 1.1);
            let is_in_place = own.area.share_in(next.area.grown(0, next.area.height / 8)) >= 0.8
                && has_its_size
                && anchors.any(|(a, b)| (a - b).abs() * 4 <= own.area.height);
            are_painted_alike(own, next)
                && is_in_place
                && next.reading.confidence >= CERTAIN
                && next.span.start > own.span.start
        };
        let mut during = lines[at + 1..].iter().take_while(|next| next.span.start < own.span.end);
        if let Some(next) = during.find(takes_its_place) {
            lines[at].span.end = next.span.start;
        }
    }
}

/// Of outlined letters, either the fill or the outline may have been taken for the ink. The two colours are then the
/// two sides of the same edges, so they are as far apart as each line's contrast.
fn are_painted_alike(one: &Line, other: &Line) -> bool {
    /// Levels. Compression moves a colour by less.
    const ALIKE: u8 = 30;
    let Some((ones, others)) = one.looks.colour.zip(other.looks.colour) else { return false };
    let apart = ones[0].abs_diff(others[0]);
    let spans_both = |line: &Line| line.contrasts.last().is_some_and(|own| own.levels.abs_diff(apart) <= ALIKE);
    distance(ones, others) <= ALIKE || (spans_both(one) && spans_both(other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::looks::Looks;
    use crate::text::{Contrast, Reading};
    use crate::time::{Span, Time};

    #[test]
    fn a_line_ends_where_its_like_is_read_in_its_place_and_a_label_under_it_does_not() {
        let line = |start: i64, width: i32, level: u8| Line {
            span: Span::new(Time::from_millis(start), Time::from_millis(5000)),
            area: Rect { x: 400 - width / 2, y: 500, width, height: 50 },
            reading: Reading { confidence: 1.0, ..Default::default() },
            looks: Looks { colour: Some([level, 128, 128]), ..Default::default() },
            ..Line::default()
        };
        let mut lines = [line(0, 300, 235), line(0, 300, 120), line(2000, 420, 235)];
        end_replaced(&mut lines);
        assert_eq!(lines.map(|line| line.span.end.millis()), [2000, 5000, 5000]);

        let mut lines = [line(0, 300, 235), line(2000, 420, 235)];
        lines[1].looks.ink = Some(lines[1].letters_area());
        lines[1].area = lines[1].area.grown(0, 7);
        end_replaced(&mut lines);
        assert_eq!(lines[0].span.end.millis(), 2000, "the later line is only boxed more loosely");

        let outlined = |line: Line| Line { contrasts: vec![Contrast { from: line.span.start, levels: 218 }], ..line };
        let mut lines = [line(0, 300, 235), line(0, 300, 120), line(2000, 420, 19)].map(outlined);
        end_replaced(&mut lines);
        assert_eq!(lines.map(|line| line.span.end.millis()), [2000, 5000, 5000], "the later line's outline is its ink");
    }

    #[test]
    fn a_line_that_is_found_again_whole_or_in_part_is_one_line() {
        let line = |text: &str, x: i32, start: i64, end: i64| Line {
            span: Span::new(Time::from_millis(start), Time::from_millis(end)),
            area: Rect { x, y: 500, width: 30 * letters(text).len() as i32, height: 50 },
            reading: Reading { text: text.into(), confidence: 1.0, ..Default::default() },
            ..Line::default()
        };
        let after_first = |next: Line| {
            let lines = corrected(vec![line("GULLS RIDE HIGH", 100, 0, 600), next]);
            lines.iter().map(|own| format!("{} until {}", own.reading.text, own.span.end.millis())).collect::<Vec<_>>()
        };
        assert_eq!(after_first(line("GULLS RIDEHIGH", 100, 600, 900)), ["GULLS RIDE HIGH until 900"]);
        assert_eq!(after_first(line("RIDE HIGH", 250, 400, 900)), ["GULLS RIDE HIGH until 900"]);
        let mut last_word_unread = line("GULLS RIDE", 100, 600, 900);
        last_word_unread.area.width = 390;
        assert_eq!(after_first(last_word_unread), ["GULLS RIDE HIGH until 900"]);
        let halves =
            vec![line("GULLS", 100, 0, 300), line("RIDE HIGH", 250, 0, 300), line("GULLS RIDE HIGH", 100, 300, 900)];
        assert_eq!(corrected(halves).len(), 1);
        assert_eq!(after_first(line("RIDE HIGH", 175, 600, 900)).len(), 2, "the next caption is centred anew");
        assert_eq!(after_first(line("GULLS HIDE HIGH", 100, 600, 900)).len(), 2, "both were read with no doubt");
        assert_eq!(after_first(line("GULLS RIDE HIGH", 100, 800, 900)).len(), 2, "it left and came back");
    }
}
