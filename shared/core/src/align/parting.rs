//! In what way a few heard words differ from the written ones, if that could be a fault.

use crate::share::MOST;
use crate::text::numbers::{Number, numbers, unmatched};
use crate::words::{PHRASE, SENTENCE, WORD, in_sentence_case, joined, letter_count, letters, share_within, words};

/// Latin letters of three short words.
const CLAUSE: usize = 9;
/// Latin letters. More that are not heard are other sentences, which need no trial of single words.
const LONGEST_DISPUTE: usize = 4 * SENTENCE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parting {
    /// `is_alone` if the words beside it were heard as they are written.
    OtherNumber { is_alone: bool },
    /// Three words or more, or a number, are written and not heard.
    Skipped,
    /// Words are heard and not written.
    Added,
}

impl Parting {
    /// With what the voice would have been heard to say, had it kept to the `written` words.
    pub(super) fn of(written: &str, heard: &str, language: &str) -> Option<(Parting, Vec<String>)> {
        let [written_letters, heard_letters] = [written, heard].map(|text| letter_count(&letters(text)));
        if letters(written) == letters(heard) && !written.contains(char::is_numeric)
            || written_letters.max(heard_letters) > LONGEST_DISPUTE
        {
            return None;
        }
        let [written_numbers, heard_numbers] = [written, heard].map(|text| numbers(text, language).unwrap_or_default());
        let (lost, new) = (unmatched(&written_numbers, &heard_numbers), unmatched(&heard_numbers, &written_numbers));
        let [written_rest, heard_rest] = [without(&written_numbers, written), without(&heard_numbers, heard)];
        let plain = in_sentence_case(written);
        if let ([first, ..], [.., last], [_, ..]) = (&new[..], &new[..], &lost[..])
            && written_rest.len().abs_diff(heard_rest.len()) <= PHRASE
        {
            let with = |number: &str| format!("{}{number}{}", &heard[..first.place.start], &heard[last.place.end..]);
            let as_written = written[lost[0].place.start..lost[lost.len() - 1].place.end].to_lowercase();
            let mut rivals =
                vec![with(&joined(lost.iter().map(|number| number.digits.as_str()))), with(&as_written), plain];
            rivals.dedup();
            let is_alone = written_rest.is_empty() || share_within(&written_rest, &heard_rest) >= MOST;
            return Some((Parting::OtherNumber { is_alone }, rivals));
        }
        // The same number may take many letters on one side, and few on the other.
        let spare = if lost.is_empty() {
            written_rest.len().saturating_sub(heard_rest.len())
        } else {
            written_letters.saturating_sub(heard_letters)
        };
        let loses_clause =
            spare >= CLAUSE && (spare >= CLAUSE + WORD || words(written).len() >= (words(heard).len() + 2).max(3));
        let loses_number = !lost.is_empty() && heard_letters <= written_rest.len() && heard_numbers.is_empty();
        // Digits and signs take many letters to say.
        let signs = written.matches(|sign: char| sign.is_numeric() || "%$€£&@/=+°".contains(sign)).count();
        match () {
            _ if loses_clause || loses_number => Some((Parting::Skipped, vec![plain])),
            _ if heard_rest.len() >= written_rest.len() + CLAUSE + signs * WORD => Some((Parting::Added, vec![plain])),
            _ => None,
        }
    }
}

/// The letters of `text` that are in none of its `numbers`.
fn without(numbers: &[Number], text: &str) -> Vec<char> {
    let is_outside = |at: usize| !numbers.iter().any(|number| number.place.contains(&at));
    letters(&text.char_indices().filter(|&(at, _)| is_outside(at)).map(|(_, letter)| letter).collect::<String>())
}
