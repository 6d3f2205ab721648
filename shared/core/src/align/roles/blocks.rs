//! Lines that stand together, and come and go together.

use crate::picture::rect::Rect;
use crate::picture::yuv::Colour;
use crate::share::{HALF, LITTLE, MOST, ratio, share};
use crate::statistics::median;
use crate::text::Line;
use crate::time::{MOMENT, SECOND, Span, Time};
use crate::voice::USUAL_LETTER;
use crate::words::{WORD, joined, letter_count, letters, likeness};

#[derive(Clone, Debug)]
pub struct Block<'a> {
    /// In reading order.
    pub lines: Vec<&'a Line>,
    pub span: Span,
    pub area: Rect,
    pub text: String,
    /// Its lines are the two ends of one.
    pub has_hidden_middle: bool,
}

impl<'a> Block<'a> {
    /// `lines` must not be empty.
    pub fn of(mut lines: Vec<&'a Line>) -> Block<'a> {
        lines.sort_by_key(|line| line.area.centre().1);
        for row in lines.chunk_by_mut(|a, b| a.area.is_level_with(b.area)) {
            row.sort_by_key(|line| line.area.x);
        }
        Block {
            span: lines.iter().fold(lines[0].span, |span, line| span.union(line.span)),
            area: lines.iter().fold(lines[0].area, |area, line| area.union(line.area)),
            text: joined(lines.iter().map(|line| line.reading.text.as_str())),
            lines,
            has_hidden_middle: false,
        }
    }

    /// When all its lines are there.
    pub fn whole_span(&self) -> Span {
        let shared = self.lines.iter().fold(self.span, |span, line| span.intersection(line.span));
        if shared.length() > Time::ZERO { shared } else { self.span }
    }

    pub fn line_height(&self) -> i32 {
        median(self.lines.iter().map(|line| line.area.height)).unwrap_or(0)
    }

    pub fn colour(&self) -> Option<Colour> {
        self.lines.iter().max_by_key(|line| line.area.width)?.appearance.colour
    }

    /// Whether most of it, by width, was read well.
    pub fn is_legible(&self) -> bool {
        let legible = self.lines.iter().filter(|line| line.reading.is_legible());
        let [legible, all] =
            [legible.map(|line| line.area.width).sum::<i32>(), self.lines.iter().map(|line| line.area.width).sum()];
        share(legible, all) > HALF
    }

    /// Whether it was read as words, if not surely. Foliage and masonry are read as a few letters, with no confidence.
    pub fn is_half_legible(&self) -> bool {
        self.lines.iter().all(|line| line.reading.confidence >= MOST) && letter_count(&letters(&self.text)) >= WORD
    }

    /// The detector may box a whole photo. No letter is that large and cannot be read.
    pub fn is_scenery(&self, frame: Rect) -> bool {
        !self.is_legible() && share(self.line_height(), frame.width.min(frame.height)) >= HALF
    }

    /// In Latin letters.
    pub fn letter_count(&self) -> usize {
        match self.is_legible() {
            true if !self.has_hidden_middle => letter_count(&letters(&self.text)),
            true => {
                let seen: i32 = self.lines.iter().map(|line| line.area.width).sum();
                letter_count(&letters(&self.text)) * self.area.width as usize / seen.max(1) as usize
            }
            false => self.lines.iter().map(|line| line.letter_count()).sum(),
        }
    }

    /// Whether a line reaches from one side of the frame to the other, so that more of it may be outside.
    pub fn fills_row(&self, frame: Rect) -> bool {
        self.lines.iter().any(|line| line.area.width + line.area.height >= frame.width)
    }

    /// Whether it is low in the `frame`, where subtitles usually are.
    pub fn is_at_foot(&self, frame: Rect) -> bool {
        share(self.area.centre().1, frame.height) >= MOST
    }

    /// Whether it is well off the middle of the `frame`'s width.
    pub fn is_aside(&self, frame: Rect) -> bool {
        share((self.area.centre().0 - frame.centre().0).abs(), frame.width) > LITTLE
    }

    /// Whether the two say other things. Text that cannot be read is told apart by its size.
    pub fn differs_from(&self, other: &Block) -> bool {
        if self.is_legible() && other.is_legible() {
            return likeness(&letters(&self.text), &letters(&other.text)) < HALF;
        }
        (self.area.width - other.area.width).abs() > self.line_height() || self.lines.len() != other.lines.len()
    }

    pub fn moves(&self) -> bool {
        self.lines.iter().all(|line| line.moves)
    }
}

fn are_neighbours(a: &Line, b: &Line) -> bool {
    let (one, other, height) = (a.area, b.area, a.area.height.min(b.area.height));
    // Large print among small is a heading. One line over another is a collision.
    let is_near = match one.is_level_with(other) {
        true => one.grown(height * 2, 0).touches(other) && one.intersection(other).width < height,
        false => one.grown(0, height * 3 / 4).touches(other),
    };
    is_near && ratio(one.height, other.height) > HALF
}

fn are_together(a: &Line, b: &Line) -> bool {
    // In a cross-fade, a line that the next caption replaces ends as that begins, and one that it leaves free lingers.
    let shorter = a.span.length().min(b.span.length());
    let is_close = |apart| apart < SECOND && share(apart, shorter) < MOST;
    // Words that are revealed one by one fill a row, and then the next.
    let (first, later) = if a.span.start <= b.span.start { (a, b) } else { (b, a) };
    let time_to_say = USUAL_LETTER * first.reading.letter_count() as i64 + SECOND - MOMENT;
    let is_revealed = (later.area.y > first.area.centre().1 || later.area.x > first.area.centre().0)
        && later.span.start - first.span.start <= time_to_say
        && first.has_type_of(later)
        && first.reading.is_legible();
    // Texture that drifts with the footage is no part of a line, and nor is a speck of it that outstays the line.
    let outstays = a.span.start.distance(b.span.start).min(a.span.end.distance(b.span.end)) > MOMENT;
    let is_texture = |line: &Line, other: &Line| {
        !line.reading.is_legible() && ((line.moves && !other.moves) || (outstays && line.letter_count() < WORD))
    };
    let are_one_layer = !is_texture(a, b) && !is_texture(b, a);
    let come_together = is_close(later.span.start - first.span.start) || is_revealed;
    are_one_layer && a.span.meets(b.span) && come_together && is_close(a.span.end.distance(b.span.end))
}

/// In order of start. `lines` are too.
pub(super) fn blocks(lines: &[Line]) -> Vec<Block<'_>> {
    let mut groups: Vec<Vec<&Line>> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for line in lines {
        open.retain(|&at| groups[at].iter().any(|member| member.span.end > line.span.start));
        let belongs =
            |&at: &usize| groups[at].iter().any(|member| are_neighbours(member, line) && are_together(member, line));
        let owners: Vec<usize> = open.iter().copied().filter(belongs).collect();
        let mut group = vec![line];
        owners.iter().for_each(|&at| group.append(&mut groups[at]));
        open.push(groups.len());
        groups.push(group);
    }
    let mut blocks: Vec<Block> = groups.into_iter().filter(|group| !group.is_empty()).map(Block::of).collect();
    blocks.sort_by_key(|block| (block.span.start, block.area.y));
    blocks
}
