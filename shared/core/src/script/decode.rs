//! Text files as people save them: any common encoding, any line end.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub struct Decoded {
    /// With `\n` for every line end, and no byte-order mark.
    pub text: String,
    /// Names the encoding if it is not Unicode, since it is then a guess.
    pub warning: Option<String>,
}

pub fn decode_text(bytes: &[u8]) -> Decoded {
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, false);
    // A byte-order mark overrules the guess.
    let (text, encoding, _) = unmarked_utf16(bytes).unwrap_or(detector.guess(None, true)).decode(bytes);
    // Files joined with `cat` keep a mark at each seam, and old DOS tools end a file with Ctrl-Z.
    let text = text
        .trim_end_matches(['\u{1a}', '\0'])
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{feff}', "");
    let warning = (![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)).then(|| {
        format!("it is not Unicode, and was read as {}; if any letter is wrong, save it as UTF-8", encoding.name())
    });
    Decoded { text, warning }
}

/// The detector does not know UTF-16. Scripts open with an ASCII character, which has one zero byte there.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}
