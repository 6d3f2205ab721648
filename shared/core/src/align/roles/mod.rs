//! What is on screen, and how surely: the kind of each picture, and the role of each line of text. Rules ask here,
//! and keep no excuses of their own.

mod blocks;
mod by_form;
mod certainty;
mod halves;
mod layers;
mod pictures;
mod support;
mod titles;

pub use blocks::Block;
pub use layers::{Captions, LEAST_CAPTIONS, share_a_style};
pub use pictures::PictureKind;
pub use titles::Role;

/// The likeliest answer. What depends on one that is not sure can be no more than a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess<T> {
    pub answer: T,
    pub is_sure: bool,
}
