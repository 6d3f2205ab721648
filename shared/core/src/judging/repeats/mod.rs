//! The repeat pass: which frames show a shot that an earlier scene has shown.

mod alignment;
mod comparison;
mod corners;
mod settings;

pub(crate) use settings::Settings;

use crate::cost::money::Usage;
use crate::film::scan::Replay;
use crate::judging::manifest::Frame;
use crate::picture::grey::Grey;
use crate::picture::rect::Rect;
use crate::share::HALF;
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

/// Each frame is compared in detail with at most this many earlier ones, which keeps the pass linear.
const NEAREST: usize = 12;

/// What the pass found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RepeatPass {
    pub pairs: Vec<Pair>,
    /// Why part of it could not be done.
    pub unjudged: Option<String>,
    pub usage: Usage,
}

/// Two frames, by their place in the manifest, that may show one shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub earlier: usize,
    pub later: usize,
    pub likeness: Likeness,
    pub framing: Framing,
    /// What a model said, if one was asked.
    pub answer: Option<PairAnswer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PairAnswer {
    SameShot,
    /// One template, fixed camera or window, with other content.
    SameSetting,
    Different,
    Unsure,
}

impl Pair {
    pub fn measured(earlier: usize, later: usize, likeness: Likeness, framing: Framing) -> Pair {
        Pair { earlier, later, likeness, framing, answer: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    /// Pixel for pixel, subtitle aside.
    Identical,
    /// The pixels leave no doubt that it is one picture.
    Same,
    /// They line up, but much differs.
    Alike,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Framing {
    Same,
    Reframed,
    Mirrored,
}

/// What is kept of a frame for comparing it.
pub struct Signature {
    sketch: Grey,
    /// Where its subtitle is, in the sketch's pixels.
    mask: Option<Rect>,
    /// Shares of 4 by 4 by 4 colours.
    colours: [f32; 64],
    /// Mostly one flat colour, as a slide or a screen is.
    graphic: bool,
    /// Its shot is in motion.
    moves: bool,
    corners: OnceCell<Vec<corners::Corner>>,
}

impl Signature {
    /// `colours` are any even sample of the frame's pixels. `mask` is where its captions are, in the sketch's pixels.
    pub fn new(sketch: Grey, colours: impl Iterator<Item = [u8; 3]>, mask: Option<Rect>, frame: &Frame) -> Signature {
        let mut counts = [0f32; 64];
        colours.for_each(|[r, g, b]| counts[usize::from((r >> 6) << 4 | (g >> 6) << 2 | b >> 6)] += 1.0);
        let total = counts.iter().sum::<f32>().max(1.0);
        let (graphic, moves) = (frame.is_graphic, frame.moves);
        Signature { sketch, mask, colours: counts.map(|count| count / total), graphic, moves, corners: OnceCell::new() }
    }

    fn shared_colours(&self, other: &Signature) -> f32 {
        self.colours.iter().zip(&other.colours).map(|(a, b)| a.min(*b)).sum()
    }

    fn corners(&self) -> &[corners::Corner] {
        self.corners.get_or_init(|| corners::find(&self.sketch, self.mask))
    }

    /// Lightly and heavily blurred. They are not kept, since they would triple a long film's signatures.
    fn blurs(&self) -> (Grey, Grey) {
        (self.sketch.blurred(1), self.sketch.blurred(4))
    }

    fn is_masked(&self, x: f32, y: f32) -> bool {
        self.mask.is_some_and(|mask| mask.contains(x as i32, y as i32))
    }
}

/// The best pair for each shot that has one. `signatures` has an entry for each of `frames`: `None` if it is lost.
pub fn shortlist(frames: &[Frame], replays: &[Replay], signatures: &[Option<Signature>]) -> Vec<Pair> {
    let known: Vec<(usize, &Signature)> =
        signatures.iter().enumerate().filter_map(|(at, s)| Some((at, s.as_ref()?))).collect();
    let mut pairs: Vec<Pair> = Vec::new();
    for (position, &(later, signature)) in known.iter().enumerate() {
        let shot = frames[later].shot;
        if pairs.iter().any(|pair| {
            frames[pair.later].shot == shot && pair.likeness <= Likeness::Same && frames[pair.earlier].shot + 1 < shot
        }) {
            continue;
        }
        let elsewhere = known[..position]
            .iter()
            .filter(|(at, _)| frames[*at].shot != shot && frames[*at].scene != frames[later].scene);
        let mut nearest: Vec<_> = elsewhere.map(|&(at, other)| (signature.shared_colours(other), at, other)).collect();
        // A 1.5 times zoom of one photo keeps more than 0.6 of its colours.
        nearest.retain(|(shared, ..)| *shared >= HALF);
        nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
        pairs.extend(nearest.into_iter().take(NEAREST).filter_map(|(_, earlier, other)| {
            let (likeness, framing) = comparison::compare(other, signature)?;
            Some(Pair::measured(earlier, later, likeness, framing))
        }));
    }
    let nearest_to = |time: Time| {
        (0..frames.len()).filter(|&at| frames[at].piece.contains(time)).min_by_key(|&at| frames[at].time.distance(time))
    };
    let replayed = replays.iter().filter_map(|replay| nearest_to(replay.earlier).zip(nearest_to(replay.later)));
    for (earlier, later) in replayed.filter(|&(earlier, later)| frames[earlier].scene != frames[later].scene) {
        pairs.retain(|pair| frames[pair.later].shot != frames[later].shot);
        pairs.push(Pair::measured(earlier, later, Likeness::Same, Framing::Same));
    }
    pairs.sort_by_key(|pair| (frames[pair.later].shot, pair.likeness, pair.earlier, pair.later));
    pairs.dedup_by_key(|pair| frames[pair.later].shot);
    pairs
}
