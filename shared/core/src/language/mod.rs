//! The languages of findings and reports.

mod phrases;

pub use phrases::Phrase;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Borrow;
use std::fmt::{self, Display};
use strum::{EnumCount, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[derive(EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Fr,
    De,
    Es,
}

impl Language {
    pub const ALL: &[Language] = Language::VARIANTS;

    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Templates pass their variables by reference.
    pub fn text(self, phrase: impl Borrow<Phrase>) -> &'static str {
        phrase.borrow().texts()[self as usize]
    }

    /// Values are put in once, so one that holds `{1}` stays text.
    pub fn say(self, phrase: Phrase, values: &[&dyn Display]) -> String {
        let mut parts = self.text(phrase).split('{');
        let mut said = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            said += &filled(part, values).unwrap_or_else(|| format!("{{{part}"));
        }
        said
    }
}

/// `part` is what follows an opening brace: a value's number, the closing brace, and more text.
fn filled(part: &str, values: &[&dyn Display]) -> Option<String> {
    let (number, rest) = part.split_once('}')?;
    let value = values.get(number.parse::<usize>().ok()?)?;
    Some(format!("{value}{rest}"))
}

/// In English.
impl Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(Language::En.text(self))
    }
}

impl std::str::FromStr for Language {
    type Err = &'static str;
    fn from_str(code: &str) -> Result<Language, Self::Err> {
        let known = Language::ALL.iter().find(|known| known.code().eq_ignore_ascii_case(code));
        known.copied().ok_or("the languages are en, fr, de and es")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value_numbers(text: &str) -> Vec<&str> {
        let mut numbers: Vec<&str> = text.split('{').skip(1).filter_map(|part| part.split('}').next()).collect();
        numbers.sort_unstable();
        numbers
    }

    #[test]
    fn every_translation_takes_the_values_of_its_english() {
        for &phrase in Phrase::VARIANTS {
            for language in Language::ALL {
                let english = Language::En.text(phrase);
                assert_eq!(value_numbers(language.text(phrase)), value_numbers(english), "{language:?}: {english}");
            }
        }
    }

    #[test]
    fn a_value_that_looks_like_a_gap_stays_text() {
        assert_eq!(Language::En.say(Phrase::RulesChecked, &[&"{1}", &19]), "{1} of 19 rules checked");
    }
}
