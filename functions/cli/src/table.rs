//! Tables for the terminal.

use crate::terminal::BOLD;
use frameaudit_core::words::{printable, shortened, single_spaced};
use frameaudit_engine::service::bulk::{Results, State};

/// Characters.
const WIDEST_CELL: usize = 60;
const MOST_ROWS: usize = 50;

pub fn table<const N: usize>(heads: [&str; N], rows: &[[String; N]]) -> String {
    let clean = |cell: &String| shortened(&single_spaced(&printable(cell)), WIDEST_CELL);
    let rows: Vec<[String; N]> =
        std::iter::once(heads.map(str::to_owned)).chain(rows.iter().map(|row| row.each_ref().map(clean))).collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>().trim_end().to_owned()
    };
    format!("{BOLD}{}{BOLD:#}\n{}", line(&rows[0]), rows[1..].iter().map(|row| line(row) + "\n").collect::<String>())
}

pub fn rescore(Results { progress: job, results, .. }: &Results) -> String {
    let rows = results.iter().take(MOST_ROWS).map(|row| {
        let [film, status, old, new, change, gained, lost, _, _, error] = row.cells();
        [film, status, old, new, change, if error.is_empty() { gained } else { error }, lost]
    });
    let mut text = table(["Film", "Status", "Old", "New", "Change", "Gained", "Lost"], &rows.collect::<Vec<_>>());
    if results.len() > MOST_ROWS {
        text += &format!("… and {} films that changed less\n", results.len() - MOST_ROWS);
    }
    let summary = match job.status {
        State::DryRun => format!(
            "{} films, {} frames. Expected cost {}, and at worst {}; the cap is {}.",
            job.films, job.frames, job.estimated_usd, job.worst_case_usd, job.max_cost_usd
        ),
        _ => format!(
            "{} of {} films audited, {} unusable. Spent {} of {}.",
            job.audited, job.films, job.unusable, job.spent_usd, job.max_cost_usd
        ),
    };
    let advice = if job.status == State::CapReached { " Give a higher --max-cost to go on." } else { "" };
    format!("{text}\n{BOLD}{}{BOLD:#}: {summary}{advice}\n", job.status.name())
}
