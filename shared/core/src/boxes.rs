//! The empty rectangles that a font draws for glyphs it lacks. A text reader has no reliable name for them.

use crate::grey::Grey;
use crate::rect::Rect;

const LEAST_BOXES: usize = 3;

/// Whether `area` holds a row of like rectangles with straight sides and square corners.
pub fn has_boxes(luma: &Grey, area: Rect) -> bool {
    let area = area.intersection(luma.bounds());
    let mut levels: Vec<u8> = area.rows().flat_map(|y| luma.row(y)[area.columns()].to_vec()).collect();
    levels.sort_unstable();
    let Some((&dark, &light)) = levels.get(levels.len() / 20).zip(levels.get(levels.len() * 19 / 20)) else {
        return false;
    };
    let third = (light - dark) / 3;
    // The stroke is the lightest part of a subtitle, or the darkest.
    let inks: [&dyn Fn(u8) -> bool; 2] = [&|level| level >= light - third, &|level| level <= dark + third];
    third >= 20
        && inks.into_iter().any(|is_ink| {
            let holes = square_holes(luma, area, is_ink);
            let alike = |a: &Rect, b: &Rect| {
                a.y.abs_diff(b.y) <= 1 && a.height.abs_diff(b.height) <= 1 && a.width.abs_diff(b.width) <= 1
            };
            // Letters have square holes too, but never three side by side. Outlines set holes as far apart as they are wide.
            let next_to = |hole: &Rect| {
                holes
                    .iter()
                    .find(|other| alike(hole, other) && (1..hole.height * 3 / 2).contains(&(other.x - hole.right())))
            };
            holes.iter().any(|hole| std::iter::successors(Some(hole), |hole| next_to(hole)).count() >= LEAST_BOXES)
        })
}

/// The regions that ink encloses and that fill their own bounds, as the hole of an O does not.
fn square_holes(luma: &Grey, area: Rect, is_ink: &dyn Fn(u8) -> bool) -> Vec<Rect> {
    let width = area.width as usize;
    let mut open: Vec<bool> =
        area.rows().flat_map(|y| luma.row(y)[area.columns()].iter().map(|&level| !is_ink(level))).collect();
    let inner = Rect::of_size(width, area.height as usize).grown(-1, -1);
    let mut holes = Vec::new();
    for seed in 0..open.len() {
        let pixel = |at: usize| Rect { x: (at % width) as i32, y: (at / width) as i32, width: 1, height: 1 };
        let (mut bounds, mut count, mut waiting) = (pixel(seed), 0, vec![seed]);
        while let Some(at) = waiting.pop() {
            if open.get_mut(at).is_some_and(std::mem::take) {
                (bounds, count) = (bounds.union(pixel(at)), count + 1);
                waiting.extend([at.wrapping_sub(width), at + width, at.wrapping_sub(1), at + 1]);
            }
        }
        let is_glyph_sized =
            bounds.height >= 7 && bounds.width * 3 >= bounds.height && bounds.width <= bounds.height * 4 / 3;
        if is_glyph_sized && count * 100 >= bounds.area() * 95 && inner.intersection(bounds) == bounds {
            holes.push(bounds);
        }
    }
    holes
}
