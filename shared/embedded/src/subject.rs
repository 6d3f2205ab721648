//! What is left of a frame for the image-text model: no lettering, and no bars.

use frameaudit_core::picture::grey::{Grey, sketch_factor};
use frameaudit_core::picture::rect::Rect;
use frameaudit_engine::picture::{self, Picture};

/// The model reads, so a subtitle left in would make any picture fit its sentence.
pub(crate) fn isolate(mut frame: Picture, lettering: &[Rect]) -> Picture {
    for area in lettering {
        // A box behind a line is a little larger than its letters. A block of lines has no more margin than one.
        let margin = area.height.min(frame.height().min(frame.width()) as i32 / 10);
        picture::paint_out(&mut frame, area.grown(margin / 4, margin / 6));
    }
    picture::crop(&frame, inside_bars(&frame))
}

/// Without the black or blurred bars around a picture of another shape. Only equal bars on both sides count,
/// so a sky is kept.
fn inside_bars(frame: &Picture) -> Rect {
    let luma = picture::luma(frame);
    let sketch = Grey::sketch(&luma.pixels, luma.width, luma.height);
    let (mut rows, mut columns) = (vec![0u32; sketch.height], vec![0u32; sketch.width]);
    for (y, row) in rows.iter_mut().enumerate() {
        for (x, run) in sketch.row(y).windows(3).enumerate() {
            // Curvature, which a blur has none of; two levels are noise.
            let detail = (u32::from(run[0]) + u32::from(run[2])).abs_diff(2 * u32::from(run[1])).saturating_sub(2);
            *row += detail;
            columns[x + 1] += detail;
        }
    }
    let factor = sketch_factor(luma.width, luma.height);
    picture::bounds(frame).grown(-((bar(&columns) * factor) as i32), -((bar(&rows) * factor) as i32))
}

fn bar(details: &[u32]) -> usize {
    let mean = details.iter().sum::<u32>() / details.len().max(1) as u32;
    let is_bar = |detail: &&u32| **detail * 4 < mean;
    details
        .iter()
        .take_while(is_bar)
        .count()
        .min(details.iter().rev().take_while(is_bar).count())
        .min(details.len() * 35 / 100)
}
