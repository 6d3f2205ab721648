//! From the detector's map of text likelihood to boxes.

use crate::convnet::Network;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::picture::regions::{Region, regions};
use frameaudit_engine::picture::{self, Picture};

/// These three are the model's published post-processing settings.
const TEXT_PIXEL: f32 = 0.3;
const TEXT_REGION: f32 = 0.5;
const GROWTH: f32 = 1.6;

/// The boxes of the lines in `picture`, looked for at `scale` times its size.
pub(super) fn lines(model: &Network, picture: &Picture, scale: f32) -> Result<Vec<Rect>, String> {
    let side = |length: u32| ((length as f32 * scale / 32.0).round() as u32).max(1) * 32;
    let small = picture::resize(picture, side(picture.width()), side(picture.height()));
    let (width, height) = (small.width() as usize, small.height() as usize);
    let map = super::run(model, &small, width, height)?.into_data();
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
    let is_text = |region: &Region| {
        let mean = region.pixels.iter().map(|&at| map[at]).sum::<f32>() / region.pixels.len() as f32;
        mean >= TEXT_REGION && region.bounds.width.min(region.bounds.height) >= 2 && region.bounds.area() >= 12
    };
    let found = regions(map.iter().map(|&likelihood| likelihood > TEXT_PIXEL).collect(), width);
    Ok(found.into_iter().filter(is_text).map(|region| enlarged(region.bounds)).collect())
}
