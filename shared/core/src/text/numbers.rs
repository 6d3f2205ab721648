//! The numbers in a text, however they are written: "49", "forty-nine" and "quarante-neuf" are one.

use crate::words::{letters, word_places};
use std::borrow::Cow;
use std::ops::Range;

/// Numbers in a row that may be one, as in "1 500 000" or "nineteen ninety eight".
const LONGEST_RUN: usize = 4;
/// A voice may say these where a text has ",5".
const HALVES: [&str; 6] = ["half", "demi", "demie", "halb", "medio", "media"];
const SCALES: [(&str, f64); 7] =
    [("k", 1e3), ("m", 1e6), ("mio", 1e6), ("b", 1e9), ("bn", 1e9), ("md", 1e9), ("mrd", 1e9)];

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// In bytes.
    pub place: Range<usize>,
    pub digits: String,
    /// All that it may mean, such as 1500 and 1.5 for "1,500".
    values: Vec<f64>,
}

/// A word, for text2num.
struct Word<'a>(&'a str);

impl text2num::Token for Word<'_> {
    fn text(&self) -> Cow<'_, str> {
        self.0.trim_matches(|mark: char| !mark.is_alphanumeric()).into()
    }

    fn text_lowercase(&self) -> Cow<'_, str> {
        self.text().to_lowercase().into()
    }

    fn nt_separated(&self, previous: &Self) -> bool {
        !previous.0.ends_with(char::is_alphanumeric)
    }
}

/// In order. `None` for a language, such as `ja`, whose words for numbers are not known.
pub fn numbers(text: &str, language: &str) -> Option<Vec<Number>> {
    let mut numbers = in_words(text, language)?;
    numbers.extend(in_digits(text));
    numbers.sort_by_key(|number| number.place.start);
    Some(numbers)
}

fn in_words(text: &str, language: &str) -> Option<Vec<Number>> {
    let (places, interpreter) = (word_places(text), text2num::get_interpreter_for(language)?);
    let words = places.iter().map(|place| Word(&text[place.clone()]));
    let number = |words: Range<usize>, digits: String, value: f64| {
        let spelt = text[..places[words.end - 1].end].trim_end_matches(|mark: char| !mark.is_alphanumeric());
        Number { place: places[words.start].start..spelt.len(), digits, values: vec![value] }
    };
    let found = text2num::find_numbers(words, &interpreter, 0.0).into_iter();
    // In the other languages, the word for 1 is the indefinite article.
    let found = found.filter(|found| found.value != 1.0 || found.is_ordinal || language == "en");
    let mut numbers: Vec<Number> = found.map(|found| number(found.start..found.end, found.text, found.value)).collect();
    let is_half = |&at: &usize| HALVES.contains(&String::from_iter(letters(&text[places[at].clone()])).as_str());
    numbers.extend((0..places.len()).filter(is_half).map(|at| number(at..at + 1, "0.5".into(), 0.5)));
    Some(numbers)
}

fn in_digits(text: &str) -> Vec<Number> {
    let mut numbers = Vec::new();
    // The digits of "mp3" and "&#39;" are no amount. Those of "15h30" are.
    let joins = |sign: char| (sign.is_alphabetic() && sign != 'h') || matches!(sign, '#' | '×');
    let is_apart = |place: &Range<usize>| !text[..place.start].ends_with(joins);
    for place in super::figures::places(text).into_iter().filter(is_apart) {
        let digits = &text[place.clone()];
        let groups: Vec<&str> = digits.split(['.', ',']).collect();
        let are_thousands = groups[1..].iter().all(|group| group.len() == 3);
        let whole = are_thousands.then(|| groups.concat());
        let decimal = digits.rsplit_once(['.', ',']).map(|(units, decimals)| {
            let units = units.replace(['.', ','], "");
            format!("{units}.{decimals}")
        });
        let is_date_or_version = groups.len() > 2 && groups[1].len() != 3;
        if is_date_or_version {
            let mut start = place.start;
            for group in groups {
                let values = group.parse().into_iter().collect();
                numbers.push(Number { place: start..start + group.len(), digits: group.into(), values });
                start += group.len() + 1;
            }
            continue;
        }
        let plain: Vec<f64> = whole.into_iter().chain(decimal).filter_map(|value| value.parse().ok()).collect();
        let values = plain.iter().flat_map(|&value| meanings(value, &text[place.end..])).collect();
        numbers.push(Number { place, digits: digits.into(), values });
    }
    numbers
}

/// Of a number that is followed by `rest`: "2k" is also 2000, and the 15 of "15:30" also 3.
fn meanings(value: f64, rest: &str) -> Vec<f64> {
    let unit = rest.trim_start().split(|mark: char| !mark.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    let scaled = SCALES.iter().filter(|(name, _)| *name == unit).map(|(_, scale)| value * scale);
    let is_hour = rest.starts_with(':') || ["h", "heures", "uhr", "horas"].contains(&unit.as_str());
    scaled.chain([value]).chain((is_hour && value > 12.0).then_some(value - 12.0)).collect()
}

/// What numbers in a row may mean together: "40 y 9", "1.5 million", "19 98", "10 000", "4 dollars 5" or "2 point 5".
fn values_of(run: &[Number]) -> Vec<f64> {
    let Some((last, rest @ [_, ..])) = run.split_last() else { return run[0].values.clone() };
    let shift = 10f64.powi(last.digits.len() as i32);
    let joined = |a: f64, b: f64| [a + b, a * b, a * shift + b, a * 100.0 + b, a + b / 100.0, a + b / shift];
    let firsts = values_of(rest).into_iter();
    firsts.flat_map(|first| last.values.iter().flat_map(move |&second| joined(first, second))).collect()
}

/// Those of `own` that `others` do not have, alone or together with their neighbours.
pub fn unmatched<'a>(own: &'a [Number], others: &[Number]) -> Vec<&'a Number> {
    let runs = |count: usize| {
        (0..count).flat_map(move |start| (start + 1..=count.min(start + LONGEST_RUN)).map(move |end| start..end))
    };
    let known: Vec<f64> = runs(others.len()).flat_map(|run| values_of(&others[run])).collect();
    let is_known =
        |value: &f64| known.iter().any(|other| (other - value).abs() <= value.abs() * f64::from(f32::EPSILON));
    let matched: Vec<Range<usize>> =
        runs(own.len()).filter(|run| values_of(&own[run.clone()]).iter().any(is_known)).collect();
    (0..own.len()).filter(|at| !matched.iter().any(|run| run.contains(at))).map(|at| &own[at]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each has a number that the other lacks.
    fn differ(language: &str, one: &str, other: &str) -> bool {
        let [one, other] = [one, other].map(|text| numbers(text, language).unwrap());
        !unmatched(&one, &other).is_empty() && !unmatched(&other, &one).is_empty()
    }

    #[test]
    fn the_usual_ways_to_write_and_say_a_number_are_one() {
        for (language, written, said) in [
            ("en", "$49", "Forty-nine dollars."),
            ("en", "$4.05", "four dollars and five cents"),
            ("en", "$1,299.99", "1299 dollars 99"),
            ("en", "in 1998", "in nineteen ninety eight"),
            ("en", "1,500,000", "1.5 million"),
            ("en", "$2M or 10k", "two million dollars or 10,000"),
            ("en", "2.5 km", "two and a half kilometres"),
            ("en", "at 15:30", "at three thirty"),
            ("en", "12/03/2024", "the twelfth of March, twenty twenty-four"),
            ("fr", "49 €", "quarante-neuf euros"),
            ("fr", "10 000", "dix mille"),
            ("fr", "2,5 %", "deux virgule cinq pour cent"),
            ("fr", "97", "quatre-vingt-dix-sept"),
            ("de", "49 %", "neunundvierzig Prozent"),
            ("de", "am 3.10.1990", "am dritten Oktober 1990"),
            ("de", "1.200 m", "eintausendzweihundert Meter"),
            ("es", "un 49%", "un 40 y 9 por ciento"),
            ("es", "2.000 kg", "dos mil kilos"),
        ] {
            assert!(!differ(language, written, said), "{written}");
        }
    }

    #[test]
    fn another_digit_a_lost_zero_and_a_lost_mark_are_other_numbers() {
        for (language, written, said) in [
            ("en", "$49", "ninety four dollars"),
            ("en", "fifteen", "50"),
            ("en", "400", "forty"),
            ("en", "2.5", "25"),
            ("en", "from 3 to 1998", "from 3 to 1989"),
            ("fr", "75 km", "soixante-cinq kilomètres"),
            ("de", "49", "vierundneunzig"),
            ("es", "treinta y cinco", "53"),
        ] {
            assert!(differ(language, written, said), "{written}");
        }
        assert_eq!(numbers("四十九", "zh"), None);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]
        #[test]
        fn any_text_has_its_own_numbers(text in "([0-9.,:é€ ]|twenty|-five| half |k){0,24}") {
            let found = numbers(&text, "en").unwrap();
            assert!(unmatched(&found, &found).is_empty());
            assert!(found.iter().all(|number| text.get(number.place.clone()).is_some()));
        }
    }
}
