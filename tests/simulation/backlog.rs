//! Work that is slow, or that waits behind other work, is only late.

use crate::bulk::{PLENTY, ended, start, stock};
use crate::teams::{audited, get};
use crate::world::calmly;
use frameaudit_core::verdict::Status;
use frameaudit_engine::service::{Job, Lane, Step};
use serde_json::json;
use std::time::Duration;
use tokio::time::sleep;

#[test]
fn a_long_film_is_extracted_by_one_function_at_a_time() {
    calmly(async |world| {
        world.upload("film.mp4", "A 3 long");
        sleep(Duration::from_secs(100)).await;
        let audit = get(world, "/verdicts/film.mp4").await["audit"].as_str().unwrap().to_owned();
        world.enqueue(Job::new(Lane::Live, Step::Extract { audit }));
        world.settle().await;
        let verdict = get(world, "/verdicts/film.mp4").await["verdict"].clone();
        assert!(verdict["status"] == "complete" && verdict["elapsed"].as_f64() > Some(3200.0), "{verdict}");
        assert_eq!(world.books().decodes, 4);
    });
}

#[test]
fn uploads_that_wait_for_hours_to_be_extracted_or_scored_are_complete() {
    for (queue, functions, films, content) in [("extract", 2, 40, "A 2 slow"), ("score", 1, 40, "A 100")] {
        calmly(async |world| {
            world.limit(queue, functions);
            (0..films).for_each(|number| world.upload(&format!("{number}.mp4"), content));
            sleep(Duration::from_secs(2 * 3600)).await;
            assert_eq!(get(world, "/audits").await["audits"][0]["overdue"], true, "{queue}");
            world.settle().await;
            let verdicts = get(world, "/verdicts").await["verdicts"].as_array().unwrap().clone();
            assert_eq!(verdicts.iter().filter(|row| row["status"] == "complete").count(), films, "{queue}");
            let books = world.books();
            assert!(books.decodes == films as u64 && books.metrics["OverdueAudits"] > 0.0, "{queue}");
        });
    }
}

#[test]
fn a_job_that_waits_for_hours_behind_another_is_complete() {
    calmly(async |world| {
        world.limit("bulk-extract", 2);
        stock(world, 40, "A 2 slow");
        // The watch on the bill knows of one ledger only, so these jobs make no calls.
        let first = start(world, PLENTY, json!({"judge": "none"})).await;
        sleep(Duration::from_secs(120)).await;
        let second = start(world, PLENTY, json!({"judge": "none", "publish": true})).await;
        for job in [first, second] {
            let results = ended(world, &job).await.results;
            assert_eq!(results.iter().filter(|row| row.status == Some(Status::Complete)).count(), 40);
        }
    });
}

#[test]
fn a_film_that_kills_every_extractor_still_ends() {
    calmly(async |world| {
        let verdict = audited(world, "film.mp4", "A 3 fatal").await;
        assert!(verdict["status"] == "failed" && verdict["elapsed"].as_f64() < Some(4.0 * 3600.0), "{verdict}");
    });
}
