//! Finding and reading `frameaudit.toml`, and the accepted findings beside it.

use crate::terminal;
use anyhow::Context;
use frameaudit_engine::config::{self, ACCEPTED_NAME, Accepted, CONFIG_NAME, Config, LARGEST_FILE_BYTES};
use serde::de::DeserializeOwned;
use std::io::Read;
use std::path::Path;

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
