//! The languages of findings and reports. A phrase is known by its English text, in which `{0}` is the first value.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Fr,
    De,
    Es,
}

/// Each English phrase in French, German and Spanish.
static PHRASES: LazyLock<BTreeMap<String, [String; 3]>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../phrases.json")).expect("tests read this table"));

impl Language {
    pub const ALL: [Language; 4] = [Language::En, Language::Fr, Language::De, Language::Es];

    pub fn code(self) -> &'static str {
        ["en", "fr", "de", "es"][self as usize]
    }

    /// A phrase that has no translation stays as it is.
    pub fn text(self, english: &str) -> &str {
        (self as usize)
            .checked_sub(1)
            .and_then(|column| Some(PHRASES.get(english)?[column].as_str()))
            .unwrap_or(english)
    }

    /// Values are put in once, so one that holds `{1}` stays text.
    pub fn say(self, english: &str, values: &[&dyn Display]) -> String {
        let mut parts = self.text(english).split('{');
        let opening = parts.next().unwrap_or_default().to_owned();
        parts.fold(opening, |said, part| {
            let filled = part
                .split_once('}')
                .and_then(|(number, rest)| Some(format!("{}{rest}", values.get(number.parse::<usize>().ok()?)?)));
            said + &filled.unwrap_or_else(|| format!("{{{part}"))
        })
    }
}

impl std::str::FromStr for Language {
    type Err = &'static str;
    fn from_str(code: &str) -> Result<Language, Self::Err> {
        Language::ALL
            .into_iter()
            .find(|known| known.code().eq_ignore_ascii_case(code))
            .ok_or("the languages are en, fr, de and es")
    }
}
