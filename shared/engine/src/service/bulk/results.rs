//! A job's results, as JSON, CSV and HTML.

use super::row::{listed, titled};
use super::waves::Page as PageOfFilms;
use super::{Ledger, Progress, Row};
use crate::report;
use crate::service::{Service, keys};
use crate::stages::StageError;
use askama::Template;
use frameaudit_core::document::Document;
use frameaudit_core::language::Language;
use frameaudit_core::verdict::Status;
use frameaudit_core::words::printable;
use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeSet;

const ROWS_AT_ONCE: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    version: u32,
    #[serde(flatten)]
    pub progress: Progress,
    /// Films that no longer pass come first, then those that now do, then the largest changes.
    pub results: Vec<Row>,
    /// Films that the job stopped short of.
    #[serde(default)]
    pub not_reached: Vec<String>,
    /// Films that have changed since their rows were made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<String>,
}

impl Document for Results {
    const KIND: &'static str = "bulk job's results";
}

#[derive(Template)]
#[template(path = "rescore.html")]
struct Page<'a> {
    job: &'a Progress,
    results: &'a Results,
    links_reports: bool,
}

/// A spreadsheet runs a cell that begins like a formula.
fn csv_cell(cell: &str) -> String {
    if cell.parse::<f64>().is_ok() {
        return cell.to_owned();
    }
    let text = printable(cell).replace('"', "\"\"");
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("\"'{text}\"") } else { format!("\"{text}\"") }
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

const LATER_COLUMNS: &str = "old_passed,new_passed,reason,coverage";

fn csv_cells(row: &Row) -> [String; 14] {
    [
        row.film.clone(),
        row.status.map_or("priced", Status::name).to_owned(),
        or_empty(row.old_score),
        or_empty(row.new_score),
        or_empty(row.change()),
        listed(&row.gained),
        listed(&row.lost),
        listed(&row.not_checked),
        format!("{:.6}", row.cost_usd.dollars()),
        or_empty(row.error.as_ref()),
        or_empty(row.old_passed),
        or_empty(row.new_passed),
        row.reason.clone(),
        or_empty(row.coverage.map(|coverage| coverage.in_words(Language::En))),
    ]
}

fn unreached_cells(film: &str) -> [String; 14] {
    let mut cells: [String; 14] = Default::default();
    cells[0] = film.to_owned();
    cells[1] = "not_reached".to_owned();
    cells
}

impl Results {
    /// What the CSV of every release begins with.
    pub const FIRST_COLUMNS: &str = "film,status,old_score,new_score,change,gained,lost,not_checked,cost_usd,error";

    pub fn csv(&self) -> String {
        let rows = self.results.iter().map(csv_cells).chain(self.not_reached.iter().map(|film| unreached_cells(film)));
        let lines = rows.map(|cells| cells.map(|cell| csv_cell(&cell)).join(","));
        let header = format!("{},{LATER_COLUMNS}", Results::FIRST_COLUMNS);
        std::iter::once(header).chain(lines).map(|line| line + "\r\n").collect()
    }

    /// `links_reports` is for a page that will stand at the root of the store.
    pub fn html(&self, links_reports: bool) -> String {
        report::page(&Page { job: &self.progress, results: self, links_reports })
    }

    pub fn flips_in_words(&self) -> String {
        let count = |passes: bool| self.results.iter().filter(|row| row.flip() == Some(passes)).count();
        format!("No longer passing: {}. Newly passing: {}.", count(false), count(true))
    }
}

impl Service {
    /// `None` until the job has stopped.
    pub async fn results(&self, id: &str) -> Result<Option<Results>, StageError> {
        let Some(stem) = self.ledger(id).await?.and_then(|ledger| ledger.results) else { return Ok(None) };
        Ok(self.store.load(&format!("{stem}.json")).await?)
    }

    pub(super) async fn store_row(&self, rescore: &str, row: &Row) -> Result<(), StageError> {
        self.store.create(&keys::rescore(rescore, &format!("rows/{}.json", row.audit)), row.to_json().into()).await?;
        Ok(())
    }

    async fn films_without(&self, id: &str, ledger: &Ledger, rows: &[Row]) -> Result<Vec<String>, StageError> {
        let reached: BTreeSet<&String> = rows.iter().map(|row| &row.film).collect();
        let mut films = Vec::new();
        for number in 0..ledger.listing.pages {
            let page: PageOfFilms = self.store.load_required(&Self::page_key(id, number)).await?;
            films.extend(page.films.into_iter().map(|film| film.key).filter(|key| !reached.contains(key)));
        }
        Ok(films)
    }

    /// Gives their key, less its extension.
    pub(super) async fn write_results(&self, id: &str, ledger: &Ledger) -> Result<String, StageError> {
        let keys = self.store.list(&keys::rescore(id, "rows/")).await?;
        let reads: Vec<_> = keys.iter().map(|key| self.store.load_required::<Row>(key)).collect();
        let mut rows: Vec<Row> = stream::iter(reads).buffer_unordered(ROWS_AT_ONCE).try_collect().await?;
        // Each sort keeps the order of the one before among its equals.
        rows.sort_by(|a, b| a.film.cmp(&b.film));
        rows.sort_by_key(|row| Reverse(row.gained.len() + row.lost.len()));
        rows.sort_by_key(|row| Reverse(row.change().map_or(0, i64::abs)));
        rows.sort_by_key(|row| Reverse(row.flip().map(|passes| !passes)));
        let not_reached = self.films_without(id, ledger, &rows).await?;
        let progress = ledger.progress(id, None, self.now());
        let results = Results { version: Results::VERSION, progress, results: rows, not_reached, changed: Vec::new() };
        // Named by their content: a wave that loses the ledger leaves files that nothing points to.
        let json = results.to_json();
        let stem = keys::rescore(id, &format!("results-{}", keys::id(&[&String::from_utf8_lossy(&json)])));
        for (extension, content) in
            [("json", json), ("csv", results.csv().into()), ("html", results.html(false).into())]
        {
            self.store.create(&format!("{stem}.{extension}"), content.into()).await?;
        }
        Ok(stem)
    }
}
