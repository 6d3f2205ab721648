//! What a team needs of a deployed stack.

use crate::harness::defects;
use crate::{Deployed, block_on, config_for};
use frameaudit_aws::Signer;
use frameaudit_aws::stack::Bucket;
use frameaudit_core::rule::{Rule, Severity};
use frameaudit_tests::provider::Provider;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(400), "{what} never came");
        std::thread::sleep(Duration::from_secs(1));
    }
}

impl Deployed {
    fn get(&self, path: &str) -> Value {
        let signer = Signer::new(&config_for(&self.emulator.url), "execute-api");
        block_on(async {
            let request = signer.request("GET", &format!("{}{path}", self.api), &[], String::new()).await.unwrap();
            request.send().await.unwrap().json().await.unwrap()
        })
    }

    fn listed(&self, query: &str) -> Vec<Value> {
        self.get(&format!("/verdicts?{query}"))["verdicts"].as_array().unwrap().clone()
    }

    /// Each pair is a file of the scratch folder, and its key.
    fn put(&self, files: &[(&str, String)]) {
        let bucket = Bucket::named(&config_for(&self.emulator.url), self.outputs["FilmsBucket"].as_str().unwrap());
        block_on(async {
            for (file, key) in files {
                bucket.upload(&self.scratch.path(file), key).await.unwrap();
            }
        });
    }
}

pub fn weights_that_come_later_are_used(stack: &Deployed, judge: &str) {
    let check = stack.scratch.run("stack check");
    assert!(
        check.code == 1 && check.stdout.contains("FIX   weights") && check.stdout.contains("ok    judge"),
        "{}",
        check.stdout
    );
    stack.scratch.write("alone.mp4", stack.scratch.read("film.mp4"));
    let blind = stack.verdict(&["upload", "alone.mp4"]);
    assert!(blind.captions.is_empty() && blind.warnings.concat().contains("frameaudit stack push-models"));
    assert_eq!((blind.status.name(), blind.missing_models.len()), ("partial", 2));

    assert_eq!([stack.scratch.run("stack push-models --needed").code, stack.scratch.run("stack check").code], [0, 0]);
    let (there, here) = (stack.verdict(&["reaudit", "alone.mp4"]), stack.scratch.audit(&format!("alone.mp4 {judge}")));
    assert_eq!((defects(&there), &there.captions, there.coverage), (defects(&here), &here.captions, here.coverage));
    assert!(defects(&there).len() == 2 && there.usage.calls > 0, "{:?}", there.findings);
}

pub fn twenty_films_outlast_an_outage(stack: &Deployed, outage: &AtomicBool) {
    stack.scratch.ffmpeg("-f lavfi -i smptebars=s=128x72:d=1 short.mp4");
    stack.scratch.write("short.json", r#"{"version": 1, "scenes": [{"start": 0, "end": 0.5, "narration": "Bars."}, {"start": 0.5, "end": 1, "narration": "More."}]}"#);
    outage.store(true, Ordering::Relaxed);
    let pair =
        |number| [("short.json", format!("many/{number:02}.json")), ("short.mp4", format!("many/{number:02}.mp4"))];
    stack.put(&(0..20).flat_map(pair).collect::<Vec<_>>());
    wait_until("the outage's reason", || stack.get("/audits").to_string().matches("on_fire").count() >= 3);
    assert_eq!(stack.get("/verdicts/many/00.mp4")["code"], "in_progress");
    outage.store(false, Ordering::Relaxed);
    wait_until("twenty verdicts", || stack.listed("prefix=many/").len() == 20);
    assert!(stack.listed("prefix=many/").iter().all(|row| row["status"] == "complete"));
}

pub fn a_config_in_the_bucket_decides(stack: &Deployed) {
    stack.scratch.write("lenient.toml", "judge = 'openai'\n[rules.repeated_shot]\nseverity = 'note'");
    stack.put(&[("lenient.toml", "été/lenient/frameaudit.toml".into())]);
    let key = "été/lenient/why? 100%25.mp4";
    let verdict = stack.verdict(&["upload", "film.mp4", "--key", key]);
    assert!(verdict.passed && verdict.provenance.judge == "none");
    let films = |query| stack.listed(query).iter().map(|row| row["film"].clone()).collect::<Vec<_>>();
    assert_eq!(films("passed=true"), [key]);
    assert_eq!(films("passed=false"), [crate::AWKWARD, "été/new.mp4"]);
    assert_eq!(stack.get("/verdicts/%C3%A9t%C3%A9%202026/a%2Bb%20c%2520.MP4")["film"], crate::AWKWARD);
}

pub fn a_spec_in_the_bucket_fails_an_upload(stack: &Deployed) {
    stack.scratch.write("shorts.toml", "[rules.repeated_shot]\nseverity = 'note'\n[spec]\npreset = 'shorts'");
    stack.put(&[("shorts.toml", "été/shorts/frameaudit.toml".into())]);
    let verdict = stack.verdict(&["upload", "film.mp4", "--key", "été/shorts/wide.mp4"]);
    let errors: Vec<_> = verdict.defects().filter(|finding| finding.severity == Severity::Error).collect();
    let [departure] = errors[..] else { panic!("{errors:?}") };
    assert!(verdict.failed() && departure.rule == Rule::OffSpec && verdict.media.is_some());
    assert_eq!(departure.particulars.expected.as_deref(), Some("9:16"));
}

pub fn an_approval_in_the_bucket_is_compared_and_the_event_counts_the_differences(stack: &Deployed) {
    let key = "été/watched/home.mp4";
    stack.scratch.write("watchful.toml", "fail_on_change = true");
    stack.put(&[("watchful.toml", "été/watched/frameaudit.toml".into())]);
    stack.scratch.ffmpeg("-f lavfi -i testsrc2=s=320x180:d=3 plain.mp4");
    stack.scratch.ffmpeg("-i plain.mp4 -vf drawbox=280:150:20:20:white:fill marked.mp4");
    let first = stack.verdict(&["upload", "plain.mp4", "--key", key]);
    assert!(first.passed && first.differences.is_none());
    let audit = stack.get("/verdicts/%C3%A9t%C3%A9/watched/home.mp4")["id"].as_str().unwrap().to_owned();
    assert_eq!(stack.scratch.run(&format!("stack approve {audit}")).code, 0);

    let listener = stack.emulator.aws("sqs create_queue", json!({"QueueName": "listener"}))["QueueUrl"].clone();
    crate::listen_for_verdicts(&stack.emulator, &listener);
    let second = stack.verdict(&["upload", "marked.mp4", "--key", key]);
    assert!(second.failed() && second.listed_differences().len() == 1, "{:?}", second.differences);
    wait_until("the event", || {
        let received = stack.emulator.aws("sqs receive_message", json!({"QueueUrl": listener}));
        let event: Value = serde_json::from_str(received["Messages"][0]["Body"].as_str().unwrap_or("{}")).unwrap();
        event["detail"]["differences"] == 1
    });
}

pub fn a_base_url_that_is_left_over_gets_no_other_judges_key(stack: &Deployed, provider: &Provider) {
    let key =
        stack.emulator.aws("secretsmanager create_secret", json!({"Name": "other", "SecretString": "sk-other-0123"}));
    stack.emulator.deploy(&["Judge=openai".into(), format!("OpenAiKeyArn={}", key["ARN"].as_str().unwrap())]);
    let calls = provider.calls().len();
    let check = stack.scratch.run("stack check");
    assert!(check.code == 1 && check.stdout.contains("BaseUrl was set for the anthropic judge"), "{}", check.stdout);
    assert_eq!(provider.calls().len(), calls);
}
