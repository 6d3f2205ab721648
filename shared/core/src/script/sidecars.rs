//! Which of the files beside a film is its script.

use super::{ReadScript, ScriptError};
use crate::file_names::{is_film, script_rank, split};
use crate::words::printable;
use std::collections::BTreeSet;

/// The files that are named like one film's script.
#[derive(Debug, Default, PartialEq)]
pub struct Sidecars<'a> {
    /// In order of preference: `film.srt`, `film.mp4.srt`, then `film.fr.srt`.
    pub candidates: Vec<&'a str>,
    /// Those with another suffix, or in one language of several. Nothing says which of them the film shows.
    pub unclaimed: Vec<&'a str>,
}

/// The first candidate that is a script, and what users should know about the others.
#[derive(Default)]
pub struct Chosen {
    pub script: Option<(String, ReadScript)>,
    pub warnings: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{name}: {cause}")]
pub struct BrokenSidecar {
    pub name: String,
    pub cause: ScriptError,
}

/// As in `fr`, `fra`, `pt-BR` or `zh_Hans`.
fn is_language_tag(text: &str) -> bool {
    let language = text.split(['-', '_']).next().unwrap_or_default();
    (2..=3).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_alphabetic()) && !text.contains('.')
}

impl<'a> Sidecars<'a> {
    /// `names` are those of all files beside `film`, or at least of those that begin with its stem.
    pub fn of(film: &str, names: &[&'a str]) -> Sidecars<'a> {
        let stem = split(film).0;
        let other_films = names.iter().filter(|name| is_film(name) && **name != film);
        let others_stems: BTreeSet<&str> = other_films.flat_map(|name| [name, split(name).0]).collect();
        let mut scripts: Vec<&str> = names.iter().copied().filter(|name| script_rank(name).is_some()).collect();
        scripts.sort_by_key(|name| (script_rank(name), *name));
        let with_stem =
            |wanted: &str| scripts.iter().copied().filter(|name| split(name).0 == wanted).collect::<Vec<_>>();
        let mut sidecars = Sidecars { candidates: with_stem(stem), unclaimed: Vec::new() };
        if film != stem {
            sidecars.candidates.extend(with_stem(film));
        }

        let suffix = |name: &'a str| {
            let own_stem = split(name).0;
            let is_free = own_stem != film && !others_stems.contains(own_stem);
            own_stem.strip_prefix(stem)?.strip_prefix('.').filter(|suffix| is_free && !suffix.contains('/'))
        };
        let suffixed: Vec<(&str, &str)> = scripts.iter().filter_map(|name| Some((*name, suffix(name)?))).collect();
        let languages: BTreeSet<&str> =
            suffixed.iter().map(|(_, suffix)| *suffix).filter(|suffix| is_language_tag(suffix)).collect();
        for (name, suffix) in suffixed {
            if languages.len() == 1 && languages.contains(suffix) {
                sidecars.candidates.push(name);
            } else {
                sidecars.unclaimed.push(name);
            }
        }
        sidecars
    }

    /// `contents` has the bytes of each candidate. A script that is broken is an error, and is not passed over.
    pub fn choose(&self, contents: &[impl AsRef<[u8]>]) -> Result<Chosen, BrokenSidecar> {
        let mut chosen = Chosen::default();
        for (&name, bytes) in self.candidates.iter().zip(contents) {
            if let Some((used, _)) = &chosen.script {
                if split(name).0 != split(used).0 {
                    chosen.warnings.push(format!("{name} was not used, because {used} comes first"));
                }
                continue;
            }
            match super::read(bytes.as_ref()) {
                Ok(read) if read.script.is_empty() && read.script.film_sha256.is_none() => {
                    chosen.warnings.push(format!("{name} was passed over: {}", read.warnings.join("; ")));
                }
                Ok(read) => chosen.script = Some((name.to_owned(), read)),
                Err(cause @ (ScriptError::Empty | ScriptError::Unrecognised | ScriptError::OtherJson(_))) => {
                    chosen.warnings.push(format!("{name} was passed over: {cause}"));
                }
                Err(cause) => return Err(BrokenSidecar { name: name.to_owned(), cause }),
            }
        }
        if chosen.script.is_none() && !self.unclaimed.is_empty() {
            let names = self.unclaimed.join(", ");
            chosen.warnings.push(format!(
                "it is not clear which of {names} is the film's script: choose one with --script, or name it after the film"
            ));
        }
        chosen.warnings = chosen.warnings.iter().map(|warning| printable(warning)).collect();
        Ok(chosen)
    }
}
