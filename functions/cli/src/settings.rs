//! What the environment decides.

use anyhow::Context;
use frameaudit_embedded::{Hub, weights::Models};
use frameaudit_engine::media::Tools;
use std::path::PathBuf;

/// An empty variable counts as unset, as CI systems leave them.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn folder(name: &str, usual: &str) -> Option<PathBuf> {
    let named = std::env::var_os(name).filter(|value| !value.is_empty());
    named.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("frameaudit").join(usual)))
}

pub fn models() -> anyhow::Result<Models> {
    let folder =
        folder("FRAMEAUDIT_MODELS", "models").context("this user has no cache folder: set FRAMEAUDIT_MODELS")?;
    Ok(Models { folder })
}

pub fn cache_folder() -> Option<PathBuf> {
    folder("FRAMEAUDIT_CACHE", "answers")
}

pub fn hub() -> Hub {
    let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
    Hub { endpoint, token: variable("HF_TOKEN").map(Into::into) }
}

pub fn tools() -> Tools {
    Tools::new(variable("FRAMEAUDIT_FFMPEG").map(PathBuf::from))
}
