//! Finding and reading `frameaudit.toml`, and the accepted findings beside it.

use crate::review::whole_path;
use crate::terminal;
use anyhow::Context;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::approval;
use frameaudit_engine::config::{self, ACCEPTED_NAME, Accepted, CONFIG_NAME, Config, LARGEST_FILE_BYTES};
use serde::de::DeserializeOwned;
use std::io::Read;
use std::path::{Path, PathBuf};

fn read_toml<T: DeserializeOwned>(path: &Path, check: fn(&T) -> Result<(), String>) -> anyhow::Result<T> {
    let read = || {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        let (parsed, warning) = config::parse(&bytes).map_err(anyhow::Error::msg)?;
        if let Some(warning) = warning {
            terminal::message(&format!("warning: {}: {warning}", path.display()));
        }
        check(&parsed).map_err(anyhow::Error::msg)?;
        anyhow::Ok(parsed)
    };
    read().with_context(|| path.display().to_string())
}

pub fn read(path: &Path) -> anyhow::Result<Config> {
    let mut config = read_toml(path, Config::check)?;
    config.folder = path.parent().unwrap_or(path).to_owned();
    Ok(config)
}

/// The named file, or else `frameaudit.toml` in the current folder if it is there.
pub fn find(named: Option<&Path>) -> anyhow::Result<Config> {
    named.or(Some(Path::new(CONFIG_NAME)).filter(|usual| usual.exists())).map_or(Ok(Config::default()), read)
}

pub fn read_accepted(folder: &Path) -> anyhow::Result<Accepted> {
    let path = folder.join(ACCEPTED_NAME);
    if path.exists() { read_toml(&path, Accepted::check) } else { Ok(Accepted::default()) }
}

/// The folder of the config that is `named`, or else of the nearest one to the audit whose verdict is at `verdict`.
pub fn folder_for_audit(named: Option<&Path>, verdict: &Path) -> anyhow::Result<PathBuf> {
    match named {
        Some(folder) if folder.is_dir() => Ok(folder.to_owned()),
        Some(file) => Ok(read(file)?.folder),
        None => nearest_folder(verdict),
    }
}

/// The nearest folder that has a team's files: the current one, one above the audit, or one above this.
fn nearest_folder(verdict: &Path) -> anyhow::Result<PathBuf> {
    let (here, verdict) = (Path::new(".").canonicalize()?, verdict.canonicalize()?);
    let audit = verdict.parent().unwrap_or(&verdict);
    let mut folders = std::iter::once(here.as_path()).chain(audit.ancestors()).chain(here.ancestors());
    let found = folders
        .find(|folder| [CONFIG_NAME, ACCEPTED_NAME, approval::FOLDER].iter().any(|name| folder.join(name).exists()));
    // No audit is run from inside its own results.
    let usual = if here.starts_with(audit) { audit.parent().unwrap_or(audit) } else { &here };
    Ok(found.unwrap_or(usual).to_owned())
}

/// The path of a verdict's film from `folder`. An audit with no config gave it from the current one.
pub fn film_from(folder: &Path, verdict: &Verdict) -> String {
    match &verdict.film_path {
        Some(film) if Path::new(film).is_file() && !folder.join(film).is_file() => {
            config::path_from(&whole_path(folder), &whole_path(Path::new(film)))
        }
        film => film.as_ref().unwrap_or(&verdict.film.name).clone(),
    }
}
