//! Connected regions of a mask.

use super::rect::Rect;

pub struct Region {
    pub bounds: Rect,
    /// Places in the mask.
    pub pixels: Vec<usize>,
}

/// The sets of marked pixels that touch by their sides, in a mask of rows `width` long.
pub fn regions(mut mask: Vec<bool>, width: usize) -> Vec<Region> {
    let pixel = |at: usize| Rect { x: (at % width) as i32, y: (at / width) as i32, width: 1, height: 1 };
    let mut found = Vec::new();
    for seed in 0..mask.len() {
        if !std::mem::take(&mut mask[seed]) {
            continue;
        }
        let mut region = Region { bounds: pixel(seed), pixels: vec![seed] };
        let mut visited = 0;
        while let Some(&at) = region.pixels.get(visited) {
            visited += 1;
            region.bounds = region.bounds.union(pixel(at));
            let left = (at % width > 0).then(|| at - 1);
            let right = (at % width + 1 < width).then_some(at + 1);
            for neighbour in [left, right, at.checked_sub(width), Some(at + width)].into_iter().flatten() {
                if mask.get_mut(neighbour).is_some_and(std::mem::take) {
                    region.pixels.push(neighbour);
                }
            }
        }
        found.push(region);
    }
    found
}

#[test]
fn regions_do_not_wrap_round_the_end_of_a_row() {
    let mask = "#..##..#.#.#".chars().map(|mark| mark == '#').collect();
    let sizes: Vec<usize> = regions(mask, 4).iter().map(|region| region.pixels.len()).collect();
    assert_eq!(sizes, [2, 3, 1]);
}
