//! From the nodes of an ONNX graph to layers. A node with any setting that is not handled here is left to rten.

use super::dense::Dense;
use super::depthwise::Depthwise;
use super::graph::{attribute, floats, kind};
use super::layer::Layer;
use super::window::{Slide, Window};
use super::{Floats, Step};
use rten_onnx::onnx::{GraphProto, NodeProto, TensorProto};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use std::collections::{HashMap, HashSet};

/// The steps for the longest run of nodes that can be translated and that hands on one value, and how many nodes it has.
pub(super) fn opening_steps(graph: &GraphProto, input: &str) -> (Vec<Step>, usize) {
    let constants = graph.initializer.iter().filter_map(|tensor| Some((tensor.name.as_deref()?, tensor))).collect();
    let translator = Translator { graph, constants };
    let mut known = HashSet::from([input.to_owned()]);
    let mut steps = Vec::new();
    let mut nodes_taken = 0;
    let (mut whole_steps, mut whole_nodes) = (0, 0);
    while let Some((step, count)) = translator.step(&graph.node[nodes_taken..]) {
        if !step.inputs.iter().all(|name| known.contains(name)) {
            break;
        }
        nodes_taken += count;
        let rest = graph.node[nodes_taken..].iter().flat_map(|node| &node.input);
        let mut wanted = rest.chain(graph.output.iter().flat_map(|output| &output.name));
        if !wanted.any(|name| known.contains(name)) {
            whole_steps = steps.len() + 1;
            whole_nodes = nodes_taken;
        }
        known.insert(step.output.clone());
        steps.push(step);
    }
    steps.truncate(whole_steps);
    (steps, whole_nodes)
}

struct Translator<'a> {
    graph: &'a GraphProto,
    constants: HashMap<&'a str, &'a TensorProto>,
}

fn integers<'a>(node: &'a NodeProto, name: &str) -> Option<&'a [i64]> {
    attribute(node, name).map(|attribute| &attribute.ints[..])
}

fn integer(node: &NodeProto, name: &str) -> Option<i64> {
    attribute(node, name)?.i
}

fn text<'a>(node: &'a NodeProto, name: &str) -> Option<&'a str> {
    attribute(node, name)?.s.as_deref()
}

fn window(node: &NodeProto) -> Option<Window> {
    let is_dilated = integers(node, "dilations").is_some_and(|dilations| dilations != [1, 1]);
    if is_dilated || integer(node, "ceil_mode") == Some(1) {
        return None;
    }
    let slide = |axis: usize| {
        let number = |list: &[i64], at: usize| usize::try_from(*list.get(at)?).ok();
        let size = number(integers(node, "kernel_shape")?, axis)?;
        let stride = number(integers(node, "strides").unwrap_or(&[1, 1]), axis)?;
        let pads = integers(node, "pads").unwrap_or(&[0; 4]);
        let (padding_before, padding_after) = match text(node, "auto_pad") {
            None | Some("NOTSET") => (number(pads, axis)?, number(pads, axis + 2)?),
            Some("SAME_UPPER") if stride == 1 => (size.checked_sub(1)? / 2, size / 2),
            Some(_) => return None,
        };
        let is_sound = stride > 0 && padding_before.max(padding_after) < size;
        is_sound.then_some(Slide { size, stride, padding_before, padding_after })
    };
    Some(Window { down: slide(0)?, across: slide(1)? })
}

impl Translator<'_> {
    /// The step that `nodes` begin with, and how many of them it stands for.
    fn step(&self, nodes: &[NodeProto]) -> Option<(Step, usize)> {
        let node = nodes.first()?;
        let (mut layer, mut count) = self.first_layer(nodes)?;
        if self.biases_added(nodes).is_some_and(|biases| layer.add_biases(&biases)) {
            count += 1;
        }
        if let Some((next, more)) = self.first_layer(&nodes[count..])
            && self.stays_within(&nodes[count - 1], &nodes[count..count + more])
            && layer.absorb(&next)
        {
            count += more;
        }
        let inputs = match layer {
            Layer::Add | Layer::Multiply | Layer::Concat => node.input.clone(),
            _ => vec![node.input.first()?.clone()],
        };
        let [output] = &nodes[count - 1].output[..] else { return None };
        Some((Step { layer, inputs, output: output.clone() }, count))
    }

    fn first_layer(&self, nodes: &[NodeProto]) -> Option<(Layer, usize)> {
        if self.is_gelu(nodes) { Some((Layer::Gelu, 5)) } else { Some((self.layer(nodes.first()?)?, 1)) }
    }

    fn layer(&self, node: &NodeProto) -> Option<Layer> {
        let float = |name: &str| attribute(node, name)?.f;
        Some(match kind(node) {
            "Conv" => self.convolution(node)?,
            "ConvTranspose" => self.spread(node)?,
            "MaxPool" => Layer::MaxPool(window(node)?),
            "GlobalAveragePool" => Layer::Mean,
            "ReduceMean" if integers(node, "axes")? == [2, 3] && integer(node, "keepdims") != Some(0) => Layer::Mean,
            "Resize" => Layer::Enlarge(self.enlargement(node)?),
            "Concat" if integer(node, "axis")? == 1 => Layer::Concat,
            "Add" => Layer::Add,
            "Mul" => Layer::Multiply,
            "Relu" => Layer::Relu,
            "Sigmoid" => Layer::Sigmoid,
            "HardSigmoid" => Layer::HardSigmoid { slope: float("alpha")?, offset: float("beta")? },
            _ => return None,
        })
    }

    fn constant(&self, node: &NodeProto, input: usize) -> Option<&TensorProto> {
        self.constants.get(node.input.get(input)?.as_str()).copied()
    }

    fn weights(&self, node: &NodeProto, window: Window) -> Option<NdTensor<f32, 4>> {
        let tensor = self.constant(node, 1)?;
        let shape = <[i64; 4]>::try_from(&tensor.dims[..]).ok()?.map(|side| side as usize);
        if shape.contains(&0) || shape[2..] != [window.down.size, window.across.size] {
            return None;
        }
        NdTensor::try_from_data(shape, floats(tensor)?).ok()
    }

    fn with_own_biases(&self, mut layer: Layer, node: &NodeProto) -> Option<Layer> {
        let is_whole = node.input.len() == 2 || layer.add_biases(&floats(self.constant(node, 2)?)?);
        is_whole.then_some(layer)
    }

    fn convolution(&self, node: &NodeProto) -> Option<Layer> {
        let window = window(node)?;
        let weights = self.weights(node, window)?;
        let [outputs, inputs, ..] = weights.shape();
        let by_tap = weights.permuted([2, 3, 1, 0]).to_vec();
        let layer = match integer(node, "group").unwrap_or(1) {
            1 => Layer::Dense(Dense::new(window, &by_tap, outputs)),
            groups if groups == outputs as i64 && inputs == 1 && outputs.is_multiple_of(Depthwise::LANES) => {
                Layer::Depthwise(Depthwise { window, weights: Floats::of(&by_tap), biases: vec![0.0; outputs] })
            }
            _ => return None,
        };
        self.with_own_biases(layer, node)
    }

    fn spread(&self, node: &NodeProto) -> Option<Layer> {
        let window = window(node)?;
        let side = window.down.size;
        let tiles =
            |slide: Slide| [slide.size, slide.stride, slide.padding_before, slide.padding_after] == [side, side, 0, 0];
        let is_extended = ["output_padding", "output_shape"].iter().any(|name| attribute(node, name).is_some());
        if !tiles(window.down) || !tiles(window.across) || is_extended || integer(node, "group").unwrap_or(1) != 1 {
            return None;
        }
        let weights = self.weights(node, window)?;
        let outputs = weights.size(1) * side * side;
        let one = Slide { size: 1, stride: 1, padding_before: 0, padding_after: 0 };
        let by_input = weights.permuted([0, 2, 3, 1]).to_vec();
        let dense = Dense::new(Window { across: one, down: one }, &by_input, outputs);
        self.with_own_biases(Layer::Spread { dense, side }, node)
    }

    fn enlargement(&self, node: &NodeProto) -> Option<usize> {
        let settings = ["mode", "coordinate_transformation_mode", "nearest_mode"].map(|name| text(node, name));
        let repeats_pixels = settings == ["nearest", "asymmetric", "floor"].map(Some);
        match floats(self.constant(node, 2)?)?[..] {
            [1.0, 1.0, down, across] if repeats_pixels && down == across && down >= 1.0 && down.fract() == 0.0 => {
                Some(down as usize)
            }
            _ => None,
        }
    }

    /// Whether what `node` gives is the first input of `next`, and is taken nowhere else.
    fn stays_within(&self, node: &NodeProto, next: &[NodeProto]) -> bool {
        let uses = |nodes: &[NodeProto]| {
            nodes.iter().flat_map(|other| &other.input).filter(|name| node.output.contains(name)).count()
        };
        node.output.first() == next[0].input.first() && uses(next) == uses(&self.graph.node)
    }

    /// What the second of `nodes` adds to each channel of the first.
    fn biases_added(&self, nodes: &[NodeProto]) -> Option<Vec<f32>> {
        let [node, add, ..] = nodes else { return None };
        let biases = self.constant(add, 1)?;
        let is_for_channels = matches!(biases.dims[..], [1, _, 1, 1]);
        if kind(add) == "Add" && is_for_channels && self.stays_within(node, &nodes[1..2]) {
            floats(biases)
        } else {
            None
        }
    }

    /// Exporters spell GELU out as `x * (erf(x / √2) + 1) * 0.5`.
    fn is_gelu(&self, nodes: &[NodeProto]) -> bool {
        let [divide, erf, add, multiply, halve, ..] = nodes else { return false };
        let takes = |node: &NodeProto, wanted: f32| {
            let values = self.constant(node, 1).and_then(floats).unwrap_or_default();
            values.len() == 1 && (values[0] - wanted).abs() < 1e-6
        };
        let factors: Vec<&String> = divide.input.first().into_iter().chain(&add.output).collect();
        [divide, erf, add, multiply, halve].map(kind) == ["Div", "Erf", "Add", "Mul", "Mul"]
            && takes(divide, std::f32::consts::SQRT_2)
            && takes(add, 1.0)
            && takes(halve, 0.5)
            && self.stays_within(divide, &nodes[1..2])
            && self.stays_within(erf, &nodes[2..3])
            && multiply.input.iter().eq(factors)
            && self.stays_within(multiply, &nodes[4..5])
    }
}
