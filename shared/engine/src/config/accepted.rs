//! `frameaudit-accepted.toml`.

use frameaudit_core::verdict::acceptance::Acceptance;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Accepted {
    #[serde(skip_serializing)]
    version: u32,
    pub accept: Vec<Acceptance>,
    /// Where the file was read, written as the films' paths are.
    #[serde(skip)]
    pub folder: String,
}

impl Accepted {
    pub fn check(&self) -> Result<(), String> {
        let lacks_reason = self.accept.iter().any(|acceptance| acceptance.reason.trim().is_empty());
        if lacks_reason { Err("every accepted finding needs a reason".into()) } else { Ok(()) }
    }

    /// Those of the film at `path`, under the `name` that its verdict has.
    pub fn of_film(&self, path: &str, name: &str) -> Vec<Acceptance> {
        let from_here = path_from(&self.folder, path);
        let is_its_own = |acceptance: &&Acceptance| match acceptance.film.as_str() {
            film if film.starts_with("./") || film.starts_with("../") => film == from_here,
            // A key at the top of a bucket or a folder is not the end of another film's.
            film if acceptance.lasts.is_some() && !film.contains('/') => film == name,
            film => format!("/{path}").ends_with(&format!("/{film}")),
        };
        let named = |acceptance: &Acceptance| Acceptance { film: name.to_owned(), ..acceptance.clone() };
        self.accept.iter().filter(is_its_own).map(named).collect()
    }

    /// One entry, as text to add to the file.
    pub fn entry(acceptance: Acceptance) -> String {
        toml::to_string(&Accepted { accept: vec![acceptance], ..Accepted::default() })
            .expect("an entry has only plain fields")
    }
}

/// The way from `folder` to `path`, which begins with `./` or `../`. Both have `/` between their parts, and one root.
pub fn path_from(folder: &str, path: &str) -> String {
    let [folder, path] = [folder, path].map(|path| path.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let shared = folder.iter().zip(&path).take_while(|(a, b)| a == b).count();
    let up = if shared == folder.len() { "./".to_owned() } else { "../".repeat(folder.len() - shared) };
    up + &path[shared..].join("/")
}
