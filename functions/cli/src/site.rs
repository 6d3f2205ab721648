//! The films that a config lists, with its globs filled in.

use frameaudit_core::file_names::is_film;
use frameaudit_engine::config::{Config, Film};
use std::collections::BTreeSet;
use std::path::Path;

pub struct Listed {
    /// Also the name of its folder of results.
    pub name: String,
    /// From the config's folder, or in S3.
    pub path: String,
}

/// The films of one entry, as they are now. A glob leaves out those that are an earlier or a plainer entry's.
pub fn films_of(config: &Config, entry: &Film) -> Vec<Listed> {
    if !entry.is_glob() {
        return vec![Listed { name: entry.label().to_owned(), path: entry.path.clone() }];
    }
    let folder = Path::new(".").join(&config.folder).canonicalize().unwrap_or_default();
    let pattern =
        Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(entry.path.trim_start_matches("./"));
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let mut films = Vec::new();
    for file in glob::glob_with(&pattern.to_string_lossy(), options).into_iter().flatten().flatten() {
        let relative =
            if Path::new(&entry.path).is_absolute() { &file } else { file.strip_prefix(&folder).unwrap_or(&file) };
        let path = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if file.is_file() && is_film(&path) && config.film_at(&path).is_none_or(|owner| std::ptr::eq(owner, entry)) {
            films.push(Listed { name: name_of(&path, entry), path });
        }
    }
    films
}

/// The part of its path that the glob leaves open, less the extension: `out/*/home.mp4` gives `fr-home`.
fn name_of(path: &str, entry: &Film) -> String {
    let fixed =
        entry.path.trim_start_matches("./").split('/').take_while(|part| !part.contains(['*', '?', '['])).count();
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    entry.name.as_deref().into_iter().chain(stem.split('/').skip(fixed)).collect::<Vec<_>>().join("-")
}

/// The names that films have been given, so that no two share a folder.
pub struct Names(BTreeSet<String>);

impl Names {
    pub fn new(config: &Config) -> Names {
        let named = config.film.iter().filter(|entry| !entry.is_glob()).map(|entry| entry.label().to_lowercase());
        Names(named.chain(["index.html".to_owned()]).collect())
    }

    /// Fails for a film of a glob whose name is another's.
    pub fn take(&mut self, entry: &Film, film: &Listed) -> anyhow::Result<()> {
        let is_free = !entry.is_glob() || self.0.insert(film.name.to_lowercase());
        anyhow::ensure!(
            is_free,
            "{} would share its name with another film: give it, or its glob, a `name`",
            film.path
        );
        Ok(())
    }
}
