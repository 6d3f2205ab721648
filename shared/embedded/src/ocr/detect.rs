//! From the detector's map of text likelihood to boxes.

use frameaudit_core::rect::Rect;
use frameaudit_engine::picture::{self, Picture};
use rten::Model;
use rten_tensor::prelude::*;

/// These three are the model's published post-processing settings.
const TEXT_PIXEL: f32 = 0.3;
const TEXT_REGION: f32 = 0.5;
const GROWTH: f32 = 1.6;

/// The boxes of the lines in `picture`, looked for at `scale` times its size.
pub(super) fn lines(model: &Model, picture: &Picture, scale: f32) -> Result<Vec<Rect>, String> {
    let side = |length: u32| ((length as f32 * scale / 32.0).round() as u32).max(1) * 32;
    let small = picture::resize(picture, side(picture.width()), side(picture.height()));
    let (width, height) = (small.width() as usize, small.height() as usize);
    let map = super::run(model, &small, width, height)?.to_vec();
    if map.len() != width * height {
        return Err("the text detector gave a map of another size than its picture".into());
    }
    let (across, down) = (picture.width() as f32 / width as f32, picture.height() as f32 / height as f32);
    let enlarged = |core: Rect| {
        // The model marks only the middle of a line.
        let margin = GROWTH * core.area() as f32 / (2 * (core.width + core.height)) as f32;
        let edge = |at: i32, outwards: f32, factor: f32| ((at as f32 + margin * outwards) * factor).round() as i32;
        Rect::from_edges(
            edge(core.x, -1.0, across),
            edge(core.y, -1.0, down),
            edge(core.right(), 1.0, across),
            edge(core.bottom(), 1.0, down),
        )
    };
    Ok(regions(map, width).into_iter().map(enlarged).collect())
}

/// The bounds of each connected region that is text.
fn regions(mut map: Vec<f32>, width: usize) -> Vec<Rect> {
    let mut found = Vec::new();
    for seed in 0..map.len() {
        if map[seed] <= TEXT_PIXEL {
            continue;
        }
        let pixel = |at: usize| Rect { x: (at % width) as i32, y: (at / width) as i32, width: 1, height: 1 };
        let (mut bounds, mut sum, mut count, mut open) = (pixel(seed), 0.0, 0.0, vec![seed]);
        while let Some(at) = open.pop() {
            if map.get(at).is_some_and(|&likelihood| likelihood > TEXT_PIXEL) {
                (bounds, sum, count) = (bounds.union(pixel(at)), sum + std::mem::take(&mut map[at]), count + 1.0);
                open.extend([at.wrapping_sub(width), at + width]);
                open.extend(
                    [(at % width > 0).then(|| at - 1), (at % width + 1 < width).then_some(at + 1)]
                        .into_iter()
                        .flatten(),
                );
            }
        }
        if sum / count >= TEXT_REGION && bounds.width.min(bounds.height) >= 2 && bounds.area() >= 12 {
            found.push(bounds);
        }
    }
    found
}
