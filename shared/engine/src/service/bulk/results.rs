//! What a job changed, film by film, as JSON, CSV and HTML.

use super::{Ledger, Progress};
use crate::report;
use crate::service::plan::Origin;
use crate::service::{Plan, Service, keys};
use crate::stages::StageError;
use askama::Template;
use frameaudit_core::cost::budget::Quote;
use frameaudit_core::cost::money::Money;
use frameaudit_core::document::Document;
use frameaudit_core::verdict::changes::{Baseline, Defect};
use frameaudit_core::verdict::{Status, Verdict};
use frameaudit_core::words::printable;
use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

const ROWS_AT_ONCE: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    version: u32,
    pub film: String,
    pub audit: String,
    /// `None` in a dry run.
    pub status: Option<Status>,
    pub old_score: Option<u32>,
    pub new_score: Option<u32>,
    pub gained: Vec<Defect>,
    pub lost: Vec<Defect>,
    /// Found before, and not looked for this time.
    pub not_checked: Vec<Defect>,
    /// In a dry run, what is expected.
    pub cost_usd: Money,
    pub error: Option<String>,
}

impl Document for Row {
    const KIND: &'static str = "film's result";
}

impl Row {
    fn new(audit: &str, film: &str, cost_usd: Money) -> Row {
        Row { version: Row::VERSION, film: film.to_owned(), audit: audit.to_owned(), cost_usd, ..Row::default() }
    }

    pub(super) fn priced(audit: &str, film: &str, quote: Quote) -> Row {
        Row::new(audit, film, quote.expected_usd)
    }

    pub(super) fn ended(plan: &Plan, verdict: &Verdict, charged: Money) -> Row {
        let changes = match &plan.origin {
            Origin::Rescore { baseline: Some(baseline), .. } => baseline.changes_in(verdict),
            _ => Baseline::default().changes_in(verdict),
        };
        Row {
            status: Some(verdict.status),
            old_score: changes.old_score,
            new_score: verdict.score,
            gained: changes.new,
            lost: changes.fixed,
            not_checked: changes.not_checked,
            error: verdict.error.clone(),
            ..Row::new(&plan.id, &plan.source.film.key, charged)
        }
    }

    pub fn change(&self) -> Option<i64> {
        Some(i64::from(self.new_score?) - i64::from(self.old_score?))
    }

    /// Film, status, old score, new score, change, gained, lost, not checked, cost and error.
    pub fn cells(&self) -> [String; 10] {
        let score = |score: Option<u32>| score.map(|score| score.to_string()).unwrap_or_default();
        let list = |defects: &[Defect]| {
            defects
                .iter()
                .map(|defect| format!("{} at {}", defect.rule.name(), defect.start))
                .collect::<Vec<_>>()
                .join("; ")
        };
        [
            self.film.clone(),
            self.status.map_or("priced", Status::name).to_owned(),
            score(self.old_score),
            score(self.new_score),
            self.change().map(|change| change.to_string()).unwrap_or_default(),
            list(&self.gained),
            list(&self.lost),
            list(&self.not_checked),
            format!("{:.6}", self.cost_usd.dollars()),
            self.error.clone().unwrap_or_default(),
        ]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    version: u32,
    #[serde(flatten)]
    pub progress: Progress,
    /// Largest change first.
    pub results: Vec<Row>,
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
    rows: &'a [Row],
    changed: &'a [String],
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

impl Results {
    pub const CSV_HEADER: &str = "film,status,old_score,new_score,change,gained,lost,not_checked,cost_usd,error";

    pub fn csv(&self) -> String {
        let lines = self.results.iter().map(|row| row.cells().map(|cell| csv_cell(&cell)).join(","));
        std::iter::once(Results::CSV_HEADER.to_owned()).chain(lines).map(|line| line + "\r\n").collect()
    }

    /// `links_reports` is for a page that will stand at the root of the store.
    pub fn html(&self, links_reports: bool) -> String {
        report::page(&Page { job: &self.progress, rows: &self.results, changed: &self.changed, links_reports })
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

    /// Gives their key, less its extension.
    pub(super) async fn write_results(&self, id: &str, ledger: &Ledger) -> Result<String, StageError> {
        let keys = self.store.list(&keys::rescore(id, "rows/")).await?;
        let reads: Vec<_> = keys.iter().map(|key| self.store.load_required::<Row>(key)).collect();
        let mut rows: Vec<Row> = stream::iter(reads).buffer_unordered(ROWS_AT_ONCE).try_collect().await?;
        let size = |row: &Row| (row.change().map_or(0, i64::abs), row.gained.len() + row.lost.len());
        rows.sort_by(|a, b| size(b).cmp(&size(a)).then_with(|| a.film.cmp(&b.film)));
        let progress = ledger.progress(id, None, self.now());
        let results = Results { version: Results::VERSION, progress, results: rows, changed: Vec::new() };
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
