//! Counts what a judge uses on one question and, under a cost cap, says whether each call may be made.

use crate::clock::Clock;
use crate::judge::JudgeError;
use crate::store::{Store, StoreError};
use frameaudit_core::cost::budget::{Hold, LeastHold, Permit, Purse};
use frameaudit_core::cost::money::{Money, Usage};
use frameaudit_core::time::Time;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Where a [`Purse`] is kept. Every process that works on the film draws on the same one.
#[derive(Clone)]
pub struct Account {
    pub store: Arc<dyn Store>,
    pub key: String,
    /// Of the [`LeastHold`] that all purses of the job share.
    pub least_hold_key: String,
    pub clock: Clock,
}

impl Account {
    /// `None` if there is no purse, which grants nothing.
    pub async fn change<T>(&self, change: impl Fn(&mut Purse) -> T + Sync) -> Result<Option<T>, StoreError> {
        self.store.update(&self.key, |purse: &mut Option<Purse>| purse.as_mut().map(&change)).await
    }

    async fn least_hold(&self) -> Result<Money, StoreError> {
        Ok(self.store.load::<LeastHold>(&self.least_hold_key).await?.map_or(Money::ZERO, |least| least.usd))
    }

    async fn note_dear_call(&self, cost: Money) -> Result<(), StoreError> {
        let raise = |stored: &mut Option<LeastHold>| {
            if stored.is_none_or(|least| least.usd < cost) {
                *stored = Some(LeastHold::after(cost));
            }
        };
        self.store.update(&self.least_hold_key, raise).await
    }
}

#[derive(Default)]
pub struct Meter {
    usage: Mutex<Usage>,
    /// With the frame that the calls are about.
    account: Option<(Account, String)>,
    /// What the purse keeps for the frame's first call, until that is made.
    earmark: Mutex<Option<Money>>,
}

/// Leave to make one call.
pub(crate) struct Ticket {
    token: String,
    pub held: Money,
}

/// A name that nothing else has.
pub fn token() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

impl Meter {
    pub fn new(account: Option<&Account>, unit: &str, earmark: Option<Money>) -> Meter {
        let account = account.map(|account| (account.clone(), unit.to_owned()));
        Meter { usage: Mutex::default(), account, earmark: Mutex::new(earmark) }
    }

    /// Holds the worst cost of a call that takes at most `timeout`.
    pub(crate) async fn permit(&self, worst: Money, timeout: Time) -> Result<Ticket, JudgeError> {
        let token = token();
        let Some((account, unit)) = &self.account else { return Ok(Ticket { token, held: worst }) };
        let earmark = self.earmark.lock().unwrap_or_else(PoisonError::into_inner).take();
        let mut pause = Duration::from_millis(50);
        loop {
            let (least_hold, now) = (account.least_hold().await?, (account.clock)());
            let hold = |purse: &mut Purse| {
                purse.raise_holds(least_hold);
                purse.hold(&token, Hold { unit: unit.clone(), worst, until: now + timeout }, earmark, now)
            };
            match account.change(hold).await? {
                Some(Permit::Granted(held)) => return Ok(Ticket { token, held }),
                Some(Permit::NotYet) => tokio::time::sleep(pause).await,
                Some(Permit::AwaitsFunds) => return Err(JudgeError::AwaitsFunds),
                Some(Permit::Refused) | None => {
                    return Err(JudgeError::Unanswered("the money reserved under the cost cap is used up".into()));
                }
            }
            pause = (pause * 2).min(Duration::from_secs(2));
        }
    }

    pub(crate) async fn settle(&self, ticket: Ticket, used: Usage) {
        self.record(used);
        let Some((account, _)) = &self.account else { return };
        if used.at_most() > ticket.held {
            // If this fails, the next such call tells the job.
            let _ = account.note_dear_call(used.at_most()).await;
        }
        // If this fails the hold stays charged.
        let _ = account.change(|purse| purse.settle(&ticket.token, used.at_most())).await;
    }

    pub(crate) fn record(&self, more: Usage) {
        let mut usage = self.usage.lock().unwrap_or_else(PoisonError::into_inner);
        *usage = *usage + more;
    }

    pub fn usage(&self) -> Usage {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
