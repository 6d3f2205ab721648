//! The prompts that a hosted judge sends.

use frameaudit_core::document::digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Each prompt's text, by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompts(BTreeMap<String, String>);

impl Default for Prompts {
    fn default() -> Prompts {
        Prompts(frameaudit_prompts::ALL.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect())
    }
}

impl Prompts {
    pub fn replace(&mut self, name: &str, text: String) -> Result<(), String> {
        let names = self.0.keys().map(|name| format!("{name}.md")).collect::<Vec<_>>().join(", ");
        match self.0.get_mut(name) {
            None => return Err(format!("there is no such prompt; the prompts are {names}")),
            Some(_) if text.trim().is_empty() => return Err("the prompt is empty".into()),
            Some(prompt) => *prompt = text,
        }
        Ok(())
    }

    pub(super) fn text(&self, name: &str) -> String {
        // A plan frozen by an earlier release lacks the prompts added since.
        let shipped =
            || frameaudit_prompts::ALL.iter().find(|(known, _)| *known == name).map(|(_, text)| text.to_string());
        self.0.get(name).cloned().or_else(shipped).unwrap_or_default()
    }

    /// Those that a user has put in place of built-in ones.
    pub fn replaced(&self) -> BTreeMap<&str, &str> {
        let is_own = |text: &str| !frameaudit_prompts::SHIPPED.contains(&&digest(&[text.as_bytes()])[..16]);
        self.0.iter().filter(|(_, text)| is_own(text)).map(|(name, text)| (name.as_str(), text.as_str())).collect()
    }

    pub(super) fn hash(&self) -> String {
        digest(&self.0.iter().flat_map(|(name, text)| [name.as_bytes(), text.as_bytes()]).collect::<Vec<_>>())
    }
}

#[test]
fn every_built_in_prompt_is_listed_as_shipped() {
    let prompts = Prompts::default();
    let unlisted: Vec<String> = prompts.replaced().values().map(|text| digest(&[text.as_bytes()])).collect();
    assert!(unlisted.is_empty(), "add the first 16 digits of these to SHIPPED, and remove none: {unlisted:?}");
}
