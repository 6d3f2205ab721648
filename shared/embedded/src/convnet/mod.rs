//! Runs an ONNX convolutional network, as both OCR models are.
//!
//! rten can run all of one, but its depthwise convolutions, pooling and scaling take a pixel at a time, and cost more
//! than the matrix products. So the opening layers run here, with each pixel's channels side by side in one
//! vector. rten takes over at the first layer that is not known here. The OCR then takes half the time, with AVX2.

mod dense;
mod depthwise;
mod features;
mod floats;
mod graph;
mod layer;
#[cfg(test)]
mod tests;
mod translate;
mod window;

pub(crate) use features::Features;

use floats::Floats;
use layer::Layer;
use rten::Model;
use rten_onnx::onnx::ModelProto;
use rten_tensor::Tensor;
use std::collections::HashMap;
use std::path::Path;

/// One layer, with the names of the values that it takes and gives.
struct Step {
    layer: Layer,
    inputs: Vec<String>,
    output: String,
}

pub(crate) struct Network {
    input: String,
    steps: Vec<Step>,
    /// For each value, the place in `steps` of the last that takes it.
    last_uses: HashMap<String, usize>,
    /// The layers after `steps`, if there are any.
    rest: Option<Model>,
    pub metadata: HashMap<String, String>,
}

impl Network {
    pub fn load(path: &Path) -> Result<Network, String> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let mut model = ModelProto::parse_buf(&bytes).map_err(|error| error.to_string())?;
        drop(bytes);
        let graph = model.graph.as_mut().ok_or("it holds no ONNX graph")?;
        graph::remove_identities(graph);
        graph::zero_tiny_weights(graph);
        let input = graph.input.first().and_then(|input| input.name.clone()).ok_or("the graph has no input")?;
        let (steps, nodes_taken) = translate::opening_steps(graph, &input);
        if let Some(last) = steps.last() {
            graph::start_at(graph, nodes_taken, &last.output);
        }
        let rest = match graph.node.is_empty() {
            true => None,
            false => Some(load_in_rten(&model)?),
        };
        let mut last_uses = HashMap::new();
        for (at, step) in steps.iter().enumerate() {
            last_uses.extend(step.inputs.iter().map(|name| (name.clone(), at)));
        }
        let metadata = model.metadata_props.into_iter().filter_map(|entry| entry.key.zip(entry.value)).collect();
        Ok(Network { input, steps, last_uses, rest, metadata })
    }

    pub fn run(&self, input: Features) -> Result<Tensor<f32>, String> {
        let opened = rten::thread_pool().run(|| self.run_steps(input))?.into_tensor();
        let Some(rest) = &self.rest else { return Ok(opened) };
        let output = rest.run_one(opened.into(), None).map_err(|error| error.to_string())?;
        output.try_into().map_err(|error: rten::TryFromValueError| error.to_string())
    }

    fn run_steps(&self, input: Features) -> Result<Features, String> {
        let out_of_order = "the graph's layers are out of order";
        let mut values = HashMap::from([(&self.input, input)]);
        for (at, step) in self.steps.iter().enumerate() {
            let (first, others) = step.inputs.split_first().ok_or(out_of_order)?;
            let is_spent = |name: &String| self.last_uses.get(name) == Some(&at);
            // A layer changes its first input in place, unless that is needed again.
            let first = match is_spent(first) && !others.contains(first) {
                true => values.remove(first).map(std::borrow::Cow::Owned),
                false => values.get(first).map(std::borrow::Cow::Borrowed),
            };
            let others: Option<Vec<&Features>> = others.iter().map(|name| values.get(name)).collect();
            let output = step.layer.apply(first.ok_or(out_of_order)?, &others.ok_or(out_of_order)?)?;
            values.retain(|name, _| !is_spent(name));
            values.insert(&step.output, output);
        }
        let last = self.steps.last().map_or(&self.input, |step| &step.output);
        values.remove(last).ok_or_else(|| out_of_order.into())
    }
}

fn load_in_rten(model: &ModelProto) -> Result<Model, String> {
    let bytes = model.write_buf().map_err(|error| error.to_string())?;
    rten::ModelOptions::with_all_ops().prepack_weights(true).load(bytes).map_err(|error| error.to_string())
}
