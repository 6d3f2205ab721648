//! Lettering that comes and goes. It is told from moving footage by being sharp and, while it lasts, still.

use crate::picture::grey::Grey;
use crate::picture::rect::Rect;

/// Levels between neighbouring pixels of a sketch at the edge of a legible stroke.
const SHARP: u8 = 32;
/// Levels by which a still pixel may flicker after lossy compression.
const STILL: u8 = 8;
/// A two-letter word has more sharp pixels than this; a moving cursor or a stray match has fewer.
const LEAST_PIXELS: usize = 28;
const LEAST_PIXELS_IN_ROW: usize = 3;

#[derive(Default)]
pub(super) struct Change {
    pub appeared: Option<Rect>,
    pub vanished: Option<Rect>,
}

/// What changed between the second and the third of four consecutive sketches.
pub(super) fn change([earlier, before, now, next]: [&Grey; 4]) -> Change {
    if before.pixels == now.pixels {
        return Change::default();
    }
    // Leaving is arriving with time reversed.
    let appeared = arrival([earlier, before, now, next]);
    let vanished = arrival([next, now, before, earlier]);
    Change { appeared, vanished }
}

/// The box of the sharp pixels that came to rest in `now`. Looking two sketches back catches a fade-in.
fn arrival([earlier, before, now, next]: [&Grey; 4]) -> Option<Rect> {
    let (width, count) = (now.width, now.pixels.len() - 1);
    let mut marks = vec![0u8; count + 1];
    let [earlier, before, here, later] = [earlier, before, now, next].map(|sketch| &sketch.pixels[..count]);
    let (right, later_right) = (&now.pixels[1..=count], &next.pixels[1..=count]);
    for (at, mark) in marks[..count].iter_mut().enumerate() {
        let level = here[at];
        let sharp = level.abs_diff(right[at]) >= SHARP;
        let still = (level.abs_diff(later[at]) <= STILL) & (right[at].abs_diff(later_right[at]) <= STILL);
        let moved = level.abs_diff(before[at]);
        let new = (moved > STILL) & (moved.max(level.abs_diff(earlier[at])) >= SHARP);
        *mark = u8::from(sharp & still & new);
    }
    let in_rows: Vec<usize> =
        marks.chunks_exact(width).map(|row| row.iter().map(|&m| u16::from(m)).sum::<u16>().into()).collect();
    let rows = heaviest_run(&in_rows, LEAST_PIXELS_IN_ROW, now.width.max(now.height) / 50)?;
    let mut in_columns = vec![0usize; width];
    for row in marks.chunks_exact(width).take(rows.end).skip(rows.start) {
        in_columns.iter_mut().zip(row).for_each(|(sum, &mark)| *sum += usize::from(mark));
    }
    let columns = heaviest_run(&in_columns, 1, width / 8)?;
    let is_line = rows.len() >= 3 && rows.len() * 3 <= now.height;
    is_line.then(|| {
        Rect::from_edges(columns.start as i32 - 1, rows.start as i32 - 1, columns.end as i32 + 2, rows.end as i32 + 1)
    })
}

/// Of the runs of counts that reach `least`, with gaps of up to `gap`, the one with the largest sum.
fn heaviest_run(counts: &[usize], least: usize, gap: usize) -> Option<std::ops::Range<usize>> {
    let mut runs: Vec<(usize, std::ops::Range<usize>)> = Vec::new();
    for (at, &count) in counts.iter().enumerate().filter(|(_, count)| **count >= least) {
        match runs.last_mut() {
            Some((sum, run)) if at - run.end <= gap => (*sum, run.end) = (*sum + count, at + 1),
            _ => runs.push((count, at..at + 1)),
        }
    }
    runs.into_iter().filter(|(sum, _)| *sum >= LEAST_PIXELS).max_by_key(|(sum, _)| *sum).map(|(_, run)| run)
}
