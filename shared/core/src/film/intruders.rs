//! Frames of one shot that stray into another.

use super::flashes::{LONGEST_STRAY, Miniature, NOTICED, Stray, mean_difference};
use crate::share::{HALF, SOME, share, share_of};
use crate::time::{MOMENT, Span, Time};

/// The frames from one jump of the picture to the next.
struct Run {
    number: usize,
    start: Time,
    first: Miniature,
    last: Miniature,
}

struct Interruption {
    stray: Stray,
    picture: Miniature,
    /// Its mean difference from the picture that it interrupts.
    difference: u32,
}

/// Takes every frame in order.
#[derive(Default)]
pub(super) struct IntruderWatch {
    run: Option<Run>,
    /// The last frame of the run before, unless that was its only one, as each step of a quick fade is.
    before: Option<Miniature>,
    interruptions: Vec<Interruption>,
    /// The first and the last frame of each shot. A renderer that gets a cut wrong shows one of those.
    shot_ends: Vec<Miniature>,
}

/// A word that blinks changes little of the picture, however bright it is.
fn is_jump(before: &Miniature, now: &Miniature) -> bool {
    share_of(before.iter().zip(now), |(a, b)| u32::from(a.abs_diff(*b)) >= NOTICED) >= HALF
}

fn is_much_nearer(a: &Miniature, b: &Miniature, difference: u32) -> bool {
    share(mean_difference(a, b) as usize, difference as usize) <= SOME
}

impl IntruderWatch {
    pub fn see(&mut self, number: usize, time: Time, frame: &Miniature) {
        if let Some(run) = self.run.as_mut().filter(|run| !is_jump(&run.last, frame)) {
            run.last = *frame;
            return;
        }
        let Some(ended) = self.run.replace(Run { number, start: time, first: *frame, last: *frame }) else { return };
        let span = Span::new(ended.start, time);
        if span.length() >= MOMENT {
            self.shot_ends.extend([ended.first, ended.last]);
        }
        let held = (number > ended.number + 1).then_some(ended.last);
        let Some(before) = std::mem::replace(&mut self.before, held) else { return };
        let difference = mean_difference(&before, &ended.first);
        if span.length() <= LONGEST_STRAY && is_much_nearer(&before, frame, difference) {
            let stray = Stray { number: ended.number, span, is_blank: false };
            self.interruptions.push(Interruption { stray, picture: ended.first, difference });
        }
    }

    /// An interruption that is no other shot of the film is a flash of light, or an effect.
    pub fn finish(mut self) -> Vec<Stray> {
        self.shot_ends.extend(self.run.iter().flat_map(|run| [run.first, run.last]));
        let is_a_shot = |found: &&Interruption| {
            self.shot_ends.iter().any(|end| is_much_nearer(&found.picture, end, found.difference))
        };
        self.interruptions.iter().filter(is_a_shot).map(|found| found.stray).collect()
    }
}
