//! Audits that many processes share through a store. Each step may be repeated, or cut short, at any point.
//!
//! A step returns the work that comes next. The Lambda functions send that to SQS, and `frameaudit rescore` runs it.

mod announcement;
pub mod api;
mod approvals;
mod arrival;
pub mod bulk;
mod films;
mod forgetting;
mod index;
mod judging;
mod keeping;
mod keys;
mod lease;
mod opened;
mod outdated;
mod pause;
mod plan;
mod preparing;
mod publishing;
mod schedule;
mod terms;
mod trial;
mod trouble;
mod work;

pub use announcement::Announcement;
pub use films::{Films, Listed, Source};
pub use plan::{JudgeChoice, Plan};
pub use publishing::Latest;
pub use trial::Trial;
pub use work::{Job, Lane, Step};

use crate::clock::Clock;
use crate::config::Terms;
use crate::hosted::{HostedJudge, Settings};
use crate::judge::Judge;
use crate::report::Surroundings;
use crate::stages::StageError;
use crate::stills::Stills;
use crate::store::{Store, StoreError};
use async_trait::async_trait;
use frameaudit_core::judging::manifest::Manifest;
use frameaudit_core::script::ReadScript;
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Verdict;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub struct Service {
    pub store: Arc<dyn Store>,
    pub films: Arc<dyn Films>,
    pub host: Arc<dyn Host>,
    pub clock: Clock,
    pub defaults: Defaults,
    opened: opened::Recent,
    is_migrated: AtomicBool,
}

/// What the deployment decides.
#[derive(Clone)]
pub struct Defaults {
    pub judge: JudgeChoice,
    pub policy: frameaudit_core::policy::Policy,
    /// How long a film waits for its script, and a script for its film.
    pub grace: Time,
    /// For Bedrock's address.
    pub region: String,
}

/// What differs between AWS, one machine and the simulation.
#[async_trait]
pub trait Host: Send + Sync {
    /// It must not need the key until a call is made: pricing a film makes none.
    fn hosted(&self, settings: &Settings) -> Result<HostedJudge, String>;

    /// Once for each verdict, unless a process dies.
    async fn announce(&self, _verdict: &Announcement) -> Result<(), String> {
        Ok(())
    }

    /// For a [`Step::Notify`] that `announce` has queued. A failure is tried again.
    async fn notify(&self, _verdict: &Announcement) -> Result<(), String> {
        Ok(())
    }

    /// What a film is held against, where that is not kept beside the films.
    fn outside_terms(&self, _film: &str) -> Option<Terms> {
        None
    }

    /// Whether messages are waiting for a free function in any of this lane's queues.
    async fn has_backlog(&self, _lane: Lane) -> Result<bool, String> {
        Ok(false)
    }

    fn measure(&self, _metric: &'static str, _value: f64) {}

    /// What a stored report can point to for as long as it lasts.
    fn surroundings(&self, _film: &str, _from_folder: &str) -> Surroundings {
        Surroundings::default()
    }

    /// A verdict on this film that the service did not make.
    fn outside_verdict(&self, _film: &str) -> Option<Verdict> {
        None
    }
}

/// The heavy parts, which only some functions carry.
#[async_trait]
pub trait Worker: Send + Sync {
    async fn extract(&self, _order: Order<'_>) -> Result<Stills, Unextracted> {
        Err(Unextracted::Unavailable("this function has no ffmpeg".into()))
    }

    /// Whether it has a model that `manifest` was made without, or with other weights.
    async fn perceives_more_than(&self, _manifest: &Manifest) -> bool {
        false
    }

    async fn embedded_judge(&self) -> Result<Arc<dyn Judge>, String> {
        Err("this function has no embedded judge".into())
    }
}

/// For a function that carries neither.
impl Worker for () {}

pub struct Order<'a> {
    pub film: &'a Listed,
    /// With its name. Without one, a text track in the film is used.
    pub script: Option<(String, ReadScript)>,
    /// Whether its text is to be read, and its voice listened to.
    pub perceives: bool,
}

pub enum Unextracted {
    /// The film is at fault, and the text says how.
    Unusable(String),
    /// It changed while it was read.
    Replaced,
    /// The script names another film by its hash.
    OtherRender,
    /// It is too long for one invocation. The next goes on from what this one has stored.
    Unfinished,
    /// Worth another try.
    Unavailable(String),
}

/// For an error in reading the film.
impl From<StoreError> for Unextracted {
    fn from(error: StoreError) -> Unextracted {
        if error.is_archived { Unextracted::Unusable(error.cause) } else { Unextracted::Unavailable(error.to_string()) }
    }
}

impl Service {
    pub fn new(
        store: Arc<dyn Store>,
        films: Arc<dyn Films>,
        host: Arc<dyn Host>,
        clock: Clock,
        defaults: Defaults,
    ) -> Service {
        Service { store, films, host, clock, defaults, opened: Default::default(), is_migrated: AtomicBool::new(false) }
    }

    /// Does one job. `lease_until` is when the caller will be over, or `None` to take no claims.
    pub async fn handle(
        &self,
        job: &Job,
        worker: &dyn Worker,
        lease_until: Option<Time>,
    ) -> Result<Vec<Job>, StageError> {
        let plan = match &job.step {
            Step::Arrived { key } => return self.arrived(key).await,
            Step::Notify { verdict } => {
                return self.host.notify(verdict).await.map(|()| Vec::new()).map_err(StageError::Unavailable);
            }
            Step::TryJudge { trial } => return self.try_judge(trial, worker).await.map(|()| Vec::new()),
            Step::Enrol { rescore, film, restarts } => self.enrol(rescore, film, *restarts).await?,
            Step::Extract { audit } | Step::Score { audit, .. } | Step::Collect { audit, .. } => {
                match self.store.load(&keys::plan(audit)).await? {
                    Some(plan) => plan,
                    // Its film has been forgotten.
                    None if self.store.get(&keys::done(audit)).await?.is_some() => return Ok(Vec::new()),
                    None => return Err(StageError::Unavailable(format!("the audit {audit} has no plan"))),
                }
            }
        };
        let outcome = match &job.step {
            Step::Score { frame, .. } => self.score(&plan, frame, worker, lease_until).await,
            Step::Collect { .. } => self.collect(&plan, lease_until).await,
            _ => self.prepare(&plan, worker, lease_until).await,
        };
        if let Err(error) = &outcome {
            self.note_trouble(&plan, error).await;
        }
        self.heed(&plan, outcome).await
    }

    fn now(&self) -> Time {
        (self.clock)()
    }
}
