//! How much detail a picture has, whatever its size in pixels.

use super::rect::Rect;
use super::yuv::Yuv;

/// Pixels of the shorter side at which it is measured. A larger frame is reduced, which also takes out its noise.
const SIDE: usize = 360;
/// The fewest lines that can be told. Across one of them, even a blurred edge has made its whole step.
const FEWEST_LINES: usize = 20;
/// Levels. A picture with no such step, such as a sky, has no edge to go by.
const LEAST_STEP: usize = 60;
/// One step in this many is among the steepest. A small subject in focus has more than that.
const STEEPEST: usize = 500;

/// How many of its sharpest edges would fit across the frame's shorter side: about the lines of its source. `text` is
/// left out. `None` for a picture with no strong edge, or with next to nothing but text.
pub fn lines_of_detail(frame: &Yuv, text: &[Rect]) -> Option<u32> {
    let factor = (frame.width.min(frame.height) / SIDE).max(1);
    let reduced = frame.reduced(frame.bounds(), factor);
    let side = reduced.width.min(reduced.height);
    let reach = (side / FEWEST_LINES) as i32;
    // A plate or an outline is as sharp as its letters, and lies around them.
    let around = |area: &Rect| area.grown(area.height, area.height).scaled(1.0 / factor as f32).grown(reach, reach);
    let text: Vec<Rect> = text.iter().map(around).collect();
    let is_left_out = |x: i32, y: i32| !reduced.bounds().contains(x, y) || text.iter().any(|area| area.contains(x, y));
    let (mut near, mut far) = ([0; 256], [0; 256]);
    for y in 0..reduced.height as i32 {
        for x in (0..reduced.width as i32).filter(|&x| !is_left_out(x, y)) {
            let level = reduced.level(x, y);
            for (counts, by) in [(&mut near, 1), (&mut far, reach)] {
                // An edge that only the long step reaches would count as a blurred one.
                if is_left_out(x + by, y) || is_left_out(x, y + by) {
                    continue;
                }
                let step = level.abs_diff(reduced.level(x + by, y)).max(level.abs_diff(reduced.level(x, y + by)));
                counts[usize::from(step)] += 1;
            }
        }
    }
    let is_enough = far.iter().sum::<usize>() >= STEEPEST;
    let (near, far) = (steepest(&near), steepest(&far));
    (is_enough && far >= LEAST_STEP).then(|| (side * near / far) as u32)
}

/// `counts` has the number of steps of each size.
fn steepest(counts: &[usize; 256]) -> usize {
    let few = counts.iter().sum::<usize>() / STEEPEST;
    (0..256).rfind(|&step| counts[step..].iter().sum::<usize>() > few).unwrap_or(0)
}

#[test]
fn a_picture_has_the_detail_of_its_sharpest_part_outside_its_text() {
    let wave = |x: usize, period: f32| (128.0 + 80.0 * (x as f32 / period * std::f32::consts::TAU).sin()) as u8;
    let corner = Rect { x: 0, y: 0, width: 200, height: 60 };
    let frame = |sharp: Rect| {
        Yuv::from_fn(640, 360, |x, y| [wave(x, if sharp.contains(x as i32, y as i32) { 5.0 } else { 50.0 }), 128, 128])
    };
    assert!(lines_of_detail(&frame(Rect::default()), &[]).is_some_and(|lines| lines < 40));
    assert!(lines_of_detail(&frame(corner), &[]) > Some(150));
    let larger = Yuv::from_fn(1244, 700, |x, _| [wave(x, 97.0), 128, 128]);
    assert!(lines_of_detail(&larger, &[]).is_some_and(|lines| lines < 30), "the same picture at another size");
    assert!(lines_of_detail(&frame(corner), &[corner]).is_some_and(|lines| lines < 40));
    assert_eq!(lines_of_detail(&Yuv::from_fn(640, 360, |_, y| [100 + (y / 8) as u8, 128, 128]), &[]), None);
}

#[test]
fn a_sharp_edge_beside_text_or_the_frames_foot_is_not_taken_for_a_blurred_one() {
    let line = Rect { x: 200, y: 170, width: 240, height: 20 };
    let plate = line.grown(30, 30);
    let frame = Yuv::from_fn(640, 360, |x, y| [if plate.contains(x as i32, y as i32) { 220 } else { 30 }, 128, 128]);
    assert_eq!(lines_of_detail(&frame, &[line]), None);
    let barred = Yuv::from_fn(640, 360, |_, y| [if y < 350 { 220 } else { 30 }, 128, 128]);
    assert!(lines_of_detail(&barred, &[]) > Some(150));
}
