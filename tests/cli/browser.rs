//! The report, in headless Chromium.

use crate::bench::Bench;
use frameaudit_core::document::Document;
use frameaudit_core::verdict::Verdict;
use frameaudit_engine::hosted::Api;
use frameaudit_tests::provider::{Behaviour, clean};
use frameaudit_tests::server::Server;
use serde_json::{Value, json};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const MARKUP: &str = "<img src=x onerror=window.ran=1>";

/// Clicks the first finding, and tells the test's server what the page then holds.
const PROBE: &str = r#"<script>
addEventListener("load", () => {
  const film = document.querySelector("video");
  film.addEventListener("seeked", () => fetch("SERVER", {method: "POST", mode: "no-cors", body: JSON.stringify({
    time: film.currentTime, ran: window.ran ?? 0, text: document.body.innerText,
    broken: [...document.querySelectorAll(".finding img")].filter((image) => !image.naturalWidth).length,
  })}));
  const click = () => document.querySelector(".finding h3").click();
  film.readyState ? click() : film.addEventListener("loadedmetadata", click);
});
</script>"#;

#[test]
fn a_click_on_a_finding_seeks_the_film_and_markup_stays_text() {
    let bench = Bench::new(|call| match call.is_first_look() {
        true if call.mentions("bravo") => {
            Behaviour::Answer(json!({"text_under_subtitle": true, "covered_text": format!("model {MARKUP}")}))
        }
        true => clean(),
        false => Behaviour::Answer(json!({"answer": "other_text"})),
    });
    let (scratch, film) = (&bench.scratch, format!("name {MARKUP}.mp4"));
    scratch.write(&film, scratch.read("film.mp4"));
    scratch.write(
        "words.json",
        String::from_utf8(scratch.read("film.json")).unwrap().replace("boats are shown", &format!("subtitle {MARKUP}")),
    );
    let options = format!("--script words.json --out out --json {}", bench.options(Api::Anthropic));
    let ran = scratch.run_with(&["audit", &film].into_iter().chain(options.split(' ')).collect::<Vec<_>>());
    let verdict = Verdict::from_json(ran.stdout.as_bytes()).unwrap();

    let (tell, told) = mpsc::channel();
    let server = Server::start(axum::Router::new().fallback(async move |body: String| tell.send(body).unwrap()));
    scratch.write(
        "out/probed.html",
        [scratch.read("out/report.html"), PROBE.replace("SERVER", &server.url).into()].concat(),
    );
    let mut command = Command::new("chromium");
    command.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync".split(' '));
    // Chromium will not sandbox itself as root.
    command
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    command
        .arg(format!("--user-data-dir={}", scratch.path("profile").display()))
        .arg(format!("file://{}", scratch.path("out/probed.html").display()));
    let mut browser = command
        .arg("--remote-debugging-port=0")
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .expect("`make test` installs chromium");
    let answer = told.recv_timeout(Duration::from_secs(120));
    rustix::process::kill_process_group(rustix::process::Pid::from_child(&browser), rustix::process::Signal::KILL)
        .unwrap();
    browser.wait().unwrap();

    let page: Value = serde_json::from_str(&answer.expect("the film never sought")).unwrap();
    let proof = verdict.frame(&verdict.findings[0].frames[0]).unwrap();
    assert!(proof.scene == "scene-2" && (page["time"].as_f64().unwrap() - proof.time.seconds()).abs() < 0.02, "{page}");
    assert_eq!((&page["ran"], &page["broken"]), (&json!(0), &json!(0)));
    for source in ["name", "subtitle", "model"] {
        assert!(page["text"].as_str().unwrap().contains(&format!("{source} {MARKUP}")), "{source}");
    }
}
