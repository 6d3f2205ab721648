//! Whether a layer of text is the film's captions, and how surely. It is decided for the layer, and not line by line.

use super::Guess;
use super::blocks::Block;
use crate::align::matching::{Index, Token, matches, total_weight};
use crate::align::tracks::Tracks;
use crate::film::PictureTrack;
use crate::statistics::{median, share};
use crate::time::Time;

/// Of what [`share_followed`] gives. On slides, captions measured 0.9 or more, and titles that echo the voice under 0.4.
const WORD_FOR_WORD: f32 = 0.7;
/// The same. Text that has so little to do with what is said is no caption at all.
const UNRELATED: f32 = 0.25;

/// Subtitles stand over a picture, or at the foot of a slide. Anywhere else on a slide, text is the slide's own unless
/// it follows the script or the voice word for word.
pub(super) fn is_captions(layer: &[&Block], tracks: &Tracks, tellings: [&Index; 2]) -> Guess<bool> {
    let picture = &tracks.picture;
    let is_placed = |block: &&&Block| block.is_at_foot(picture.bounds) || !picture.is_slide_during(block.span);
    let placed: Time = layer.iter().filter(is_placed).map(|block| block.span.length()).sum();
    if placed * 2 > layer.iter().map(|block| block.span.length()).sum() {
        return Guess { answer: true, is_sure: true };
    }
    let said = tellings.into_iter().filter(|telling| !telling.tokens.is_empty());
    match said.map(|telling| share_followed(layer, telling)).reduce(f32::max) {
        Some(followed) if followed < UNRELATED => Guess { answer: false, is_sure: true },
        followed => Guess { answer: true, is_sure: followed >= Some(WORD_FOR_WORD) },
    }
}

/// The letters that the layer shares with what is said, over those of the layer or of what is said meanwhile, whichever
/// has more. It takes no account of time, since captions that are out of step are captions still.
fn share_followed(layer: &[&Block], telling: &Index) -> f32 {
    let drawn: Vec<Token> =
        layer.iter().enumerate().flat_map(|(at, block)| Token::spread(&block.text, block.span, at)).collect();
    let mut found = matches(&drawn, telling);
    found.retain(|found| found.is_firm);
    let Some((first, last)) = found.first().zip(found.last()) else { return 0.0 };
    let said_meanwhile = total_weight(&telling.tokens[first.other..=last.other]);
    share(total_weight(found.iter().map(|found| &drawn[found.own])), total_weight(&drawn).max(said_meanwhile))
}

/// For each block of a layer, whether it is up among a slide's own text while most of the layer is at the foot. Such a
/// heading gets into the layer by saying what is said.
pub(super) fn out_of_place(layer: &[&Block], picture: &PictureTrack) -> Vec<bool> {
    let is_layer_at_foot = median(layer.iter().map(|block| block.is_at_foot(picture.bounds))) == Some(true);
    let is_up_a_slide = |block: &Block| picture.is_slide_during(block.span) && !block.is_at_foot(picture.bounds);
    layer.iter().map(|block| is_layer_at_foot && is_up_a_slide(block)).collect()
}
