//! The shots of a film, grouped by the place or the picture that they show.

use super::{Likeness, Pair};
use crate::judging::manifest::Frame;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Settings {
    /// For each shot that lines up with an earlier one, the first shot of its setting.
    firsts: BTreeMap<usize, usize>,
    /// The shots that are surely the picture of an earlier one.
    copies: BTreeSet<usize>,
    /// The settings in which two shots line up, and yet differ.
    places: BTreeSet<usize>,
}

impl Settings {
    /// `pairs` are in the order of their later shots.
    pub fn of(frames: &[Frame], pairs: &[Pair]) -> Settings {
        let mut settings = Settings { firsts: BTreeMap::new(), copies: BTreeSet::new(), places: BTreeSet::new() };
        for pair in pairs {
            let Some((earlier, later)) = frames.get(pair.earlier).zip(frames.get(pair.later)) else { continue };
            settings.firsts.insert(later.shot, settings.first(earlier.shot));
            settings.copies.extend((pair.likeness <= Likeness::Same).then_some(later.shot));
            settings.places.extend((pair.likeness == Likeness::Alike).then_some(settings.first(earlier.shot)));
        }
        settings
    }

    fn first(&self, shot: usize) -> usize {
        self.firsts.get(&shot).copied().unwrap_or(shot)
    }

    /// Whether the setting of `shot` is filmed from one moment to the next. A picture is the same in all its shots.
    pub fn is_a_place(&self, shot: usize) -> bool {
        self.places.contains(&self.first(shot))
    }

    /// Whether no other picture comes between two shots of one picture.
    pub fn runs_on(&self, earlier: usize, later: usize) -> bool {
        (earlier + 1..later).all(|shot| self.copies.contains(&shot) && self.first(shot) == self.first(earlier))
    }
}

#[test]
fn a_setting_is_a_place_or_runs_on_by_all_of_its_shots() {
    let frame = |shot: usize| Frame { shot, ..Frame::default() };
    let pair = |(earlier, later, likeness)| Pair::measured(earlier, later, likeness, super::Framing::Same);
    let pairs = [(0, 1, Likeness::Same), (1, 2, Likeness::Alike), (0, 3, Likeness::Alike), (4, 6, Likeness::Same)];
    let settings = Settings::of(&(0..7).map(frame).collect::<Vec<_>>(), &pairs.map(pair));
    assert!(settings.is_a_place(1) && !settings.is_a_place(6));
    assert!(settings.runs_on(0, 2) && !settings.runs_on(0, 3) && !settings.runs_on(4, 6));
}
