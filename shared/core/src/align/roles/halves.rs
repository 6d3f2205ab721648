//! Lines whose middle something hides, so that the OCR finds their two ends.

use super::blocks::Block;
use crate::picture::rect::Rect;
use crate::time::MOMENT;

/// Lines that must share a gap. Two labels stand side by side in many a picture.
const LEAST_LINES: usize = 3;
/// How far apart in the list, which is in order of start, the two ends of a line may be.
const REACH: usize = 8;
/// Pairs on each side of one that are held against it.
const NEAREST_PAIRS: usize = 20;

/// Two blocks, by their places, that come and go together in one row.
struct Pair {
    places: [usize; 2],
    left: Rect,
    right: Rect,
}

impl Pair {
    fn whole(&self) -> Rect {
        self.left.union(self.right)
    }

    /// Centred lines behind one obstacle share its edges and their middle. The columns of a table share only edges.
    fn is_behind_same_thing(&self, other: &Pair) -> bool {
        let edges = |pair: &Pair| [pair.left.right(), pair.right.x, pair.whole().centre().0];
        let is_near = |(a, b): (i32, i32)| (a - b).abs() * 2 <= self.left.height;
        self.left.is_level_with(other.left) && edges(self).into_iter().zip(edges(other)).all(is_near)
    }
}

/// Makes one block of the two ends of each such line. `blocks` are in order of start, and stay so.
pub(super) fn with_halves_joined(blocks: Vec<Block>) -> Vec<Block> {
    let pairs = pairs(&blocks);
    let mut blocks: Vec<Option<Block>> = blocks.into_iter().map(Some).collect();
    for (at, pair) in pairs.iter().enumerate() {
        let near = &pairs[at.saturating_sub(NEAREST_PAIRS)..(at + NEAREST_PAIRS).min(pairs.len())];
        let alike = || near.iter().filter(|other| pair.is_behind_same_thing(other));
        let has_other_width = |other: &Pair| (other.whole().width - pair.whole().width).abs() > pair.left.height;
        let [first, second] = pair.places;
        let are_free = blocks[first].is_some() && blocks[second].is_some();
        if are_free && alike().count() >= LEAST_LINES && alike().any(has_other_width) {
            let halves = [blocks[first].take(), blocks[second].take()];
            let lines = halves.into_iter().flatten().flat_map(|half| half.lines).collect();
            blocks[first] = Some(Block { has_hidden_middle: true, ..Block::of(lines) });
        }
    }
    blocks.into_iter().flatten().collect()
}

fn pairs(blocks: &[Block]) -> Vec<Pair> {
    let is_end_of_line = |block: &Block| block.lines.len() == 1 && block.is_legible() && !block.moves();
    let mut pairs = Vec::new();
    for (first, block) in blocks.iter().enumerate().filter(|(_, block)| is_end_of_line(block)) {
        for (second, other) in blocks.iter().enumerate().skip(first + 1).take(REACH) {
            let [left, right] =
                if block.area.x < other.area.x { [block.area, other.area] } else { [other.area, block.area] };
            let are_together =
                block.span.start.distance(other.span.start).max(block.span.end.distance(other.span.end)) <= MOMENT;
            let are_in_line = left.is_in_row_with(right) && left.right() < right.x;
            if is_end_of_line(other) && are_together && are_in_line {
                pairs.push(Pair { places: [first, second], left, right });
            }
        }
    }
    pairs
}
