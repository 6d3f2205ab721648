//! The films that a command line names, by themselves or by their folder.

use anyhow::Context;
use frameaudit_core::file_names::is_film;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct NamedFilm {
    /// Also the name of its folder of results.
    pub name: String,
    pub path: PathBuf,
}

/// In the order given, each once, and no two with one name.
pub fn all_in(paths: &[PathBuf]) -> anyhow::Result<Vec<NamedFilm>> {
    let (mut films, mut names) = (Vec::<NamedFilm>::new(), BTreeSet::from(["index.html".to_owned()]));
    for given in paths {
        let is_folder = given.is_dir();
        let found = if is_folder {
            films_under(given).with_context(|| given.display().to_string())?
        } else {
            vec![given.clone()]
        };
        anyhow::ensure!(!found.is_empty(), "{}: it holds no film", given.display());
        for path in found {
            let own =
                if is_folder { path.strip_prefix(given)? } else { Path::new(path.file_name().unwrap_or_default()) };
            let name = [own.with_extension(""), path.with_extension("")].into_iter().map(|stem| flattened(&stem));
            let numbered = (2..).map(|number| format!("{}-{number}", flattened(&own.with_extension(""))));
            if films.iter().all(|film| film.path != path) {
                let name = name.chain(numbered).find(|name| !name.is_empty() && names.insert(name.to_lowercase()));
                films.extend(name.map(|name| NamedFilm { name, path }));
            }
        }
    }
    Ok(films)
}

/// `fr/home` gives `fr-home`.
fn flattened(path: &Path) -> String {
    let parts = path.components().filter(|part| matches!(part, std::path::Component::Normal(_)));
    parts
        .map(|part| part.as_os_str().to_string_lossy())
        .collect::<Vec<_>>()
        .join("-")
        .trim_start_matches('.')
        .to_owned()
}

/// It leaves out hidden files, and follows links to files but not to folders.
fn films_under(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut films = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        } else if entry.file_type()?.is_dir() {
            films.extend(films_under(&entry.path())?);
        } else if is_film(&name) {
            films.push(entry.path());
        }
    }
    films.sort();
    Ok(films)
}
