//! Two directions in SigLIP2's space, which tell when a low cosine means nothing: the narration names nothing
//! visible, or the picture is a slide. They come from the model-written sentences in `anchors/`.

use crate::Siglip;
use crate::siglip::cosine;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

/// Made by `cargo run --release -p frameaudit-embedded --example anchors`.
pub(crate) static ANCHORS: LazyLock<Anchors> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../anchors/anchors.json")).expect("the file is generated from this type")
});

#[derive(Serialize, Deserialize)]
pub struct Anchors {
    concrete: Vec<f32>,
    concrete_offset: f32,
    graphic: Vec<f32>,
}

impl Anchors {
    /// It embeds some hundreds of sentences, which takes about a minute.
    pub fn derive(model: &Siglip) -> Result<Anchors, String> {
        let centre = |sentences: &str| -> Result<Vec<f32>, String> {
            let embeddings = sentences.lines().map(|line| model.embed_sentence(line)).collect::<Result<Vec<_>, _>>()?;
            Ok((0..embeddings[0].len())
                .map(|at| embeddings.iter().map(|e| e[at]).sum::<f32>() / embeddings.len() as f32)
                .collect())
        };
        let difference = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<f32>>();
        let (concrete, vague) =
            (centre(include_str!("../anchors/concrete.txt"))?, centre(include_str!("../anchors/abstract.txt"))?);
        let axis = difference(&concrete, &vague);
        // Scaled so that the two centres fall on 1 and -1.
        let axis: Vec<f32> = axis.iter().map(|value| 2.0 * value / cosine(&axis, &axis)).collect();
        let graphic = difference(
            &centre(include_str!("../anchors/graphic.txt"))?,
            &centre(include_str!("../anchors/scene.txt"))?,
        );
        Ok(Anchors { concrete_offset: cosine(&axis, &concrete) - 1.0, concrete: axis, graphic })
    }

    pub fn concreteness(&self, sentence: &[f32]) -> f32 {
        cosine(&self.concrete, sentence) - self.concrete_offset
    }

    pub fn graphic(&self, picture: &[f32]) -> f32 {
        cosine(&self.graphic, picture)
    }
}
