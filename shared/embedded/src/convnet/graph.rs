//! Reading and editing an ONNX graph.

use rten_onnx::onnx::{AttributeProto, DataType, GraphProto, NodeProto, TensorProto, ValueInfoProto};
use std::collections::{HashMap, HashSet};

/// A weight under this changes no result. Training left two thirds of one of the detector's layers far below it, where
/// numbers are subnormal, and Intel processors then take three times as long over the whole model.
const TINY_WEIGHT: f32 = 1e-20;

pub(super) fn kind(node: &NodeProto) -> &str {
    node.op_type.as_deref().unwrap_or_default()
}

pub(super) fn attribute<'a>(node: &'a NodeProto, name: &str) -> Option<&'a AttributeProto> {
    node.attribute.iter().find(|attribute| attribute.name.as_deref() == Some(name))
}

/// `None` for a tensor of another type.
pub(super) fn floats(tensor: &TensorProto) -> Option<Vec<f32>> {
    if tensor.data_type != Some(DataType::FLOAT) {
        return None;
    }
    Some(match &tensor.raw_data {
        Some(bytes) => bytes.borrow().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
        None => tensor.float_data.clone(),
    })
}

pub(super) fn zero_tiny_weights(graph: &mut GraphProto) {
    let constants = graph.node.iter_mut().flat_map(|node| &mut node.attribute).filter_map(|value| value.t.as_mut());
    // The scalars are settings, such as a normalisation's epsilon.
    for tensor in graph.initializer.iter_mut().chain(constants).filter(|tensor| tensor.dims.len() > 1) {
        let Some(weights) = floats(tensor) else { continue };
        let kept = weights.into_iter().map(|weight| if weight.abs() < TINY_WEIGHT { 0.0 } else { weight });
        tensor.raw_data = Some(kept.flat_map(f32::to_le_bytes).collect::<Vec<u8>>().into());
        tensor.float_data.clear();
    }
}

pub(super) fn remove_identities(graph: &mut GraphProto) {
    let mut originals: HashMap<String, String> = HashMap::new();
    for node in &mut graph.node {
        for name in &mut node.input {
            *name = originals.get(name).unwrap_or(name).clone();
        }
        if kind(node) == "Identity" {
            originals.extend(node.output.iter().cloned().zip(node.input.iter().cloned()));
        }
    }
    for name in graph.output.iter_mut().filter_map(|output| output.name.as_mut()) {
        *name = originals.get(name).unwrap_or(name).clone();
    }
    graph.node.retain(|node| kind(node) != "Identity");
}

/// Drops the first `count` nodes, whose result becomes the graph's input.
pub(super) fn start_at(graph: &mut GraphProto, count: usize, input: &str) {
    graph.node.drain(..count);
    graph.input = vec![ValueInfoProto { name: Some(input.to_owned()), r#type: None }];
    graph.value_info.clear();
    let used: HashSet<&String> = graph.node.iter().flat_map(|node| &node.input).collect();
    graph.initializer.retain(|tensor| tensor.name.as_ref().is_some_and(|name| used.contains(name)));
}
