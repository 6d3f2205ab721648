//! Which full-size frames to keep while the film is decoded, before its scenes are known.
//!
//! The film is cut into moments, during which no cue, lettering or shot changes, and one frame of each is kept.

use crate::film::scan::{TICK, Tick};
use crate::script::Script;
use crate::time::{Span, Time};
use std::collections::VecDeque;

/// A slow change raises no event, so a moment is closed after this many ticks anyway.
const LONGEST_MOMENT: usize = 15;
/// A moment's frame is its middle one, but no later than this tick: by then any fade-in is over.
const LATEST_PICK: usize = 4;
/// A long film keeps about this many frames, besides one for each scene and cut.
const KEPT_FRAMES: i64 = 3000;

/// A kept frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub tick: usize,
    /// The moment that it stands for.
    pub moment: Span,
}

struct Moment<T> {
    first_tick: usize,
    start: Time,
    ticks: usize,
    /// The first is the present pick; the others may become it as the moment grows.
    frames: VecDeque<T>,
}

/// Holds at most three frames of type `T` at a time.
pub struct Keeper<T> {
    /// When the script says that something changes, latest first, and whether a scene begins there.
    edges: Vec<(Time, bool)>,
    expected_length: Time,
    moment: Option<Moment<T>>,
    next_tick: usize,
    last_kept: Option<Time>,
    new_scene: bool,
    new_shot: bool,
}

impl<T> Keeper<T> {
    pub fn new(script: Option<&Script>, expected_length: Time) -> Keeper<T> {
        let mut edges = Vec::new();
        if let Some(script) = script {
            edges.extend(script.scenes.iter().flat_map(|scene| [(scene.start, true), (scene.end, false)]));
            for cue in script.cues() {
                edges.extend(
                    [cue.start, cue.end]
                        .into_iter()
                        .chain(cue.words.iter().map(|word| word.start))
                        .map(|time| (time, false)),
                );
            }
        }
        edges.sort_unstable_by(|a, b| b.cmp(a));
        Keeper { edges, expected_length, moment: None, next_tick: 0, last_kept: None, new_scene: true, new_shot: true }
    }

    /// Takes each tick with its frame, and returns the frame to keep when the tick closes a moment. A line that is read
    /// in it opens one, so that nearly every line has a frame.
    pub fn push(&mut self, tick: &Tick, has_new_text: bool, frame: T) -> Option<(Candidate, T)> {
        let passed = self.edges.split_off(self.edges.partition_point(|(time, _)| *time > tick.time));
        let changed = !passed.is_empty() || has_new_text || tick.jumped || tick.appeared.or(tick.vanished).is_some();
        let long = self.moment.as_ref().is_some_and(|moment| moment.ticks >= LONGEST_MOMENT);
        let kept = if changed || long { self.close(tick.time) } else { None };
        self.new_scene |= passed.iter().any(|(_, opens_scene)| *opens_scene);
        self.new_shot |= tick.jumped;

        let opening = Moment { first_tick: self.next_tick, start: tick.time, ticks: 0, frames: VecDeque::new() };
        let moment = self.moment.get_or_insert(opening);
        if moment.ticks <= LATEST_PICK {
            moment.frames.push_back(frame);
        }
        moment.ticks += 1;
        if pick(moment.ticks) > pick(moment.ticks - 1) {
            moment.frames.pop_front();
        }
        self.next_tick += 1;
        kept
    }

    /// Ends the open moment at `end`.
    pub fn close(&mut self, end: Time) -> Option<(Candidate, T)> {
        let mut moment = self.moment.take()?;
        let spacing = self.expected_length.max(end) / KEPT_FRAMES;
        let spacing = if self.new_shot { spacing / 4 } else { spacing };
        let crowded = spacing > TICK && self.last_kept.is_some_and(|last| moment.start - last < spacing);
        if crowded && !self.new_scene {
            return None;
        }
        // A moment of one tick may be half way through a transition, so the next one is owed too.
        if moment.ticks > 1 {
            (self.last_kept, self.new_scene, self.new_shot) = (Some(moment.start), false, false);
        }
        let candidate =
            Candidate { tick: moment.first_tick + pick(moment.ticks), moment: Span::new(moment.start, end) };
        Some((candidate, moment.frames.pop_front()?))
    }
}

fn pick(ticks: usize) -> usize {
    (ticks / 2).min(LATEST_PICK)
}
