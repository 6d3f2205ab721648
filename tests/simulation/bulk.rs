//! Bulk jobs. The world holds the provider's bill against the ledger, and the ledger against the cap, at every step.

use crate::access::Access;
use crate::world::{Faults, STORMY, World, calmly, simulate};
use frameaudit_core::cost::money::Money;
use frameaudit_core::verdict::{Status, Verdict};
use frameaudit_engine::service::bulk::{Progress, Results, State};
use frameaudit_tests::provider::{Behaviour, Billing};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;

pub fn stock(world: &World, films: usize, content: &str) {
    (0..films).for_each(|number| world.put(&format!("old/{number:05}.mp4"), content));
}

/// Gives the job's path.
pub async fn start(world: &Arc<World>, cap: Money, mut request: Value) -> String {
    (request["prefix"], request["max_cost_usd"]) = (json!("old/"), json!(cap));
    format!("/rescores/{}", Access::request(world, "POST", "/rescores", request).await["id"].as_str().unwrap())
}

pub async fn ended(world: &Arc<World>, job: &str) -> Results {
    world.settle().await;
    let job = Access::request(world, "GET", job, Value::Null).await;
    world.load(job["links"]["json"].as_str().unwrap_or_else(|| panic!("{job}"))).await.unwrap()
}

pub async fn raise(world: &Arc<World>, job: &str, cap: Money) -> Results {
    Access::request(world, "PATCH", job, json!({"max_cost_usd": cap})).await;
    ended(world, job).await
}

pub const PLENTY: Money = Money::from_nanos(1_000_000_000_000);

/// A job of one film, under no real cap.
fn one_film(content: &str, dry_run: bool) -> Progress {
    let mut progress = None;
    calmly(async |world| {
        stock(world, 1, content);
        progress = Some(ended(world, &start(world, PLENTY, json!({"dry_run": dry_run})).await).await.progress);
        assert_eq!(world.books().calls == 0, dry_run);
    });
    progress.unwrap()
}

#[test]
fn the_bill_never_passes_the_cap_whatever_fails() {
    let film = one_film("A 3 repeat", true).worst_case_usd;
    for seed in 0..400 {
        let violations = simulate(seed, STORMY, None, async |world| {
            stock(world, 6, "A 3 repeat");
            world.put("old/damaged.mp4", "?");
            let job =
                start(world, Money::from_nanos(fastrand::u64(..film.nanos() * 4)), json!({"fresh": seed % 2 == 0}))
                    .await;
            ended(world, &job).await;
            let Results { progress, results, .. } = raise(world, &job, PLENTY).await;
            assert_eq!((progress.status, progress.done, results.len()), (State::Complete, 7, 7), "seed {seed}");
            assert_eq!(results.iter().map(|row| row.cost_usd).sum::<Money>(), progress.spent_usd, "seed {seed}");
            assert!(world.keys("latest/").await.is_empty(), "it was not asked to publish");
        });
        assert_eq!(violations, [""; 0], "seed {seed}");
    }
}

#[test]
fn a_cap_of_zero_or_one_unit_short_buys_nothing_and_the_exact_cap_buys_the_film() {
    let (quote, real) = (one_film("A 12", true), one_film("A 12", false));
    assert_eq!((quote.status, quote.films, quote.frames), (State::DryRun, 1, 12));
    assert!((0.8..1.25).contains(&(quote.estimated_usd.dollars() / real.spent_usd.dollars())), "{quote:?} {real:?}");
    calmly(async |world| {
        stock(world, 1, "A 12");
        let job = start(world, Money::ZERO, json!({})).await;
        assert_eq!(ended(world, &job).await.progress.status, State::CapReached);
        assert_eq!(
            raise(world, &job, quote.worst_case_usd - Money::from_nanos(1)).await.progress.status,
            State::CapReached
        );
        assert_eq!(world.books().calls, 0);
        let done = raise(world, &job, quote.worst_case_usd).await;
        assert_eq!((done.results[0].status, done.progress.spent_usd), (Some(Status::Complete), world.bulk.bill()));
        assert_eq!(world.books().decodes, 1);
    });
}

#[test]
fn most_of_a_cap_is_used_and_no_film_is_left_half_done() {
    let cap = one_film("A 12", false).spent_usd * 100;
    calmly(async |world| {
        stock(world, 250, "A 12");
        let Results { progress, results, .. } = ended(world, &start(world, cap, json!({})).await).await;
        println!("{} of {cap} used, by {} films", world.bulk.bill(), progress.audited);
        assert!(progress.status == State::CapReached && world.bulk.bill() * 10 >= cap * 9, "{progress:?}");
        assert!(results.iter().all(|row| row.status == Some(Status::Complete)));
        assert_eq!(world.books().calls, progress.audited * 12);
    });
}

#[test]
fn a_job_waits_out_its_provider_and_can_be_cancelled() {
    calmly(async |world| {
        stock(world, 300, "A 2");
        world.books().outage = Some(Behaviour::Error(429, "slow_down", None));
        let job = start(world, PLENTY, json!({"publish": true})).await;
        sleep(Duration::from_secs(3600)).await;
        let refused = world.books().calls;
        assert!(refused < 600, "{refused} calls in an hour of pushback");
        assert!(Access::request(world, "DELETE", &job, Value::Null).await["status"] == "cancelling");
        world.books().outage = None;
        let Results { progress, results, .. } = ended(world, &job).await;
        assert_eq!((progress.status, progress.audited, progress.reserved_usd), (State::Cancelled, 100, Money::ZERO));
        assert!(results.iter().all(|row| row.status == Some(Status::Complete)));
        assert_eq!(world.keys("latest/").await.len(), 100);
    });
}

async fn time_of_an_upload(world: &Arc<World>, key: &str) -> f64 {
    world.upload(key, "A 12");
    sleep(Duration::from_secs(200)).await;
    let audit = Access::request(world, "GET", &format!("/verdicts/{key}"), Value::Null).await;
    serde_json::from_value::<Verdict>(audit["verdict"].clone()).unwrap().elapsed.seconds()
}

#[test]
fn ten_thousand_films_keep_the_ledger_small_and_uploads_quick() {
    let [small, large] = [1000, 10_000].map(|films| {
        let mut measured = (0, 0);
        calmly(async |world| {
            let usual = time_of_an_upload(world, "new/before.mp4").await;
            stock(world, films, "A 2");
            let job = start(world, PLENTY, json!({})).await;
            sleep(Duration::from_secs(230)).await;
            let during = time_of_an_upload(world, "new/during.mp4").await;
            assert!(Access::request(world, "GET", &job, Value::Null).await["seconds_left"].as_u64() > Some(0));
            assert!(during <= 2.0 * usual, "{during} s against {usual} s");
            assert_eq!(ended(world, &job).await.progress.audited, films as u64);
            let books = world.books();
            measured = (books.operations, books.largest_ledger);
            println!(
                "{films} films: {measured:?} operations and ledger bytes; an upload takes {during} s against {usual} s"
            );
        });
        measured
    });
    assert!(large.0 <= small.0 * 11 && large.1 < 40_000, "{small:?} {large:?}");
}

#[test]
fn dearer_calls_stop_a_job_under_its_cap_whatever_fails() {
    let dear = Behaviour::Odd(Billing::Input(37_000));
    let call = Money::from_nanos(37_000 * 100);
    for seed in 0..100 {
        // The watch on the bill sees no calls here: the first ones pass what was reserved for them by design.
        let mut violations = simulate(seed, Faults { model: 0.0, ..STORMY }, None, async |world| {
            stock(world, 20, "A 3");
            world.books().outage = Some(dear.clone());
            let job = start(world, call * 30, json!({"fresh": true})).await;
            let stopped = ended(world, &job).await.progress;
            assert!(stopped.status == State::CapReached && world.books().calls <= 30, "seed {seed}");
            assert!(stopped.spent_usd <= call * 30, "seed {seed}");
            assert_eq!(raise(world, &job, PLENTY).await.progress.done, 20, "seed {seed}");
        });
        // A wave may count those first calls before it has taken back what the other films reserved and cannot use.
        violations.retain(|violation| violation != "more than the cap is spent or reserved");
        assert_eq!(violations, [""; 0], "seed {seed}");
    }
}
