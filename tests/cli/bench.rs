//! A short film and a loopback provider, for the tests of hosted judges.

use crate::harness::{Ran, Scratch, installed_models};
use frameaudit_core::verdict::{Status, Verdict};
use frameaudit_engine::hosted::Api;
use frameaudit_tests::provider::{Behaviour, Call, Provider, clean};
use frameaudit_tests::server::Server;
use serde_json::{Value, json};
use std::time::Duration;

pub const KEY: &str = "sk-test-0123456789";
pub const WORDS: [&str; 3] = ["alpha apples", "bravo boats", "charlie chairs"];

/// A film of three scenes with one frame each, and a provider.
pub struct Bench {
    pub scratch: Scratch,
    pub provider: Provider,
    server: Server,
}

impl Bench {
    pub fn new(script: impl Fn(&Call) -> Behaviour + Send + Sync + 'static) -> Bench {
        let mut scratch = Scratch::new();
        for (words, at) in WORDS.iter().zip(0..) {
            let mut espeak = std::process::Command::new("espeak-ng");
            assert!(
                espeak
                    .arg("-w")
                    .arg(scratch.path(&format!("{at}.wav")))
                    .arg(format!("About {words}."))
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let voice = "[2]adelay=2000[b];[3]adelay=4000[c];[1][b][c]amix=3:normalize=0,apad=whole_dur=6";
        scratch.ffmpeg(&format!(
            "-f lavfi -i testsrc=s=320x180:d=6 -i 0.wav -i 1.wav -i 2.wav -filter_complex {voice} -preset ultrafast film.mp4"
        ));
        let scene = |(at, words): (usize, &&str)| {
            let cue = json!({"start": at * 2, "end": at * 2 + 2, "text": format!("{words} are shown")});
            json!({"start": at * 2, "end": at * 2 + 2, "narration": format!("About {words}."), "subtitles": [cue]})
        };
        scratch.write(
            "film.json",
            json!({"version": 1, "scenes": WORDS.iter().enumerate().map(scene).collect::<Vec<_>>()}).to_string(),
        );
        let keys = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]
            .map(|name| (name, KEY.to_owned()));
        scratch.environment.extend(
            keys.into_iter()
                .chain([("AWS_REGION", "eu-west-1".into()), ("HOME", scratch.root().display().to_string())]),
        );
        // These tests run over a hundred audits of one film, so they share what the local models make of it.
        let answers = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("answers");
        for folder in [&answers, &scratch.path("cache")] {
            std::fs::create_dir_all(folder).unwrap();
        }
        std::os::unix::fs::symlink(answers, scratch.path("cache/embedded")).unwrap();
        scratch.environment.push(("FRAMEAUDIT_MODELS", installed_models().folder.display().to_string()));
        let provider = Provider::new(script);
        Bench { scratch, server: provider.serve(Duration::ZERO), provider }
    }

    /// Only the second scene's calls get `behaviour`.
    pub fn second_scene(behaviour: Behaviour) -> Bench {
        Bench::new(move |call| if call.mentions("bravo") { behaviour.clone() } else { clean() })
    }

    pub fn options(&self, api: Api) -> String {
        format!("--judge {} --base-url {}", api.name(), self.server.url)
    }

    pub fn audit(&self, api: Api, options: &str) -> Verdict {
        let verdict = self.scratch.audit(&format!("film.mp4 {} {options}", self.options(api)));
        for file in ["out/verdict.json", "out/report.html"] {
            assert!(!String::from_utf8(self.scratch.read(file)).unwrap().contains(KEY));
        }
        verdict
    }

    pub fn run(&self, api: Api, options: &str) -> Ran {
        self.scratch.run(&format!("audit film.mp4 --out out {} {options}", self.options(api)))
    }

    pub fn calls_about(&self, words: &str) -> Vec<Call> {
        self.provider.calls().into_iter().filter(|call| call.mentions(words)).collect()
    }

    /// Checks every exchange against the vendors' own packages.
    pub fn validate_with_vendors(&self) {
        let line = |exchange: &std::sync::Arc<frameaudit_tests::provider::Exchange>| {
            let Call { api, path, headers, raw, .. } = &exchange.call;
            let (request, reply) = (
                String::from_utf8_lossy(raw),
                exchange.body.as_ref().and_then(|body| serde_json::from_str::<Value>(body).ok()),
            );
            json!({"api": api.name(), "path": path, "headers": headers, "request": request, "status": exchange.status, "reply": reply, "key": KEY})
        };
        self.scratch
            .write("exchanges.json", json!(self.provider.exchanges().iter().map(line).collect::<Vec<_>>()).to_string());
        let python =
            std::path::Path::new(env!("CARGO_BIN_EXE_frameaudit")).with_file_name("../tools/python/bin/python");
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vendors/validate.py");
        let output = std::process::Command::new(python)
            .arg(script)
            .arg(self.scratch.path("exchanges.json"))
            .output()
            .expect("`make test` installs Python");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[track_caller]
pub fn assert_only_second_is_unjudged(verdict: &Verdict, reason: &str) {
    assert_eq!(
        verdict.frames.iter().map(|frame| frame.score).collect::<Vec<_>>(),
        [Some(100), None, Some(100)],
        "{reason}"
    );
    assert!(
        verdict.frames[1].reason.as_ref().unwrap().contains(reason),
        "{:?} lacks {reason}",
        verdict.frames[1].reason
    );
    assert_eq!((verdict.status, verdict.score, verdict.exit_code()), (Status::Partial, Some(100), 3));
}
