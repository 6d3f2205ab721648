//! SigLIP2's tokenizer.

use crate::byte_pairs::Vocabulary;

/// Tokens in every input, padding included.
pub(super) const LENGTH: usize = 64;
const PADDING: usize = 0;
const END: usize = 1;
/// More than can fit in [`LENGTH`] tokens of ordinary words.
const MOST_CHARACTERS: usize = 500;

pub(super) fn encode(vocabulary: &Vocabulary, sentence: &str) -> [usize; LENGTH] {
    let words: Vec<String> = sentence.split_whitespace().map(str::to_lowercase).collect();
    let text: String = words.join("▁").chars().take(MOST_CHARACTERS).collect();
    let spelt_in_bytes =
        |piece: &str| piece.bytes().filter_map(|byte| vocabulary.id(&format!("<0x{byte:02X}>"))).collect();
    let pieces = vocabulary.pieces(&text).into_iter();
    let ids = pieces.flat_map(|piece| vocabulary.id(piece).map_or_else(|| spelt_in_bytes(piece), |id| vec![id]));
    let mut ids = ids.take(LENGTH - 1).chain([END]);
    std::array::from_fn(|_| ids.next().unwrap_or(PADDING))
}
