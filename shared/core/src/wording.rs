//! Whether a subtitle, as it was seen, has the script's words. Case, line breaks and punctuation do not count.

use crate::observation::Sighting;
use crate::words::{letters, likeness, share_within};

/// Share of letters that agree. Readers misread about one letter in a hundred, and another sentence shares about 0.35.
const SAME_WORDS: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wording {
    Same,
    Absent,
    /// Some of the cue's words and nothing else: clipped, or shown a few at a time.
    Part,
    OtherWords,
    /// Boxes in place of glyphs that the font lacks.
    Boxes,
    /// UTF-8 read as Latin-1: `Ã©` for `é`.
    Mojibake,
    LostSpaces,
}

pub fn compare(seen: &Sighting, cue: &str) -> Wording {
    let (drawn, meant) = (letters(&seen.text), letters(cue));
    let count = |text: &str, marks: &[char]| text.chars().filter(|c| marks.contains(c)).count();
    let boxes = ['□', '▯', '☐', '⬜', '\u{fffd}'];
    let words = |text: &str| text.split_whitespace().filter(|word| !letters(word).is_empty()).count();
    match () {
        _ if count(&seen.text, &boxes) > count(cue, &boxes) => Wording::Boxes,
        _ if has_mojibake(&seen.text, cue) => Wording::Mojibake,
        _ if meant.is_empty() => Wording::Same,
        _ if drawn.is_empty() => Wording::Absent,
        // Readers drop a narrow space now and then, but never most of them.
        _ if likeness(&drawn, &meant) >= 0.9 && words(cue) >= 4 && words(&seen.text) * 3 <= words(cue) => {
            Wording::LostSpaces
        }
        _ if share_within(&meant, &drawn) >= 0.95 => Wording::Same,
        _ if drawn.len() < meant.len() && meant.len() - drawn.len() >= 2 && share_within(&drawn, &meant) >= 0.9 => {
            Wording::Part
        }
        _ if share_within(&meant, &drawn) >= SAME_WORDS => Wording::Same,
        _ if share_within(&drawn, &meant) >= SAME_WORDS => Wording::Part,
        _ => Wording::OtherWords,
    }
}

/// The first byte of an accented letter in UTF-8 is `Ã` or `Â` in Latin-1, and that of a curly quote gives `â€`.
fn has_mojibake(seen: &str, cue: &str) -> bool {
    let lower = cue.to_lowercase();
    let marks = [("Ã", 'ã'), ("Â", 'â'), ("â€", '€')];
    !cue.is_ascii() && marks.iter().any(|(mark, innocent)| seen.contains(mark) && !lower.contains(*innocent))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_difference_is_told_apart() {
        for (seen, expected) in [
            ("L’ÉTÉ ARRIVE\nDEMAIN À NICE", Wording::Same),
            ("L'ete arrlve demain a Nice.", Wording::Same),
            ("", Wording::Absent),
            ("arrive demain", Wording::Part),
            ("Le chat dort encore", Wording::OtherWords),
            ("L'□t□ arrive demain □ Nice", Wording::Boxes),
            ("L'Ã©tÃ© arrive demain Ã  Nice", Wording::Mojibake),
            ("L'étéarrivedemainàNice", Wording::LostSpaces),
        ] {
            assert_eq!(
                compare(&Sighting { text: seen.into(), ..Sighting::default() }, "L'été arrive demain à Nice !"),
                expected,
                "{seen}"
            );
        }
    }
}
