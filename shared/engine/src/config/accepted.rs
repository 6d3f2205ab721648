//! `frameaudit-accepted.toml`.

use frameaudit_core::verdict::acceptance::Acceptance;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Accepted {
    #[serde(skip_serializing)]
    version: u32,
    pub accept: Vec<Acceptance>,
}

impl Accepted {
    pub fn check(&self) -> Result<(), String> {
        let lacks_reason = self.accept.iter().any(|acceptance| acceptance.reason.trim().is_empty());
        if lacks_reason { Err("every accepted finding needs a reason".into()) } else { Ok(()) }
    }

    /// Those of the film at `path`, under the `name` that its verdict has. An entry may give any end of the path.
    pub fn of_film(&self, path: &str, name: &str) -> Vec<Acceptance> {
        let is_its_own = |acceptance: &&Acceptance| format!("/{path}").ends_with(&format!("/{}", acceptance.film));
        self.accept.iter().filter(is_its_own).map(|own| Acceptance { film: name.to_owned(), ..own.clone() }).collect()
    }

    /// One entry, as text to add to the file.
    pub fn entry(acceptance: Acceptance) -> String {
        toml::to_string(&Accepted { version: 1, accept: vec![acceptance] }).expect("an entry has only plain fields")
    }
}
