//! What outlives an invocation: the buckets, the queues, the provider's bill, and the watch kept on the invariants.

use crate::access::Access;
use bytes::Bytes;
use frameaudit_core::cost::money::Money;
use frameaudit_core::document::{Document, digest};
use frameaudit_core::time::Time;
use frameaudit_core::verdict::Status;
use frameaudit_engine::service::bulk::Ledger;
use frameaudit_engine::service::{Announcement, Job, Lane, Latest, Listed};
use frameaudit_engine::store::{MemoryStore, Store};
use frameaudit_tests::provider::{Behaviour, Provider, clean};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep, timeout};

pub const GRACE: Duration = Duration::from_secs(10);
/// As in the template.
const INVOCATION: Duration = Duration::from_secs(300);
const EXTRACTORS_INVOCATION: Duration = Duration::from_secs(900);
const RECEIVES: usize = 10;
const RETRY: Duration = Duration::from_secs(60);

/// Chances, each for one operation, message or call.
#[derive(Clone, Copy, Default)]
pub struct Faults {
    /// Of a crash before or after an operation, a refusal such as a 409, a lost reply, and a write sent twice.
    pub operation: f64,
    /// Of an operation that takes minutes.
    pub stall: f64,
    pub duplicate: f64,
    pub drop: f64,
    /// Of a call that times out yet bills, has no usage, is refused, is cut short, or accuses its frame.
    pub model: f64,
    /// The most that one invocation's clock is off, in milliseconds.
    pub skew: i64,
    /// This operation crashes: after it has happened if the flag is set.
    pub crash_at: Option<(u64, bool)>,
}

pub const STORMY: Faults =
    Faults { operation: 0.02, stall: 0.01, duplicate: 0.2, drop: 0.04, model: 0.2, skew: 400, crash_at: None };

/// A deliberate fault in the service itself, which the simulation must notice.
#[derive(Clone, Copy, PartialEq)]
pub enum Mutation {
    NoClaims,
    /// The film is in effect checked before the pointer is read.
    CheckBeforePointer,
}

#[derive(Default)]
pub struct Books {
    pub films: BTreeMap<String, (Listed, Bytes)>,
    /// Keys of `films` that are listed, and cannot be read.
    pub archived: BTreeSet<String>,
    /// Whether the extractor is without its models.
    pub lacks_models: bool,
    /// Messages that wait for a free function, by their queue.
    pub waiting: BTreeMap<String, usize>,
    pub dead_letters: u64,
    /// The sum of each metric.
    pub metrics: BTreeMap<&'static str, f64>,
    pub operations: u64,
    /// By kind.
    pub requests: BTreeMap<&'static str, u64>,
    pub calls: u64,
    pub decodes: u64,
    pub announced: Vec<Announcement>,
    /// Each report of an audit's spend, in dollars.
    pub counted: Vec<f64>,
    pub violations: Vec<String>,
    pub largest_ledger: usize,
    /// While set, the provider answers every call with this.
    pub outage: Option<Behaviour>,
    /// Spent plus reserved, as the ledger last said.
    committed: Money,
    published: BTreeMap<String, Latest>,
    messages: usize,
}

pub struct World {
    pub faults: Faults,
    pub mutation: Option<Mutation>,
    pub store: MemoryStore,
    /// Bulk work has a bill of its own, so that the cap can be held against it.
    pub live: Provider,
    pub bulk: Provider,
    books: Mutex<Books>,
    began: Instant,
    workers: BTreeMap<String, Semaphore>,
}

pub fn chance(of: f64) -> bool {
    fastrand::f64() < of
}

/// Runs `story` with no faults.
pub fn calmly(story: impl AsyncFnOnce(&Arc<World>)) {
    assert_eq!(simulate(0, Faults::default(), None, story), [""; 0]);
}

/// Runs `story` with two schedulers at work, and gives the invariants that broke.
pub fn simulate(
    seed: u64,
    faults: Faults,
    mutation: Option<Mutation>,
    story: impl AsyncFnOnce(&Arc<World>),
) -> Vec<String> {
    fastrand::seed(seed);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let provider = || {
            Provider::new(move |call| match fastrand::u8(..7) {
                _ if !chance(faults.model) => clean(),
                0 => Behaviour::Stall,
                1 => Behaviour::NoUsage,
                2 => Behaviour::Error(429, "slow_down", Some(1)),
                3 => Behaviour::Error(500, "oops", None),
                4 => Behaviour::Stop("max_tokens"),
                _ if call.is_first_look() => {
                    Behaviour::Answer(json!({"text_under_subtitle": true, "subtitle_cut_off": true}))
                }
                _ => clean(),
            })
        };
        let queues = ["extract", "score", "collect"].into_iter();
        let workers = queues
            .flat_map(|queue| [(queue.to_owned(), Semaphore::new(20)), (format!("bulk-{queue}"), Semaphore::new(8))]);
        let (store, books, began) = (MemoryStore::default(), Mutex::default(), Instant::now());
        let world = Arc::new(World {
            faults,
            mutation,
            store,
            live: provider(),
            bulk: provider(),
            books,
            began,
            workers: workers.collect(),
        });
        for _ in 0..2 {
            tokio::spawn(world.clone().schedule());
        }
        story(&world).await;
        let ended = world.keys("audits/").await.iter().filter(|key| key.ends_with("/done")).count();
        let counted = world.books().counted.len();
        world.require(counted <= ended, "an audit's spend was counted twice");
        world.books().violations.clone()
    })
}

impl World {
    pub fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap()
    }

    pub fn now(&self) -> Time {
        Time::from_millis(1_800_000_000_000 + self.began.elapsed().as_millis() as i64)
    }

    pub fn require(&self, holds: bool, invariant: &str) {
        self.books().violations.extend((!holds).then(|| invariant.to_owned()));
    }

    /// Stores an object, and tells nobody.
    pub fn put(&self, key: &str, content: &str) {
        let modified = Time::from_millis(self.now().millis() / 1000 * 1000);
        let listed =
            Listed { key: key.into(), tag: digest(&[content.as_bytes()]), bytes: content.len() as u64, modified };
        self.books().films.insert(key.into(), (listed, content.to_owned().into()));
    }

    /// S3 may repeat or delay its event, and never loses it.
    pub fn upload(self: &Arc<World>, key: &str, content: &str) {
        self.put(key, content);
        self.enqueue(Job::arrived(key));
    }

    pub fn enqueue(self: &Arc<World>, job: Job) {
        for _ in 0..=usize::from(chance(self.faults.duplicate)) {
            self.books().messages += 1;
            tokio::spawn(self.clone().deliver(job.clone()));
        }
    }

    async fn deliver(self: Arc<World>, job: Job) {
        sleep(Duration::from_millis(job.delay.millis().max(0) as u64 + fastrand::u64(10..300))).await;
        let job = Job::from_json(&job.to_json()).unwrap();
        let limit = if job.queue().ends_with("extract") { EXTRACTORS_INVOCATION } else { INVOCATION };
        for receives in 1..=RECEIVES {
            *self.books().waiting.entry(job.queue()).or_default() += 1;
            let worker = self.workers[&job.queue()].acquire().await;
            *self.books().waiting.entry(job.queue()).or_default() -= 1;
            let access = Access::new(&self, job.lane);
            let lease = access.now() + Time::from_millis(limit.as_millis() as i64);
            let invocation = async {
                match access
                    .service()
                    .handle(&job, &access, Some(lease).filter(|_| self.mutation != Some(Mutation::NoClaims)))
                    .await
                {
                    Ok(next) => access.send(next).await.is_ok(),
                    Err(error) => job.waits_for_ledger(&error),
                }
            };
            if timeout(limit, invocation).await == Ok(true) {
                break;
            }
            drop(worker);
            self.books().dead_letters += u64::from(receives == RECEIVES);
            sleep(RETRY).await;
        }
        self.books().messages -= 1;
    }

    /// Leaves a queue only this many functions.
    pub fn limit(&self, queue: &str, functions: usize) {
        let workers = &self.workers[queue];
        workers.forget_permits(workers.available_permits() - functions);
    }

    async fn schedule(self: Arc<World>) {
        loop {
            sleep(Duration::from_millis(fastrand::u64(59_000..61_000))).await;
            let access = Access::new(&self, Lane::Bulk);
            tokio::spawn(timeout(INVOCATION, async move {
                access.send(access.service().tick().await.unwrap_or_default()).await
            }));
        }
    }

    /// Waits until no message is under way, no audit is open and no job is active.
    pub async fn settle(&self) {
        for _ in 0..30 * 24 * 60 {
            sleep(Duration::from_secs(60)).await;
            if self.books().messages == 0
                && self.keys("open/").await.is_empty()
                && self.keys("active/").await.is_empty()
            {
                return;
            }
        }
        self.require(false, "the work never ended");
    }

    pub async fn keys(&self, folder: &str) -> Vec<String> {
        self.store.list(folder).await.unwrap()
    }

    pub async fn load<D: Document>(&self, key: &str) -> Option<D> {
        (&self.store as &dyn Store).load(key).await.unwrap()
    }

    pub fn watch_write(&self, key: &str, json: &[u8], replaces: bool) {
        self.require(!(replaces && key.ends_with("verdict.json")), "a verdict changed");
        if key.starts_with("latest/") {
            let now = Latest::from_json(json).unwrap();
            let Some(before) = self.books().published.insert(key.into(), now.clone()) else { return };
            self.require(
                before.source.film.modified <= now.source.film.modified,
                "a pointer went back to an older render",
            );
            let is_complete = |latest: &Latest| latest.standing.is_some_and(|own| own.status == Status::Complete);
            let is_spoilt = before.source == now.source && is_complete(&before) && !is_complete(&now);
            self.require(!is_spoilt, "a complete verdict was replaced by an incomplete one");
        } else if key.ends_with("ledger.json") {
            let ledger = Ledger::from_json(json).unwrap();
            self.require(ledger.spent + ledger.reserved() <= ledger.cap, "more than the cap is spent or reserved");
            let mut books = self.books();
            (books.committed, books.largest_ledger) =
                (ledger.spent + ledger.reserved(), books.largest_ledger.max(json.len()));
            drop(books);
            self.watch_bill();
        }
    }

    pub fn watch_bill(&self) {
        let committed = self.books().committed;
        self.require(self.bulk.bill() <= committed, "the bill is above what is spent and reserved");
    }
}
