//! Lines that stand together, and come and go together.

use crate::picture::rect::Rect;
use crate::picture::yuv::Colour;
use crate::statistics::median;
use crate::text::Line;
use crate::time::{Span, Time};
use crate::words::{joined, letters, likeness, weight};

/// The lines of one caption may be found this far apart in a fade.
const TOGETHER: Time = Time::from_millis(600);
/// Two captions that fade into each other are both there for up to this long. A line that the next caption replaces
/// ends as that begins, and one that it leaves free lingers to its end.
pub const LONGEST_CROSS_FADE: Time = Time::from_millis(900);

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
        self.lines.iter().max_by_key(|line| line.area.width)?.looks.colour
    }

    /// Whether most of it, by width, was read well.
    pub fn is_legible(&self) -> bool {
        let legible = self.lines.iter().filter(|line| line.reading.is_legible());
        let [legible, all] =
            [legible.map(|line| line.area.width).sum::<i32>(), self.lines.iter().map(|line| line.area.width).sum()];
        legible * 2 > all
    }

    /// How much it says, in Latin letters. What could not be read has about two to each height of its box.
    pub fn weight(&self) -> usize {
        match self.is_legible() && !self.has_hidden_middle {
            true => weight(&letters(&self.text)),
            false if self.has_hidden_middle => (self.area.width * 2 / self.line_height().max(1)) as usize,
            false => self.lines.iter().map(|line| (line.area.width * 2 / line.area.height.max(1)) as usize).sum(),
        }
    }

    /// Whether a line reaches from one side of the frame to the other, so that more of it may be outside.
    pub fn fills_row(&self, frame: Rect) -> bool {
        self.lines.iter().any(|line| line.area.width + line.area.height >= frame.width)
    }

    /// Whether it is in the lowest third of the `frame`, where subtitles usually are.
    pub fn is_at_foot(&self, frame: Rect) -> bool {
        self.area.centre().1 * 3 > frame.height * 2
    }

    /// Whether the two say other things. Text that cannot be read is told apart by its size.
    pub fn differs_from(&self, other: &Block) -> bool {
        if self.is_legible() && other.is_legible() {
            return likeness(&letters(&self.text), &letters(&other.text)) < 0.6;
        }
        let (own, others) = (self.area, other.area);
        (own.width - others.width).abs().max((own.height - others.height).abs() * 2) > self.line_height()
    }

    pub fn moves(&self) -> bool {
        self.lines.iter().all(|line| line.moves)
    }

    pub fn holds(&self, line: &Line) -> bool {
        self.lines.iter().any(|own| std::ptr::eq(*own, line))
    }
}

fn are_neighbours(a: &Line, b: &Line) -> bool {
    let (own, other, height) = (a.area, b.area, a.area.height.min(b.area.height));
    // Large print among small is a heading. One line over another is a collision.
    let is_beside =
        own.is_level_with(other) && own.grown(height * 2, 0).touches(other) && own.intersection(other).width < height;
    let is_stacked = !own.is_level_with(other) && own.grown(0, height * 3 / 4).touches(other);
    // A line that runs into other text is boxed with it, and then only half read.
    let is_half_read = |line: &Line| !line.reading.is_legible() && line.reading.weight() >= 12;
    let taller = if own.height > other.height { a } else { b };
    (is_beside || is_stacked) && own.is_as_tall_as(other, if is_half_read(taller) { 2.5 } else { 1.75 })
}

fn are_together(a: &Line, b: &Line) -> bool {
    let slack = a.span.length().min(b.span.length()) * 2 / 3;
    let end_together = a.span.end.distance(b.span.end) <= slack.min(LONGEST_CROSS_FADE);
    let start_together = a.span.start.distance(b.span.start) <= slack.min(TOGETHER);
    // Words that are revealed one by one fill a row, and then the next.
    let (first, later) = if a.span.start <= b.span.start { (a, b) } else { (b, a) };
    let is_revealed = (later.area.y > first.area.centre().1 || later.area.x > first.area.centre().0)
        && later.span.start - first.span.start <= Time::from_millis(100 * first.reading.weight() as i64 + 500)
        && first.area.is_as_tall_as(later.area, 1.3)
        && first.reading.is_legible();
    // Texture that drifts with the footage is no part of a line that stands still.
    let is_drifting_texture = |line: &Line| line.moves && !line.reading.is_legible();
    let are_one_layer = a.moves == b.moves || !(is_drifting_texture(a) || is_drifting_texture(b));
    are_one_layer && a.span.meets(b.span) && end_together && (start_together || is_revealed)
}

/// In order of start. `lines` are too.
pub(super) fn blocks(lines: &[Line]) -> Vec<Block<'_>> {
    let mut groups: Vec<Vec<&Line>> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for line in lines {
        open.retain(|&at| groups[at].iter().any(|own| own.span.end > line.span.start));
        let belongs = |&at: &usize| groups[at].iter().any(|own| are_neighbours(own, line) && are_together(own, line));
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
