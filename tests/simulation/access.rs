//! One invocation's view of the world. Every operation takes time, and may fail or be the invocation's last.

use crate::world::{GRACE, Mutation, World, chance};
use async_trait::async_trait;
use bytes::Bytes;
use frameaudit_core::align::tracks::Tracks;
use frameaudit_core::document::Document;
use frameaudit_core::judging::manifest::{Film, Frame, Manifest, PERCEPTION, ScriptSource};
use frameaudit_core::time::{Span, Time};
use frameaudit_core::voice::VoiceTrack;
use frameaudit_engine::hosted::{Api, HostedJudge, Reply, Settings, Transport, TransportError};
use frameaudit_engine::picture::{self, Picture};
use frameaudit_engine::service::api::{Links, Request};
use frameaudit_engine::service::{
    Announcement, Defaults, Films, Host, Job, JudgeChoice, Lane, Listed, Order, Service, Unextracted, Worker,
};
use frameaudit_engine::stills::Stills;
use frameaudit_engine::store::{MemoryStore, Object, Store, StoreError};
use frameaudit_tests::provider::{Behaviour, Call, Provider};
use serde_json::Value;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;
use tokio::time::sleep;

/// Objects in one page of a listing.
const PAGE: usize = 1000;
/// As in the extractor.
const ROUND: Duration = Duration::from_secs(800);

static JPEG: LazyLock<Bytes> = LazyLock::new(|| {
    let level = |x: u32, y: u32| ((x / 6 * 7919 + y / 6 * 104_729).wrapping_mul(2_654_435_761) >> 24) as u8;
    picture::encode(&Picture::from_fn(160, 90, |x, y| [level(x, y); 3].into())).into()
});

type Page = (Vec<Listed>, bool);

#[derive(Clone)]
pub struct Access {
    world: Arc<World>,
    lane: Lane,
    skew: Time,
    /// Under [`Mutation::CheckBeforePointer`]: the bucket as it was before the pointer was read.
    early_listing: Arc<Mutex<Option<Page>>>,
}

impl Access {
    pub fn new(world: &Arc<World>, lane: Lane) -> Access {
        let skew = Time::from_millis(fastrand::i64(-world.faults.skew..=world.faults.skew));
        Access { world: world.clone(), lane, skew, early_listing: Arc::default() }
    }

    pub fn now(&self) -> Time {
        self.world.now() + self.skew
    }

    pub fn service(&self) -> Service {
        let (this, timekeeper) = (Arc::new(self.clone()), self.clone());
        // With no cache for uploads, a call that is made twice shows.
        let settings = Settings { fresh: true, ..Settings::new(Api::Anthropic, None, "http://127.0.0.1:9").unwrap() };
        let settings = Settings { is_model_assumed: false, ..settings };
        let (judge, grace) = (JudgeChoice::Hosted(Box::new(settings)), Time::from_millis(GRACE.as_millis() as i64));
        let defaults = Defaults { judge, policy: Default::default(), grace, region: String::new() };
        Service::new(this.clone(), this.clone(), this, Arc::new(move || timekeeper.now()), defaults)
    }

    /// A client that repeats its request, under one idempotency key, until it has an answer.
    pub async fn request(world: &Arc<World>, method: &str, path: &str, body: Value) -> Value {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let request = Request {
            method: method.into(),
            path: path.into(),
            query: query
                .split('&')
                .filter_map(|pair| pair.split_once('='))
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            idempotency_key: Some(body.to_string()),
            body: body.to_string(),
        };
        loop {
            let access = Access::new(world, Lane::Live);
            let exchange = async {
                let response = access.service().respond(&request, &access).await;
                access.send(response.jobs).await.ok().filter(|()| response.status != 503).map(|()| response.body)
            };
            if let Ok(Some(body)) = tokio::time::timeout(Duration::from_secs(30), exchange).await {
                return body;
            }
        }
    }

    pub async fn send(&self, jobs: Vec<Job>) -> Result<(), StoreError> {
        for batch in jobs.chunks(10) {
            let kept = batch.iter().filter(|_| !chance(self.world.faults.drop));
            let kept: Vec<&Job> = kept.collect();
            self.operate("send", || async { kept.iter().for_each(|&job| self.world.enqueue(job.clone())) }).await?;
        }
        Ok(())
    }

    async fn operate<T, F: Future<Output = T>>(
        &self,
        kind: &'static str,
        operation: impl Fn() -> F,
    ) -> Result<T, StoreError> {
        let faults = self.world.faults;
        sleep(Duration::from_millis(if chance(faults.stall) {
            fastrand::u64(..120_000)
        } else {
            fastrand::u64(5..40)
        }))
        .await;
        let number = {
            let mut books = self.world.books();
            *books.requests.entry(kind).or_default() += 1;
            books.operations += 1;
            books.operations
        };
        let crash = faults.crash_at.filter(|(at, _)| *at == number).map(|(_, after)| u8::from(after));
        let fault = crash.or_else(|| chance(faults.operation).then(|| fastrand::u8(..5)));
        if matches!(fault, Some(1 | 3 | 4)) {
            operation().await;
        }
        match fault {
            Some(0 | 1) => std::future::pending().await,
            Some(2) => Err(StoreError::new(kind, "409")),
            Some(3) => Err(StoreError::new(kind, "the reply was lost")),
            _ => Ok(operation().await),
        }
    }

    fn listing(&self, prefix: &str, after: &str) -> Page {
        let books = self.world.books();
        let from = books.films.range(prefix.max(after).to_owned()..).map(|(_, (listed, _))| listed);
        let under = from.take_while(|listed| listed.key.starts_with(prefix)).filter(|listed| listed.key != after);
        let page: Vec<Listed> = under.take(PAGE).cloned().collect();
        let more = page.len() == PAGE;
        (page, more)
    }

    async fn write(&self, key: &str, bytes: &Bytes, tag: Option<&str>) -> bool {
        let written = match tag {
            Some(tag) => self.world.store.replace(key, bytes.clone(), tag).await.unwrap(),
            None => self.world.store.create(key, bytes.clone()).await.unwrap(),
        };
        if written {
            self.world.watch_write(key, bytes, tag.is_some());
        }
        written
    }
}

#[async_trait]
impl Store for Access {
    async fn get(&self, key: &str) -> Result<Option<Object>, StoreError> {
        if key.starts_with("latest/") {
            if self.world.mutation == Some(Mutation::CheckBeforePointer) {
                *self.early_listing.lock().unwrap() = Some(self.listing("", ""));
            }
            // Publishing is where slowness does harm, so it gets more of it.
            if chance(self.world.faults.stall * 30.0) {
                sleep(Duration::from_millis(fastrand::u64(..200_000))).await;
            }
        }
        self.operate("get", || self.world.store.get(key)).await?
    }

    async fn create(&self, key: &str, bytes: Bytes) -> Result<bool, StoreError> {
        self.operate("put", || self.write(key, &bytes, None)).await
    }

    async fn replace(&self, key: &str, bytes: Bytes, tag: &str) -> Result<bool, StoreError> {
        self.operate("put", || self.write(key, &bytes, Some(tag))).await
    }

    async fn list(&self, folder: &str) -> Result<Vec<String>, StoreError> {
        self.operate("list", || self.world.store.list(folder)).await?
    }

    async fn list_from(&self, prefix: &str, after: &str, most: usize) -> Result<Vec<String>, StoreError> {
        self.operate("list", || self.world.store.list_from(prefix, after, most)).await?
    }

    async fn delete(&self, key: &str) -> Result<(), StoreError> {
        self.operate("delete", || self.world.store.delete(key)).await?
    }
}

#[async_trait]
impl Films for Access {
    async fn page(&self, prefix: &str, after: &str) -> Result<Page, StoreError> {
        let early = self.early_listing.lock().unwrap().take();
        self.operate("list", || async { early.clone().unwrap_or_else(|| self.listing(prefix, after)) }).await
    }

    async fn read(&self, wanted: &Listed) -> Result<Option<Bytes>, StoreError> {
        if self.world.books().archived.contains(&wanted.key) {
            return Err(StoreError::archived(&wanted.key));
        }
        let read = || {
            self.world
                .books()
                .films
                .get(&wanted.key)
                .filter(|(listed, _)| listed.tag == wanted.tag)
                .map(|(_, bytes)| bytes.clone())
        };
        self.operate("get", || async { read() }).await
    }
}

fn spoken() -> Box<Tracks> {
    let speech = vec![Span::new(Time::ZERO, Time::from_millis(8000))];
    let voice = Some(VoiceTrack { speech, ..VoiceTrack::default() });
    Box::new(Tracks { sound: Some(Default::default()), voice, ..Tracks::default() })
}

/// A film is the text `RENDER FRAMES`, with `repeat` after it if its last frame is a shot of its own. With `slow`
/// after it, extracting takes one long round, with `long` four, and with `fatal` it never ends. Only one
/// with `spoken` after it has sound.
#[async_trait]
impl Worker for Access {
    async fn extract(&self, order: Order<'_>) -> Result<Stills, Unextracted> {
        let film = self.read(order.film).await?;
        let film = String::from_utf8(film.ok_or(Unextracted::Replaced)?.to_vec()).unwrap();
        let words: Vec<&str> = film.split(' ').collect();
        let count: usize =
            words.get(1).and_then(|count| count.parse().ok()).ok_or(Unextracted::Unusable("it is damaged".into()))?;
        let script = order.script.map(|(_, read)| read.script);
        if script.as_ref().and_then(|script| script.film_sha256.as_ref()).is_some_and(|named| named != words[0]) {
            return Err(Unextracted::OtherRender);
        }
        self.world.books().decodes += 1;
        match words.last().copied() {
            Some("fatal") => std::future::pending().await,
            Some("slow") => sleep(ROUND).await,
            Some("long") => {
                sleep(ROUND).await;
                if self.world.books().decodes < 4 {
                    return Err(Unextracted::Unfinished);
                }
            }
            _ => sleep(Duration::from_secs(3)).await,
        }
        let said = script.as_ref().map_or("nothing".into(), |script| script.cues()[0].text.clone());
        let frame = |at: usize| Frame {
            id: format!("f{at:02}"),
            scene: format!("scene-{at}"),
            shot: if at + 1 == count && film.ends_with("repeat") { 2 } else { 0 },
            image: format!("frames/f{at:02}.jpg"),
            narration: format!("{said} in frame {at} of {}", order.film.key),
            subtitle: said.clone(),
            picture: "0f".repeat(16),
            ..Frame::default()
        };
        let manifest = Manifest {
            version: Manifest::VERSION,
            perception: PERCEPTION,
            tracks: film.ends_with("spoken").then(spoken).or(self.world.books().lacks_models.then(Box::default)),
            film: Film { name: order.film.key.clone(), sha256: words[0].into(), ..Film::default() },
            script: script.map(|_| ScriptSource { name: said.clone(), ..ScriptSource::default() }),
            frames: (0..count).map(frame).collect(),
            ..Manifest::default()
        };
        let store = Arc::new(MemoryStore::default());
        for image in manifest.files() {
            store.create(image, JPEG.clone()).await.unwrap();
        }
        Ok(Stills { manifest, store, folder: String::new() })
    }

    async fn perceives_more_than(&self, manifest: &Manifest) -> bool {
        let was_made_without = manifest.tracks.as_ref().is_some_and(|tracks| tracks.text.is_none());
        was_made_without && !self.world.books().lacks_models
    }
}

#[async_trait]
impl Transport for Access {
    async fn post(&self, url: &str, json: Bytes) -> Result<Reply, TransportError> {
        let is_mistyped = String::from_utf8_lossy(&json[..json.len().min(100)]).contains("mistyped");
        let outage =
            if is_mistyped { Some(Behaviour::Error(404, "no_model", None)) } else { self.world.books().outage.clone() };
        let outage = outage.map(|behaviour| Provider::new(move |_| behaviour.clone()));
        let provider =
            outage.as_ref().unwrap_or(if self.lane == Lane::Bulk { &self.world.bulk } else { &self.world.live });
        let exchange = provider.answer(Call::parse(url, Default::default(), json));
        self.world.books().calls += 1;
        self.world.watch_bill();
        sleep(Duration::from_millis(fastrand::u64(1500..2500))).await;
        self.operate("model", || async {}).await.map_err(|error| TransportError::Broken(error.to_string()))?;
        match exchange.body {
            Some(body) => Ok(Reply { status: exchange.status, body, ..Reply::default() }),
            None => std::future::pending().await,
        }
    }
}

#[async_trait]
impl Host for Access {
    fn hosted(&self, settings: &Settings) -> Result<HostedJudge, String> {
        Ok(HostedJudge::new(settings.clone(), Arc::new(self.clone()), Some(Arc::new(self.clone()))))
    }

    async fn announce(&self, verdict: &Announcement) -> Result<(), String> {
        let announce = || async { self.world.books().announced.push(verdict.clone()) };
        self.operate("event", announce).await.map_err(|error| error.to_string())
    }

    async fn has_backlog(&self, lane: Lane) -> Result<bool, String> {
        let books = self.world.books();
        Ok(lane.queues().iter().any(|queue| books.waiting.get(queue).is_some_and(|&messages| messages > 0)))
    }

    fn measure(&self, metric: &'static str, value: f64) {
        *self.world.books().metrics.entry(metric).or_default() += value;
        if metric == "SpendDollars" {
            self.world.books().counted.push(value);
        }
    }
}

#[async_trait]
impl Links for Access {
    async fn to_state(&self, key: &str) -> Result<String, StoreError> {
        Ok(key.into())
    }

    async fn to_film(&self, key: &str) -> Result<String, StoreError> {
        Ok(key.into())
    }
}
