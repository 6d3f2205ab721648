//! The empty rectangles that a font draws for glyphs it lacks. OCR has no reliable name for them.

use crate::picture::rect::Rect;
use crate::picture::regions::regions;
use crate::picture::yuv::Yuv;
use crate::statistics::percentile;

const LEAST_BOXES: usize = 3;

/// Whether `line` holds a row of like rectangles with straight sides and square corners.
pub(super) fn has_boxes(frame: &Yuv, line: Rect) -> bool {
    let area = line.grown(4, 6).intersection(frame.bounds());
    let places = (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)));
    let levels: Vec<u8> = places.map(|(x, y)| frame.level(x, y)).collect();
    let [dark, light] = [5, 95].map(|percent| percentile(levels.iter().copied(), percent).unwrap_or(0));
    let third = (light - dark) / 3;
    // The stroke is the lightest part of a subtitle, or the darkest.
    let inks = [light - third..=u8::MAX, 0..=dark + third];
    third >= 20
        && inks.into_iter().any(|ink| {
            let unmarked = levels.iter().map(|level| !ink.contains(level)).collect();
            has_row(&square_holes(unmarked, area))
        })
}

/// Letters have square holes too, but never three side by side. Outlines set holes as far apart as they are wide.
fn has_row(holes: &[Rect]) -> bool {
    let are_alike = |a: &Rect, b: &Rect| {
        a.y.abs_diff(b.y) <= 1 && a.height.abs_diff(b.height) <= 1 && a.width.abs_diff(b.width) <= 1
    };
    let next_to = |hole: &Rect| {
        holes
            .iter()
            .find(|other| are_alike(hole, other) && (1..hole.height * 3 / 2).contains(&(other.x - hole.right())))
    };
    holes.iter().any(|hole| std::iter::successors(Some(hole), |hole| next_to(hole)).count() >= LEAST_BOXES)
}

/// The regions that ink encloses and that fill their own bounds, as the hole of an O does not.
fn square_holes(unmarked: Vec<bool>, area: Rect) -> Vec<Rect> {
    let inner = Rect { x: 0, y: 0, ..area }.grown(-1, -1);
    let mut holes = regions(unmarked, area.width as usize);
    holes.retain(|hole| {
        let bounds = hole.bounds;
        let is_glyph_sized =
            bounds.height >= 7 && bounds.width * 3 >= bounds.height && bounds.width <= bounds.height * 4 / 3;
        is_glyph_sized && hole.pixels.len() as i32 * 100 >= bounds.area() * 95 && inner.intersection(bounds) == bounds
    });
    holes.iter().map(|hole| hole.bounds).collect()
}
