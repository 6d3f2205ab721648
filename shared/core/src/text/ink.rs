//! Which pixels in a line's box are its letters.

use crate::picture::rect::Rect;
use crate::picture::regions::{Region, regions};
use crate::picture::yuv::Yuv;
use crate::share::{MOST, SOME, ratio, share};
use crate::statistics::{median, percentile};

/// Levels by which a stroke stands out from both its sides.
const RIDGE: i32 = 24;

pub(super) struct Ink {
    /// Where the mask lies in the frame.
    pub area: Rect,
    /// Each shape that is of a letter's size, in the mask's bounds pixels.
    pub shapes: Vec<Region>,
    mask: Vec<bool>,
}

impl Ink {
    /// `None` where letters cannot be told from what is behind them.
    pub fn of(frame: &Yuv, area: Rect) -> Option<Ink> {
        let [light, dark] = [1, -1].map(|polarity| Ink::with_polarity(frame, area, polarity));
        let chosen = match (light, dark) {
            (Some(light), Some(dark)) => Ink::letters_of(light, dark),
            (light, dark) => light.or(dark)?,
        };
        // Letters fill most of a line's columns.
        (share(chosen.inked_columns() as i32, area.width) >= SOME).then_some(chosen)
    }

    /// One of the two is the letters. The other is their holes, which are few, or their outline, which is taller.
    fn letters_of(light: Ink, dark: Ink) -> Ink {
        let (lights, darks) = (light.inked_columns(), dark.inked_columns());
        let is_light = match ratio(lights, darks) >= MOST {
            true => light.usual_height() <= dark.usual_height(),
            false => lights > darks,
        };
        if is_light { light } else { dark }
    }

    /// Of the shapes that most of the ink is in. An outline joins a word into one shape, and leaves a small one in
    /// the hole of each letter.
    fn usual_height(&self) -> Option<i32> {
        median(self.shapes.iter().flat_map(|shape| std::iter::repeat_n(shape.bounds.height, shape.pixels.len())))
    }

    /// `polarity` is 1 for strokes that are lighter than their sides, and -1 for darker ones.
    fn with_polarity(frame: &Yuv, line: Rect, polarity: i32) -> Option<Ink> {
        let level = |x: i32, y: i32| polarity * i32::from(frame.level(x, y));
        let (body, reach) = (line.grown(0, -line.height / 3), (line.height / 5).max(2));
        let mut peaks = Vec::new();
        let mut sides = Vec::new();
        for y in (body.y..body.bottom()).step_by((body.height as usize / 6).max(1)) {
            for x in body.x..body.right() {
                let lowest = |way: i32| (1..=reach).map(|step| level(x + way * step, y)).min().unwrap_or(0);
                let side = lowest(-1).max(lowest(1));
                if level(x, y) - side >= RIDGE {
                    peaks.push(level(x, y));
                    sides.push(side);
                }
            }
        }
        let (peak, side) = (percentile(peaks, 70)?, median(sides)?);
        let least = peak - (peak - side) * 2 / 5;

        let area = line.grown(line.height / 4, line.height / 8).intersection(frame.bounds());
        let places = (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)));
        let mut shapes = regions(places.map(|(x, y)| level(x, y) >= least).collect(), area.width as usize);
        // What runs out of the box is the ground, which may have the letters' bounds level. The frame's edge may cut either.
        let inside = area.grown(-1, -1);
        let is_letter = |shape: &Region| {
            let bounds = shape.bounds.moved(area.x, area.y);
            let runs_out = (bounds.y < inside.y && area.y > 0)
                || (bounds.bottom() > inside.bottom() && bounds.bottom() < frame.bounds().bottom());
            !runs_out && bounds.height * 6 >= line.height && bounds.width <= line.height * 4
        };
        shapes.retain(is_letter);
        let mut mask = vec![false; area.area() as usize];
        shapes.iter().flat_map(|shape| &shape.pixels).for_each(|&at| mask[at] = true);
        (!shapes.is_empty()).then_some(Ink { area, shapes, mask })
    }

    /// `x` and `y` are in the mask's bounds pixels.
    pub fn at(&self, x: i32, y: i32) -> bool {
        (0..self.area.height).contains(&y) && self.mask[(y * self.area.width + x) as usize]
    }

    pub fn has_column(&self, x: i32) -> bool {
        (0..self.area.height).any(|y| self.at(x, y))
    }

    fn inked_columns(&self) -> usize {
        (0..self.area.width).filter(|&x| self.has_column(x)).count()
    }

    /// From the top of the tall letters to the line that most stand on, in the mask's bounds pixels.
    pub fn body(&self) -> Rect {
        let edges = |edge: fn(Rect) -> i32, percent: usize| {
            percentile(self.shapes.iter().map(|shape| edge(shape.bounds)), percent).unwrap_or(0)
        };
        Rect::from_edges(
            edges(|bounds| bounds.x, 0),
            edges(|bounds| bounds.y, 15),
            edges(Rect::right, 100),
            edges(Rect::bottom, 50),
        )
    }
}

#[test]
fn outlined_letters_are_told_from_their_outline_and_their_holes() {
    let mut frame = Yuv { width: 320, height: 120, planes: vec![128; Yuv::length(320, 120)] };
    let mut paint = |area: Rect, level: u8| {
        area.rows().for_each(|y| frame.planes[y * 320..][area.x as usize..area.right() as usize].fill(level));
    };
    let rings = [60, 100, 140, 180, 220].map(|x| Rect { x, y: 40, width: 34, height: 40 });
    rings.iter().for_each(|ring| paint(ring.grown(5, 5), 16));
    for ring in rings {
        paint(ring, 235);
        paint(ring.grown(-10, -10), 16);
    }
    let ink = Ink::of(&frame, Rect { x: 50, y: 26, width: 214, height: 68 }).unwrap();
    assert_eq!(ink.body().moved(ink.area.x, ink.area.y), rings[0].union(rings[4]));
}
