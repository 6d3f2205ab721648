//! Which of a provider's errors are retried, which cost one frame, and which stop everything.

use crate::bench::{Bench, KEY, assert_only_second_is_unjudged};
use crate::harness::Scratch;
use frameaudit_engine::hosted::Api;
use frameaudit_tests::provider::{Behaviour, clean};
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

#[test]
fn passing_errors_are_retried_a_bounded_number_of_times() {
    let statuses = [
        (Api::Anthropic, &[408, 409, 429, 500, 529][..]),
        (Api::OpenAi, &[429, 500, 503]),
        (Api::Bedrock, &[408, 424, 429, 503]),
    ];
    for (api, status) in statuses.iter().flat_map(|(api, statuses)| statuses.iter().map(|status| (*api, *status))) {
        let failures = AtomicUsize::new(0);
        let once =
            Bench::new(move |call| match call.mentions("bravo") && failures.fetch_add(1, Ordering::Relaxed) == 0 {
                true => Behaviour::Error(status, "try_again", Some(0)),
                false => clean(),
            });
        assert!(once.audit(api, "").passed, "{status}");
        let always = Bench::second_scene(Behaviour::Error(status, "try_again", Some(0)));
        assert_only_second_is_unjudged(&always.audit(api, ""), &format!("HTTP {status}"));
        assert!((2..=4).contains(&always.calls_about("bravo").len()));
    }
}

#[test]
fn retry_after_is_obeyed_and_a_very_long_one_ends_the_call() {
    let bench = Bench::second_scene(Behaviour::Error(429, "slow_down", Some(1)));
    bench.audit(Api::Anthropic, "");
    let calls = bench.calls_about("bravo");
    assert!(calls.len() > 1 && calls.windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_secs(1)));

    let bench = Bench::second_scene(Behaviour::Error(429, "slow_down", Some(3600)));
    assert_only_second_is_unjudged(&bench.audit(Api::Anthropic, ""), "HTTP 429");
    assert_eq!(bench.calls_about("bravo").len(), 1);
}

#[test]
fn a_bad_key_a_spend_limit_or_an_unknown_model_stops_at_once() {
    for (api, status, code, cause) in [
        (Api::Anthropic, 401, "invalid x-api-key", "key was refused"),
        (Api::Anthropic, 402, "billing", "spend limit"),
        (Api::Anthropic, 404, "model: nonesuch", "not known"),
        (Api::OpenAi, 401, "invalid_api_key", "key was refused"),
        (Api::OpenAi, 404, "model_not_found", "not known"),
        (Api::OpenAi, 429, "insufficient_quota", "spend limit"),
        (Api::OpenAi, 429, "project_spend_limit_exceeded", "spend limit"),
        (Api::OpenAi, 429, "organization_usage_limit_exceeded", "spend limit"),
        (Api::OpenAi, 429, "credit_balance_exhausted", "spend limit"),
        (Api::Anthropic, 429, "enforced_spend_limit_reached", "spend limit"),
    ] {
        let bench = Bench::new(move |_| Behaviour::Error(status, code, None));
        let ran = bench.run(api, "--concurrency 1");
        ran.is_refused_with(&[cause, api.default_model()]);
        assert_eq!((ran.stderr.matches(cause).count(), bench.provider.calls().len()), (1, 1));
        assert!(!ran.stderr.contains(KEY) && !bench.scratch.path("out/verdict.json").exists());
    }
    let scratch = Scratch::new();
    scratch.ffmpeg("-f lavfi -i testsrc=d=1 film.mp4");
    scratch.run("audit film.mp4 --judge anthropic").is_refused_with(&["ANTHROPIC_API_KEY"]);
}

#[test]
fn first_calls_that_all_fail_alike_stop_the_audit_in_the_providers_words() {
    let words = "Dieses Modell nimmt keine Bilder an";
    for (api, behaviour) in [
        (Api::Anthropic, Behaviour::Error(400, words, None)),
        (Api::Anthropic, Behaviour::Error(429, words, Some(0))),
        (Api::OpenAi, Behaviour::Error(500, words, Some(0))),
        (Api::Bedrock, Behaviour::Error(403, words, None)),
        (Api::OpenAi, Behaviour::Raw(400, json!([{"error": {"code": 400, "message": words}}]))),
        (Api::OpenAi, Behaviour::Raw(200, json!({"error": {"code": 403, "message": words}}))),
        (Api::OpenAi, Behaviour::Raw(200, json!({"error": words}))),
        (Api::OpenAi, Behaviour::Raw(422, json!({"detail": words}))),
    ] {
        let is_retried = matches!(behaviour, Behaviour::Error(429 | 500, ..));
        let bench = Bench::new(move |_| behaviour.clone());
        bench.run(api, "").is_refused_with(&[words]);
        assert_eq!(bench.calls_about("bravo").len() == 4, is_retried);
        assert!(!bench.scratch.path("out/verdict.json").exists());
    }
    let bench = Bench::new(|_| clean());
    bench.scratch.run("audit film.mp4 --judge openai --base-url http://127.0.0.1:9").is_refused_with(&["connect"]);
}

#[test]
fn a_refused_image_costs_its_own_frame_alone() {
    for api in Api::ALL {
        for status in [400, 403] {
            let bench = Bench::second_scene(Behaviour::Error(status, "flagged_by_moderation", None));
            assert_only_second_is_unjudged(&bench.audit(api, "--concurrency 1"), "flagged_by_moderation");
            assert_eq!(bench.calls_about("bravo").len(), 1);
        }
    }
    let bench =
        Bench::new(|call| if call.mentions("charlie") { clean() } else { Behaviour::Error(403, "flagged", None) });
    assert_eq!(bench.audit(Api::OpenAi, "--concurrency 1").frames[2].score, Some(100), "the first two are refused");
}
