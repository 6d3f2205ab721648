//! SigLIP2's byte-pair tokenizer.
//!
//! Its vocabulary is in order of merge priority, so the 580,000 listed merges need not be read. The general
//! `tokenizers` crate reads them all, which takes seconds at every start.

use serde::Deserialize;
use std::collections::HashMap;
use std::path::Path;

/// Tokens in every input, padding included.
pub(super) const LENGTH: usize = 64;
const PADDING: usize = 0;
const END: usize = 1;
/// More than can fit in [`LENGTH`] tokens of ordinary words; merging costs the square of this.
const MOST_CHARACTERS: usize = 500;

#[derive(Deserialize)]
pub(super) struct Tokenizer {
    vocab: HashMap<Box<str>, u32>,
}

impl Tokenizer {
    pub fn load(path: &Path) -> std::io::Result<Tokenizer> {
        #[derive(Deserialize)]
        struct File {
            model: Tokenizer,
        }
        Ok(serde_json::from_slice::<File>(&std::fs::read(path)?)?.model)
    }

    pub fn encode(&self, sentence: &str) -> [usize; LENGTH] {
        let words: Vec<String> = sentence.split_whitespace().map(str::to_lowercase).collect();
        let text: String = words.join("▁").chars().take(MOST_CHARACTERS).collect();
        let id = |piece: &str| self.vocab.get(piece).map(|&id| id as usize);
        let mut cuts: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        while let Some((_, cut)) =
            cuts.windows(3).zip(1..).filter_map(|(pair, cut)| Some((id(&text[pair[0]..pair[2]])?, cut))).min()
        {
            cuts.remove(cut);
        }
        let pieces = cuts.windows(2).map(|piece| &text[piece[0]..piece[1]]);
        let spelt_in_bytes = |piece: &str| piece.bytes().filter_map(|byte| id(&format!("<0x{byte:02X}>"))).collect();
        let ids = pieces.flat_map(|piece| id(piece).map_or_else(|| spelt_in_bytes(piece), |id| vec![id]));
        let mut ids = ids.take(LENGTH - 1).chain([END]);
        std::array::from_fn(|_| ids.next().unwrap_or(PADDING))
    }
}
