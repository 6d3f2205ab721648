//! Numbers in a text, with the marks that change what they mean: a sign, a decimal mark and a currency.

use super::differences::Difference;
use std::ops::Range;

pub const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
pub const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
const MARKS: [char; 2] = ['.', ','];
/// After a mark, so many digits may be thousands as well as decimals.
const GROUP: usize = 3;

struct Figure {
    /// In bytes, with its sign and its currency.
    place: Range<usize>,
    digits: String,
    /// The digits after its last mark.
    decimals: usize,
    currency: Option<char>,
    is_negative: bool,
}

/// The bytes of each run of digits, with the marks inside it.
pub(super) fn places(text: &str) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    let mut next = 0;
    while let Some(start) = text[next..].find(|character: char| character.is_ascii_digit()).map(|at| next + at) {
        let is_inside = |character: char| character.is_ascii_digit() || MARKS.contains(&character);
        let number = text[start..].split(|character| !is_inside(character)).next().unwrap_or_default();
        next = start + number.trim_end_matches(MARKS).len();
        places.push(start..next);
    }
    places
}

fn figures(text: &str) -> Vec<Figure> {
    let mut figures = Vec::new();
    for Range { start, end: next } in places(text) {
        let number = &text[start..next];
        let (before, after) = (text[..start].trim_end(), text[next..].trim_start());
        let place = match (before.strip_suffix(CURRENCIES), after.strip_prefix(CURRENCIES)) {
            (Some(rest), _) => rest.len()..next,
            (_, Some(rest)) => start..text.len() - rest.len(),
            _ => start..next,
        };
        // A dash that follows a word or a number is a hyphen, and one that opens a line may mark a speaker.
        let unsigned = text[..place.start].strip_suffix(MINUS_SIGNS).filter(|before| before.ends_with(' '));
        let place = unsigned.map_or(place.start, str::len)..place.end;
        figures.push(Figure {
            is_negative: unsigned.is_some(),
            digits: number.replace(MARKS, ""),
            decimals: number.rsplit_once(MARKS).map_or(0, |(_, decimals)| decimals.len()),
            currency: text[place.clone()].chars().find(|character| CURRENCIES.contains(character)),
            place,
        });
    }
    figures
}

/// The numbers that have the written digits, and mean another amount. A currency that was not read proves nothing.
pub(super) fn misdrawn(drawn: &str, written: &str) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (seen, meant) in figures(drawn).into_iter().zip(figures(written)) {
        let moves_mark = seen.decimals != meant.decimals && seen.decimals != GROUP && meant.decimals != GROUP;
        let changes_currency = seen.currency.zip(meant.currency).is_some_and(|(seen, meant)| seen != meant);
        let has_dash = |text: &str, figure: &Figure| text[..figure.place.start].trim_end().ends_with(MINUS_SIGNS);
        let changes_sign =
            seen.is_negative != meant.is_negative && !has_dash(drawn, &seen) && !has_dash(written, &meant);
        if seen.digits == meant.digits && (moves_mark || changes_currency || changes_sign) {
            let (drawn, written) = (drawn[seen.place.clone()].to_owned(), written[meant.place].to_owned());
            differences.push(Difference { drawn, written, place: seen.place, is_at_end: false });
        }
    }
    differences
}
