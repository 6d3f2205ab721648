//! The installed OCR models, against rten running the whole of each.

use super::*;
use crate::weights::{DETECTOR, RECOGNISER, Weights};
use rten_tensor::prelude::*;
use std::path::PathBuf;

fn installed(weights: &Weights) -> PathBuf {
    let usual = || dirs::cache_dir().unwrap().join("frameaudit/models");
    std::env::var_os("FRAMEAUDIT_MODELS").map_or_else(usual, PathBuf::from).join(weights.name())
}

/// Rows of strokes, which both models take for lettering.
fn strokes(width: usize, height: usize) -> Features {
    let level = |at: usize| {
        let (x, y) = (at / 3 % width, at / 3 / width);
        let is_ink = (12..36).contains(&(y % 48)) && (x % 13 < 3 || (x + y) % 29 < 3);
        if is_ink { 0.9 } else { (at as f32).sin() * 0.1 - 0.8 }
    };
    Features { width, height, channels: 3, values: Floats::of(&(0..width * height * 3).map(level).collect::<Vec<_>>()) }
}

/// Gives the number of steps that ran without rten.
fn assert_agrees_with_rten(path: &Path, input: Features) -> usize {
    let whole = Model::load_file(path).unwrap().run_one(input.clone().into_tensor().into(), None).unwrap();
    let whole: Tensor<f32> = whole.try_into().unwrap();
    let network = Network::load(path).unwrap();
    let own = network.run(input).unwrap();
    assert_eq!(own.shape(), whole.shape());
    assert!(whole.iter().any(|&chance| chance > 0.1));
    let largest = own.iter().zip(whole.iter()).map(|(own, whole)| (own - whole).abs()).fold(0.0, f32::max);
    assert!(largest < 0.002, "{largest}");
    network.steps.len()
}

#[test]
fn both_models_give_what_rten_gives() {
    assert!(assert_agrees_with_rten(&installed(&DETECTOR), strokes(224, 96)) > 80);
    for width in [16, 200] {
        assert!(assert_agrees_with_rten(&installed(&RECOGNISER), strokes(width, 48)) > 40);
    }
}

#[test]
fn rten_takes_over_at_a_layer_that_is_not_known() {
    for relus_kept in [0, 6] {
        let mut model = ModelProto::parse_buf(&std::fs::read(installed(&RECOGNISER)).unwrap()).unwrap();
        let mut relus = model.graph.as_mut().unwrap().node.iter_mut().filter(|node| graph::kind(node) == "Relu");
        relus.nth(relus_kept).unwrap().op_type = Some("LeakyRelu".into());
        let file = tempfile::NamedTempFile::with_suffix(".onnx").unwrap();
        std::fs::write(&file, model.write_buf().unwrap()).unwrap();
        assert!(assert_agrees_with_rten(file.path(), strokes(96, 48)) < 40);
    }
}
