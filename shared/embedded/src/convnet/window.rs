//! The window that a convolution or a pooling layer slides over its input.

use super::Features;
use std::ops::Range;

pub(super) const MISFIT: &str = "the network's layers do not fit each other";

/// How a window slides along the rows, or down the columns.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub size: usize,
    pub stride: usize,
    pub padding_before: usize,
    pub padding_after: usize,
}

impl Slide {
    pub fn padded(self, length: usize) -> usize {
        length + self.padding_before + self.padding_after
    }

    fn places(self, length: usize) -> usize {
        (self.padded(length) + self.stride).saturating_sub(self.size) / self.stride
    }

    /// The taps of the window at `place` that are inside the input, and the input's position under the first of them.
    #[inline(always)]
    pub fn inside(self, place: usize, length: usize) -> (Range<usize>, usize) {
        let start = place * self.stride;
        let first = self.padding_before.saturating_sub(start);
        let end = self.size.min((length + self.padding_before).saturating_sub(start));
        (first..end, start + first - self.padding_before)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Window {
    pub across: Slide,
    pub down: Slide,
}

impl Window {
    pub fn taps(self) -> usize {
        self.across.size * self.down.size
    }

    pub fn output_to_overwrite(self, input: &Features, channels: usize) -> Result<Features, String> {
        match (self.across.places(input.width), self.down.places(input.height)) {
            (0, _) | (_, 0) => Err(MISFIT.into()),
            (width, height) => Ok(Features::to_overwrite(width, height, channels)),
        }
    }
}
