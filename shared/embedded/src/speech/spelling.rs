//! Between text and Whisper's tokens, which stand for bytes of UTF-8.

use crate::byte_pairs::Vocabulary;
use std::collections::HashMap;

/// Characters of one run that are merged together. No word is longer, and merging costs the square of it.
const LONGEST_RUN: usize = 60;

pub(super) struct Spelling {
    vocabulary: Vocabulary,
    /// By token.
    bytes: Vec<Vec<u8>>,
    /// The character that the vocabulary writes for each byte.
    signs: [char; 256],
}

#[derive(PartialEq)]
enum Class {
    Letter,
    Digit,
    Mark,
}

fn class_of(character: char) -> Class {
    match character {
        _ if character.is_alphabetic() => Class::Letter,
        _ if character.is_numeric() => Class::Digit,
        _ => Class::Mark,
    }
}

impl Spelling {
    pub fn new(vocabulary: Vocabulary) -> Spelling {
        // A printable byte stands for itself, and the others are numbered from 256.
        let mut spare = '\u{100}'..;
        let signs: [char; 256] = std::array::from_fn(|byte| match byte as u8 {
            own @ (b'!'..=b'~' | 0xa1..=0xac | 0xae..=0xff) => char::from(own),
            _ => spare.next().unwrap_or_default(),
        });
        let byte_of: HashMap<char, u8> = signs.into_iter().zip(0..=255).collect();
        let mut bytes = vec![Vec::new(); vocabulary.ids.len()];
        for (piece, &id) in &vocabulary.ids {
            if let Some(slot) = bytes.get_mut(id as usize) {
                *slot = piece.chars().filter_map(|sign| byte_of.get(&sign).copied()).collect();
            }
        }
        Spelling { vocabulary, bytes, signs }
    }

    pub fn bytes(&self, token: usize) -> &[u8] {
        self.bytes.get(token).map_or(&[], Vec::as_slice)
    }

    /// Each word has a space before it, as in Whisper's own transcripts.
    pub fn encode(&self, text: &str) -> Vec<usize> {
        let mut tokens = Vec::new();
        for word in text.split_whitespace() {
            let characters: Vec<char> = word.chars().collect();
            let mut run_text = String::from(" ");
            let runs = characters.chunk_by(|&a, &b| class_of(a) == class_of(b));
            for run in runs.flat_map(|run| run.chunks(LONGEST_RUN)) {
                run_text.extend(run);
                // The apostrophe of `it's` goes with what follows.
                if run_text != "'" {
                    tokens.extend(self.encode_run(&std::mem::take(&mut run_text)));
                }
            }
            tokens.extend(self.encode_run(&run_text));
        }
        tokens
    }

    fn encode_run(&self, run: &str) -> Vec<usize> {
        let spelt: String = run.bytes().map(|byte| self.signs[usize::from(byte)]).collect();
        self.vocabulary.pieces(&spelt).into_iter().filter_map(|piece| self.vocabulary.id(piece)).collect()
    }
}
