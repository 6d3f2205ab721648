//! From the detector's map of text likelihood to boxes.

use crate::convnet::Network;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::picture::regions::{Region, regions};
use frameaudit_engine::picture::{self, Picture};

/// These three are the model's published post-processing settings.
const TEXT_PIXEL: f32 = 0.3;
const TEXT_REGION: f32 = 0.5;
const GROWTH: f32 = 1.6;
/// The detector's coarsest layer has a value for each square of this side.
const GRID: i32 = 32;
/// A square of this side is plain if no pixel is more than `PLAIN` levels from its first. Compression leaves 2 or 3.
const BLOCK: u32 = 8;
const PLAIN: u8 = 5;
/// The detector needs this much around a line.
const GROUND: i32 = 16;

/// The boxes of the lines in `picture`, looked for at `scale` times its size.
pub(super) fn lines(model: &Network, picture: &Picture, scale: f32) -> Result<Vec<Rect>, String> {
    let side = |length: u32| ((length as f32 * scale / GRID as f32).round() as u32).max(1) * GRID as u32;
    let small = picture::resize(picture, side(picture.width()), side(picture.height()));
    let (across, down) =
        (picture.width() as f32 / small.width() as f32, picture.height() as f32 / small.height() as f32);
    let Some(searched) = without_plain_margins(&small) else { return Ok(Vec::new()) };
    let width = searched.width as usize;
    let map = super::run(model, &picture::crop(&small, searched), width, searched.height as usize)?.into_data();
    if map.len() != searched.area() as usize {
        return Err("the text detector gave a map of another size than its picture".into());
    }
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
    Ok(found.into_iter().filter(is_text).map(|region| enlarged(region.bounds.moved(searched.x, searched.y))).collect())
}

/// `None` if all is plain. The edges are on the detector's grid, so a line looks to it as it does in the whole picture.
fn without_plain_margins(picture: &Picture) -> Option<Rect> {
    let has_detail = |&(left, top): &(u32, u32)| {
        let ground = picture.get_pixel(left, top).0;
        let stands_out = |x: u32, y: u32| {
            picture.get_pixel(x, y).0.iter().zip(ground).any(|(own, ground)| own.abs_diff(ground) > PLAIN)
        };
        (top..top + BLOCK).any(|y| (left..left + BLOCK).any(|x| stands_out(x, y)))
    };
    let starts = |length: u32| (0..length).step_by(BLOCK as usize);
    let corners = starts(picture.height()).flat_map(|top| starts(picture.width()).map(move |left| (left, top)));
    let block = |(x, y): (u32, u32)| Rect { x: x as i32, y: y as i32, width: BLOCK as i32, height: BLOCK as i32 };
    let detail = corners.filter(has_detail).map(block).reduce(Rect::union)?.grown(GROUND, GROUND);
    let (down, up) = (|edge: i32| edge.div_euclid(GRID) * GRID, |edge: i32| (edge + GRID - 1) / GRID * GRID);
    Some(
        Rect::from_edges(down(detail.x), down(detail.y), up(detail.right()), up(detail.bottom()))
            .intersection(picture::bounds(picture)),
    )
}

#[test]
fn faint_strokes_are_searched_and_a_noisy_gradient_is_not() {
    let slide = |stroke: Rect| {
        Picture::from_fn(320, 192, |x, y| {
            let is_ink = x % 5 < 2 && stroke.touches(Rect { x: x as i32, y: y as i32, width: 1, height: 1 });
            [(40 + y / 4 + (x * 7 + y * 3) % 3 + 10 * u32::from(is_ink)) as u8; 3].into()
        })
    };
    assert_eq!(without_plain_margins(&slide(Rect::default())), None);
    assert_eq!(
        without_plain_margins(&slide(Rect::from_edges(120, 100, 200, 115))),
        Some(Rect::from_edges(96, 64, 224, 160))
    );
    assert_eq!(
        without_plain_margins(&slide(Rect::from_edges(0, 185, 20, 192))),
        Some(Rect::from_edges(0, 160, 64, 192))
    );
}
