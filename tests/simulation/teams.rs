//! The stack as a team's service: its config, its lists, outages, and what is kept or forgotten.

use crate::access::Access;
use crate::world::{Faults, STORMY, World, calmly, simulate};
use frameaudit_engine::service::Lane;
use frameaudit_engine::service::api::Request;
use frameaudit_engine::store::Store;
use frameaudit_tests::provider::Behaviour;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{sleep, timeout};

pub async fn get(world: &Arc<World>, path: &str) -> Value {
    Access::request(world, "GET", path, Value::Null).await
}

pub async fn audited(world: &Arc<World>, key: &str, content: &str) -> Value {
    world.upload(key, content);
    world.settle().await;
    get(world, &format!("/verdicts?film={key}")).await["verdict"].clone()
}

pub async fn reaudited(world: &Arc<World>, request: Value) -> Value {
    let id = Access::request(world, "POST", "/audits", request).await["id"].as_str().unwrap().to_owned();
    world.settle().await;
    get(world, &format!("/audits/{id}")).await
}

#[test]
fn the_nearest_config_and_accepted_findings_decide_uploads_reaudits_and_jobs() {
    calmly(async |world| {
        world.put("frameaudit.toml", "judge = 'none'\nbase_url = 'http://127.0.0.1:1'\nfail_under = 70");
        world.put("site/frameaudit.toml", "fail_under = 60\n[[film]]\npath = 'fr/*.mp4'\nfail_under = 50");
        for (key, mark) in [("a.mp4", 70), ("site/de/a.mp4", 60), ("site/fr/a.mp4", 50)] {
            let verdict = audited(world, key, "A 3 repeat").await;
            assert_eq!(
                [&verdict["fail_under"], &verdict["judge"], &verdict["passed"]],
                [&json!(mark), &json!("anthropic"), &json!(false)]
            );
        }
        let again = audited(world, "site/de/a.mp4", "B 3 repeat").await;
        assert_eq!(again["changes"]["still_there"][0]["rule"], "repeated_shot");

        let entry = format!(
            "[[accept]]\nfilm = 'a.mp4'\nrule = 'repeated_shot'\npicture = '{}'\nreason = 'Meant'",
            "0f".repeat(16)
        );
        world.put("site/frameaudit-accepted.toml", &entry);
        let request = json!({"film": "site/fr/a.mp4", "policy": {"language": "fr"}, "publish": false});
        let verdict = reaudited(world, request).await["verdict"].clone();
        assert_eq!(
            [&verdict["fail_under"], &verdict["language"], &verdict["passed"]],
            [&json!(50), &json!("fr"), &json!(true)]
        );
        assert_eq!(
            get(world, "/verdicts/site/fr/a.mp4").await["verdict"]["passed"],
            false,
            "it was not to be published"
        );

        Access::request(world, "POST", "/rescores", json!({"max_cost_usd": 1, "publish": true})).await;
        world.settle().await;
        assert_eq!(get(world, "/verdicts?passed=true").await["verdicts"].as_array().unwrap().len(), 2);
        assert_eq!(get(world, "/rescores").await["rescores"][0]["audited"], 3);

        world.put("site/frameaudit.toml", "fail_udner = 60");
        let error = audited(world, "site/b.mp4", "A 2").await["error"].to_string();
        assert!(error.contains("site/frameaudit.toml: line 1") && error.contains("fail_under"), "{error}");
    });
}

#[test]
fn a_render_that_has_lost_its_voice_fails_until_the_voice_is_back() {
    calmly(async |world| {
        for (render, passes) in
            [("A 2", true), ("B 2 spoken", true), ("C 2", false), ("D 2", false), ("E 2 spoken", true)]
        {
            let verdict = audited(world, "a.mp4", render).await;
            assert_eq!(verdict["passed"], passes, "{render}: {}", verdict["findings"]);
        }
    });
}

#[test]
fn an_accepted_path_starts_at_the_folder_of_its_file() {
    calmly(async |world| {
        let picture = "0f".repeat(16);
        let entry =
            format!("[[accept]]\nfilm = './fr/a.mp4'\nrule = 'repeated_shot'\npicture = '{picture}'\nreason = 'Meant'");
        world.put("site/frameaudit-accepted.toml", &entry);
        for (key, passes) in [("site/fr/a.mp4", true), ("site/de/a.mp4", false)] {
            assert_eq!(audited(world, key, "A 3 repeat").await["passed"], passes, "{key}");
        }
    });
}

#[test]
fn a_list_costs_requests_in_step_with_its_page() {
    calmly(async |world| {
        (0..450)
            .for_each(|at| world.upload(&format!("site/{at:03}.mp4"), if at % 90 == 0 { "A 2 repeat" } else { "A 1" }));
        world.settle().await;
        let before = world.books().operations;
        let failing = get(world, "/verdicts?passed=false&prefix=site/").await;
        assert!(world.books().operations - before <= 10);
        assert_eq!((failing["verdicts"].as_array().unwrap().len(), &failing["next"]), (5, &Value::Null));

        let (mut films, mut next) = (Vec::new(), json!(""));
        while let Some(page) = next.as_str() {
            let answer = get(world, &format!("/verdicts?page={page}")).await;
            films.extend(
                answer["verdicts"].as_array().unwrap().iter().map(|row| row["film"].as_str().unwrap().to_owned()),
            );
            next = answer["next"].clone();
        }
        assert_eq!(films, (0..450).map(|at| format!("site/{at:03}.mp4")).collect::<Vec<_>>());
    });
}

#[test]
fn an_outage_of_hours_is_waited_out_and_gives_its_reason() {
    calmly(async |world| {
        world.put("old.mp4", "A 1");
        sleep(Duration::from_secs(7200)).await;
        world.books().outage = Some(Behaviour::Error(500, "on_fire", None));
        world.upload("film.mp4", "A 3");
        sleep(Duration::from_secs(3 * 3600)).await;
        let waiting = get(world, "/verdicts/film.mp4").await;
        let codes = [&waiting, &get(world, "/verdicts/old.mp4").await, &get(world, "/verdicts/no.mp4").await]
            .map(|body| body["code"].clone());
        assert_eq!(codes, ["in_progress", "not_audited", "not_found"]);
        let audit = get(world, &format!("/audits/{}", waiting["audit"].as_str().unwrap())).await;
        assert!(audit["reason"].as_str().unwrap().contains("on_fire"));
        world.books().outage = None;
        world.settle().await;
        assert_eq!(get(world, "/verdicts/film.mp4").await["verdict"]["status"], "complete");
    });
}

#[test]
fn a_reaudit_that_fails_or_is_cancelled_replaces_no_verdict_and_pauses_no_job() {
    calmly(async |world| {
        let complete = audited(world, "film.mp4", "A 3").await;
        let started = Access::request(world, "POST", "/audits", json!({"film": "film.mp4", "model": "mistyped"})).await;
        sleep(Duration::from_secs(30)).await;
        let job = Access::request(world, "POST", "/rescores", json!({"max_cost_usd": 1})).await;
        sleep(Duration::from_secs(300)).await;
        assert_eq!(get(world, &format!("/rescores/{}", job["id"].as_str().unwrap())).await["status"], "complete");

        let path = format!("/audits/{}", started["id"].as_str().unwrap());
        let cancelled = Access::request(world, "DELETE", &path, Value::Null).await;
        assert_eq!(cancelled["verdict"]["error"], "the audit was cancelled");
        sleep(Duration::from_secs(10)).await;
        assert_eq!(get(world, "/audits").await["audits"], json!([]));

        world.books().outage = Some(Behaviour::Stop("max_tokens"));
        assert_eq!(
            reaudited(world, json!({"film": "film.mp4", "fresh": true})).await["verdict"]["status"],
            "inconclusive"
        );
        assert_eq!(get(world, "/verdicts/film.mp4").await["verdict"], complete);
    });
}

#[test]
fn a_films_latest_verdict_outlives_its_audit_and_forgetting_it_leaves_no_frame() {
    for seed in 0..30 {
        let violations = simulate(seed, Faults { model: 0.0, ..STORMY }, None, async |world| {
            audited(world, "film.mp4", "A 2").await;
            let verdict = audited(world, "film.mp4", "B 3 repeat").await;
            Access::request(world, "POST", "/rescores", json!({"max_cost_usd": 1})).await;
            world.settle().await;
            if seed % 2 == 0 {
                let expiring = [world.keys("audits/").await, world.keys("stills/").await].concat();
                for key in expiring.iter().filter(|key| !key.ends_with("/done")) {
                    world.store.delete(key).await.unwrap();
                }
            }
            let audit = get(world, "/verdicts/film.mp4").await;
            assert_eq!(audit["verdict"]["findings"], verdict["findings"], "seed {seed}");
            assert!(world.store.get(audit["links"]["frames"]["f02"].as_str().unwrap()).await.unwrap().is_some());

            Access::request(world, "DELETE", "/verdicts/film.mp4", Value::Null).await;
            let mut left = world.keys("").await;
            left.retain(|key| key.ends_with(".jpg") || key.starts_with("views/") || key.contains("film.mp4"));
            assert_eq!(left, [""; 0], "seed {seed}");
            assert_eq!(get(world, "/verdicts/film.mp4").await["code"], "not_audited");
        });
        assert_eq!(violations, [""; 0], "seed {seed}");
    }
}

#[test]
fn the_wait_for_a_script_counts_from_the_end_of_a_multipart_upload() {
    calmly(async |world| {
        world.put("film.mp4", "A 2");
        world.books().films.get_mut("film.mp4").unwrap().0.tag += "-12";
        sleep(Duration::from_secs(600)).await;
        world.enqueue(frameaudit_engine::service::Job::arrived("film.mp4"));
        sleep(Duration::from_secs(8)).await;
        world.upload("film.srt", "00:00:00,000 --> 00:00:01,000\nHello");
        world.settle().await;
        assert_eq!(world.books().decodes, 1);
        assert_eq!(get(world, "/verdicts/film.mp4").await["verdict"]["warnings"], json!([]));
    });
}

#[test]
fn forgetting_a_film_of_many_renders_goes_on_where_it_stopped() {
    // The nightly renders of the time for which frames are kept by default, and of five years.
    for (renders, most_requests) in [(150, 1), (1800, 3)] {
        calmly(async |world| {
            for night in 0..renders {
                world.upload("film.mp4", &format!("{night} 1"));
                sleep(Duration::from_secs(20)).await;
            }
            world.settle().await;
            let access = Access::new(world, Lane::Live);
            let request = Request { method: "DELETE".into(), path: "/verdicts/film.mp4".into(), ..Request::default() };
            let mut statuses = Vec::new();
            while statuses.last() != Some(&200) {
                assert!(statuses.len() < most_requests, "{renders} renders: {statuses:?}");
                let response = timeout(Duration::from_secs(29), access.service().respond(&request, &access)).await;
                statuses.push(response.expect("the API ran out of time").status);
            }
            let mut left = world.keys("").await;
            left.retain(|key| key.ends_with(".jpg") || key.starts_with("history/") || key.contains("film.mp4"));
            assert_eq!(left, [""; 0]);
        });
    }
}

#[test]
fn an_archived_film_script_or_config_fails_at_once_and_is_named() {
    for key in ["film.mp4", "film.srt", "frameaudit.toml"] {
        calmly(async |world| {
            world.put("frameaudit.toml", "fail_under = 70");
            world.put("film.srt", "00:00:00,000 --> 00:00:01,000\nHello");
            world.books().archived.insert(key.into());
            let verdict = audited(world, "film.mp4", "A 2").await;
            assert!(verdict["error"].to_string().contains(&format!("{key}: it is archived")), "{verdict}");
            assert_eq!((&verdict["status"], world.books().dead_letters), (&json!("failed"), 0));
        });
    }
}

#[test]
fn a_spend_limit_that_comes_as_a_429_is_no_outage() {
    let anthropic = json!({"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}});
    for error in [anthropic, json!({"type": "insufficient_quota", "code": null})] {
        calmly(async |world| {
            world.books().outage = Some(Behaviour::Raw(429, json!({"error": error})));
            world.upload("film.mp4", "A 1");
            sleep(Duration::from_secs(30)).await;
            let metrics = world.books().metrics.clone();
            assert_eq!((metrics.get("ProviderStopped"), metrics.get("ProviderBusy")), (Some(&1.0), None));
        });
    }
}
