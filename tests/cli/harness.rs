//! A scratch folder in which to run `frameaudit`.

use frameaudit_core::document::Document;
use frameaudit_core::rule::Severity;
use frameaudit_core::verdict::Verdict;
use frameaudit_embedded::weights::Models;
use frameaudit_engine::picture::{self, Picture};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

pub struct Scratch {
    folder: TempDir,
    pub environment: Vec<(&'static str, String)>,
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch { folder: tempfile::tempdir().unwrap(), environment: Vec::new() }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn ffmpeg(&self, arguments: &str) {
        frameaudit_tests::ffmpeg(self.root(), arguments);
    }

    /// Leaves later commands no program but ffmpeg and ffprobe.
    pub fn hide_tesseract(&mut self) {
        let (programs, search_path) = (self.path("programs"), std::env::var_os("PATH").unwrap());
        std::fs::create_dir(&programs).unwrap();
        for name in ["ffmpeg", "ffprobe"] {
            let mut places = std::env::split_paths(&search_path).map(|folder| folder.join(name));
            std::os::unix::fs::symlink(places.find(|path| path.is_file()).unwrap(), programs.join(name)).unwrap();
        }
        self.environment.push(("PATH", programs.display().to_string()));
    }

    /// Later commands run these lines of shell before each ffmpeg or ffprobe, whose name is in `$tool`.
    pub fn wrap_tools(&mut self, lines: &str) {
        for tool in ["ffmpeg", "ffprobe"] {
            let path = format!("tools/{tool}");
            self.write(&path, format!("#!/bin/bash\ntool={tool}\n{lines}\nexec $tool \"$@\"\n"));
            std::fs::set_permissions(self.path(&path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        }
        self.environment.push(("FRAMEAUDIT_FFMPEG", "./tools".into()));
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// With a cache of its own, and no key or hub of the developer's.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_frameaudit"));
        command.current_dir(self.root()).args(arguments).env_clear();
        command.envs(
            ["PATH", "HOME", "XDG_CACHE_HOME", "FRAMEAUDIT_MODELS"]
                .iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command
            .env("FRAMEAUDIT_CACHE", self.path("cache"))
            .env("HF_ENDPOINT", "http://127.0.0.1:9")
            .env("AWS_EC2_METADATA_DISABLED", "true");
        // The tests themselves keep every core busy.
        command.env("RTEN_NUM_THREADS", "1");
        command.envs(self.environment.iter().cloned());
        command
    }

    pub fn run_with(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// As [`Scratch::run`], but the command is ended once `enough` holds. Its output must fit a pipe's buffer.
    pub fn run_until(&self, arguments: &str, enough: impl Fn() -> bool) -> Ran {
        let mut command = self.command(&arguments.split_whitespace().collect::<Vec<_>>());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() && !enough() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        child.kill().and_then(|()| child.wait_with_output()).unwrap().into()
    }

    /// `arguments` are split at spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with(&arguments.split_whitespace().collect::<Vec<_>>())
    }

    /// Audits into `out`, and checks that the exit code and the stored verdict agree with the printed one.
    pub fn audit(&self, arguments: &str) -> Verdict {
        let ran = self.run(&format!("audit {arguments} --out out --json"));
        let verdict =
            Verdict::from_json(ran.stdout.as_bytes()).unwrap_or_else(|_| panic!("exit {}: {}", ran.code, ran.stderr));
        assert_eq!(ran.code, i32::from(verdict.exit_code()));
        assert_eq!(self.read("out/verdict.json"), ran.stdout.as_bytes());
        assert!(verdict.frames.iter().all(|frame| self.path("out").join(&frame.image).is_file()));
        verdict
    }

    /// A frame of the last audit.
    pub fn frame(&self, image: &str) -> Picture {
        picture::decode(&self.read(&format!("out/{image}"))).unwrap()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.folder.disable_cleanup(true);
            eprintln!("The test's films are kept in {}", self.root().display());
        }
    }
}

impl From<Output> for Ran {
    /// The code is -1 for a command that was killed.
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn is_refused_with(&self, words: &[&str]) {
        assert_eq!((self.code, self.stdout.as_str()), (2, ""), "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "`{word}` is not in: {}", self.stderr);
        }
    }
}

/// Where `make test` has put the weights.
pub fn installed_models() -> Models {
    let usual = || dirs::cache_dir().unwrap().join("frameaudit/models");
    Models { folder: std::env::var_os("FRAMEAUDIT_MODELS").map_or_else(usual, PathBuf::from) }
}

/// Each finding that costs something, as `rule@scene`.
pub fn defects(verdict: &Verdict) -> Vec<String> {
    let counted = verdict.findings.iter().filter(|finding| finding.severity != Severity::Note);
    let scene = |frames: &[String]| verdict.frame(frames.last().unwrap()).unwrap().scene.clone();
    counted.map(|finding| format!("{}@{}", finding.rule.name(), scene(&finding.frames))).collect()
}

pub const NONE: [&str; 0] = [];
