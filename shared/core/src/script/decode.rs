//! Text files as people save them: any common encoding, any line end.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The file's text, with `\n` for every line end and no byte-order mark.
pub fn decode_text(bytes: &[u8]) -> String {
    let (text, _, _) = guess_encoding(bytes).decode(bytes);
    // Files joined with `cat` keep a mark at each seam, and old DOS tools end a file with Ctrl-Z.
    text.trim_end_matches(['\u{1a}', '\0'])
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{feff}', "")
}

/// A byte-order mark overrules this guess inside `decode`.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let opening = &bytes[..bytes.len().min(512)];
    let zeros = |parity: usize| opening.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    // Times and numbers are ASCII, so UTF-16 without a mark has a zero in a great many of its pairs.
    let (even, odd) = (zeros(0), zeros(1));
    if even.max(odd) * 6 > opening.len() && even.min(odd) * 4 < even.max(odd) {
        return if odd > even { UTF_16LE } else { UTF_16BE };
    }
    match std::str::from_utf8(bytes) {
        Ok(_) => UTF_8,
        // Cut short inside its last character.
        Err(error) if error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii() => UTF_8,
        Err(_) => {
            let mut detector = chardetng::EncodingDetector::new();
            detector.feed(bytes, true);
            detector.guess(None, false)
        }
    }
}
