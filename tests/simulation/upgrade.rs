//! State that the first release left with work in flight, made from its job in `tests/samples/first-release`.

use crate::access::Access;
use crate::bulk::ended;
use crate::world::{Faults, STORMY, World, calmly, simulate};
use frameaudit_core::document::digest;
use frameaudit_core::verdict::{Status, Verdict};
use frameaudit_engine::service::{Job, Lane, Listed, Step};
use frameaudit_engine::store::{FileStore, Store};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const UPLOAD: &str = "0123456789abcdef0123456789abcdef";

/// One film is done, and is its film's latest. The other is admitted, and has an upload's audit half judged as well.
async fn leave_state(world: &World) -> String {
    let sample = FileStore::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/first-release/job"));
    let mut state: BTreeMap<String, Value> = BTreeMap::new();
    for folder in ["audits/", "stills/", "rescores/", "decoded/"] {
        for key in sample.list(folder).await.unwrap() {
            let bytes = sample.get(&key).await.unwrap().unwrap().bytes;
            match serde_json::from_slice(&bytes) {
                Ok(json) => drop(state.insert(key, json)),
                Err(_) => drop(world.store.create(&key, bytes).await.unwrap()),
            }
        }
    }
    let named = |end: &str| {
        state.iter().filter(|(key, _)| key.ends_with(end)).map(|(_, json)| json.clone()).collect::<Vec<_>>()
    };
    let (mut plans, job, mut ledger) =
        (named("plan.json"), named("job.json").remove(0), named("ledger.json").remove(0));
    plans.sort_by_key(|plan| plan["source"]["film"] == ledger["slots"][0]["film"]);
    for object in plans.iter().flat_map(|plan| [&plan["source"]["film"], &plan["source"]["script"]]) {
        let listed: Listed = serde_json::from_value(object.clone()).unwrap();
        let script = r#"{"version": 1, "subtitles": [{"start": 0, "end": 1, "text": "Hello"}]}"#;
        let content = if listed.key.ends_with(".json") { script } else { "A 3" };
        world.books().films.insert(listed.key.clone(), (listed, content.into()));
    }
    let [done, waiting] = [0, 1].map(|at| format!("audits/{}/", plans[at]["id"].as_str().unwrap()));
    let (prepared, outcome) =
        (state[&format!("{waiting}prepared.json")].clone(), state[&format!("{done}outcomes/f01.json")].clone());

    let (id, limit) = (job["id"].as_str().unwrap().to_owned(), prepared["quote"]["worst_usd"].clone());
    (ledger["state"], ledger["cap"], ledger["results"]) = (json!("running"), json!(1), Value::Null);
    ledger["slots"][0]["stage"] = json!({"admitted": limit});
    let purse = json!({"version": 1, "limit": limit, "spent": 0, "earmarks": prepared["earmarks"], "holds": {}, "closed": false});
    let mut upload = plans[1].clone();
    (upload["id"], upload["origin"]) = (json!(UPLOAD), json!({"by": "upload", "key": "b.mp4"}));
    let open = json!({"version": 1, "id": UPLOAD, "film": upload["source"]["film"]["key"], "opened": world.now(), "reminders": 0});
    let pointer =
        json!({"version": 1, "revision": 1, "audit": plans[0]["id"], "source": plans[0]["source"], "created": 1});
    let film = plans[0]["source"]["film"]["key"].as_str().unwrap();
    state.extend([
        (format!("rescores/{id}/ledger.json"), ledger),
        (format!("active/{id}-0"), Value::Null),
        (format!("{waiting}purse.json"), purse),
        (format!("audits/{UPLOAD}/plan.json"), upload),
        (format!("audits/{UPLOAD}/prepared.json"), prepared),
        (format!("audits/{UPLOAD}/outcomes/f01.json"), outcome),
        (format!("open/{UPLOAD}"), open),
        (format!("latest/{}.json", &digest(&[film.as_bytes()])[..32]), pointer),
    ]);
    for (key, json) in state {
        world.store.create(&key, json.to_string().into()).await.unwrap();
    }
    id
}

#[test]
fn audits_and_a_job_that_the_first_release_left_in_flight_are_extracted_again_and_finish() {
    for seed in 0..20 {
        let faults = if seed == 0 { Faults::default() } else { Faults { model: 0.0, drop: 0.0, ..STORMY } };
        let violations = simulate(seed, faults, None, async |world| {
            let job = leave_state(world).await;
            if seed % 2 == 1 {
                world.enqueue(Job::new(Lane::Live, Step::Score { audit: UPLOAD.into(), frame: "f02".into() }));
            }
            world.settle().await;
            let job = Access::request(world, "GET", &format!("/rescores/{job}"), Value::Null).await;
            assert_eq!((&job["status"], &job["audited"]), (&json!("complete"), &json!(2)), "seed {seed}");
            let listed = Access::request(world, "GET", "/verdicts", Value::Null).await["verdicts"].clone();
            let statuses: Vec<&Value> = listed.as_array().unwrap().iter().map(|row| &row["status"]).collect();
            assert_eq!(statuses, ["complete"; 2], "seed {seed}");
            assert_eq!(world.keys("kept/").await.iter().filter(|key| key.ends_with(".jpg")).count(), 5, "seed {seed}");
            let replaced: Verdict = world.load(&format!("audits/{UPLOAD}/verdict.json")).await.unwrap();
            assert!(replaced.status == Status::Superseded && replaced.frames.is_empty(), "seed {seed}");
            assert!(seed > 0 || world.books().calls <= 6, "only the new frames are judged");
        });
        assert_eq!(violations, [""; 0], "seed {seed}");
    }
}

#[test]
fn a_film_that_must_be_extracted_again_and_is_gone_is_named() {
    calmly(async |world| {
        let job = leave_state(world).await;
        world.books().films.remove("b.mp4");
        let rows = ended(world, &format!("/rescores/{job}")).await.results;
        let error = rows.into_iter().find(|row| row.film == "b.mp4").unwrap().error.unwrap();
        assert_eq!(error, "b.mp4: the film is no longer there, so its frames cannot be extracted");
        assert_eq!(world.books().calls, 0);
    });
}

#[test]
fn a_scheduler_that_has_seen_the_migration_end_asks_no_more() {
    calmly(async |world| {
        let scheduler = Access::new(world, Lane::Bulk).service();
        let mut reads = Vec::new();
        for _ in 0..4 {
            scheduler.tick().await.unwrap();
            reads.push(world.books().requests["get"]);
        }
        assert!(reads[0] < reads[1] && reads[1] == reads[3], "{reads:?}");
    });
}
