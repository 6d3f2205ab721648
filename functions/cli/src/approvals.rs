//! Reading approvals and records on this machine.

use anyhow::Context;
use frameaudit_core::differences::Render;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::approval::{self, LARGEST_BYTES};
use frameaudit_engine::unnamed_store::UnnamedStore;
use std::io::Read;
use std::path::Path;

pub const NO_RECORD: &str = "it has no record of its render: audit the film again, and approve that audit";

pub fn read(path: &Path) -> anyhow::Result<Render> {
    let read = || {
        let mut json = Vec::new();
        std::fs::File::open(path)?.take(LARGEST_BYTES + 1).read_to_end(&mut json)?;
        anyhow::Ok(approval::open(&json)?)
    };
    read().with_context(|| path.display().to_string())
}

/// Lists in `verdict` how it differs from the `approved` render. `files` are its own.
pub fn compare(verdict: &mut Verdict, approved: Option<&Render>, files: &UnnamedStore) -> anyhow::Result<()> {
    if let Some((approved, record)) = approved.zip(verdict.record.as_ref()) {
        let render = approval::open(&files.read(record)?).with_context(|| record.clone())?;
        frameaudit_core::verdict::approval::compare(verdict, approved, &render);
    }
    Ok(())
}
