//! Captions that translate the voice, that nobody speaks, or that are in an alphabet which the OCR lacks. They are the
//! text that is replaced by other text in one place, at the pace of speech.

use super::blocks::Block;
use super::layers::{LEAST_CAPTIONS, SLOWEST_LETTER, has_a_captions_form, one_at_a_time, sample_of, share_a_place};
use super::support::Candidate;
use crate::align::tracks::Tracks;
use crate::share::{HALF, NEARLY_ALL, SOME, share, share_of};
use crate::time::{SECOND, Time};
use crate::words::WORD;

/// By their places among `candidates`, in order. Empty if there are none.
pub(super) fn layer_by_form(candidates: &[Candidate], tracks: &Tracks) -> Vec<usize> {
    let block = |at: usize| &candidates[at].block;
    let writing: Vec<usize> = (0..candidates.len()).filter(|&at| has_a_captions_form(block(at))).collect();
    let layer_of = |seed: usize| {
        let alike = writing.iter().copied().filter(|&at| share_a_place(block(seed), block(at)));
        one_at_a_time(alike.collect(), candidates, |at| block(at).letter_count())
    };
    let layers = sample_of(&writing).map(layer_of).filter(|layer| reads_as_captions(layer, candidates, tracks));
    layers.max_by_key(|layer| layer.iter().map(|&at| block(at).letter_count()).sum::<usize>()).unwrap_or_default()
}

fn reads_as_captions(layer: &[usize], candidates: &[Candidate], tracks: &Tracks) -> bool {
    let blocks: Vec<&Block> = layer.iter().map(|&at| &candidates[at].block).collect();
    let changes = blocks.windows(2).filter(|pair| pair[0].differs_from(pair[1])).count();
    let is_at_pace = |block: &&Block| block.span.length() <= SLOWEST_LETTER * block.letter_count() as i64;
    let shown: Time = blocks.iter().map(|block| block.span.length()).sum();
    changes + 1 >= LEAST_CAPTIONS
        && share_of(&blocks, is_at_pace) >= HALF
        && share(shown, tracks.picture.end) >= SOME
        && (is_steady_stream(layer, candidates) || is_most_of_the_text(&blocks, candidates, tracks))
}

/// Text that is replaced along with the text around it is a slide's own.
fn is_steady_stream(layer: &[usize], candidates: &[Candidate]) -> bool {
    let are_companions = |a: &Block, b: &Block| {
        b.is_legible() && a.span.start.distance(b.span.start).max(a.span.end.distance(b.span.end)) < SECOND / 2
    };
    let has_companion = |&at: &usize| {
        let mut near = (at.saturating_sub(8)..(at + 9).min(candidates.len())).filter(|&other| other != at);
        near.any(|other| are_companions(&candidates[at].block, &candidates[other].block))
    };
    layer.len() >= 2 * LEAST_CAPTIONS && share_of(layer, has_companion) <= SOME
}

fn is_most_of_the_text(layer: &[&Block], candidates: &[Candidate], tracks: &Tracks) -> bool {
    let presence = |block: &Block| block.span.length() * block.letter_count() as i64;
    // A watermark or a title that stands through the film says nothing of what else is on screen.
    let passes =
        |block: &&Block| block.letter_count() >= WORD && share(block.span.length(), tracks.picture.end) < NEARLY_ALL;
    let all: Time = candidates.iter().map(|other| &other.block).filter(passes).map(presence).sum();
    let is_on_slides = share_of(layer, |block| tracks.picture.is_slide_during(block.span)) > HALF;
    // Footage may have two layers of captions, and a few signs.
    share(layer.iter().copied().map(presence).sum(), all) > if is_on_slides { HALF } else { SOME }
}
