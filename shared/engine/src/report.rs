//! `report.html`: one page, with no outside resources, that shows the film beside its verdict.

use askama::Template;
use frameaudit_core::rect::Rect;
use frameaudit_core::verdict::{Finding, ScoredFrame, Verdict};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    verdict: &'a Verdict,
    film_link: Option<&'a str>,
}

impl Page<'_> {
    /// The frames that a finding shows: both showings of a repeat, or the first of any other's.
    fn proof(&self, finding: &Finding) -> Vec<&ScoredFrame> {
        let count = if finding.rule == frameaudit_core::rules::Rule::RepeatedShot { 2 } else { 1 };
        finding.frames.iter().take(count).filter_map(|id| self.verdict.frame(id)).collect()
    }

    fn box_style(&self, area: &Rect) -> String {
        let share = |length: i32, of: usize| f64::from(length) * 100.0 / of.max(1) as f64;
        let (width, height) = (self.verdict.film.width, self.verdict.film.height);
        let [left, top, across, down] =
            [share(area.x, width), share(area.y, height), share(area.width, width), share(area.height, height)];
        format!("left:{left:.2}%;top:{top:.2}%;width:{across:.2}%;height:{down:.2}%")
    }
}

/// `film_link` is a URL, relative to the page or absolute.
pub fn html(verdict: &Verdict, film_link: Option<&str>) -> String {
    Page { verdict, film_link }.to_string()
}
