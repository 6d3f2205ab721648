//! Verdicts for people and for CI. Pages have no outside resources.

mod ci;
mod film;
mod summary;
mod timeline;
mod unchecked;
mod words;

pub use ci::{junit, markdown};
pub use film::{Paths, Surroundings, html};
pub use unchecked::Unchecked;

use askama::Template;
use frameaudit_core::language::{Language, Phrase};
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use frameaudit_core::words::is_obeyed;
use serde::Serialize;

/// One film of a set.
#[derive(Clone, Serialize)]
pub struct Entry {
    pub name: String,
    /// Rendering included.
    pub elapsed: Time,
    /// The folder of its report, relative to the index.
    pub folder: String,
    pub verdict: Option<Verdict>,
    /// Why there is no verdict.
    pub error: Option<String>,
}

impl Entry {
    pub fn exit_code(&self) -> u8 {
        self.verdict.as_ref().map_or(2, Verdict::exit_code)
    }

    /// Lower is worse: no verdict, failed, not wholly judged, passed; then by score.
    pub fn standing(&self) -> (u8, Option<u32>) {
        ([3, 1, 0, 2][usize::from(self.exit_code())], self.verdict.as_ref().and_then(|verdict| verdict.score))
    }

    /// Its folder has its name.
    pub fn of(name: &str, verdict: Verdict) -> Entry {
        Entry { name: name.into(), elapsed: verdict.elapsed, folder: name.into(), verdict: Some(verdict), error: None }
    }

    pub fn without_verdict(name: &str, error: String) -> Entry {
        Entry { name: name.into(), elapsed: Time::ZERO, folder: name.into(), verdict: None, error: Some(error) }
    }

    /// The reason, whether it has changed since it was approved, and the coverage.
    fn standing_in_words(&self, language: Language) -> String {
        let Some(verdict) = &self.verdict else { return self.error.clone().unwrap_or_default() };
        let coverage = verdict.coverage.map(|coverage| format!(" ({})", coverage.in_words(language)));
        let differences = verdict.differences_in_words(language).map(|words| format!(" {words}"));
        verdict.reason_in(language) + &differences.unwrap_or_default() + &coverage.unwrap_or_default()
    }

    fn link(&self, file: &str) -> String {
        format!("{}/{file}", crate::http::url_segment(self.folder.as_bytes()))
    }

    /// The frame of its first finding, or else its first.
    fn poster(&self) -> Option<String> {
        let verdict = self.verdict.as_ref()?;
        let cited = verdict.defects().next().and_then(|finding| verdict.frame(finding.frames.last()?));
        Some(self.link(&cited.or(verdict.frames.first())?.image))
    }
}

/// The class that colours a verdict.
fn tone(verdict: &Verdict) -> &'static str {
    if verdict.is_partly_verified() { "partial" } else { verdict.result() }
}

fn worst_first(entries: &[Entry]) -> Vec<&Entry> {
    let mut sorted: Vec<&Entry> = entries.iter().collect();
    let is_unchanged = |entry: &Entry| entry.verdict.as_ref().is_some_and(|own| own.listed_differences().is_empty());
    sorted.sort_by_key(|entry| (entry.standing(), is_unchanged(entry)));
    sorted
}

#[derive(Template)]
#[template(path = "index.html")]
struct Index<'a> {
    entries: Vec<&'a Entry>,
    language: Language,
}

pub fn index(entries: &[Entry], language: Language) -> String {
    page(&Index { entries: worst_first(entries), language })
}

/// The templates escape markup. What would reorder the text around it, or act on a terminal, is taken out here.
pub(crate) fn page(template: &impl Template) -> String {
    template.to_string().replace(|character| character != '\n' && is_obeyed(character), " ")
}

/// Whether a frameaudit wrote this file.
pub fn is_own_page(html: &[u8]) -> bool {
    String::from_utf8_lossy(html).contains(" · frameaudit</title>")
}
