//! A job's money and place. It names only the films in work, so its size does not depend on the job's.

use super::{Row, audit_id};
use crate::service::Listed;
use frameaudit_core::cost::budget::Quote;
use frameaudit_core::cost::money::Money;
use frameaudit_core::document::Document;
use frameaudit_core::judging::manifest::PERCEPTION;
use frameaudit_core::time::Time;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

/// Films being prepared, waiting for money or being judged.
pub(super) const WINDOW: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum State {
    #[default]
    Running,
    /// Cancelled, and finishing the films that were admitted.
    Cancelling,
    Complete,
    CapReached,
    DryRun,
    Cancelled,
}

impl State {
    pub fn is_over(self) -> bool {
        !matches!(self, State::Running | State::Cancelling)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    version: u32,
    pub state: State,
    /// Counts the resumptions.
    pub(super) run: u32,
    pub cap: Money,
    /// By films that are settled. A call whose cost was not reported counts at its worst.
    pub spent: Money,
    pub(super) listing: Listing,
    pub(super) slots: Vec<Slot>,
    /// Of every film prepared so far.
    pub(super) quoted: Quote,
    pub(super) audited: u64,
    pub(super) unusable: u64,
    /// Films that have left the window, in whatever way.
    pub(super) settled: u64,
    /// When this run began, and how many films were settled then.
    run_began: (Time, u64),
    /// When a film last moved on, or the films in work were last sent again.
    pub(super) stirred: Time,
    /// Reminders since a film last moved on.
    pub(super) reminders: u32,
    /// The key of the results, less its extension, once the job has stopped.
    pub results: Option<String>,
}

impl Document for Ledger {
    const KIND: &'static str = "ledger";
}

/// The job's films are stored in pages as they are listed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Listing {
    pub pages: u32,
    pub films: u64,
    pub last_key: String,
    pub is_whole: bool,
    /// The page, and the place in it, of the next film to enrol.
    pub next: (u32, usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Slot {
    pub film: Listed,
    pub stage: Stage,
    /// The job's least hold when the film's sum was worked out.
    #[serde(default, skip_serializing_if = "Money::is_zero")]
    pub least_hold: Money,
    /// What it had cost when its calls turned out dearer and it had to wait again. The job has counted that as spent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counted: Option<Money>,
    /// The version of perception that made its frames, or is to. 0 has the film extracted again.
    #[serde(default)]
    pub perception: u32,
    /// Its frames were made while a model was missing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_models: bool,
    /// Audits of it that the job has dropped, because their frames were outdated.
    #[serde(default)]
    pub restarts: u32,
}

impl Slot {
    pub fn new(film: Listed) -> Slot {
        Slot {
            film,
            stage: Stage::Preparing,
            least_hold: Money::ZERO,
            counted: None,
            perception: PERCEPTION,
            lacks_models: false,
            restarts: 0,
        }
    }

    pub fn audit(&self, rescore: &str) -> String {
        audit_id(rescore, &self.film.key, self.restarts)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    Preparing,
    /// For this much to be free.
    Waiting(Money),
    /// With this much reserved.
    Admitted(Money),
}

/// What users see of a job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub id: String,
    pub status: State,
    pub films: u64,
    /// Films that the job is finished with: audited, unusable or, in a dry run, priced.
    pub done: u64,
    pub audited: u64,
    pub unusable: u64,
    /// This and the estimates cover the films prepared so far: all of them at the end of a dry run.
    pub frames: u64,
    pub estimated_usd: Money,
    pub worst_case_usd: Money,
    pub max_cost_usd: Money,
    pub spent_usd: Money,
    pub reserved_usd: Money,
    pub seconds_left: Option<u64>,
    /// Why the job is waiting for its provider.
    pub paused: Option<String>,
}

impl Ledger {
    pub(super) fn new(cap: Money, now: Time) -> Ledger {
        Ledger { version: Ledger::VERSION, cap, run_began: (now, 0), stirred: now, ..Ledger::default() }
    }

    /// For a job that goes on from this one, with `films` to score again, and these that it keeps.
    pub(super) fn followed(&self, films: u64, kept: &[Row], cap: Money, now: Time) -> Ledger {
        let settled = kept.len() as u64;
        let unusable = kept.iter().filter(|row| row.error.is_some()).count() as u64;
        Ledger {
            spent: self.spent,
            listing: Listing { pages: 1, films: films + settled, is_whole: true, ..Listing::default() },
            quoted: self.quoted,
            audited: settled - unusable,
            unusable,
            settled,
            ..Ledger::new(cap, now)
        }
    }

    pub fn reserved(&self) -> Money {
        self.slots.iter().map(|slot| if let Stage::Admitted(sum) = slot.stage { sum } else { Money::ZERO }).sum()
    }

    /// Whether no film has moved on between the two.
    #[cfg(feature = "media")]
    pub(crate) fn is_as(&self, earlier: &Ledger) -> bool {
        (&self.slots, &self.listing) == (&earlier.slots, &earlier.listing)
    }

    /// Reserves for each waiting film that fits, and gives their places.
    pub(super) fn admit(&mut self) -> Vec<usize> {
        let mut committed = self.spent + self.reserved();
        let mut admitted = Vec::new();
        for (at, slot) in self.slots.iter_mut().enumerate() {
            if let Stage::Waiting(sum) = slot.stage
                && (sum == Money::ZERO || committed + sum <= self.cap)
            {
                committed += sum;
                slot.stage = Stage::Admitted(sum);
                admitted.push(at);
            }
        }
        admitted
    }

    pub(super) fn set_cap(&mut self, cap: Money, now: Time) -> Result<(), String> {
        let committed = self.spent + self.reserved();
        if cap < committed && self.reserved() > Money::ZERO {
            return Err(format!("the job has spent or reserved {committed} already, so its cap cannot be {cap}"));
        }
        self.cap = cap;
        self.run_began = (now, self.settled);
        if self.state == State::CapReached {
            (self.state, self.run, self.results, self.stirred) = (State::Running, self.run + 1, None, now);
            // The missing model may have come while the job stood still. A film that is half paid for goes on as it is.
            for slot in self.slots.iter_mut().filter(|slot| slot.lacks_models && slot.counted.is_none()) {
                slot.perception = 0;
            }
        }
        Ok(())
    }

    pub(super) fn cancel(&mut self) {
        self.state = match self.state {
            State::Running => State::Cancelling,
            State::CapReached => State::Cancelled,
            other => other,
        };
    }

    /// How the job ends, if nothing more can happen.
    pub(super) fn ending(&self, dry_run: bool) -> Option<State> {
        let fits = |sum| sum == Money::ZERO || self.spent + sum <= self.cap;
        let all_enrolled = self.listing.is_whole && self.listing.next.0 == self.listing.pages;
        let is_stuck = |slot: &Slot| matches!(slot.stage, Stage::Waiting(sum) if !fits(sum));
        match self.state {
            State::Cancelling => self.slots.is_empty().then_some(State::Cancelled),
            _ if all_enrolled && self.slots.is_empty() => Some(if dry_run { State::DryRun } else { State::Complete }),
            _ if self.listing.is_whole && (all_enrolled || self.slots.len() == WINDOW) => {
                self.slots.iter().all(is_stuck).then_some(State::CapReached)
            }
            _ => None,
        }
    }

    pub(super) fn progress(&self, id: &str, paused: Option<String>, now: Time) -> Progress {
        let (began, settled_then) = self.run_began;
        let pace = ((now - began).millis().max(0) as u64).checked_div(self.settled - settled_then);
        let seconds_left = pace.map(|millis| millis * (self.listing.films - self.settled) / 1000);
        Progress {
            id: id.to_owned(),
            status: self.state,
            films: self.listing.films,
            done: self.settled,
            audited: self.audited,
            unusable: self.unusable,
            frames: self.quoted.frames,
            estimated_usd: self.quoted.expected_usd,
            worst_case_usd: self.quoted.worst_usd,
            max_cost_usd: self.cap,
            spent_usd: self.spent,
            reserved_usd: self.reserved(),
            seconds_left: seconds_left.filter(|_| !self.state.is_over()),
            paused: paused.filter(|_| !self.state.is_over()),
        }
    }
}
