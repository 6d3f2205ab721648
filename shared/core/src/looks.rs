//! How a subtitle's letters look: their contrast, their colour word by word, and whether the frame's edge cuts them.

use crate::observation::{Looks, TextLine};
use crate::rect::Rect;
use crate::subtitle::Drawn;
use crate::words::{fit, letters};
use std::ops::Range;

pub type Colour = [u8; 3];

/// A frame's pixels, three bytes each.
pub struct Pixels<'a> {
    pub bounds: Rect,
    pub rgb: &'a [u8],
}

/// Levels by which a stroke stands out from both sides.
const RIDGE: i32 = 40;

pub fn distance(a: Colour, b: Colour) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0)
}

fn percentile<T: Ord + Copy>(mut values: Vec<T>, percent: usize) -> Option<T> {
    let at = values.len().checked_sub(1)? * percent / 100;
    Some(*values.select_nth_unstable(at).1)
}

impl Pixels<'_> {
    fn at(&self, x: i32, y: i32) -> Colour {
        let at = 3 * (y * self.bounds.width + x.clamp(0, self.bounds.width - 1)) as usize;
        [self.rgb[at], self.rgb[at + 1], self.rgb[at + 2]]
    }

    /// The places in the middle rows of a line, where every letter has strokes.
    fn body(&self, area: Rect) -> impl Iterator<Item = (i32, i32)> + use<> {
        let body = area.grown(0, -area.height / 4).intersection(self.bounds);
        (body.y..body.bottom()).flat_map(move |y| (body.x..body.right()).map(move |x| (x, y)))
    }

    /// The usual step at the edge of a stroke. A tenth of a line's pixels lie on one.
    fn contrast(&self, area: Rect) -> Option<u8> {
        let reach = (area.height / 16).max(1);
        percentile(self.body(area).map(|(x, y)| distance(self.at(x - reach, y), self.at(x + reach, y))).collect(), 90)
    }

    /// The colour of the strokes that are lighter than their sides, and of those that are darker.
    fn stroke_colours(&self, area: Rect) -> [Option<Colour>; 2] {
        let brightness = |x, y| self.at(x, y).into_iter().max().map_or(0, i32::from);
        let reach = (area.height / 6).max(2);
        [1, -1].map(|sign| {
            let stands_out = |x: i32, y: i32, side: i32| {
                (1..=reach).any(|step| sign * (brightness(x, y) - brightness(x + side * step, y)) >= RIDGE)
            };
            // Not on the blend between a stroke and its side.
            let is_solid = |x, y| distance(self.at(x - 1, y), self.at(x + 1, y)) < 40;
            let strokes =
                self.body(area).filter(|&(x, y)| is_solid(x, y) && stands_out(x, y, -1) && stands_out(x, y, 1));
            let colours: Vec<Colour> = strokes.map(|(x, y)| self.at(x, y)).collect();
            let median = |channel: usize| percentile(colours.iter().map(|colour| colour[channel]).collect(), 50);
            Some([median(0)?, median(1)?, median(2)?]).filter(|_| colours.len() as i32 >= area.height / 2)
        })
    }

    /// How many gaps in a line are as wide as a space. Letters stand a fifth of their width apart, and words a half.
    fn gaps(&self, line: &TextLine) -> usize {
        let area = line.area.intersection(self.bounds);
        let (width, height) = (area.width as usize, area.height as usize);
        let level = |at: usize| self.at(area.x + (at % width) as i32, area.y + (at / width) as i32).into_iter().max();
        let levels: Vec<u8> = (0..width * height).filter_map(level).collect();
        let [dark, light] = [5, 95].map(|percent| percentile(levels.clone(), percent).unwrap_or(0));
        let least_width = width.div_ceil(letters(&line.text).len().max(1) * 3);
        let gaps_between = |is_ink_light: bool| {
            let mut ink: Vec<bool> = levels.iter().map(|&own| (own > dark.midpoint(light)) == is_ink_light).collect();
            // What reaches the box's top or foot is the ground, which may have the letters' own colour.
            let mut ground: Vec<usize> = (0..width).flat_map(|x| [x, (height.max(1) - 1) * width + x]).collect();
            while let Some(at) = ground.pop() {
                if ink.get_mut(at).is_some_and(std::mem::take) {
                    ground.extend([at.wrapping_sub(width), at + width, at.wrapping_sub(1), at + 1]);
                }
            }
            let inked: Vec<bool> = (0..width).map(|x| (0..height).any(|y| ink[y * width + x])).collect();
            let runs: Vec<&[bool]> = inked.chunk_by(|a, b| a == b).collect();
            // Letters fill most of a line's columns. Their holes, which are all that the other polarity finds, do not.
            let is_letters = inked.iter().filter(|&&is| is).count() * 2 >= width;
            runs.windows(3).filter(|runs| is_letters && !runs[1][0] && runs[1].len() >= least_width).count()
        };
        gaps_between(true).max(gaps_between(false))
    }

    /// Whether strokes of the line's own colour run into the frame's edge.
    fn is_sliced(&self, line: Rect) -> bool {
        let Some(ink) = self.stroke_colours(line).into_iter().flatten().max_by_key(|ink| {
            self.body(line).filter(|&(x, y)| distance(self.at(x, y), *ink) < 30).count().min(line.area() as usize / 8)
        }) else {
            return false;
        };
        let line = line.intersection(self.bounds);
        let column = |x: i32| (line.y..line.bottom()).map(|y| self.at(x, y)).collect::<Vec<_>>();
        let row = |y: i32| (line.x..line.right()).map(|x| self.at(x, y)).collect::<Vec<_>>();
        // Letters leave some of an edge in their colour and some not. A box or a plain ground fills it.
        let is_broken = |edge: Vec<Colour>, least_runs: usize| {
            let inked: Vec<bool> = edge.iter().map(|&colour| distance(colour, ink) < 30).collect();
            let share = inked.iter().filter(|&&is| is).count() as f32 / inked.len().max(1) as f32;
            (0.1..0.6).contains(&share) && inked.chunk_by(|a, b| a == b).filter(|run| run[0]).count() >= least_runs
        };
        let (right, bottom, letters) =
            (self.bounds.width - 1, self.bounds.height - 1, (line.width / line.height.max(1)) as usize);
        (line.x <= 1 && is_broken(column(0), 1))
            || (line.right() >= right && is_broken(column(right), 1))
            || (line.y <= 1 && is_broken(row(0), letters + 1))
            || (line.bottom() >= bottom && is_broken(row(bottom), letters + 1))
    }
}

/// The places, among a cue's letters, of each of its words. A spaced `?` has none, and is no word.
pub fn words_of(cue: &str) -> Vec<Range<usize>> {
    let lengths = cue.split_whitespace().map(|word| letters(word).len()).filter(|&length| length > 0);
    lengths.scan(0, |at, length| Some(std::mem::replace(at, *at + length)..*at)).collect()
}

/// Where each of the cue's words is drawn, if every one was read.
fn word_areas(lines: &[&TextLine], cue: &str) -> Option<Vec<Rect>> {
    let mut read: Vec<(char, Rect)> = Vec::new();
    for line in lines {
        for (character, &x) in line.text.chars().zip(&line.columns) {
            let area = Rect { x: line.area.x + x, width: 0, ..line.area }.grown(line.area.height / 5, 0);
            read.extend(letters(&character.to_string()).into_iter().map(|letter| (letter, area)));
        }
    }
    let (meant, seen): (Vec<char>, Vec<char>) = (letters(cue), read.iter().map(|(letter, _)| *letter).collect());
    let found = fit(&meant, &seen);
    // One letter more or less would move every later word's edges.
    let read = read.get(found.within).filter(|read| read.len() == meant.len() && found.edits * 8 <= meant.len())?;
    words_of(cue).into_iter().map(|word| read[word].iter().map(|(_, area)| *area).reduce(Rect::union)).collect()
}

/// Colours are measured only where a word is being spoken.
pub fn measure(pixels: &Pixels, drawn: &Drawn, spoken_in: Option<&str>) -> Looks {
    let areas = spoken_in.and_then(|cue| word_areas(&drawn.lines, cue)).unwrap_or_default();
    Looks {
        contrast: drawn.lines.iter().filter_map(|line| pixels.contrast(line.area)).max().unwrap_or(u8::MAX),
        is_sliced: drawn.lines.iter().any(|line| pixels.is_sliced(line.area)),
        gaps: drawn.lines.iter().map(|line| pixels.gaps(line)).sum(),
        word_colours: areas.into_iter().map(|area| pixels.stroke_colours(area)).collect(),
    }
}
