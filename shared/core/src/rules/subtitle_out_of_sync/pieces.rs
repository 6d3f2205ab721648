//! Cuts a film's subtitles into stretches that each have one offset.

use crate::statistics::median;
use crate::time::Time;
use std::ops::Range;

/// The cut with the least sum of each offset's distance from its stretch's, plus `penalty` for each change.
pub(super) fn of(offsets: &[Time], penalty: Time) -> Vec<Range<usize>> {
    // A stretch's best offset is a median, so one of its own. Rounding to ticks keeps the choices few.
    let mut levels: Vec<Time> = offsets.iter().map(|&offset| offset / 100 * 100).collect();
    levels.sort_unstable();
    levels.dedup();
    // For each level, the least cost so far of a cut that ends on it, and where its last stretch begins.
    let mut paths = vec![(Time::ZERO, 0); levels.len()];
    let mut last_starts = Vec::new();
    let mut least = Time::ZERO;
    for (at, &offset) in offsets.iter().enumerate() {
        for (path, &level) in paths.iter_mut().zip(&levels) {
            *path = (*path).min((least + penalty, at));
            path.0 = path.0 + offset.distance(level);
        }
        let (cost, start) = paths.iter().copied().min().unwrap_or_default();
        least = cost;
        last_starts.push(start);
    }
    let ending_at = |end: usize| Some(last_starts[end.checked_sub(1)?]..end);
    let mut pieces: Vec<_> = std::iter::successors(ending_at(offsets.len()), |piece| ending_at(piece.start)).collect();
    pieces.reverse();
    pieces
}

/// The median, and of two middle values the one that is less far off.
pub(super) fn level(offsets: impl Iterator<Item = Time> + Clone) -> Time {
    let upper = median(offsets.clone()).unwrap_or_default();
    let lower = median(offsets.map(std::cmp::Reverse)).unwrap_or_default().0;
    Time::ZERO.clamp(lower, upper)
}

#[test]
fn noise_is_one_stretch_and_a_jump_or_a_drift_is_several() {
    let cut = |millis: &[i64]| {
        of(&millis.iter().map(|&ms| Time::from_millis(ms)).collect::<Vec<_>>(), Time::from_millis(450))
    };
    assert_eq!(cut(&[40, -120, 700, 90, -60, 150]).len(), 1);
    assert_eq!(cut(&[40, -120, 1100, 90, -60]), [0..2, 2..3, 3..5]);
    assert_eq!(cut(&[0, 100, 0, -1500, -1400, -3000, -3100]), [0..3, 3..5, 5..7]);
    assert!(cut(&[]).is_empty());
}
