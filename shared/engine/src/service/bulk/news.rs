//! What has become of each film in work since the last wave, and what that means for the job's money.

use super::ledger::{Ledger, Slot, Stage, State};
use super::{FILMS_AT_ONCE, Rescore, Row};
use crate::service::preparing::Prepared;
use crate::service::schedule::REMINDERS;
use crate::service::{Plan, Service, keys};
use crate::stages::StageError;
use frameaudit_core::cost::budget::{Funds, LeastHold, Purse, Quote, with_allowance};
use frameaudit_core::cost::money::Money;
use frameaudit_core::judging::manifest::PERCEPTION;
use frameaudit_core::verdict::{Status, Verdict};
use futures::{StreamExt, stream};

enum News {
    None,
    Priced {
        quote: Quote,
        needs: Money,
        lacks_models: bool,
    },
    /// Its audit is dropped for a new one. `quote` is what the ledger has counted for it.
    Outdated {
        quote: Quote,
        charged: Money,
    },
    /// Calls have turned out dearer. `charged` is `None` for a film that has no purse yet.
    Repriced {
        needs: Money,
        charged: Option<Money>,
    },
    Ended {
        usable: bool,
        charged: Money,
    },
}

#[derive(Default)]
pub(super) struct Movement {
    pub has_any_moved: bool,
    /// The places of the films that begin again.
    pub restarted: Vec<usize>,
}

impl Service {
    pub(super) async fn take_news(&self, rescore: &Rescore, ledger: &mut Ledger) -> Result<Movement, StageError> {
        let least_hold = self.store.load::<LeastHold>(&keys::least_hold(&rescore.id)).await?;
        let least_hold = least_hold.map_or(Money::ZERO, |least| least.usd);
        let gives_up = ledger.reminders > REMINDERS;
        let mut slots = std::mem::take(&mut ledger.slots);
        if ledger.state == State::Cancelling {
            slots.retain(|slot| matches!(slot.stage, Stage::Admitted(_)));
        }
        let asks: Vec<_> = slots.iter().map(|slot| self.news_of(rescore, slot, least_hold, gives_up)).collect();
        let news: Vec<_> = stream::iter(asks).buffered(FILMS_AT_ONCE).collect().await;
        let mut movement = Movement::default();
        for (slot, news) in slots.into_iter().zip(news) {
            let news = self.despite(news).unwrap_or(News::None);
            movement.has_any_moved |= !matches!(news, News::None);
            let counted = slot.counted.unwrap_or_default();
            match news {
                News::None => ledger.slots.push(slot),
                News::Priced { quote, needs, lacks_models } => {
                    ledger.quoted += quote;
                    match rescore.dry_run {
                        true => ledger.settled += 1,
                        false => ledger.slots.push(Slot {
                            stage: Stage::Waiting(needs),
                            least_hold,
                            perception: PERCEPTION,
                            lacks_models,
                            ..slot
                        }),
                    }
                }
                News::Outdated { quote, charged } => {
                    ledger.spent = ledger.spent + charged - counted;
                    ledger.quoted -= quote;
                    movement.restarted.push(ledger.slots.len());
                    ledger.slots.push(Slot { restarts: slot.restarts + 1, ..Slot::new(slot.film) });
                }
                News::Repriced { needs, charged } => {
                    ledger.spent = ledger.spent + charged.unwrap_or_default() - counted;
                    ledger.slots.push(Slot { stage: Stage::Waiting(needs), least_hold, counted: charged, ..slot });
                }
                News::Ended { usable, charged } => {
                    ledger.spent = ledger.spent + charged - counted;
                    ledger.settled += 1;
                    *(if usable { &mut ledger.audited } else { &mut ledger.unusable }) += 1;
                }
            }
        }
        Ok(movement)
    }

    async fn news_of(
        &self,
        rescore: &Rescore,
        slot: &Slot,
        least_hold: Money,
        gives_up: bool,
    ) -> Result<News, StageError> {
        let audit = slot.audit(&rescore.id);
        let is_waiting = matches!(slot.stage, Stage::Waiting(_));
        if slot.stage == Stage::Preparing
            && let Some(prepared) = self.store.load::<Prepared>(&keys::prepared(&audit)).await?
        {
            if prepared.is_outdated() {
                return Ok(News::Outdated { quote: Quote::default(), charged: Money::ZERO });
            }
            if rescore.dry_run {
                self.store_row(&rescore.id, &Row::priced(&audit, &slot.film.key, prepared.quote)).await?;
            }
            let needs = self.needs(&audit, &prepared, least_hold).await?;
            return Ok(News::Priced { quote: prepared.quote, needs, lacks_models: prepared.lacks_models });
        }
        let may_have_ended = !is_waiting || slot.counted.is_some();
        if may_have_ended && self.store.get(&keys::done(&audit)).await?.is_some() {
            return self.settle(rescore, &audit).await;
        }
        if slot.stage != Stage::Preparing && slot.perception < PERCEPTION {
            let Prepared { quote, .. } = self.store.load_required(&keys::prepared(&audit)).await?;
            return Ok(News::Outdated { quote, charged: self.close_purse(&audit).await? });
        }
        if gives_up && !is_waiting {
            let plan = self.enrol(&rescore.id, &slot.film, slot.restarts).await?;
            self.end_unjudged(&plan, Status::Failed, "the audit did not finish in time", None).await?;
            return self.settle(rescore, &audit).await;
        }
        if slot.stage != Stage::Preparing && slot.least_hold < least_hold {
            return self.reprice(&audit, least_hold).await;
        }
        Ok(News::None)
    }

    /// Its purse grants no call from now until it is funded again, so what it has been charged is final.
    async fn reprice(&self, audit: &str, least_hold: Money) -> Result<News, StageError> {
        let stop = |stored: &mut Option<Purse>| {
            let purse = stored.as_mut()?;
            purse.raise_holds(least_hold);
            Some(purse.charged())
        };
        let charged = self.store.update(&keys::purse(audit), stop).await?;
        let prepared = self.store.load_required(&keys::prepared(audit)).await?;
        Ok(News::Repriced { needs: self.needs(audit, &prepared, least_hold).await?, charged })
    }

    /// Gives what the audit has been charged, which is then final.
    async fn close_purse(&self, audit: &str) -> Result<Money, StageError> {
        // A purse that was never opened is stored closed, so that a slower wave cannot open it afterwards.
        let close = |stored: &mut Option<Purse>| {
            let purse = stored.get_or_insert_with(|| Purse::new(Funds::default()));
            purse.close();
            purse.charged()
        };
        Ok(self.store.update(&keys::purse(audit), close).await?)
    }

    async fn settle(&self, rescore: &Rescore, audit: &str) -> Result<News, StageError> {
        let charged = self.close_purse(audit).await?;
        let plan: Plan = self.store.load_required(&keys::plan(audit)).await?;
        let verdict: Verdict = self.store.load_required(&keys::verdict(audit)).await?;
        self.store_row(&rescore.id, &Row::ended(&plan, &verdict, charged)).await?;
        Ok(News::Ended { usable: verdict.error.is_none(), charged })
    }

    /// What must be reserved for the rest of a film.
    async fn needs(&self, audit: &str, prepared: &Prepared, least_hold: Money) -> Result<Money, StageError> {
        if least_hold.is_zero() {
            return Ok(prepared.quote.worst_usd);
        }
        let calls = self.first_calls_left(audit, prepared, least_hold).await?;
        let dearest = calls.iter().copied().fold(least_hold, Money::max);
        Ok(with_allowance(calls.into_iter().sum(), dearest))
    }

    /// What the first call will hold, for each frame that is yet to be paid for.
    pub(super) async fn first_calls_left(
        &self,
        audit: &str,
        prepared: &Prepared,
        least_hold: Money,
    ) -> Result<Vec<Money>, StageError> {
        let judged = self.judged_frames(audit).await?;
        let left = prepared.earmarks.iter().filter(|(frame, _)| !judged.contains(*frame));
        Ok(left.map(|(_, earmark)| least_hold.max(*earmark)).collect())
    }
}
