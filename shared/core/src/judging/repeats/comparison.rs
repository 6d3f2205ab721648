//! Two aligned frames, compared block by block.

use super::alignment::{self, Alignment};
use super::{Framing, Likeness, Signature};
use crate::picture::grey::{Correlation, Grey};
use crate::share::{HALF, LITTLE, MOST, SOME, share, share_of};

/// Side of a block in a sketch's pixels: about one word of a slide.
const BLOCK: usize = 10;
/// Spread of fine detail, in levels, under which a block is sky, wall or blur, and proves nothing.
const LEAST_DETAIL: f32 = 1.5;
/// Fewer agreeing blocks are a shared logo or border.
const LEAST_AGREEING: usize = 14;
/// Fewer are a line of text, or a strip along the edge.
const AN_AREA: usize = 3 * LEAST_AGREEING;
/// One block in this many: any cross of five blocks then holds one.
const SAMPLED: usize = 5;
/// Levels. Two encodings of one slide never differ this much at a pixel of the sketch; another letter does.
const OTHER_INK: f32 = 48.0;

/// Spread of fine detail, in levels, that a blurred backdrop does not reach.
const SHARP_DETAIL: f32 = 4.0;

/// Counts of the blocks that have detail in either picture.
#[derive(Debug, Default)]
struct Tally {
    all: Strip,
    /// Pixels that differ by [`OTHER_INK`].
    other_ink: usize,
    /// Rows and columns of blocks in which any agrees.
    extent: [usize; 2],
    /// Whether most of a band agrees that crosses the frame, as a photo over a blurred backdrop does.
    agrees_across: bool,
}

/// The counts of one row or column of blocks.
#[derive(Clone, Copy, Debug, Default)]
struct Strip {
    agreeing: usize,
    differing: usize,
    /// Of the differing blocks, those that are sharp in either picture.
    differing_sharply: usize,
    /// Of the differing blocks, those in which the earlier and the later picture hold marks as strong as lettering.
    lettered: [usize; 2],
}

impl Strip {
    fn count(&mut self, detail: &Correlation) {
        let spreads = detail.spreads();
        // The detail of unrelated blocks correlates under 0.5, and that of two encodings of one block over 0.8.
        if detail.coefficient() >= MOST {
            self.agreeing += 1;
            return;
        }
        self.differing += 1;
        self.differing_sharply += usize::from(spreads[0].max(spreads[1]) >= SHARP_DETAIL);
        for side in [0, 1] {
            self.lettered[side] +=
                usize::from(spreads[side] >= 6.0 * LEAST_DETAIL && spreads[side] * 1.25 >= spreads[1 - side]);
        }
    }

    fn plus(self, other: &Strip) -> Strip {
        Strip {
            agreeing: self.agreeing + other.agreeing,
            differing: self.differing + other.differing,
            differing_sharply: self.differing_sharply + other.differing_sharply,
            lettered: [0, 1].map(|side| self.lettered[side] + other.lettered[side]),
        }
    }
}

/// Whether a band of a fifth of the `strips` or more mostly agrees, and meets most of the strips `crossing` them.
fn band_agrees(strips: &[Strip], crossing: &[Strip]) -> bool {
    let mostly_agrees = |band: &[Strip]| {
        let (agreeing, differing) =
            band.iter().fold((0, 0), |sum, strip| (sum.0 + strip.agreeing, sum.1 + strip.differing));
        agreeing >= AN_AREA
            && share(agreeing, agreeing + differing) >= MOST
            && band.iter().filter(|strip| strip.agreeing > 2).count() >= 4
    };
    share_of(crossing, |strip| strip.agreeing > 0) >= MOST
        && (strips.len().div_ceil(5)..=strips.len()).any(|width| strips.windows(width).any(mostly_agrees))
}

pub(super) fn compare(earlier: &Signature, later: &Signature) -> Option<(Likeness, Framing)> {
    let (width, height) = (later.sketch.width, later.sketch.height);
    let found =
        [false, true].into_iter().flat_map(|mirrored| alignment::find(earlier.corners(), later.corners(), mirrored));
    // A hazy picture has too few corners to align, but may still lie straight over its twin.
    let alignments = [Alignment::NONE, Alignment::mirror(width)].into_iter().chain(found);
    let details = [earlier, later].map(Signature::blurs);
    let graphic = earlier.graphic || later.graphic;
    let mut agreeing_unmoved = 0;
    let judged = alignments.filter_map(|alignment| {
        let framing = match alignment.mirrored {
            true => Framing::Mirrored,
            false if alignment.is_none(width, height) => Framing::Same,
            false => Framing::Reframed,
        };
        // Most pairs agree nowhere, which a sample of their blocks shows.
        let mut tally = Some(tally([earlier, later], &details, alignment, SAMPLED))
            .filter(|sample| share(sample.all.agreeing, sample.all.differing) > LITTLE)
            .map(|_| tally([earlier, later], &details, alignment, 1))?;
        // A symmetrical banner or the edge of a border agrees when moved, but no better than it does unmoved.
        agreeing_unmoved = agreeing_unmoved.max(if framing == Framing::Same { tally.all.agreeing } else { 0 });
        tally.agrees_across &= share(agreeing_unmoved, tally.all.agreeing) < HALF;
        Some((
            likeness(&tally, framing, graphic, earlier.moves && later.moves)?,
            std::cmp::Reverse(tally.all.agreeing),
            framing,
        ))
    });
    judged
        .min_by_key(|(likeness, agreeing, _)| (*likeness, *agreeing))
        .map(|(likeness, _, framing)| (likeness, framing))
}

fn likeness(tally: &Tally, framing: Framing, graphic: bool, both_move: bool) -> Option<Likeness> {
    let Strip { agreeing, differing, differing_sharply, lettered } = tally.all;
    let agreed = share(agreeing, agreeing + differing);
    if agreeing < LEAST_AGREEING {
        return None;
    }
    let is_alike_throughout = agreed >= 0.8;
    if framing == Framing::Same && tally.other_ink <= 2 && is_alike_throughout {
        return Some(Likeness::Identical);
    }
    // A line of text or a border agrees along a strip; a picture agrees over an area.
    let fills_an_area = tally.extent.iter().all(|&blocks| blocks >= 6) && agreeing >= AN_AREA;
    let is_solid = share(agreeing, tally.extent[0] * tally.extent[1]) >= HALF && agreeing >= 5 * LEAST_AGREEING;
    let each_has_own_words = lettered.iter().all(|&blocks| blocks >= 3);
    // One still agrees wherever it is sharp. A room agrees too, and the people who have moved in it do not.
    let has_moved_subject = share(agreeing, agreeing + differing_sharply) < if both_move { 0.85 } else { 0.6 };
    match framing {
        _ if !fills_an_area => None,
        _ if has_moved_subject && !graphic => (agreed >= SOME).then_some(Likeness::Alike),
        // Slides on one template.
        Framing::Same if graphic || each_has_own_words => (!graphic && agreed >= HALF).then_some(Likeness::Alike),
        // A photo set on a plain ground is as flat as a slide, but its detail is solid where a slide's is scattered.
        _ if graphic => (agreed >= HALF && is_solid).then_some(Likeness::Same),
        // Unmoved, a shared frame or backdrop agrees as well. Moved, nothing agrees by chance.
        Framing::Same if is_alike_throughout => Some(Likeness::Same),
        Framing::Reframed | Framing::Mirrored if agreed >= HALF || tally.agrees_across => Some(Likeness::Same),
        _ => (agreed >= SOME).then_some(Likeness::Alike),
    }
}

fn has_detail(block: &Correlation) -> bool {
    block.spreads().iter().any(|&spread| spread >= LEAST_DETAIL)
}

/// The detail within `lines` of pixels, without the steps from one to the next.
fn along(lines: &[Correlation]) -> Correlation {
    lines.iter().fold(Correlation::default(), |sum, line| sum.plus(&line.centred()))
}

/// Whether a block differs only from one row of pixels to the next, as at the edge of a caption's translucent band.
fn is_band_edge(block: &Correlation, rows: &[Correlation]) -> bool {
    block.coefficient() < MOST && along(rows).coefficient() >= MOST
}

/// `details` holds each picture lightly and heavily blurred; their difference is its detail. One block in `stride` is looked at.
fn tally([earlier, later]: [&Signature; 2], details: &[(Grey, Grey); 2], alignment: Alignment, stride: usize) -> Tally {
    let [(earlier_fine, earlier_coarse), (later_fine, later_coarse)] = details;
    let (across, down) = (later.sketch.width / BLOCK, later.sketch.height / BLOCK);
    let mut tally = Tally::default();
    let is_photo = !earlier.graphic && !later.graphic;
    let (mut rows, mut columns) = (vec![Strip::default(); down], vec![Strip::default(); across]);
    for (row, column) in (0..down)
        .flat_map(|row| (0..across).map(move |column| (row, column)))
        .filter(|(row, column)| (2 * row + column) % stride == 0)
    {
        let [mut lines, mut posts] = [[Correlation::default(); BLOCK]; 2];
        // The pictures are blurred, so every second pixel tells as much as all of them.
        for (x, y) in (0..BLOCK * BLOCK)
            .step_by(2)
            .map(|at| (column * BLOCK + (at + at / BLOCK % 2) % BLOCK, row * BLOCK + at / BLOCK))
        {
            let (from_x, from_y) = alignment.apply((x as f32, y as f32));

            if later.is_masked(x as f32, y as f32) || earlier.is_masked(from_x, from_y) {
                continue;
            }
            let sample = |picture: &Grey| picture.sample(from_x, from_y);
            if let (Some(fine), Some(coarse), Some(sharp)) =
                (sample(earlier_fine), sample(earlier_coarse), sample(&earlier.sketch))
            {
                let own = f32::from(later_fine.at(x, y)) - f32::from(later_coarse.at(x, y));
                lines[y % BLOCK].add(fine - coarse, own);
                posts[x % BLOCK].add(fine - coarse, own);
                tally.other_ink += usize::from((sharp - f32::from(later.sketch.at(x, y))).abs() > OTHER_INK);
            }
        }
        let detail = lines.iter().fold(Correlation::default(), Correlation::plus);
        // The straight edge of a bar, a band or a border agrees with that of any other picture in the same layout.
        let is_telling = has_detail(&along(&lines)) && has_detail(&along(&posts));
        if share(detail.count(), BLOCK * BLOCK) < SOME || !is_telling || (is_photo && is_band_edge(&detail, &lines)) {
            continue;
        }
        rows[row].count(&detail);
        columns[column].count(&detail);
    }
    tally.all = rows.iter().fold(Strip::default(), Strip::plus);
    tally.agrees_across = band_agrees(&rows, &columns) || band_agrees(&columns, &rows);
    tally.extent = [rows, columns].map(|strips| strips.iter().filter(|strip| strip.agreeing > 0).count());
    tally
}

#[test]
fn bands_that_two_pictures_share_are_no_repeat_and_a_shared_texture_is() {
    let picture = |level: &dyn Fn(usize, usize) -> usize| {
        let pixels = (0..320 * 180).map(|at| level(at % 320, at / 320) as u8).collect();
        Signature::new(Grey { pixels, width: 320, height: 180 }, std::iter::empty(), None, &Default::default())
    };
    let texture = |seed: usize, x: usize, y: usize| (x / 4 * 31 + y / 4 * 17 + seed).pow(2) % 251;
    let in_bands = |seed: usize| {
        picture(&|x, y| {
            if x.abs_diff(160) < 30 && y.abs_diff(90) < 20 { texture(seed, x, y) } else { y / 15 % 2 * 200 }
        })
    };
    assert_eq!(compare(&in_bands(1), &in_bands(100)), None);
    let photo = || picture(&|x, y| texture(1, x, y));
    assert_eq!(compare(&photo(), &photo()), Some((Likeness::Identical, Framing::Same)));
}
