//! An audit's plan. It is written once, so a deployment in mid-audit changes neither judge, prompts nor prices.

use super::{Job, Lane, Source, Step};
use crate::hosted::Settings;
use frameaudit_core::document::Document;
use frameaudit_core::judging::observation::Provenance;
use frameaudit_core::policy::Policy;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::acceptance::Acceptance;
use frameaudit_core::verdict::changes::Baseline;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JudgeChoice {
    None,
    Embedded,
    Hosted(Box<Settings>),
}

impl JudgeChoice {
    pub fn provenance(&self) -> Provenance {
        match self {
            JudgeChoice::None => Provenance::of("none"),
            JudgeChoice::Embedded => Provenance::of("embedded"),
            JudgeChoice::Hosted(settings) => settings.provenance(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub version: u32,
    pub id: String,
    pub origin: Origin,
    pub source: Source,
    pub judge: JudgeChoice,
    pub policy: Policy,
    pub created: Time,
    /// The version of perception when it was made.
    #[serde(default)]
    pub perception: u32,
    /// About the pairing of film and script.
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<Acceptance>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fail_on_new: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fail_on_change: bool,
    /// Why the team's config or accepted findings cannot be used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config_error: Option<String>,
}

impl Document for Plan {
    const KIND: &'static str = "plan";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Origin {
    /// With the key whose event opened it: the film's, or its script's.
    Upload {
        key: String,
    },
    /// With a digest of the request, to tell a repeat from another use of its idempotency key.
    Request {
        digest: String,
        /// Its verdict is not to become the film's latest.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_private: bool,
    },
    Rescore {
        id: String,
        publish: bool,
        baseline: Option<Baseline>,
    },
}

impl Plan {
    pub(super) fn is_upload(&self) -> bool {
        matches!(self.origin, Origin::Upload { .. })
    }

    pub(super) fn lane(&self) -> Lane {
        if matches!(self.origin, Origin::Rescore { .. }) { Lane::Bulk } else { Lane::Live }
    }

    pub(super) fn extract(&self) -> Job {
        Job::new(self.lane(), Step::Extract { audit: self.id.clone() })
    }

    pub(super) fn collect(&self) -> Job {
        Job::new(self.lane(), Step::Collect { audit: self.id.clone() })
    }
}
