//! What a film is expected to cost, and the purse that keeps its calls within what was reserved for it.

use crate::cost::money::Money;
use crate::document::Document;
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The allowance for retries, second looks and repeat questions is this many calls at their worst, and a tenth of the
/// film's first calls. A call usually costs a quarter of its worst, and what it leaves joins the allowance.
const SPARE_CALLS: u64 = 2;

/// The price of the first question about one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CallQuote {
    pub expected: Money,
    pub worst: Money,
    /// Its answer was found in the cache.
    pub cached: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    pub frames: u64,
    pub expected_usd: Money,
    /// What is reserved for the film, and so the most that it can cost.
    pub worst_usd: Money,
}

impl Quote {
    pub fn of(calls: &[CallQuote]) -> Quote {
        let paid = || calls.iter().filter(|call| !call.cached);
        let firsts: Money = paid().map(|call| call.worst).sum();
        let dearest = calls.iter().map(|call| call.worst).max().unwrap_or_default();
        Quote {
            frames: calls.len() as u64,
            expected_usd: paid().map(|call| call.expected).sum(),
            worst_usd: firsts + Money::from_nanos(firsts.nanos() / 10) + dearest * SPARE_CALLS,
        }
    }
}

impl std::ops::AddAssign for Quote {
    fn add_assign(&mut self, other: Quote) {
        self.frames += other.frames;
        self.expected_usd += other.expected_usd;
        self.worst_usd += other.worst_usd;
    }
}

/// One film's money. A call holds its worst cost before it is sent, and a hold that is never settled stays charged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Purse {
    version: u32,
    limit: Money,
    spent: Money,
    /// Kept for each frame's first call, so that no other frame's second look can leave it unjudged.
    earmarks: BTreeMap<String, Money>,
    /// By the call's token, which makes holding and settling safe to repeat.
    holds: BTreeMap<String, Hold>,
    closed: bool,
}

impl Document for Purse {
    const KIND: &'static str = "purse";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    /// The frame that the call is about.
    pub unit: String,
    pub worst: Money,
    /// When the call will have timed out.
    pub until: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Permit {
    Granted,
    /// Calls under way may leave enough.
    NotYet,
    Refused,
}

impl Purse {
    pub fn new(limit: Money, earmarks: BTreeMap<String, Money>) -> Purse {
        Purse { version: Purse::VERSION, limit, spent: Money::ZERO, earmarks, holds: BTreeMap::new(), closed: false }
    }

    /// The most that the provider can bill for the calls so far.
    pub fn charged(&self) -> Money {
        self.spent + self.holds.values().map(|hold| hold.worst).sum()
    }

    pub fn hold(&mut self, token: &str, hold: Hold, now: Time) -> Permit {
        if self.holds.contains_key(token) {
            return Permit::Granted;
        }
        let for_others: Money = self.earmarks.iter().filter(|(unit, _)| **unit != hold.unit).map(|(_, sum)| *sum).sum();
        if self.closed {
            Permit::Refused
        } else if self.charged() + for_others + hold.worst <= self.limit {
            self.earmarks.remove(&hold.unit);
            self.holds.insert(token.to_owned(), hold);
            Permit::Granted
        } else if self.holds.values().any(|other| other.until > now) {
            Permit::NotYet
        } else {
            Permit::Refused
        }
    }

    pub fn settle(&mut self, token: &str, cost: Money) {
        if self.closed {
            return;
        }
        if self.holds.remove(token).is_some() {
            self.spent += cost;
        }
    }

    /// After this no call is granted, and [`Purse::charged`] is final.
    pub fn close(&mut self) {
        self.closed = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hold(unit: &str, worst: u64) -> Hold {
        Hold { unit: unit.into(), worst: Money::from_nanos(worst), until: Time::from_millis(10) }
    }

    #[test]
    fn one_frames_calls_cannot_take_anothers_first() {
        let earmarks = ["a", "b"].map(|unit| (unit.to_owned(), Money::from_nanos(10)));
        let mut purse = Purse::new(Money::from_nanos(25), earmarks.into());
        assert_eq!(purse.hold("1", hold("a", 10), Time::ZERO), Permit::Granted);
        assert_eq!(purse.hold("1", hold("a", 10), Time::ZERO), Permit::Granted, "a repeated write holds once");
        assert_eq!(purse.hold("2", hold("a", 10), Time::ZERO), Permit::NotYet);
        assert_eq!(purse.hold("2", hold("a", 10), Time::from_millis(10)), Permit::Refused);
        assert_eq!(purse.hold("3", hold("b", 10), Time::ZERO), Permit::Granted);
        for _ in 0..2 {
            purse.settle("1", Money::from_nanos(2));
        }
        assert_eq!(purse.charged(), Money::from_nanos(12));
        purse.close();
        assert_eq!(purse.hold("4", hold("a", 1), Time::ZERO), Permit::Refused);
    }
}
