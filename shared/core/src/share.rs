//! How much of a whole a part is, and the five steps at which any decision may draw its line.
//!
//! A cut-off of its own, such as 0.55 or 0.65, would be fitted to the few films that happen to lie near it.

use crate::time::Time;

pub const LITTLE: f32 = 0.1;
pub const SOME: f32 = 0.3;
pub const HALF: f32 = 0.5;
pub const MOST: f32 = 0.7;
pub const NEARLY_ALL: f32 = 0.9;

pub trait Amount {
    fn amount(self) -> f32;
}

impl Amount for usize {
    fn amount(self) -> f32 {
        self as f32
    }
}

impl Amount for i32 {
    fn amount(self) -> f32 {
        self as f32
    }
}

impl Amount for Time {
    fn amount(self) -> f32 {
        self.millis() as f32
    }
}

/// `part` over `whole`, and 0 of nothing.
pub fn share<T: Amount>(part: T, whole: T) -> f32 {
    part.amount() / whole.amount().max(1.0)
}

/// The smaller of two amounts over the larger.
pub fn ratio<T: Amount + Ord + Copy>(one: T, other: T) -> f32 {
    share(one.min(other), one.max(other))
}

/// The share of `items` of which something `holds`.
pub fn share_of<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> f32 {
    let (part, whole) = items.into_iter().fold((0, 0), |(part, all), item| (part + usize::from(holds(item)), all + 1));
    share(part, whole)
}
