//! The edges of a line's strokes, by which it is known again in other frames without being read.

use crate::picture::rect::Rect;
use crate::picture::yuv::{Colour, Yuv, median_colour};
use crate::share::{HALF, LITTLE, MOST, NEARLY_ALL, SOME, share, share_of};
use crate::statistics::{median, percentile};
use std::ops::Range;

/// Levels across an edge. Compression leaves less on a flat ground.
const WEAKEST_EDGE: i32 = 10;
/// Rows of a line that are searched for edges.
const ROWS: i32 = 14;
/// A stretch of a line with fewer edges is a space, and says nothing.
const LEAST_EDGES_IN_CELL: usize = 12;

#[derive(Clone, Copy)]
struct Edge {
    x: i32,
    y: i32,
    /// The level to its right, less that to its left.
    step: i32,
}

#[derive(Clone)]
pub(super) struct Strokes {
    /// From left to right.
    edges: Vec<Edge>,
    /// Pixels from an edge to where each of its sides is measured.
    reach: i32,
    area: Rect,
}

/// How much of a line a frame still shows.
#[derive(Clone, Copy)]
pub(super) struct Hold {
    /// The share of its edges that are there.
    pub whole: f32,
    /// The same for the cell that has lost most. One changed digit shows here.
    pub weakest: f32,
}

impl Hold {
    /// A karaoke highlight dims some edges, but leaves their places and their directions.
    pub fn is_firm(self) -> bool {
        self.whole >= MOST && self.weakest >= HALF
    }
}

impl Strokes {
    pub fn of(frame: &Yuv, area: Rect) -> Strokes {
        let mut strokes = Strokes { edges: Vec::new(), reach: (area.height / 24).max(1), area };
        let body = area.grown(0, -area.height / 6).intersection(frame.bounds());
        for y in (body.y..body.bottom()).step_by((body.height / ROWS).max(1) as usize) {
            let steps: Vec<i32> = (body.x..body.right()).map(|x| strokes.step(frame, x, y)).collect();
            for (three, x) in steps.windows(3).zip(body.x + 1..) {
                let step = three[1];
                if step.abs() >= WEAKEST_EDGE && step.abs() > three[0].abs() && step.abs() >= three[2].abs() {
                    strokes.edges.push(Edge { x, y, step });
                }
            }
        }
        // The letters' own edges are the sharpest in their box. The texture behind them has weaker ones.
        let sharp = percentile(strokes.edges.iter().map(|edge| edge.step.abs()), 85).unwrap_or(0);
        strokes.edges.retain(|edge| edge.step.abs() * 5 >= sharp * 3);
        strokes.edges.sort_by_key(|edge| edge.x);
        strokes
    }

    fn step(&self, frame: &Yuv, x: i32, y: i32) -> i32 {
        i32::from(frame.level(x + self.reach, y)) - i32::from(frame.level(x - self.reach, y))
    }

    fn is_kept(&self, edge: &Edge, frame: &Yuv) -> bool {
        self.step(frame, edge.x, edge.y) * edge.step.signum() * 4 >= edge.step.abs()
    }

    pub fn hold(&self, frame: &Yuv) -> Hold {
        let (mut kept, mut weakest) = (0, 1.0f32);
        // A cell is about two letters wide.
        let width = self.area.height.max(8);
        for cell in self.edges.chunk_by(|a, b| a.x / width == b.x / width) {
            let kept_in_cell = cell.iter().filter(|edge| self.is_kept(edge, frame)).count();
            kept += kept_in_cell;
            if cell.len() >= LEAST_EDGES_IN_CELL {
                weakest = weakest.min(share(kept_in_cell, cell.len()));
            }
        }
        Hold { whole: share(kept, self.edges.len()), weakest }
    }

    /// Where the line is now, if `frame` has these very strokes at about `found`.
    pub fn moved_to(&self, frame: &Yuv, found: Rect) -> Option<Rect> {
        let (across, down) = (found.centre().0 - self.area.centre().0, found.centre().1 - self.area.centre().1);
        let slack = (self.area.height / 8).clamp(2, 6);
        let shifts = (-slack..=slack).flat_map(|x| (-slack..=slack).map(move |y| (across + x, down + y)));
        let sample = || self.edges.iter().step_by((self.edges.len() / 100).max(1));
        let fit = |&(x, y): &(i32, i32)| {
            sample().map(|edge| self.step(frame, edge.x + x, edge.y + y) * edge.step.signum()).sum::<i32>()
        };
        let (x, y) = shifts.max_by_key(fit)?;
        let edges = self.edges.iter().map(|edge| Edge { x: edge.x + x, y: edge.y + y, ..*edge }).collect();
        let moved = Strokes { edges, area: self.area.moved(x, y), reach: self.reach };
        let hold = moved.hold(frame);
        (hold.whole >= NEARLY_ALL && hold.weakest >= MOST && moved.area.share_in(frame.bounds()) >= 1.0)
            .then_some(moved.area)
    }

    /// Forgets the edges that were there, just as they are, before the line came: they are the picture's.
    pub fn drop_those_in(&mut self, before: &Yuv) {
        let new: Vec<Edge> = self.edges.iter().filter(|edge| !self.is_intact(edge, before)).copied().collect();
        if share(new.len(), self.edges.len()) >= SOME {
            self.edges = new;
        }
    }

    fn is_intact(&self, edge: &Edge, frame: &Yuv) -> bool {
        (self.step(frame, edge.x, edge.y) - edge.step).abs() * 4 <= edge.step.abs()
    }

    /// Whether the line is still there, with other lines drawn over it.
    ///
    /// Their strokes and outlines hide its own, and their box may. Wherever they leave it free it must show, as a
    /// title that leaves when a subtitle comes does not, and nor does the subtitle before.
    pub fn stays_beneath(&self, frame: &Yuv, covers: &[&Strokes]) -> bool {
        let is_in_box = |edge: &&Edge| covers.iter().any(|cover| cover.area.contains(edge.x, edge.y));
        let (under, beside): (Vec<&Edge>, Vec<&Edge>) = self.edges.iter().partition(is_in_box);
        if under.is_empty() {
            return false;
        }
        let is_enough =
            |edges: &[&Edge]| edges.len() >= 2 * LEAST_EDGES_IN_CELL && share(edges.len(), self.edges.len()) >= LITTLE;
        if is_enough(&beside) {
            // The cover's own box may be a little larger than the OCR's, so the far half counts.
            let distance = |edge: &Edge| covers.iter().map(|cover| cover.distance_to(edge)).min().unwrap_or(0);
            let halfway = median(beside.iter().map(|edge| distance(edge))).unwrap_or(0);
            let far = beside.iter().filter(|edge| distance(edge) >= halfway);
            return share_of(far, |edge| self.is_intact(edge, frame)) >= MOST;
        }
        let free: Vec<&Edge> =
            under.into_iter().filter(|edge| !covers.iter().any(|cover| cover.is_near(edge))).collect();
        // Edges that keep their direction, less those that reverse it, which chance makes equal. A translucent box
        // dims an edge, but keeps its direction.
        let direction = |edge: &&Edge| match self.step(frame, edge.x, edge.y) {
            step if step.abs() * 8 >= edge.step.abs() => (step * edge.step).signum(),
            _ => 0,
        };
        is_enough(&free) && share(free.iter().map(direction).sum(), free.len() as i32) >= MOST
    }

    fn distance_to(&self, edge: &Edge) -> i32 {
        let area = self.area;
        (area.x - edge.x).max(edge.x - area.right()).max(area.y - edge.y).max(edge.y - area.bottom())
    }

    /// Whether `other` is within an outline's width of one of these edges.
    fn is_near(&self, other: &Edge) -> bool {
        let radius = (self.area.height / 10).max(2);
        self.between(other.x - radius..other.x + radius + 1).iter().any(|edge| (edge.y - other.y).abs() <= radius)
    }

    fn between(&self, columns: Range<i32>) -> &[Edge] {
        let from = &self.edges[self.edges.partition_point(|edge| edge.x < columns.start)..];
        &from[..from.partition_point(|edge| edge.x < columns.end)]
    }

    /// The share of the edges within `area`'s columns that `frame` has.
    pub fn share_kept_in(&self, frame: &Yuv, area: Rect) -> f32 {
        share_of(self.between(area.x..area.right()), |edge| self.is_kept(edge, frame))
    }

    /// The colour on the light side of the edges in `columns`, and on their dark side.
    pub fn colours(&self, frame: &Yuv, columns: &Range<i32>) -> Option<[Colour; 2]> {
        let edges = self.between(columns.clone());
        let side = |towards_light: i32| {
            let beside =
                |edge: &Edge| frame.colour(edge.x + towards_light * edge.step.signum() * (self.reach + 1), edge.y);
            median_colour(edges.iter().map(beside))
        };
        Some([side(1)?, side(-1)?])
    }
}
