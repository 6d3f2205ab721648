//! Boxes in a picture.

use crate::share::MOST;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Pixels from the picture's top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn from_edges(left: i32, top: i32, right: i32, bottom: i32) -> Rect {
        Rect { x: left, y: top, width: (right - left).max(0), height: (bottom - top).max(0) }
    }

    pub fn of_size(width: usize, height: usize) -> Rect {
        Rect { x: 0, y: 0, width: width as i32, height: height as i32 }
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn centre(self) -> (i32, i32) {
        (self.x + self.width / 2, self.y + self.height / 2)
    }

    pub fn area(self) -> i32 {
        self.width * self.height
    }

    pub fn contains(self, x: i32, y: i32) -> bool {
        self.x <= x && x < self.right() && self.y <= y && y < self.bottom()
    }

    /// The part that both cover; of zero area when there is none.
    pub fn intersection(self, other: Rect) -> Rect {
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Rect::from_edges(self.x.max(other.x), self.y.max(other.y), right, bottom)
    }

    pub fn touches(self, other: Rect) -> bool {
        self.intersection(other).area() > 0
    }

    pub fn union(self, other: Rect) -> Rect {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Rect::from_edges(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    pub fn grown(self, across: i32, down: i32) -> Rect {
        Rect::from_edges(self.x - across, self.y - down, self.right() + across, self.bottom() + down)
    }

    pub fn moved(self, across: i32, down: i32) -> Rect {
        Rect { x: self.x + across, y: self.y + down, ..self }
    }

    /// The same box in a picture `factor` times as large, rounded outwards.
    pub fn scaled(self, factor: f32) -> Rect {
        let (down, up) = (|v: i32| (v as f32 * factor).floor() as i32, |v: i32| (v as f32 * factor).ceil() as i32);
        Rect::from_edges(down(self.x), down(self.y), up(self.right()), up(self.bottom()))
    }

    /// The same part of the picture `to` as this box is of the picture `from`, rounded outwards.
    pub fn rescaled(self, from: Rect, to: Rect) -> Rect {
        let across = |x: i32| f64::from(x) * f64::from(to.width) / f64::from(from.width.max(1));
        let down = |y: i32| f64::from(y) * f64::from(to.height) / f64::from(from.height.max(1));
        let [left, top] = [across(self.x), down(self.y)].map(|edge| edge.floor() as i32);
        Rect::from_edges(left, top, across(self.right()).ceil() as i32, down(self.bottom()).ceil() as i32)
    }

    /// For a box inside its picture.
    pub fn rows(self) -> std::ops::Range<usize> {
        self.y.max(0) as usize..self.bottom().max(0) as usize
    }

    /// For a box inside its picture.
    pub fn columns(self) -> std::ops::Range<usize> {
        self.x.max(0) as usize..self.right().max(0) as usize
    }

    /// How much of this box `other` covers, from 0 to 1.
    pub fn share_in(self, other: Rect) -> f32 {
        self.intersection(other).area() as f32 / self.area().max(1) as f32
    }

    /// Whether the two could be lines in type of one size. A line's height depends on which letters it has.
    pub fn is_as_tall_as(self, other: Rect) -> bool {
        self.height.max(other.height) * 2 <= self.height.min(other.height) * 3
    }

    /// Whether each has its middle within the other's rows.
    pub fn is_level_with(self, other: Rect) -> bool {
        (self.centre().1 - other.centre().1).abs() * 2 <= self.height.min(other.height)
    }

    pub fn is_in_row_with(self, other: Rect) -> bool {
        self.is_level_with(other) && self.is_as_tall_as(other)
    }

    /// Whether each covers most of the other.
    pub fn coincides_with(self, other: Rect) -> bool {
        self.share_in(other).min(other.share_in(self)) >= MOST
    }
}
