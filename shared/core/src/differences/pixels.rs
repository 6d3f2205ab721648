//! Where one of an approval's tiles is unlike the new render's.

use crate::picture::rect::Rect;
use crate::picture::regions::regions;
use crate::picture::yuv::Yuv;
use crate::record::{FRAME, SIDE, Tile};
use crate::share::share;

/// Levels of luma, and of a tint, that two encodings and two JPEGs may put between two tiles.
const NOISE: [i32; 3] = [16, 12, 12];
/// Pixels of a tile. A logo of a twentieth of the frame's short side has about six.
const SMALLEST_PART: usize = 3;

pub(super) struct Unlike {
    /// Of the pixels that were compared.
    pub share: f32,
    /// Each with its count of pixels.
    pub parts: Vec<(Rect, usize)>,
}

/// `around` are the tiles from just before `nearest` to just after: the key's own instant lies somewhere among them.
pub(super) fn unlike(key: &Tile, nearest: &Tile, around: &[Tile], masked: &[Rect]) -> Unlike {
    let bounds = key.picture.bounds();
    let mut is_compared = vec![true; SIDE * SIDE];
    for area in masked.iter().map(|area| area.rescaled(FRAME, bounds).grown(1, 1).intersection(bounds)) {
        area.rows().filter(|_| area.width > 0).for_each(|y| is_compared[y * SIDE..][area.columns()].fill(false));
    }
    let mut is_unlike = vec![false; SIDE * SIDE];
    for (channel, noise) in NOISE.into_iter().enumerate() {
        let [old, new] = [key, nearest].map(|tile| Plane::of(&tile.picture, channel));
        let others: Vec<Plane> = around.iter().map(|tile| Plane::of(&tile.picture, channel)).collect();
        for (at, is_unlike) in is_unlike.iter_mut().enumerate().filter(|(at, _)| is_compared[*at]) {
            let place = old.place_of(at);
            // Nearly every pixel is plainly the same, and the rest of the test is slow.
            *is_unlike |= (old.at(place) - new.at(place)).abs() > noise && excess(&old, &new, &others, place) > noise;
        }
    }
    let count = |pixels: &[bool]| pixels.iter().filter(|&&is| is).count();
    let share = share(count(&is_unlike), count(&is_compared));
    let parts = regions(is_unlike, SIDE).into_iter().filter(|part| part.pixels.len() >= SMALLEST_PART);
    Unlike { share, parts: parts.map(|part| (part.bounds.rescaled(bounds, FRAME), part.pixels.len())).collect() }
}

/// A plain test, for a place where something is suspected already.
pub(super) fn differ_in(key: &Tile, around: &[Tile], area: Rect) -> bool {
    let area = area.rescaled(FRAME, key.picture.bounds()).intersection(key.picture.bounds());
    let mut pixels = (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)));
    pixels.any(|(x, y)| {
        let (lowest, highest) = extremes(around.iter().map(|tile| tile.picture.level(x, y).into()));
        !(lowest - NOISE[0]..=highest + NOISE[0]).contains(&key.picture.level(x, y).into())
    })
}

/// How far a level is outside those that the new render has there, less what motion and sharp edges account for.
fn excess(old: &Plane, new: &Plane, others: &[Plane], place: (usize, usize)) -> i32 {
    let over_time = |place: (usize, usize)| extremes(others.iter().map(|other| other.at(place)));
    let (lowest, highest) = over_time(place);
    let motion = new.neighbours(place).map(over_time).map(|(low, high)| high - low).max().unwrap_or(0);
    let edge = old.contrast_at(place).min(new.contrast_at(place));
    (lowest - old.at(place)).max(old.at(place) - highest) - motion / 2 - edge / 4
}

fn extremes(levels: impl Iterator<Item = i32>) -> (i32, i32) {
    levels.fold((255, 0), |(lowest, highest), level| (lowest.min(level), highest.max(level)))
}

struct Plane<'a> {
    levels: &'a [u8],
    side: usize,
}

impl Plane<'_> {
    fn of(picture: &Yuv, channel: usize) -> Plane<'_> {
        let (start, side) = [(0, SIDE), (SIDE * SIDE, SIDE / 2), (SIDE * SIDE * 5 / 4, SIDE / 2)][channel];
        Plane { levels: &picture.planes[start..][..side * side], side }
    }

    /// Of a tile's pixel.
    fn place_of(&self, at: usize) -> (usize, usize) {
        (at % SIDE * self.side / SIDE, at / SIDE * self.side / SIDE)
    }

    fn at(&self, (x, y): (usize, usize)) -> i32 {
        self.levels[y * self.side + x].into()
    }

    fn neighbours(&self, (x, y): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
        let near = |at: usize| at.saturating_sub(1)..(at + 2).min(self.side);
        near(y).flat_map(move |y| near(x).map(move |x| (x, y)))
    }

    fn contrast_at(&self, place: (usize, usize)) -> i32 {
        let (lowest, highest) = extremes(self.neighbours(place).map(|place| self.at(place)));
        highest - lowest
    }
}
