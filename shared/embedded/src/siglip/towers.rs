//! SigLIP2's two encoders.

use super::tokenizer::LENGTH;
use crate::parameters::Parameters;
use crate::transformer::{Tokens, affine, attend};
use frameaudit_engine::picture::Picture;
use rten_simd::SimdUnaryOp;
use rten_vecmath::ApproxGelu;

pub(super) const SIDE: usize = 224;
const PATCH: usize = 16;
const WIDTH: usize = 768;
const LAYERS: usize = 12;

fn gelu(values: &mut [f32]) {
    ApproxGelu {}.map_mut(values);
}

pub(super) fn picture(model: &Parameters, square: &Picture) -> Result<Vec<f32>, String> {
    let across = SIDE / PATCH;
    let patches = Tokens::from_fn(3 * PATCH * PATCH, across * across, |feature, patch| {
        let (x, y) = (patch % across * PATCH + feature % PATCH, patch / across * PATCH + feature / PATCH % PATCH);
        f32::from(square.get_pixel(x as u32, y as u32)[feature / (PATCH * PATCH)]) / 127.5 - 1.0
    });
    let tokens = encoder(model, "vision_model", model.linear("vision_model.embeddings.patch_embedding", &patches)?)?;
    let tokens = model.normalised("vision_model.post_layernorm", &tokens)?;
    Ok(attention_pool(model, "vision_model.head", &tokens)?.values)
}

pub(super) fn sentence(model: &Parameters, ids: &[usize; LENGTH]) -> Result<Vec<f32>, String> {
    let word = |&id: &usize| model.word("text_model.embeddings.token_embedding.weight", id, WIDTH);
    let words = ids.iter().map(word).collect::<Result<Vec<_>, _>>()?;
    let tokens = encoder(model, "text_model", Tokens::from_fn(WIDTH, LENGTH, |feature, at| words[at][feature]))?;
    let last = model.normalised("text_model.final_layer_norm", &tokens.last())?;
    Ok(model.linear("text_model.head", &last)?.values)
}

fn encoder(model: &Parameters, tower: &str, mut tokens: Tokens) -> Result<Tokens, String> {
    model.add_positions(&format!("{tower}.embeddings.position_embedding.weight"), 0, &mut tokens)?;
    for layer in (0..LAYERS).map(|number| format!("{tower}.encoder.layers.{number}")) {
        model.add_self_attention(&layer, "layer_norm1", &[], &mut tokens)?;
        model.add_perceptron(&format!("{layer}.mlp"), &format!("{layer}.layer_norm2"), gelu, &mut tokens)?;
    }
    Ok(tokens)
}

/// One learnt query attends to every token.
fn attention_pool(model: &Parameters, head: &str, tokens: &Tokens) -> Result<Tokens, String> {
    let weights = model.tensor(&format!("{head}.attention.in_proj_weight"))?;
    let biases = model.tensor(&format!("{head}.attention.in_proj_bias"))?;
    let project = |third: usize, input: &Tokens| {
        let part = weights.chunks_exact(WIDTH * WIDTH).zip(biases.chunks_exact(WIDTH)).nth(third);
        let (weights, bias) = part.ok_or("the pooling head is too small")?;
        affine(weights, Some(bias), input)
    };
    let probe = Tokens { count: 1, values: model.tensor(&format!("{head}.probe"))?.to_vec() };
    let attended = attend(&project(0, &probe)?, &project(1, tokens)?, &project(2, tokens)?, &[], |_, _| {})?;
    let mut pooled = model.linear(&format!("{head}.attention.out_proj"), &attended)?;
    model.add_perceptron(&format!("{head}.mlp"), &format!("{head}.layernorm"), gelu, &mut pooled)?;
    Ok(pooled)
}
