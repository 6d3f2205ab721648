//! Audits after an upload.

use crate::access::Access;
use crate::world::{Faults, GRACE, Mutation, STORMY, World, simulate};
use frameaudit_core::verdict::{Status, Verdict};
use frameaudit_engine::service::{Latest, Listed, Plan};
use frameaudit_tests::provider::Behaviour;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;

const NOTHING: [&str; 0] = [];
/// Capitals are films, and small letters their scripts.
const ORDERS: [&str; 11] = ["AaBb", "AabB", "aABb", "aAbB", "ABab", "abAB", "AaB", "aAB", "AB", "AaBbAa", "Aab"];

fn script(render: char, names_its_film: bool) -> String {
    let cue = json!({"start": 0, "end": 1, "text": render.to_string()});
    json!({"version": 1, "film_sha256": names_its_film.then_some(render), "subtitles": [cue]}).to_string()
}

async fn latest(world: &World) -> Option<(Latest, Verdict)> {
    let latest: Latest = world.load(world.keys("latest/").await.first()?).await?;
    let verdict = world.load(&format!("audits/{}/verdict.json", latest.audit)).await?;
    Some((latest, verdict))
}

/// Waits for the end, and gives every audit.
async fn audits(world: &World) -> Vec<(Plan, Verdict)> {
    world.settle().await;
    let mut audits = Vec::new();
    for key in world.keys("audits/").await.iter().filter(|key| key.ends_with("plan.json")) {
        let verdict: Option<Verdict> = world.load(&key.replace("plan", "verdict")).await;
        world.require(verdict.is_some(), "an audit has no verdict");
        for frame in verdict.iter().flat_map(|verdict| &verdict.frames) {
            world.require(frame.score.is_some() != frame.reason.is_some(), "an unjudged frame has a score");
            world.require(
                world.keys("stills/").await.contains(&frame.image.replace("../", "")),
                "a cited frame is gone",
            );
        }
        audits.extend(world.load(key).await.zip(verdict));
    }
    let audit = latest(world).await.map(|(latest, _)| latest.audit).unwrap_or_default();
    let is_announced = world.books().announced.iter().any(|announcement| announcement.audit == audit);
    world.require(is_announced, "the film has no verdict that was announced");
    world.require(world.keys("kept/").await.contains(&format!("kept/{audit}/verdict.json")), "its verdict is not kept");
    let entries = world.keys("index/").await.into_iter().filter(|key| key.contains("film.mp4"));
    world.require(entries.count() == 2, "it is not in exactly two lists");
    audits
}

async fn two_renders(world: &Arc<World>, order: &str, names_its_film: bool) {
    for upload in order.chars() {
        match upload.is_uppercase() {
            true => world.upload("film.mp4", &format!("{upload} 3 repeat")),
            false => world.upload("film.json", &script(upload.to_ascii_uppercase(), names_its_film)),
        }
        sleep(Duration::from_millis(fastrand::choice([300, 4000, 25_000, 100_000]).unwrap())).await;
    }
    for (plan, verdict) in audits(world).await {
        let Some((used, stored)) = verdict.script.zip(plan.source.script) else { continue };
        let is_long_apart = stored.modified.distance(plan.source.film.modified).seconds() > GRACE.as_secs_f64();
        let is_silent = names_its_film || (is_long_apart && verdict.warnings.is_empty());
        world.require(used.name == verdict.film.sha256 || !is_silent, "a film was paired with another render's script");
    }
    if let Some((latest, _)) = latest(world).await {
        let stored = |key: &str| world.books().films.get(key).map(|(listed, _)| listed.clone());
        let script_waits = names_its_film && order.ends_with("Aab");
        // A complete verdict may stand for a later upload of the same bytes.
        let tag = |listed: Option<Listed>| listed.map(|listed| listed.tag);
        let is_current = Some(latest.source.film.tag) == tag(stored("film.mp4"))
            && (script_waits || tag(latest.source.script) == tag(stored("film.json")));
        world.require(is_current, "the latest verdict is not of the last render");
    }
}

fn stormy_renders(seed: u64, mutation: Option<Mutation>) -> Vec<String> {
    let order = ORDERS[seed as usize % ORDERS.len()];
    simulate(seed, STORMY, mutation, async |world| two_renders(world, order, seed.is_multiple_of(2)).await)
}

/// Three frames and one repeat question.
fn duplicated_deliveries(seed: u64, mutation: Option<Mutation>) -> Vec<String> {
    simulate(seed, Faults { duplicate: 0.9, ..Faults::default() }, mutation, async |world| {
        world.upload("film.mp4", "A 3 repeat");
        audits(world).await;
        let calls = world.books().calls;
        world.require(calls == 4, "a duplicate delivery cost a call");
        let announced = world.books().announced.len();
        let counted = world.books().counted.clone();
        world.require(announced == 1 && counted == [world.live.bill().dollars()], "it was not told and counted once");
    })
}

#[test]
fn the_invariants_hold_through_faults_in_every_order_of_two_renders() {
    for seed in 0..2000 {
        assert_eq!(stormy_renders(seed, None), NOTHING, "seed {seed}");
    }
}

#[test]
fn a_crash_before_or_after_any_operation_still_gives_a_complete_verdict() {
    let run = |crash_at| {
        let mut operations = 0;
        let violations = simulate(1, Faults { crash_at, ..Faults::default() }, None, async |world| {
            world.put("film.json", &script('A', false));
            world.upload("film.mp4", "A 3 repeat");
            let statuses: Vec<Status> = audits(world).await.iter().map(|(_, verdict)| verdict.status).collect();
            world.require(statuses == [Status::Complete], "the verdict is not complete");
            operations = world.books().operations;
        });
        assert_eq!(violations, NOTHING, "{crash_at:?}");
        operations
    };
    let operations = run(None);
    assert!(operations > 50);
    for at in 1..=operations {
        run(Some((at, false)));
        run(Some((at, true)));
    }
}

#[test]
fn a_duplicate_delivery_costs_no_call() {
    for seed in 0..200 {
        assert_eq!(duplicated_deliveries(seed, None), NOTHING, "seed {seed}");
    }
}

#[test]
fn the_simulation_notices_a_missing_claim_and_publishing_in_the_wrong_order() {
    let notices = |violations: Vec<String>, words: &str| violations.iter().any(|violation| violation.contains(words));
    assert!((0..200).any(|seed| notices(duplicated_deliveries(seed, Some(Mutation::NoClaims)), "cost a call")));
    assert!((0..2000).any(|seed| notices(stormy_renders(seed, Some(Mutation::CheckBeforePointer)), "went back")));
}

#[test]
fn a_quick_second_render_is_warned_of_the_first_ones_script() {
    simulate(0, Faults::default(), None, async |world| {
        world.upload("film.mp4", "A 2");
        world.upload("film.json", &script('A', false));
        sleep(GRACE / 2).await;
        world.upload("film.mp4", "B 2");
        audits(world).await;
        assert!(latest(world).await.unwrap().1.warnings[0].contains("uploaded with an earlier render"));
    });
}

#[test]
fn an_audit_ends_even_if_the_provider_never_answers() {
    simulate(0, Faults::default(), None, async |world| {
        world.books().outage = Some(Behaviour::Error(401, "bad_key", None));
        world.upload("film.mp4", "A 3");
        let verdict = audits(world).await.remove(0).1;
        assert_eq!((verdict.status, verdict.score), (Status::Inconclusive, None));
    });
}

#[test]
fn a_reaudit_decodes_nothing_and_starts_once_whatever_fails() {
    for seed in 0..100 {
        let violations = simulate(seed, Faults { drop: 0.0, ..STORMY }, None, async |world| {
            world.upload("film.mp4", "A 3");
            let (before, decodes) = (audits(world).await.len(), world.books().decodes);
            let mut ids: Vec<Value> = Vec::new();
            for _ in 0..2 {
                ids.push(Access::request(world, "POST", "/audits", json!({"film": "film.mp4"})).await["id"].clone());
            }
            assert_eq!((audits(world).await.len(), &ids[1]), (before + 1, &ids[0]), "seed {seed}");
            let (pointer, verdict) = latest(world).await.unwrap();
            assert!(pointer.audit == ids[0] || verdict.status == Status::Complete, "seed {seed}");
            assert_eq!(world.books().decodes, decodes, "seed {seed}");
        });
        assert_eq!(violations, NOTHING, "seed {seed}");
    }
}

#[test]
fn requests_grow_linearly_with_frames() {
    let [few, some, many] = [10, 155, 300].map(|frames| {
        let mut total = 0;
        simulate(0, Faults::default(), None, async |world| {
            world.put("film.json", &script('A', true));
            world.upload("film.mp4", &format!("A {frames} repeat"));
            // Short of the schedulers' first tick, whose requests are not this audit's.
            sleep(Duration::from_secs(58)).await;
            assert_eq!(latest(world).await.unwrap().1.frames.len(), frames);
            println!("{frames} frames: {:?}", world.books().requests);
            total = world.books().operations;
        });
        total
    });
    // A frame takes 13 GETs, 5 PUTs, a call and its share of a message. In some orders it takes fewer.
    assert!(some - few <= 145 * 20 && many - few <= 290 * 20, "{few}, {some}, {many}");
}
