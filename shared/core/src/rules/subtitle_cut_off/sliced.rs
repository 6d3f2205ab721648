//! Captions whose box is too low for them, so that it cuts the foot off their last line.
//!
//! One caption seldom shows it surely: a letter may be taken for its neighbour, and some words have no round ones. But
//! a renderer does it to caption after caption, so those around it bear witness.

use crate::align::Block;
use crate::align::roles::LEAST_CAPTIONS;
use crate::share::{NEARLY_ALL, SOME, share};
use crate::text::Line;
use crate::words::{is_latin, letters};

/// Captions on each side of one that are its witnesses.
const REACH: usize = 8;
/// The height of a line's letters over that of the line above. Whole lines are within a tenth of each other.
const SLICED_HEIGHT: f32 = 0.78;
/// The open rounds that a closed one outweighs. Slicing leaves no foot, and small serif type loses half of its feet.
const CLOSED_ROUND: i32 = 2;

/// For each caption, whether it is sliced.
pub(super) fn by_own_box(captions: &[Block]) -> Vec<bool> {
    let signs: Vec<i32> = captions.iter().map(signs_of_slicing).collect();
    let is_sliced = |at: usize| {
        let near = &signs[at.saturating_sub(REACH)..(at + REACH + 1).min(signs.len())];
        let sliced = near.iter().filter(|&&signs| signs > 0).count();
        let whole = near.iter().filter(|&&signs| signs < 0).count();
        let is_borne_out = sliced >= LEAST_CAPTIONS && sliced > whole;
        // One sign either way may be a slip.
        (is_borne_out && signs[at] >= -CLOSED_ROUND) || (whole == 0 && signs[at] > LEAST_CAPTIONS as i32)
    };
    (0..captions.len()).map(is_sliced).collect()
}

/// The signs that its last line is sliced, less the signs that it is whole.
fn signs_of_slicing(caption: &Block) -> i32 {
    let Some(last) = caption.lines.last() else { return 0 };
    let by_height = match caption.lines.first().and_then(|first| height_against(last, first)) {
        Some(height) if height <= SLICED_HEIGHT => 1,
        Some(height) if height >= NEARLY_ALL => -1,
        _ => 0,
    };
    last.appearance.open_rounds as i32 - CLOSED_ROUND * last.appearance.closed_rounds as i32 + by_height
}

/// `None` unless the two lines should be equally tall: both have tall letters, and in type of one size.
fn height_against(line: &Line, above: &Line) -> Option<f32> {
    let are_alike = has_tall_letters(line) && has_tall_letters(above) && line.has_letters_as_wide_as(above);
    if !are_alike || line.area.is_level_with(above.area) {
        return None;
    }
    Some(line.appearance.ink?.height as f32 / above.appearance.ink?.height.max(1) as f32)
}

/// Whether its letters are Latin, and some of them are tall.
fn has_tall_letters(line: &Line) -> bool {
    let read = letters(&line.reading.text);
    let is_tall = |letter: &char| letter.is_uppercase() || "bdfhkl".contains(*letter);
    let tall = line.reading.text.chars().filter(is_tall).count();
    line.reading.is_legible() && read.iter().copied().all(is_latin) && share(tall, read.len()) >= SOME
}
