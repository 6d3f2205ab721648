//! Counts what a judge uses on one question and, under a cost cap, says whether each call may be made.

use crate::clock::Clock;
use crate::judge::JudgeError;
use crate::store::{Store, StoreError};
use frameaudit_core::cost::budget::{Hold, Permit, Purse};
use frameaudit_core::cost::money::{Money, Usage};
use frameaudit_core::time::Time;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Where a [`Purse`] is kept. Every process that works on the film draws on the same one.
#[derive(Clone)]
pub struct Account {
    pub store: Arc<dyn Store>,
    pub key: String,
    pub clock: Clock,
}

impl Account {
    /// `None` if there is no purse, which grants nothing.
    pub async fn change<T>(&self, change: impl Fn(&mut Purse) -> T + Sync) -> Result<Option<T>, StoreError> {
        self.store.update(&self.key, |purse: &mut Option<Purse>| purse.as_mut().map(&change)).await
    }
}

#[derive(Default)]
pub struct Meter {
    usage: Mutex<Usage>,
    /// With the frame that the calls are about.
    account: Option<(Account, String)>,
}

/// Leave to make one call.
pub(crate) struct Ticket(String);

/// A name that nothing else has.
pub fn token() -> String {
    // Each of these is keyed from the system's randomness.
    let half = || RandomState::new().hash_one(0u8);
    format!("{:016x}{:016x}", half(), half())
}

impl Meter {
    pub fn new(account: Option<&Account>, unit: &str) -> Meter {
        Meter { usage: Mutex::default(), account: account.map(|account| (account.clone(), unit.to_owned())) }
    }

    /// Holds the worst cost of a call that takes at most `timeout`.
    pub(crate) async fn permit(&self, worst: Money, timeout: Time) -> Result<Ticket, JudgeError> {
        let token = token();
        let Some((account, unit)) = &self.account else { return Ok(Ticket(token)) };
        let mut pause = Duration::from_millis(50);
        loop {
            let now = (account.clock)();
            let hold = Hold { unit: unit.clone(), worst, until: now + timeout };
            match account.change(|purse| purse.hold(&token, hold.clone(), now)).await? {
                Some(Permit::Granted) => return Ok(Ticket(token)),
                Some(Permit::NotYet) => tokio::time::sleep(pause).await,
                _ => return Err(JudgeError::Unanswered("the money reserved under the cost cap is used up".into())),
            }
            pause = (pause * 2).min(Duration::from_secs(2));
        }
    }

    pub(crate) async fn settle(&self, Ticket(token): Ticket, used: Usage) {
        self.record(used);
        if let Some((account, _)) = &self.account {
            // If this fails the hold stays, which overstates the cost and so keeps the cap.
            let _ = account.change(|purse| purse.settle(&token, used.at_most())).await;
        }
    }

    pub(crate) fn record(&self, more: Usage) {
        let mut usage = self.usage.lock().unwrap_or_else(PoisonError::into_inner);
        *usage = *usage + more;
    }

    pub fn usage(&self) -> Usage {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
