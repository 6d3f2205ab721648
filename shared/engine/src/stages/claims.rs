//! A claim on a piece of paid work, so that a message delivered twice is paid for once.

use super::{Run, StageError};
use crate::judge::JudgeError;
use crate::meter::token;
use frameaudit_core::document::Document;
use frameaudit_core::time::Time;
use serde::{Deserialize, Serialize};

/// Attempts that ended with no result, by a crash or a timeout. Work that kills its worker must not do so for ever.
const MOST_CLAIMS: u32 = 5;

/// How work is shared with other processes.
#[derive(Clone, Copy)]
pub struct Sharing {
    /// When this invocation will be over, whatever becomes of it.
    pub lease_until: Time,
    /// Times that work is put off for a busy provider before it counts as unjudged.
    pub patience: u32,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Claim {
    version: u32,
    token: String,
    until: Time,
    claims: u32,
    put_off: u32,
}

impl Document for Claim {
    const KIND: &'static str = "claim";
}

pub(super) enum Turn {
    /// `None` where nothing is shared.
    Mine(Option<Claim>),
    Exhausted,
}

pub(super) const EXHAUSTED: &str = "every attempt to judge it was cut short";

impl Turn {
    /// Whether an earlier owner may have finished the work since it was last looked for.
    pub(crate) fn follows_another(&self) -> bool {
        !matches!(self, Turn::Mine(None | Some(Claim { claims: 1, put_off: 0, .. })))
    }
}

impl Run<'_> {
    fn claim_key(&self, unit: &str) -> String {
        format!("{}claims/{unit}.json", self.folder)
    }

    /// Fails with [`StageError::Deferred`] while another process has the claim.
    pub(super) async fn claim(&self, unit: &str) -> Result<Turn, StageError> {
        let Some(sharing) = self.sharing else { return Ok(Turn::Mine(None)) };
        let token = token();
        let take = |stored: &mut Option<Claim>| match stored.clone().unwrap_or_default() {
            // A write that was retried, and met itself.
            claim if claim.token == token => Ok(Turn::Mine(Some(claim))),
            claim if claim.until > (self.clock)() => Err(StageError::Deferred),
            claim if claim.claims >= MOST_CLAIMS => Ok(Turn::Exhausted),
            Claim { claims, put_off, .. } => {
                let (version, token, until) = (Claim::VERSION, token.clone(), sharing.lease_until);
                *stored = Some(Claim { version, token, until, claims: claims + 1, put_off });
                Ok(Turn::Mine(stored.clone()))
            }
        };
        self.store.update(&self.claim_key(unit), take).await?
    }

    /// The reason to record for work that failed. Work that may succeed later fails instead, and frees its claim.
    pub(super) async fn give_up_or_put_off(
        &self,
        unit: &str,
        claim: Option<&Claim>,
        error: JudgeError,
    ) -> Result<String, StageError> {
        let may_wait = self.sharing.zip(claim).is_some_and(|(sharing, claim)| claim.put_off < sharing.patience);
        let is_first_try = claim.is_some_and(|claim| claim.put_off == 0);
        let error = match error {
            JudgeError::Busy(cause) if may_wait => StageError::JudgeBusy(cause),
            JudgeError::Failed { may_pass: true, words, .. } if is_first_try => StageError::JudgeBusy(words),
            JudgeError::AwaitsFunds if claim.is_some() => StageError::AwaitsFunds,
            JudgeError::Unanswered(_) | JudgeError::Busy(_) | JudgeError::Failed { .. } | JudgeError::AwaitsFunds => {
                return Ok(error.to_string());
            }
            JudgeError::Stopped(cause) => StageError::JudgeStopped(cause),
            JudgeError::Store(error) => return Err(error.into()),
        };
        if let Some(mine) = claim {
            let freed = Claim { until: Time::ZERO, claims: mine.claims - 1, put_off: mine.put_off + 1, ..mine.clone() };
            let free = |stored: &mut Option<Claim>| {
                stored.iter_mut().filter(|claim| *claim == mine).for_each(|claim| *claim = freed.clone())
            };
            self.store.update(&self.claim_key(unit), free).await?;
        }
        Err(error)
    }
}

#[test]
fn stored_samples_open_whole() {
    crate::samples::opens_whole::<Claim>("claim");
}
