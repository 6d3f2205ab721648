//! The deployed stack, through the real command line. `make stack-test` builds what these tests need, and runs them.

#![cfg(all(unix, feature = "aws"))]

mod emulator;
#[allow(dead_code, reason = "the command line's own tests use the rest")]
#[path = "../cli/harness.rs"]
mod harness;
mod openapi;
mod teams;

use axum::http::{HeaderMap, StatusCode};
use emulator::{Emulator, STACK};
use frameaudit_aws::stack::Bucket;
use frameaudit_core::document::Document;
use frameaudit_core::verdict::{Status, Verdict};
use frameaudit_engine::service::bulk::{Results, State};
use frameaudit_tests::provider::{Behaviour, Call, Provider, clean};
use frameaudit_tests::server::Server;
use frameaudit_tests::{store_contract, tour::tour};
use harness::{Scratch, defects};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const KEY: &str = "sk-test-0123456789";
const AWKWARD: &str = "été 2026/a+b c%20.MP4";

struct Deployed {
    emulator: Emulator,
    outputs: Value,
    /// With `film.mp4`, whose last scene repeats its first.
    scratch: Scratch,
    api: String,
}

impl Deployed {
    fn new(emulator: Emulator, parameters: &[String]) -> Deployed {
        let outputs = emulator.deploy(&[parameters, &["GraceSeconds=2".into()]].concat());
        let id = outputs["ApiUrl"].as_str().unwrap().split(['/', '.']).nth(2).unwrap();
        let api = format!("{}/_aws/execute-api/{id}/$default", emulator.url);
        let mut scratch = Scratch::new();
        scratch.environment = emulator.environment();
        scratch.environment.extend([("FRAMEAUDIT_API_URL", api.clone()), ("FRAMEAUDIT_STACK", STACK.into())]);
        let mut film = tour("en", 4);
        film.takes[3] = film.takes[0].clone();
        film.takes[1].label = Some(("Source: regional archive".into(), -0.2));
        film.render(&scratch.path("film.mp4"));
        Deployed { emulator, outputs, scratch, api }
    }

    fn verdict(&self, arguments: &[&str]) -> Verdict {
        let ran = self.scratch.run_with(&[&["stack", "--json", "--wait", "150"], arguments].concat());
        let verdict =
            Verdict::from_json(ran.stdout.as_bytes()).unwrap_or_else(|_| panic!("{arguments:?}: {}", ran.stderr));
        assert_eq!(ran.code, i32::from(verdict.exit_code()));
        verdict
    }

    /// Follows a bulk job, and spares it the scheduler's minute between waves.
    fn job(&self, arguments: &str) -> Results {
        let is_over = AtomicBool::new(false);
        let ran = std::thread::scope(|scope| {
            let scheduler = scope.spawn(|| {
                for _ in (0..120).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                    self.emulator.aws("lambda invoke", json!({"FunctionName": self.outputs["SchedulerName"]}));
                    std::thread::sleep(Duration::from_secs(1));
                }
            });
            let ran = self.scratch.run_until(&format!("stack --json {arguments}"), || scheduler.is_finished());
            is_over.store(true, Ordering::Relaxed);
            ran
        });
        Results::from_json(ran.stdout.as_bytes()).unwrap_or_else(|_| panic!("{arguments}: {}", ran.stderr))
    }
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Runtime::new().unwrap().block_on(work)
}

fn fetch(url: &str) -> (u16, Vec<u8>) {
    block_on(async {
        let response = frameaudit_engine::http::client().build().unwrap().get(url).send().await.unwrap();
        (response.status().as_u16(), response.bytes().await.unwrap().to_vec())
    })
}

fn config_for(url: &str) -> frameaudit_aws::SdkConfig {
    let keys = aws_credential_types::Credentials::new("test", "test", None, None, "test");
    let loader = aws_config::defaults(aws_config::BehaviorVersion::latest());
    block_on(loader.region("us-east-1").credentials_provider(keys).endpoint_url(url).load())
}

fn model(call: &Call) -> Behaviour {
    match call.is_first_look() {
        _ if call.mentions("doomed") => Behaviour::Error(500, "oops", Some(0)),
        true if call.mentions("arches") => Behaviour::Answer(json!({"text_under_subtitle": true})),
        _ if call.offers("other_text") => Behaviour::Answer(json!({"answer": "other_text"})),
        _ => clean(),
    }
}

#[test]
#[ignore = "make stack-test"]
fn a_stack_with_a_hosted_judge() {
    let (outage, emulator) = (Arc::new(AtomicBool::new(false)), Emulator::start());
    let is_down = outage.clone();
    let provider = Provider::new(move |call| {
        if is_down.load(Ordering::Relaxed) { Behaviour::Error(500, "on_fire", Some(0)) } else { model(call) }
    });
    let hooks: Arc<Mutex<Vec<(HeaderMap, String)>>> = Arc::default();
    let received = hooks.clone();
    let refusals = Arc::new(AtomicUsize::new(0));
    let webhook = Server::start(axum::Router::new().fallback(async move |headers: HeaderMap, body: String| {
        // For longer than one delivery tries.
        if body.contains(AWKWARD) && refusals.fetch_add(1, Ordering::Relaxed) < 3 {
            return StatusCode::SERVICE_UNAVAILABLE;
        }
        received.lock().unwrap().push((headers, body));
        StatusCode::OK
    }));
    let server = provider.serve(Duration::ZERO);
    let key = emulator.aws("secretsmanager create_secret", json!({"Name": "key", "SecretString": KEY}));
    emulator.aws("ssm put_parameter", json!({"Name": "/hook", "Value": "whsec_c2lnbmluZw==", "Type": "SecureString"}));
    let hook_secret = emulator.aws("ssm get_parameter", json!({"Name": "/hook"}));
    let parameters = [
        "Judge=anthropic".to_owned(),
        format!("BaseUrl={}", server.url),
        format!("AnthropicKeyArn={}", key["ARN"].as_str().unwrap()),
        format!("WebhookUrl={}", webhook.url),
        format!("WebhookSecretArn={}", hook_secret["Parameter"]["ARN"].as_str().unwrap()),
    ];
    let stack = Deployed::new(emulator, &parameters);
    let judge = format!("--judge anthropic --base-url {}", server.url);
    teams::weights_that_come_later_are_used(&stack, &judge);
    let listener = stack.emulator.aws("sqs create_queue", json!({"QueueName": "listener"}))["QueueUrl"].clone();
    listen_for_verdicts(&stack.emulator, &listener);

    an_upload_gets_what_the_command_line_finds(&stack, &judge);
    assert!(provider.calls().iter().any(|call| call.headers.get("x-api-key").is_some_and(|sent| sent == KEY)));
    faults_end_in_verdicts(&stack);
    a_reaudit_starts_once(&stack, &provider);
    openapi::describes(&stack);
    a_capped_job_stops_and_goes_on(&stack, &provider);
    dead_letters_are_listed_and_redriven(&stack);
    the_scheduler_may_ask_for_a_backlog(&stack);
    teams::twenty_films_outlast_an_outage(&stack, &outage);
    let announced = |film: &str| hooks.lock().unwrap().iter().filter(|(_, body)| body.contains(film)).count();
    teams::wait_until("the webhooks", || announced("many/") >= 20);
    assert!((0..20).all(|number| announced(&format!("many/{number:02}.mp4")) == 1));

    let event = stack.emulator.aws("sqs receive_message", json!({"QueueUrl": listener}));
    assert!(event["Messages"][0]["Body"].as_str().unwrap().contains("verdict_key"));
    let is_first = |(_, body): &&(HeaderMap, String)| body.contains(AWKWARD) && body.contains("\"revision\":1,");
    let (headers, body) = hooks.lock().unwrap().iter().find(is_first).expect("the refused webhook comes later").clone();
    assert!(headers["webhook-signature"].as_bytes().starts_with(b"v1,") && body.contains("rules_checked"));
    assert_eq!(serde_json::from_str::<Value>(&body).unwrap()["first_findings"][0]["rule"], "repeated_shot");
    let logs = stack.emulator.logs().join("\n");
    let audit = headers["webhook-id"].to_str().unwrap();
    assert!(logs.contains(&format!("\"audit\":\"{audit}\"")) && logs.contains("LatencySeconds") && !logs.contains(KEY));
    assert!(!logs.contains("AccessDenied"), "a role lacks a grant");
    block_on(store_contract::check(&Bucket::named(&config_for(&stack.emulator.url), "artifacts")));
    teams::a_base_url_that_is_left_over_gets_no_other_judges_key(&stack, &provider);
}

#[test]
#[ignore = "make stack-test"]
fn a_stack_on_an_existing_bucket() {
    let emulator = Emulator::start();
    emulator.aws("s3 create_bucket", json!({"Bucket": "renders"}));
    let notifications = json!({"Bucket": "renders", "NotificationConfiguration": {"EventBridgeConfiguration": {}}});
    emulator.aws("s3 put_bucket_notification_configuration", notifications);
    let stack = Deployed::new(
        emulator,
        &["Judge=none", "ExistingFilmsBucket=renders", "ExistingFilmsPrefix=été"].map(String::from),
    );
    an_upload_gets_what_the_command_line_finds(&stack, "--judge none");
    run_waits_for_a_film_in_s3(&stack);
    teams::a_config_in_the_bucket_decides(&stack);
    teams::a_spec_in_the_bucket_fails_an_upload(&stack);
    teams::an_approval_in_the_bucket_is_compared_and_the_event_counts_the_differences(&stack);
}

#[test]
#[ignore = "make release-test"]
fn the_embedded_judge_in_the_scorer() {
    let stack = Deployed::new(Emulator::start(), &[]);
    assert_eq!([stack.scratch.run("stack push-models --needed").code, stack.scratch.run("stack check").code], [0, 0]);
    an_upload_gets_what_the_command_line_finds(&stack, "");
}

fn listen_for_verdicts(emulator: &Emulator, queue: &Value) {
    let arn = emulator.aws("sqs get_queue_attributes", json!({"QueueUrl": queue, "AttributeNames": ["QueueArn"]}))["Attributes"]["QueueArn"].clone();
    let grant = json!({"Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}, "Action": "sqs:SendMessage", "Resource": arn});
    let policy = json!({"Version": "2012-10-17", "Statement": [grant]}).to_string();
    emulator.aws("sqs set_queue_attributes", json!({"QueueUrl": queue, "Attributes": {"Policy": policy}}));
    emulator.aws("events put_rule", json!({"Name": "verdicts", "EventPattern": r#"{"source": ["frameaudit"]}"#}));
    emulator.aws("events put_targets", json!({"Rule": "verdicts", "Targets": [{"Id": "queue", "Arn": arn}]}));
}

fn an_upload_gets_what_the_command_line_finds(stack: &Deployed, judge: &str) {
    let (there, here) =
        (stack.verdict(&["upload", "film.mp4", "--key", AWKWARD]), stack.scratch.audit(&format!("film.mp4 {judge}")));
    assert_eq!(defects(&there).len(), if judge == "--judge none" { 1 } else { 2 });
    assert_eq!((&there.findings, there.score, there.status), (&here.findings, here.score, Status::Complete));
    assert_eq!((&there.captions, &there.coverage), (&here.captions, &here.coverage));
    assert_eq!((&there.provenance, there.film.name.as_str()), (&here.provenance, AWKWARD));
    let (status, frame) = fetch(&there.frames[0].image);
    assert!(status == 200 && frameaudit_engine::picture::decode(&frame).is_ok());
}

fn run_waits_for_a_film_in_s3(stack: &Deployed) {
    let (bucket, film) = (Bucket::named(&config_for(&stack.emulator.url), "renders"), stack.scratch.path("film.mp4"));
    let renderer =
        Server::start(axum::Router::new().fallback(async move || bucket.upload(&film, "été/new.mp4").await.unwrap()));
    let film = format!(
        "[[film]]\nname = \"new\"\npath = \"s3://renders/été/new.mp4\"\nrequest = {{ url = \"{}\" }}",
        renderer.url
    );
    for auditor in [format!("stack = \"{STACK}\""), "judge = \"none\"".into()] {
        stack.scratch.write("frameaudit.toml", format!("{auditor}\n[rules.repeated_shot]\npoints = 7\n{film}"));
        let ran = stack.scratch.run("run");
        assert!(ran.code == 1 && ran.stdout.contains("FAILED, score 93"), "{}{}", ran.stdout, ran.stderr);
        assert!(stack.scratch.path("audits/new/frames/f01.jpg").is_file());
    }
}

fn faults_end_in_verdicts(stack: &Deployed) {
    let script = String::from_utf8(stack.scratch.read("film.json")).unwrap();
    stack.scratch.write("doomed.json", script.replace("In China", "In doomed China"));
    let partial = stack.verdict(&["upload", "film.mp4", "--script", "doomed.json", "--key", "partial.mp4"]);
    assert_eq!(partial.status, Status::Partial);
    assert!(partial.frames.iter().all(|frame| frame.score.is_none() == (frame.scene == "scene-3")));

    stack.scratch.write("corrupt.mp4", &stack.scratch.read("film.mp4")[..1000]);
    let failed = stack.verdict(&["upload", "corrupt.mp4"]);
    assert!(failed.status == Status::Failed && failed.error.unwrap().contains("corrupt.mp4: the file is truncated"));
}

fn a_reaudit_starts_once(stack: &Deployed, provider: &Provider) {
    let reaudit =
        || (stack.verdict(&["reaudit", AWKWARD, "--fresh", "--idempotency-key", "once"]), provider.calls().len());
    let before = provider.calls().len();
    let ((first, calls), (second, calls_after_repeat)) = (reaudit(), reaudit());
    assert_eq!(
        ((calls - before) as u64, calls_after_repeat, second.elapsed),
        (first.usage.calls, calls, first.elapsed)
    );
    assert!(first.usage.calls > 0);
    stack.scratch.run("stack reaudit nowhere.mp4").is_refused_with(&["nowhere.mp4"]);
}

fn a_capped_job_stops_and_goes_on(stack: &Deployed, provider: &Provider) {
    for key in ["old/a.mp4", "old/b.mp4", "old/c.mp4"] {
        stack.verdict(&["upload", "film.mp4", "--key", key]);
    }
    let before = provider.bill();
    let quote = stack.job("rescore old/ --fresh --max-cost 0 --dry-run").progress;
    assert_eq!((quote.status, quote.films, provider.bill()), (State::DryRun, 3, before));
    let cap = quote.worst_case_usd.dollars() / 3.0 * 1.01;
    let stopped = stack.job(&format!("rescore old/ --fresh --publish --max-cost {cap}")).progress;
    assert_eq!((stopped.status, stopped.audited, stopped.spent_usd), (State::CapReached, 1, provider.bill() - before));
    let done = stack.job(&format!("job {} --max-cost 1", stopped.id));
    assert_eq!(
        (done.progress.status, done.progress.audited, done.progress.spent_usd),
        (State::Complete, 3, provider.bill() - before)
    );
    assert!(done.results.iter().all(|row| row.old_score.is_some() && row.change() == Some(0)));
}

fn dead_letters_are_listed_and_redriven(stack: &Deployed) {
    let queue = stack.emulator.aws("sqs get_queue_url", json!({"QueueName": format!("{STACK}-dead-letters")}));
    let job = json!({"version": 1, "lane": "live", "step": "arrived", "key": "partial.mp4"});
    stack.emulator.aws("sqs send_message", json!({"QueueUrl": queue["QueueUrl"], "MessageBody": job.to_string()}));
    let dead = || {
        serde_json::from_str::<Value>(&stack.scratch.run("stack stuck --json").stdout).unwrap()["dead_letters"].clone()
    };
    assert_eq!(dead(), json!([job]));
    assert!(stack.scratch.run("stack redrive").stdout.contains(": 1"));
    assert_eq!(dead(), json!([]));
}

/// It asks only when an audit is overdue. A grant that its role lacks shows in the logs.
fn the_scheduler_may_ask_for_a_backlog(stack: &Deployed) {
    let (bucket, id) = (&stack.outputs["StateBucket"], "0".repeat(32));
    let marker = json!({"version": 1, "id": id, "film": "nowhere.mp4", "opened": 0, "reminders": 0});
    let key = format!("open/{id}");
    stack.emulator.aws("s3 put_object", json!({"Bucket": bucket, "Key": key, "Body": marker.to_string()}));
    stack.emulator.aws("lambda invoke", json!({"FunctionName": stack.outputs["SchedulerName"]}));
    assert!(stack.emulator.aws("s3 list_objects_v2", json!({"Bucket": bucket, "Prefix": key}))["Contents"].is_null());
    assert!(!stack.emulator.logs().concat().contains("SQS: "));
}

/// No emulator answers 409, or 403 for a key that is absent.
#[test]
fn a_conflict_is_retried_and_a_refusal_is_not_absence() {
    let puts = Arc::new(AtomicUsize::new(0));
    let error = |status, code| (status, format!("<Error><Code>{code}</Code></Error>"));
    let put = async move || match puts.fetch_add(1, Ordering::Relaxed) {
        0 | 1 => error(StatusCode::CONFLICT, "ConditionalRequestConflict"),
        _ => (StatusCode::OK, String::new()),
    };
    let routes = axum::routing::put(put).get(async move || error(StatusCode::FORBIDDEN, "AccessDenied"));
    let server = Server::start(axum::Router::new().route("/{*key}", routes));
    let bucket: &dyn frameaudit_engine::store::Store = &Bucket::named(&config_for(&server.url), "state");
    block_on(async {
        assert!(bucket.create("key", "content".into()).await.unwrap());
        assert!(bucket.get("key").await.unwrap_err().to_string().contains("s3://state/key: AccessDenied"));
    });
}

/// No emulator archives an object.
#[test]
fn an_archived_object_is_told_from_a_refusal() {
    let refusal = async || (StatusCode::FORBIDDEN, "<Error><Code>InvalidObjectState</Code></Error>");
    let (server, scratch) = (Server::start(axum::Router::new().fallback(refusal)), Scratch::new());
    let bucket = Bucket::named(&config_for(&server.url), "films");
    let error = block_on(bucket.download("old.mp4", None, &scratch.path("film"))).unwrap_err();
    assert!(error.is_archived && error.key == "old.mp4", "{error}");
}

#[test]
fn the_template_says_which_anthropic_keys_work() {
    let template = include_str!("../../infra/template.yaml");
    let mut parameter = template.lines().skip_while(|line| line.trim() != "AnthropicKeyArn:");
    assert!(parameter.find(|line| line.contains("Description:")).unwrap().contains("one workspace"));
}
