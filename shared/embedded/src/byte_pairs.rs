//! Byte-pair encoding for vocabularies that are in order of merge priority, as SigLIP2's and Whisper's are.
//!
//! The listed merges then need not be read. The general `tokenizers` crate reads all 580,000 of SigLIP2's, which
//! takes seconds at every start.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
pub(crate) struct Vocabulary {
    #[serde(rename = "vocab")]
    pub ids: FxHashMap<Box<str>, u32>,
}

impl Vocabulary {
    /// From a `tokenizer.json`.
    pub fn load(path: &Path) -> std::io::Result<Vocabulary> {
        #[derive(Deserialize)]
        struct File {
            model: Vocabulary,
        }
        Ok(serde_json::from_slice::<File>(&std::fs::read(path)?)?.model)
    }

    pub fn id(&self, piece: &str) -> Option<usize> {
        self.ids.get(piece).map(|&id| id as usize)
    }

    /// `text` cut into pieces. One of a single character may have no id. The cost is the square of its length.
    pub fn pieces<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut cuts: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        loop {
            let pairs = cuts.windows(3).zip(1..);
            let earliest_merge = pairs.filter_map(|(pair, cut)| Some((self.id(&text[pair[0]..pair[2]])?, cut))).min();
            let Some((_, cut)) = earliest_merge else { break };
            cuts.remove(cut);
        }
        cuts.windows(2).map(|piece| &text[piece[0]..piece[1]]).collect()
    }
}
