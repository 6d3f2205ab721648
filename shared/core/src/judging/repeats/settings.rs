//! The shots of a film, grouped by the place or the picture that they show.

use super::{Likeness, Pair};
use crate::judging::manifest::Frame;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Settings {
    /// For each shot that lines up with an earlier one, the first shot of its setting.
    firsts: BTreeMap<usize, usize>,
    /// The shots that are surely the picture of an earlier one.
    copies: BTreeSet<usize>,
    /// For each setting, its shots in which something moves before a fixed camera.
    live: BTreeMap<usize, BTreeSet<usize>>,
}

impl Settings {
    /// `pairs` are in the order of their later shots.
    pub fn of(frames: &[Frame], pairs: &[Pair]) -> Settings {
        let mut settings = Settings { firsts: BTreeMap::new(), copies: BTreeSet::new(), live: BTreeMap::new() };
        for pair in pairs {
            let Some((earlier, later)) = frames.get(pair.earlier).zip(frames.get(pair.later)) else { continue };
            settings.firsts.insert(later.shot, settings.first(earlier.shot));
            settings.copies.extend((pair.likeness <= Likeness::Same).then_some(later.shot));
        }
        for frame in frames.iter().filter(|frame| frame.is_live_and_fixed && frame.moves) {
            settings.live.entry(settings.first(frame.shot)).or_default().insert(frame.shot);
        }
        settings
    }

    fn first(&self, shot: usize) -> usize {
        self.firsts.get(&shot).copied().unwrap_or(shot)
    }

    /// Whether a camera runs in the setting of `shot`. It may follow its speaker in some shots and rest in others.
    pub fn is_filmed_live(&self, shot: usize) -> bool {
        let others =
            |shots: &BTreeSet<usize>| shots.iter().filter(|&&own| own != shot && own != self.first(shot)).count();
        self.live.get(&self.first(shot)).is_some_and(|shots| others(shots) >= 2)
    }

    /// Whether no other picture comes between two shots of one picture.
    pub fn runs_on(&self, earlier: usize, later: usize) -> bool {
        (earlier + 1..later).all(|shot| self.copies.contains(&shot) && self.first(shot) == self.first(earlier))
    }
}

#[test]
fn a_setting_is_live_or_runs_on_by_all_of_its_shots() {
    let frame =
        |shot: usize| Frame { shot, moves: true, is_live_and_fixed: [2, 3].contains(&shot), ..Frame::default() };
    let pair = |(earlier, later, likeness)| Pair::measured(earlier, later, likeness, super::Framing::Same);
    let pairs = [(0, 1, Likeness::Same), (1, 2, Likeness::Alike), (0, 3, Likeness::Alike), (4, 6, Likeness::Same)];
    let settings = Settings::of(&(0..7).map(frame).collect::<Vec<_>>(), &pairs.map(pair));
    assert!(settings.is_filmed_live(1) && !settings.is_filmed_live(6));
    assert!(settings.runs_on(0, 2) && !settings.runs_on(0, 3) && !settings.runs_on(4, 6));
}
