//! One wave of a job: settle the films that have ended, admit those that fit, and enrol more.
//!
//! A wave takes effect by one conditional write of the ledger. Before it come only writes that any wave would make
//! alike, and only the wave that wins hands out work. So schedulers may overlap, or die anywhere.

use super::ledger::{Ledger, Slot, Stage, State, WINDOW};
use super::news::Movement;
use super::{FILMS_AT_ONCE, Rescore, ledger_key};
use crate::service::preparing::Prepared;
use crate::service::schedule::{PATIENCE, RESENDS};
use crate::service::{Job, Lane, Listed, Service, Step, keys};
use crate::stages::StageError;
use frameaudit_core::cost::budget::{Funds, Purse};
use frameaudit_core::document::Document;
use frameaudit_core::file_names::is_film;
use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};

/// Pages of up to 1,000 keys listed in one wave.
const PAGES_A_WAVE: usize = 50;

#[derive(Serialize, Deserialize)]
pub(super) struct Page {
    pub version: u32,
    pub films: Vec<Listed>,
    pub last_key: String,
    pub more: bool,
}

impl Document for Page {
    const KIND: &'static str = "page of films";
}

#[derive(Clone, Copy, Default)]
pub struct Wave {
    /// Admit no film: uploads are waiting.
    pub stand_aside: bool,
    /// No message is under way, so every film in work needs its jobs again.
    pub queues_are_empty: bool,
}

impl Service {
    /// Moves on the job that an `active/` marker names, and removes a marker that has served.
    pub(in crate::service) async fn tend(&self, marker: &str, stand_aside: bool) -> Result<Vec<Job>, StageError> {
        let named =
            marker[keys::ACTIVE.len()..].split_once('-').and_then(|(id, run)| Some((id, run.parse::<u32>().ok()?)));
        let Some((id, run)) = named else { return Ok(Vec::new()) };
        match self.ledger(id).await? {
            Some(ledger) if ledger.run == run && !ledger.state.is_over() => {
                return self.wave(id, Wave { stand_aside, ..Wave::default() }).await;
            }
            Some(ledger) if ledger.run >= run => self.store.delete(marker).await?,
            _ => {}
        }
        Ok(Vec::new())
    }

    pub(crate) async fn wave(&self, id: &str, wave: Wave) -> Result<Vec<Job>, StageError> {
        let stored = self.store.load_tagged::<Ledger>(&ledger_key(id)).await?;
        let Some((mut ledger, tag)) = stored.filter(|(ledger, _)| !ledger.state.is_over()) else {
            return Ok(Vec::new());
        };
        let (rescore, now) = (self.rescore(id).await?, self.now());
        self.list_more(&rescore, &mut ledger).await?;
        let Movement { has_any_moved: moved, restarted } = self.take_news(&rescore, &mut ledger).await?;

        let pause_end = self.last_pause(&rescore.judge).await?.map(|pause| pause.until);
        let is_paused = pause_end.is_some_and(|end| end > now);
        let resumes = !is_paused && (wave.queues_are_empty || pause_end.is_some_and(|end| end > ledger.stirred));
        let is_quiet = !is_paused && !moved && now - ledger.stirred > PATIENCE;
        // Work that waits behind another job's, or behind long films, is not lost.
        let is_stalled = is_quiet && !self.has_backlog(Lane::Bulk).await;
        let mut due: Vec<usize> = if resumes || is_stalled { (0..ledger.slots.len()).collect() } else { Vec::new() };
        ledger.reminders = if moved || resumes { 0 } else { ledger.reminders + u32::from(is_stalled) };
        let closing = ledger.reminders > RESENDS;
        if ledger.state == State::Running {
            if !is_paused && !wave.stand_aside {
                due.extend(ledger.admit());
            }
            due.extend(restarted);
            let enrolled = ledger.slots.len();
            self.fill_window(id, &mut ledger).await?;
            due.extend(enrolled..ledger.slots.len());
        }
        due.sort_unstable();
        due.dedup();
        // Not while paused: the pause's end must come after this time, for the dropped work to be sent again.
        if !is_paused && (moved || resumes || !due.is_empty()) {
            ledger.stirred = now;
        }
        if let Some(ending) = ledger.ending(rescore.dry_run) {
            ledger.state = ending;
            ledger.results = Some(self.write_results(id, &ledger).await?);
        }
        if !self.store.write_over(&ledger_key(id), &ledger, Some(&tag)).await? {
            return Ok(Vec::new());
        }
        let starts: Vec<_> = due.iter().map(|&at| self.jobs_for(id, &ledger.slots[at], closing)).collect();
        let jobs: Vec<_> = stream::iter(starts).buffered(FILMS_AT_ONCE).collect().await;
        Ok(jobs.into_iter().filter_map(|jobs| self.despite(jobs)).flatten().collect())
    }

    pub(super) fn page_key(id: &str, number: u32) -> String {
        keys::rescore(id, &format!("films/{number}.json"))
    }

    async fn list_more(&self, rescore: &Rescore, Ledger { listing, .. }: &mut Ledger) -> Result<(), StageError> {
        for _ in 0..PAGES_A_WAVE {
            if listing.is_whole {
                break;
            }
            let (mut films, more) = self.films.page(&rescore.prefix, &listing.last_key).await?;
            let last_key = films.last().map_or(&listing.last_key, |last| &last.key).clone();
            films.retain(|object| is_film(&object.key));
            let page = Page { version: Page::VERSION, films, last_key, more };
            let page = self.store.create_or_adopt(&Self::page_key(&rescore.id, listing.pages), page).await?;
            listing.pages += 1;
            listing.films += page.films.len() as u64;
            (listing.last_key, listing.is_whole) = (page.last_key, !page.more);
        }
        Ok(())
    }

    async fn fill_window(&self, id: &str, Ledger { listing, slots, .. }: &mut Ledger) -> Result<(), StageError> {
        while slots.len() < WINDOW && listing.next.0 < listing.pages {
            let (number, from) = listing.next;
            let Page { films, .. } = self.store.load_required(&Self::page_key(id, number)).await?;
            let to = films.len().min(from + WINDOW - slots.len());
            slots.extend(films[from..to].iter().cloned().map(Slot::new));
            listing.next = if to == films.len() { (number + 1, 0) } else { (number, to) };
        }
        Ok(())
    }

    async fn jobs_for(&self, rescore: &str, slot: &Slot, closing: bool) -> Result<Vec<Job>, StageError> {
        let audit = slot.audit(rescore);
        let step = match slot.stage {
            Stage::Waiting(_) => return Ok(Vec::new()),
            Stage::Preparing => {
                Step::Enrol { rescore: rescore.to_owned(), film: slot.film.clone(), restarts: slot.restarts }
            }
            Stage::Admitted(reserved) => {
                let prepared: Prepared = self.store.load_required(&keys::prepared(&audit)).await?;
                let funds = Funds {
                    limit: slot.counted.unwrap_or_default() + reserved,
                    earmarked: self.first_calls_left(&audit, &prepared, slot.least_hold).await?.into_iter().sum(),
                    least_hold: slot.least_hold,
                };
                let fund = |stored: &mut Option<Purse>| {
                    let is_new = stored.is_none();
                    stored.get_or_insert_with(|| Purse::new(funds)).refund(funds);
                    is_new
                };
                let is_new = self.store.update(&keys::purse(&audit), fund).await?;
                if is_new || !closing {
                    return self.work_left(&audit, Lane::Bulk, &prepared).await;
                }
                Step::Collect { audit }
            }
        };
        Ok(vec![Job::new(Lane::Bulk, step)])
    }
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<Page>("page");
}
