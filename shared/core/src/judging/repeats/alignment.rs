//! The zoom, shift and mirroring that lay one picture over another, from their matching corners.

use super::corners::{Corner, Description};

/// Bits of 256. Descriptions of unrelated corners differ by about 128.
const FARTHEST_MATCH: u32 = 56;
/// Alignments are tried from every two of this many best matches.
const SEEDS: usize = 24;
/// Pixels of a sketch by which a corner may miss its match.
const TOLERANCE: f32 = 2.5;
const LEAST_MATCHES: usize = 8;

type Point = (f32, f32);

/// Takes a point of the later picture to the earlier one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Alignment {
    pub mirrored: bool,
    zoom: f32,
    shift: Point,
}

impl Alignment {
    pub const NONE: Alignment = Alignment { mirrored: false, zoom: 1.0, shift: (0.0, 0.0) };

    pub fn mirror(width: usize) -> Alignment {
        Alignment { mirrored: true, zoom: 1.0, shift: ((width - 1) as f32, 0.0) }
    }

    pub fn apply(&self, (x, y): Point) -> Point {
        (if self.mirrored { -x } else { x } * self.zoom + self.shift.0, y * self.zoom + self.shift.1)
    }

    /// Whether no point of a picture of this size moves by more than two pixels.
    pub fn is_none(&self, width: usize, height: usize) -> bool {
        [(0.0, 0.0), (width as f32, height as f32)].into_iter().all(|point| distance(self.apply(point), point) <= 2.0)
    }

    /// By least squares.
    fn fitted(matches: &[(Point, Point)], mirrored: bool) -> Alignment {
        let count = matches.len() as f32;
        let turned = || matches.iter().map(|&((x, y), to)| ((if mirrored { -x } else { x }, y), to));
        let sums =
            turned().fold([0.0; 4], |sum, (from, to)| [sum[0] + from.0, sum[1] + from.1, sum[2] + to.0, sum[3] + to.1]);
        let [from_x, from_y, to_x, to_y] = sums.map(|sum| sum / count);
        let (along, spread) = turned().fold((0.0, 0.0), |(along, spread), (from, to)| {
            let (dx, dy) = (from.0 - from_x, from.1 - from_y);
            (along + dx * (to.0 - to_x) + dy * (to.1 - to_y), spread + dx * dx + dy * dy)
        });
        let zoom = along / f32::max(spread, 1e-6);
        Alignment { mirrored, zoom, shift: (to_x - zoom * from_x, to_y - zoom * from_y) }
    }

    fn explains(&self, (from, to): &(Point, Point)) -> bool {
        distance(self.apply(*from), *to) <= TOLERANCE
    }
}

fn distance(a: Point, b: Point) -> f32 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

/// The alignments that enough corners agree on. There may be two, since a watermark or a border stays where it is
/// while the picture under it is reframed.
pub(super) fn find(earlier: &[Corner], later: &[Corner], mirrored: bool) -> Vec<Alignment> {
    let bits_apart = |a: &Description, b: &Description| a.iter().zip(b).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
    let nearest = |corner: &Corner| {
        let description = if mirrored { &corner.mirrored } else { &corner.plain };
        let (bits, other) =
            earlier.iter().map(|other| (bits_apart(description, &other.plain), other)).min_by_key(|found| found.0)?;
        (bits <= FARTHEST_MATCH).then_some((bits, (corner.at, other.at)))
    };
    let mut ranked: Vec<_> = later.iter().filter_map(nearest).collect();
    ranked.sort_by_key(|(bits, _)| *bits);
    let mut matches: Vec<(Point, Point)> = ranked.into_iter().map(|(_, points)| points).collect();
    let mut alignments = Vec::new();
    while alignments.len() < 2
        && let Some(alignment) = consensus(&matches, mirrored)
    {
        matches.retain(|points| !alignment.explains(points));
        alignments.push(alignment);
    }
    alignments
}

fn consensus(matches: &[(Point, Point)], mirrored: bool) -> Option<Alignment> {
    let seeds = &matches[..matches.len().min(SEEDS)];
    let pairs = seeds.iter().enumerate().flat_map(|(at, a)| seeds[..at].iter().map(move |b| [*a, *b]));
    let tried =
        pairs.filter(|[a, b]| distance(a.0, b.0) > 10.0 * TOLERANCE).map(|pair| Alignment::fitted(&pair, mirrored));
    let plausible = tried.filter(|alignment| (0.5..=2.0).contains(&alignment.zoom));
    let mut best =
        plausible.max_by_key(|alignment| matches.iter().filter(|points| alignment.explains(points)).count())?;
    for _ in 0..2 {
        let agreeing: Vec<_> = matches.iter().copied().filter(|points| best.explains(points)).collect();
        if agreeing.len() < LEAST_MATCHES {
            return None;
        }
        best = Alignment::fitted(&agreeing, mirrored);
    }
    Some(best)
}
