//! Text that the voice reads out from a page, such as a comment card or words that are scattered over a slide. It
//! follows the voice as a caption does, but it is the picture.

use super::blocks::Block;
use crate::film::PictureTrack;

/// Whether most of `read_out` stands on slides, above where subtitles go, and among `other_text`.
pub(super) fn is_read_from_pages(read_out: &[&Block], other_text: &[&Block], picture: &PictureTrack) -> bool {
    let is_on_a_page = |block: &&&Block| {
        let is_at_foot = block.is_at_foot(picture.bounds);
        picture.is_slide_during(block.span) && !is_at_foot && other_text.iter().any(|other| stands_beside(other, block))
    };
    read_out.iter().filter(is_on_a_page).count() * 2 > read_out.len()
}

/// Captions keep a margin to all other text. The parts of a page are set a line or two apart.
fn stands_beside(other: &Block, block: &Block) -> bool {
    let reach = block.line_height() * 2;
    let is_near = block.area.grown(reach, reach).touches(other.area);
    is_near && block.span.share_in(other.span) >= 0.5 && other.is_legible() && other.weight() >= 3
}
