//! The flat grounds of a page, which show between its letters where a thumbnail would blur them.

use crate::picture::grey::Grey;
use crate::picture::rect::Rect;
use crate::share::{MOST, share};

/// Every so many pixels are looked at, across and down.
const STEP: usize = 5;
/// Levels over which compression spreads one flat colour.
const SPREAD: usize = 3;

/// Whether two flat colours, such as those of a page and of the cards on it, fill most of `area`.
pub(super) fn fill_most(sketch: &Grey, area: Rect) -> bool {
    let mut counts = [0usize; 256];
    for y in area.rows().step_by(STEP) {
        sketch.row(y)[area.columns()].iter().step_by(STEP).for_each(|&level| counts[usize::from(level)] += 1);
    }
    let all: usize = counts.iter().sum();
    let mut take_commonest = || {
        let count_from = |level: usize| counts[level..level + SPREAD].iter().sum::<usize>();
        let level = (0..=256 - SPREAD).max_by_key(|&level| count_from(level)).unwrap_or(0);
        let count = count_from(level);
        counts[level..level + SPREAD].fill(0);
        count
    };
    share(take_commonest() + take_commonest(), all) >= MOST
}

#[test]
fn a_page_of_text_has_grounds_and_a_slope_has_none() {
    let picture = |level: fn(usize, usize) -> u8| Grey {
        pixels: (0..320 * 180).map(|at| level(at % 320, at / 320)).collect(),
        width: 320,
        height: 180,
    };
    let page = picture(|x, y| {
        if (x + y) % 7 == 0 {
            20
        } else if x < 160 {
            235
        } else {
            220
        }
    });
    let sky = picture(|x, y| (80 + x / 8 + y / 4) as u8);
    assert!(fill_most(&page, page.bounds()) && !fill_most(&sky, sky.bounds()));
}
