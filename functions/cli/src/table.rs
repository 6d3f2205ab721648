//! Tables for the terminal.

use crate::terminal::BOLD;
use frameaudit_core::words::{printable, shortened, single_spaced};
use frameaudit_engine::service::bulk::{Results, State, listed};
use unicode_width::UnicodeWidthStr;

/// Characters.
const WIDEST_CELL: usize = 60;
const MOST_ROWS: usize = 50;
/// Spaces between columns.
const GAP: usize = 2;

pub fn table<const N: usize>(heads: [&str; N], rows: &[[String; N]]) -> String {
    let clean = |cell: &String| shortened(&single_spaced(&printable(cell)), WIDEST_CELL);
    let rows: Vec<[String; N]> = rows.iter().map(|row| row.each_ref().map(clean)).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).fold(heads[column].width(), usize::max);
    let widths: [usize; N] = std::array::from_fn(widest);
    let mut text = format!("{BOLD}{}{BOLD:#}\n", line(&heads, &widths));
    for row in &rows {
        text += &line(row, &widths);
        text.push('\n');
    }
    text
}

/// `widths` are in the terminal's columns, of which a Chinese character takes two.
fn line(cells: &[impl AsRef<str>], widths: &[usize]) -> String {
    let mut line = String::new();
    for (cell, width) in cells.iter().zip(widths) {
        line += cell.as_ref();
        line += &" ".repeat(width + GAP - cell.as_ref().width());
    }
    line.trim_end().to_owned()
}

pub fn rescore(whole: &Results) -> String {
    let Results { progress: job, results, not_reached, .. } = whole;
    let rows = results.iter().take(MOST_ROWS).map(|row| {
        let checked = row.coverage.map(|coverage| format!("{} of {}", coverage.rules_checked, coverage.rules));
        let gained = row.error.clone().unwrap_or_else(|| listed(&row.gained));
        [
            row.film.clone(),
            row.results_in_words(),
            row.scores_in_words(),
            checked.unwrap_or_default(),
            gained,
            listed(&row.lost),
        ]
    });
    let mut text = table(["Film", "Result", "Score", "Rules checked", "Gained", "Lost"], &rows.collect::<Vec<_>>());
    for row in results.iter().take(MOST_ROWS) {
        text.extend(row.other_causes.iter().map(|cause| format!("{}: {cause}\n", printable(&row.film))));
    }
    if results.len() > MOST_ROWS {
        text += &format!("… and {} films that changed less\n", results.len() - MOST_ROWS);
    }
    if !not_reached.is_empty() {
        text +=
            &format!("Not reached ({}): {}\n", not_reached.len(), printable(&shortened(&not_reached.join(", "), 500)));
    }
    let summary = match job.status {
        State::DryRun => format!(
            "{} films, {} frames. Expected cost {}, and at worst {}; the cap is {}.",
            job.films, job.frames, job.estimated_usd, job.worst_case_usd, job.max_cost_usd
        ),
        _ => format!(
            "{} of {} films audited, {} unusable. Spent {} of {}. {}",
            job.audited,
            job.films,
            job.unusable,
            job.spent_usd,
            job.max_cost_usd,
            whole.flips_in_words()
        ),
    };
    let advice = if job.status == State::CapReached { " Give a higher --max-cost to go on." } else { "" };
    format!("{text}\n{BOLD}{}{BOLD:#}: {summary}{advice}\n", job.status.name())
}

#[test]
fn columns_line_up_beside_wide_and_combining_characters() {
    let rows = ["日本語", "e\u{301}te\u{301}"].map(|name| [name.to_owned(), "100".to_owned()]);
    let text = table(["Film", "Score"], &rows);
    assert_eq!(text.lines().skip(1).collect::<Vec<_>>(), ["日本語  100", "e\u{301}te\u{301}     100"]);
}
