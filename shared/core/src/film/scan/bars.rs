//! The picture's area inside black bars.

use crate::picture::grey::Grey;
use crate::picture::rect::Rect;
use crate::share::{MOST, share_of};

/// Black is 16, and compression adds a little.
const BLACK: u8 = 21;

/// The share of a black row that compression may light.
const SPECKS: f32 = 0.02;

fn lit_share(levels: impl Iterator<Item = u8>) -> f32 {
    share_of(levels, |level| level > BLACK)
}

/// The width of the two equal bars across a side of `length`, if they have a crisp edge. Captions in a bar leave most
/// of it black.
fn bar(length: usize, lit: impl Fn(usize) -> f32) -> Option<usize> {
    let is_picture = |at: usize| lit(at) >= MOST;
    let width = (0..length * 2 / 5).find(|&at| is_picture(at))?;
    let is_wide = width * 12 >= length && width >= 2;
    let is_edge = |outside: usize, inside: usize| lit(outside) <= SPECKS && is_picture(inside);
    (is_wide && is_edge(width - 2, width + 1) && is_edge(length + 1 - width, length - 2 - width)).then_some(width)
}

/// `last` is the area at the tick before. A dark picture has no crisp edge, and keeps the bars that it had.
pub(super) fn inside(sketch: &Grey, last: Rect) -> Rect {
    let (width, height, whole) = (sketch.width, sketch.height, sketch.bounds());
    let in_row = |y: usize| lit_share(sketch.row(y).iter().copied());
    let in_column = |x: usize| lit_share((0..height).map(|y| sketch.at(x, y)));
    let letterbox = bar(height, in_row).map(|bar| whole.grown(0, -(bar as i32)));
    let found = letterbox.or_else(|| bar(width, in_column).map(|bar| whole.grown(-(bar as i32), 0)));
    let is_as_last = |area: Rect| area.x.abs_diff(last.x) <= 1 && area.y.abs_diff(last.y) <= 1;
    // Coarse compression smears the picture's edge a little way into its bar.
    let is_black =
        |bar: i32, lit: &dyn Fn(usize) -> f32| bar > 2 && lit((bar - 2) as usize * 7 / 8).max(lit(0)) <= SPECKS;
    let bars_are_black = is_black(last.y, &in_row) || is_black(last.x, &in_column);
    match found {
        Some(area) if is_as_last(area) => last,
        Some(area) => area,
        None if bars_are_black => last,
        None => whole,
    }
}

#[test]
fn bars_are_found_around_a_picture_and_not_around_a_title() {
    let framed = |area: Rect| Grey::from_fn(180, 320, |x, y| if area.contains(x as i32, y as i32) { 120 } else { 16 });
    let (whole, picture) = (Rect::of_size(180, 320), Rect { x: 0, y: 110, width: 180, height: 100 });
    assert_eq!(inside(&framed(picture), whole), picture);
    assert_eq!(inside(&framed(picture.grown(-40, -40)), whole), whole);
    assert_eq!(inside(&framed(Rect::default()), picture), picture);
    assert_eq!(inside(&framed(picture.grown(0, 1)), picture), picture, "its edge wavers");
    assert_eq!(inside(&framed(Rect { y: 107, height: 103, ..picture }), picture), picture, "its edge is smeared");
}
