//! What `run`, and `audit` of several films, leave for all the films together: an index, a table and an exit code.

use crate::review::Review;
use crate::table::table;
use crate::terminal;
use anyhow::Context;
use frameaudit_core::document::json_text;
use frameaudit_core::language::Phrase;
use frameaudit_core::words::printable;
use frameaudit_engine::out_folder::refuse_foreign;
use frameaudit_engine::report::{self, Entry};
use frameaudit_engine::store::write_atomically;
use serde_json::json;
use std::path::{Path, PathBuf};

pub struct Index(PathBuf);

impl Index {
    /// Creates the folder `out`, unless its index is a file of the user's.
    pub fn within(out: &Path) -> anyhow::Result<Index> {
        let path = out.join("index.html");
        refuse_foreign(&path, report::is_own_page)?;
        std::fs::create_dir_all(out).with_context(|| out.display().to_string())?;
        Ok(Index(path))
    }

    /// Gives the exit code. The `others` are in the index, and count for nothing else.
    pub fn conclude(&self, entries: &[Entry], others: &[Entry], review: &Review, is_json: bool) -> anyhow::Result<u8> {
        let page = report::index(&[others, entries].concat(), review.language());
        write_atomically(&self.0, page.as_bytes()).with_context(|| self.0.display().to_string())?;
        review.write_for_ci(entries)?;
        let code = entries.iter().min_by_key(|entry| entry.standing()).map_or(0, Entry::exit_code);
        if is_json {
            terminal::print_json(json_text(&json!({"version": 1, "passed": code == 0, "films": entries})).as_bytes())?;
        } else {
            let index = printable(&self.0.display().to_string());
            terminal::print(format!("Index: {index}\n\n{}\n{}\n", summary(entries), Phrase::Motto))?;
        }
        Ok(code)
    }
}

fn summary(entries: &[Entry]) -> String {
    let row = |entry: &Entry| {
        let (name, taken) = (entry.name.clone(), format!("{:.1} s", entry.elapsed.seconds()));
        let Some(verdict) = &entry.verdict else {
            return [&name, "no verdict", "", "", "", "", "", &taken, "", "", ""].map(String::from);
        };
        let coverage = verdict.coverage.unwrap_or_default();
        [
            name,
            verdict.result().into(),
            verdict.score.map(|score| score.to_string()).unwrap_or_default(),
            format!("{}/{}", coverage.rules_checked, coverage.rules),
            format!("{}/{}", coverage.cues_checked, coverage.cues),
            match (coverage.heard, coverage.has_speech) {
                (true, _) => "heard".into(),
                (false, true) => "not understood".into(),
                (false, false) => "not heard".into(),
            },
            verdict.duration.to_string(),
            taken,
            verdict.defects().count().to_string(),
            verdict.warnings.len().to_string(),
            match verdict.differences.as_ref().map(Vec::len) {
                None => "not approved".into(),
                Some(0) => "unchanged".into(),
                Some(count) => count.to_string(),
            },
        ]
    };
    let heads =
        ["Film", "Result", "Score", "Rules", "Cues", "Voice", "Length", "Took", "Defects", "Remarks", "Differences"];
    table(heads, &entries.iter().map(row).collect::<Vec<_>>())
}
