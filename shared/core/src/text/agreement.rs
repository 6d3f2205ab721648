//! Whether a subtitle as a whole has the script's words. Case, line breaks and punctuation do not count.

use crate::share::{MOST, NEARLY_ALL, share_of};
use crate::words::{is_latin, letters, likeness, share_within};

const BOXES: [char; 5] = ['□', '▯', '☐', '⬜', '\u{fffd}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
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

pub fn compare(seen: &str, cue: &str) -> Agreement {
    let (drawn, meant) = (letters(seen), letters(cue));
    let count = |text: &str, marks: &[char]| text.chars().filter(|c| marks.contains(c)).count();
    // OCR may take the outline that bridges a space for a hyphen or a dot.
    let is_break = |c: char| c.is_whitespace() || matches!(c, '-' | '.' | '·' | '_');
    let words = |text: &str| text.split(is_break).filter(|word| !letters(word).is_empty()).count();
    // Chinese needs no spaces, though it may have some around a number or a name.
    let is_unspaced =
        share_of(&meant, |&letter| is_latin(letter)) >= MOST && words(cue) >= 4 && words(seen) * 3 <= words(cue);
    match () {
        _ if count(seen, &BOXES) > count(cue, &BOXES) => Agreement::Boxes,
        _ if has_mojibake(seen, cue) => Agreement::Mojibake,
        _ if meant.is_empty() => Agreement::Same,
        _ if drawn.is_empty() => Agreement::Absent,
        // OCR drops a narrow space now and then, but never most of them.
        _ if likeness(&drawn, &meant) >= NEARLY_ALL && is_unspaced => Agreement::LostSpaces,
        // It misreads about one letter in a hundred, and another sentence shares about a third of them.
        _ if share_within(&meant, &drawn) >= MOST => Agreement::Same,
        _ if share_within(&drawn, &meant) >= MOST => Agreement::Part,
        _ => Agreement::OtherWords,
    }
}

/// What is wrong with a text whatever it was meant to say.
pub fn garbling(text: &str) -> Option<Agreement> {
    let characters: Vec<char> = text.chars().collect();
    // Portuguese has Ã, but only before a letter or at the end of a word.
    let is_garbled = |pair: &[char]| matches!(pair, ['Ã', '\u{a1}'..='\u{bf}'] | ['â', '€']);
    let mojibake = characters.windows(2).any(is_garbled).then_some(Agreement::Mojibake);
    mojibake.or((characters.iter().filter(|c| BOXES.contains(c)).count() >= 2).then_some(Agreement::Boxes))
}

/// Whether a highlight was seen on another word than `spoken`, which is empty where the script does not say.
pub fn is_highlight_off(highlighted: &str, spoken: &str) -> bool {
    let (lit, spoken) = (letters(highlighted), letters(spoken));
    // In `l'eau`, either part may be lit or timed alone.
    let is_part = |part: &[char], whole: &[char]| whole.ends_with(part) && whole.len() <= part.len() + 2;
    !lit.is_empty() && !spoken.is_empty() && !is_part(&lit, &spoken) && !is_part(&spoken, &lit)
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
            ("L’ÉTÉ ARRIVE\nDEMAIN À NICE", Agreement::Same),
            ("L'ete arrlve demain a Nice.", Agreement::Same),
            ("L'été-arrive-demain.à-Nice", Agreement::Same),
            ("", Agreement::Absent),
            ("arrive demain", Agreement::Part),
            ("Le chat dort encore", Agreement::OtherWords),
            ("L'□t□ arrive demain □ Nice", Agreement::Boxes),
            ("L'Ã©tÃ© arrive demain Ã  Nice", Agreement::Mojibake),
            ("L'étéarrivedemainàNice", Agreement::LostSpaces),
        ] {
            assert_eq!(compare(seen, "L'été arrive demain à Nice !"), expected, "{seen}");
        }
    }

    #[test]
    fn chinese_loses_nothing_with_its_spaces() {
        assert_eq!(compare("这家店在2020年卖了49个面包", "这家店在 2020 年卖了 49 个面包"), Agreement::Same);
    }
}
