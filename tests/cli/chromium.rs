//! Opens a page in headless Chromium, with `tests/web/probe.js` in it.

use crate::harness::Scratch;
use frameaudit_tests::server::Server;
use serde_json::Value;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// A laptop's and a phone's.
pub const WIDTHS: [u32; 2] = [1280, 390];

/// What the probe's `step` saw in `page`, which is opened under `root`: the scratch folder's URL.
pub fn probe_under(root: &str, scratch: &Scratch, page: &str, width: u32, step: &str) -> Value {
    let (tell, told) = mpsc::channel();
    let server = Server::start(axum::Router::new().fallback(async move |body: String| tell.send(body).unwrap()));
    let script = include_str!("../web/probe.js");
    let probe = format!(
        r#"<script type="module" id="probe" data-step="{step}" data-server="{}">{script}</script>"#,
        server.url
    );
    let probed = page.replace(".html", "-probed.html");
    scratch.write(&probed, scratch.text(page) + &probe);
    // Chromium's window cannot be as narrow as a phone.
    scratch.write("window.html", format!(r#"<iframe src="{probed}" width="{width}" height="740"></iframe>"#));

    let mut command = Command::new("chromium");
    command.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking".split(' '));
    command
        .args("--disable-component-update --disable-sync --remote-debugging-port=0 --window-size=1400,900".split(' '));
    // The probe's clicks are not a person's.
    command.arg("--autoplay-policy=no-user-gesture-required");
    // Chromium will not sandbox itself as root.
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    let profile = tempfile::tempdir().unwrap();
    command.arg(format!("--user-data-dir={}", profile.path().display())).arg(format!("{root}/window.html"));
    let mut browser = command.stderr(Stdio::null()).process_group(0).spawn().expect("`make test` installs chromium");
    let answer = told.recv_timeout(Duration::from_secs(120));
    rustix::process::kill_process_group(rustix::process::Pid::from_child(&browser), rustix::process::Signal::KILL)
        .unwrap();
    browser.wait().unwrap();

    let seen: Value = serde_json::from_str(&answer.unwrap_or_else(|_| panic!("{page}: {step} never ended"))).unwrap();
    assert!(seen["error"].is_null() && seen["ran"] == 0, "{page}: {seen}");
    assert_eq!(seen["spills"], false, "{page} is wider than {width} pixels");
    seen
}

pub fn probe(scratch: &Scratch, page: &str, width: u32, step: &str) -> Value {
    probe_under(&format!("file://{}", scratch.root().display()), scratch, page, width, step)
}
