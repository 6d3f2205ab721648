//! Loads and runs either of the OCR's two ONNX models.

use frameaudit_engine::picture::Picture;
use rten::Model;
use rten_onnx::onnx::{DataType, GraphProto, ModelProto};
use rten_tensor::{NdTensor, Tensor};
use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

/// A weight under this changes no result. Training left two thirds of one of the detector's layers far below it, where
/// numbers are subnormal, and Intel processors then take three times as long over the whole model.
const TINY_WEIGHT: f32 = 1e-20;

pub(super) struct Network {
    model: Model,
    pub metadata: HashMap<String, String>,
}

impl Network {
    pub fn load(path: &Path) -> Result<Network, Box<dyn Error>> {
        let mut proto = ModelProto::parse_buf(&std::fs::read(path)?)?;
        zero_tiny_weights(proto.graph.as_mut().ok_or("it holds no ONNX graph")?);
        let model = rten::ModelOptions::with_all_ops().prepack_weights(true).load(proto.write_buf()?)?;
        let metadata = proto.metadata_props.into_iter().filter_map(|entry| entry.key.zip(entry.value)).collect();
        Ok(Network { model, metadata })
    }

    /// Both models take blue, green and red from -1 to 1. Past the picture's right edge, up to `width`, they get mid grey.
    pub fn run(&self, picture: &Picture, width: usize) -> Result<Tensor<f32>, String> {
        let mut input = NdTensor::zeros([1, 3, picture.height() as usize, width]);
        for (x, y, pixel) in picture.enumerate_pixels() {
            for (channel, &level) in pixel.0.iter().rev().enumerate() {
                input[[0, channel, y as usize, x as usize]] = f32::from(level) / 127.5 - 1.0;
            }
        }
        let output = self.model.run_one(input.into(), None).map_err(|error| error.to_string())?;
        output.try_into().map_err(|error: rten::TryFromValueError| error.to_string())
    }
}

fn zero_tiny_weights(graph: &mut GraphProto) {
    let constants = graph.node.iter_mut().flat_map(|node| &mut node.attribute).filter_map(|value| value.t.as_mut());
    let tensors = graph.initializer.iter_mut().chain(constants);
    // The scalars are settings, such as a normalisation's epsilon.
    for tensor in tensors.filter(|tensor| tensor.data_type == Some(DataType::FLOAT) && tensor.dims.len() > 1) {
        let weights: Vec<f32> = match &tensor.raw_data {
            Some(bytes) => bytes.borrow().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
            None => std::mem::take(&mut tensor.float_data),
        };
        let kept = weights.into_iter().map(|weight| if weight.abs() < TINY_WEIGHT { 0.0 } else { weight });
        tensor.raw_data = Some(kept.flat_map(f32::to_le_bytes).collect::<Vec<u8>>().into());
    }
}
