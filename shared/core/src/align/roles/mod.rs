//! What is on screen, and how surely: the kind of each picture, and the role of each line of text. Rules ask here,
//! and keep no excuses of their own.

mod blocks;
mod certainty;
mod halves;
mod layers;
mod pages;
mod pictures;
mod titles;

pub use blocks::{Block, LONGEST_CROSS_FADE};
pub use layers::Captions;
pub use pictures::PictureKind;
pub use titles::Role;

/// The likeliest answer. What depends on one that is not sure can be no more than a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess<T> {
    pub answer: T,
    pub is_sure: bool,
}
