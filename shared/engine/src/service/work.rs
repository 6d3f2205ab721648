//! The messages between steps.

use super::{Announcement, Listed};
use crate::stages::StageError;
use frameaudit_core::document::Document;
use frameaudit_core::time::Time;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    version: u32,
    pub lane: Lane,
    #[serde(flatten)]
    pub step: Step,
    /// How long the queue holds it back.
    #[serde(skip)]
    pub delay: Time,
}

impl Document for Job {
    const KIND: &'static str = "job";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lane {
    /// Uploads and re-audits: someone is waiting.
    Live,
    Bulk,
}

impl Lane {
    fn queue(self, stage: &str) -> String {
        format!("{}{stage}", if self == Lane::Bulk { "bulk-" } else { "" })
    }

    /// Their names, less the stack's.
    pub fn queues(self) -> [String; 3] {
        ["extract", "score", "collect"].map(|stage| self.queue(stage))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    /// Something was uploaded under this key.
    Arrived {
        key: String,
    },
    /// A bulk job has come to this film.
    Enrol {
        rescore: String,
        film: Listed,
        /// Audits of it that the job has dropped, because their frames were outdated.
        #[serde(default)]
        restarts: u32,
    },
    /// Gets the frames unless they are there, and asks for whatever work is still to do.
    Extract {
        audit: String,
    },
    Score {
        audit: String,
        frame: String,
    },
    /// Writes the verdict from the outcomes that exist.
    Collect {
        audit: String,
    },
    /// Tells the team's own server of a verdict.
    Notify {
        verdict: Box<Announcement>,
    },
    /// Makes one call as a scorer does, for `frameaudit stack check`.
    TryJudge {
        trial: String,
    },
}

impl Job {
    pub fn new(lane: Lane, step: Step) -> Job {
        Job { version: Job::VERSION, lane, step, delay: Time::ZERO }
    }

    pub fn arrived(key: &str) -> Job {
        Job::new(Lane::Live, Step::Arrived { key: key.to_owned() })
    }

    /// Its queue's name, less the stack's.
    pub fn queue(&self) -> String {
        let stage = match self.step {
            Step::Arrived { .. } | Step::Enrol { .. } | Step::Extract { .. } => "extract",
            Step::Score { .. } | Step::TryJudge { .. } => "score",
            Step::Collect { .. } | Step::Notify { .. } => "collect",
        };
        self.lane.queue(stage)
    }

    /// Whether the job is to be dropped after this error, because the ledger sends it again when the work can go on.
    pub fn waits_for_ledger(&self, error: &StageError) -> bool {
        self.lane == Lane::Bulk
            && matches!(error, StageError::JudgeBusy(_) | StageError::JudgeStopped(_) | StageError::AwaitsFunds)
    }

    pub fn audit(&self) -> Option<String> {
        match &self.step {
            Step::Arrived { .. } | Step::TryJudge { .. } => None,
            Step::Notify { verdict } => Some(verdict.audit.clone()),
            Step::Enrol { rescore, film, restarts } => Some(super::bulk::audit_id(rescore, &film.key, *restarts)),
            Step::Extract { audit } | Step::Score { audit, .. } | Step::Collect { audit } => Some(audit.clone()),
        }
    }
}
