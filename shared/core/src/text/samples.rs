//! Several frames of one line, and their median. Footage that moves behind the letters, a highlight that passes over
//! them and the noise of compression all drop out of it.

use crate::picture::rect::Rect;
use crate::picture::yuv::Yuv;

/// Frames that the median is taken of.
const MOST_FRAMES: usize = 5;

pub(super) struct Samples {
    /// The part of the frame that is kept: the line, and enough ground to tell its letters from what runs past them.
    pub area: Rect,
    /// Evenly spread over the frames so far.
    crops: Vec<Yuv>,
    frames_seen: usize,
    stride: usize,
}

impl Samples {
    pub fn around(line: Rect, frame: &Yuv) -> Samples {
        let wanted = line.grown(line.height / 2, line.height / 4).intersection(frame.bounds());
        // Tints are stored for two pixels each way, so a crop's edges are even, as the frame's are.
        let even = |edge: i32| edge & !1;
        let area =
            Rect::from_edges(even(wanted.x), even(wanted.y), even(wanted.right() + 1), even(wanted.bottom() + 1));
        Samples { area, crops: Vec::new(), frames_seen: 0, stride: 1 }
    }

    pub fn see(&mut self, frame: &Yuv) {
        if self.frames_seen.is_multiple_of(self.stride) {
            self.crops.push(frame.reduced(self.area, 1));
        }
        self.frames_seen += 1;
        if self.crops.len() == 2 * MOST_FRAMES {
            self.crops = std::mem::take(&mut self.crops).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
    }

    /// Of the middle frames, since a line may fade or pop at either end.
    pub fn median(&self) -> Option<Yuv> {
        let middle = &self.crops[self.crops.len().saturating_sub(MOST_FRAMES).div_ceil(2)..];
        let middle = &middle[..middle.len().min(MOST_FRAMES)];
        let first = middle.first()?;
        let median_at = |at: usize| {
            let mut levels = [u8::MAX; MOST_FRAMES];
            levels.iter_mut().zip(middle).for_each(|(level, crop)| *level = crop.planes[at]);
            levels.sort_unstable();
            levels[(middle.len() - 1) / 2].midpoint(levels[middle.len() / 2])
        };
        Some(Yuv { planes: (0..first.planes.len()).map(median_at).collect(), ..*first })
    }
}

#[test]
fn what_passes_behind_a_line_or_fades_it_is_not_in_its_median() {
    let frame = |tick: usize| {
        let level = |x: usize| match x {
            _ if tick < 3 => 40,
            20..24 => 235,
            _ if x == tick => 200,
            _ => 16,
        };
        Yuv::from_fn(64, 32, |x, _| [level(x), 128, 128])
    };
    let mut samples = Samples::around(Rect { x: 9, y: 9, width: 40, height: 11 }, &frame(0));
    (0..60).for_each(|tick| samples.see(&frame(tick)));
    assert!(samples.crops.len() < 2 * MOST_FRAMES);
    assert_eq!(samples.median().unwrap().planes, frame(1000).reduced(samples.area, 1).planes);
}
