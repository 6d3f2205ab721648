//! What one layer of a convolutional network hands to the next.

use super::Floats;
use rten_tensor::prelude::*;
use rten_tensor::{NdTensorView, Tensor};

/// Row by row, with each pixel's channels side by side.
#[derive(Clone)]
pub(crate) struct Features {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    pub values: Floats,
}

impl Features {
    pub fn zeros(width: usize, height: usize, channels: usize) -> Features {
        let mut features = Features::to_overwrite(width, height, channels);
        features.values.fill(0.0);
        features
    }

    pub(super) fn to_overwrite(width: usize, height: usize, channels: usize) -> Features {
        Features { width, height, channels, values: Floats::to_overwrite(width * height * channels) }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width * self.channels..][..self.width * self.channels]
    }

    #[inline(always)]
    pub fn pixel(&self, x: usize, y: usize) -> &[f32] {
        &self.values[(y * self.width + x) * self.channels..][..self.channels]
    }

    #[inline(always)]
    pub fn pixel_mut(&mut self, x: usize, y: usize) -> &mut [f32] {
        &mut self.values[(y * self.width + x) * self.channels..][..self.channels]
    }

    /// In ONNX's order: a batch of one, then channels, rows and columns.
    pub(super) fn into_tensor(self) -> Tensor<f32> {
        let own = NdTensorView::from_data([1, self.height, self.width, self.channels], &self.values[..]);
        own.permuted([0, 3, 1, 2]).to_tensor().into_dyn()
    }
}
