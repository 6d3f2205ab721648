//! Figures that a few odd values do not move.

/// The value that `percent` of the others lie below. `None` if there are no values.
pub fn percentile<T: Ord + Copy>(values: impl IntoIterator<Item = T>, percent: usize) -> Option<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    let at = (values.len() * percent / 100).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable(at).1)
}

/// The same for the levels of many pixels, which are quicker to count than to sort.
pub fn level_percentile(levels: impl Iterator<Item = u8>, percent: usize) -> Option<u8> {
    let mut counts = [0_u32; 256];
    levels.for_each(|level| counts[usize::from(level)] += 1);
    let count = counts.iter().sum::<u32>() as usize;
    let (at, mut below) = ((count * percent / 100).min(count.checked_sub(1)?), 0);
    (0..=u8::MAX).find(|&level| {
        below += counts[usize::from(level)] as usize;
        below > at
    })
}

pub fn median<T: Ord + Copy>(values: impl IntoIterator<Item = T>) -> Option<T> {
    percentile(values, 50)
}

#[test]
fn counting_levels_gives_what_sorting_them_does() {
    for (count, percent) in (0..300).flat_map(|count| [0, 50, 92, 100].map(|percent| (count, percent))) {
        let levels = || (0..count).map(|at: usize| (at * at * 7 + count) as u8);
        assert_eq!(level_percentile(levels(), percent), percentile(levels(), percent));
    }
}
