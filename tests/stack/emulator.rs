//! The real template and zips, deployed to ministack on loopback with IAM enforced.

use serde_json::Value;
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

pub const STACK: &str = "audits";

pub struct Emulator {
    process: Child,
    folder: TempDir,
    pub url: String,
}

fn tool(name: &str) -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_frameaudit")).with_file_name("../tools").join(name)
}

impl Emulator {
    pub fn start() -> Emulator {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let (folder, url) = (tempfile::tempdir().unwrap(), format!("http://127.0.0.1:{port}"));
        let log = std::fs::File::create(folder.path().join("emulator.log")).unwrap();
        // Functions inherit this environment. With no PATH, none can fall back on this machine's ffmpeg.
        let mut command = Command::new(tool("emulator/bin/ministack"));
        command.env_clear().envs(environment(&url)).env("PATH", "/nowhere").env("TMPDIR", folder.path());
        command.envs([("BIND_HOST", "127.0.0.1"), ("IOT_MTLS_ENABLED", "0"), ("SFTP_ENABLED", "0")]);
        command.envs([("GATEWAY_PORT", port.to_string().as_str()), ("LAMBDA_EXECUTOR", "local"), ("AUTH", "true")]);
        command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).process_group(0);
        let mut emulator =
            Emulator { process: command.spawn().expect("`make stack-test` installs the emulator"), folder, url };
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(emulator.process.try_wait().unwrap().is_none(), "the emulator did not start");
            std::thread::sleep(Duration::from_millis(100));
        }
        emulator
    }

    pub fn environment(&self) -> Vec<(&'static str, String)> {
        environment(&self.url)
    }

    fn run(&self, program: &str, arguments: &[&str]) -> String {
        // sam looks for a newer version unless it has looked lately.
        std::fs::write(self.folder.path().join("metadata.json"), r#"{"lastVersionCheck": 99999999999}"#).unwrap();
        let mut command = Command::new(tool(program));
        command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).env_clear().envs(self.environment());
        command
            .env("HOME", self.folder.path())
            .env("__SAM_CLI_APP_DIR", self.folder.path())
            .env("SAM_CLI_TELEMETRY", "0");
        let output = command.output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(output.status.success(), "{arguments:?}: {stdout}{}", String::from_utf8_lossy(&output.stderr));
        stdout
    }

    /// One call through boto3, such as `s3 create_bucket`.
    pub fn aws(&self, call: &str, request: Value) -> Value {
        let (service, operation) = call.split_once(' ').unwrap();
        serde_json::from_str(
            &self.run("sam/bin/python", &["tests/stack/call_aws.py", service, operation, &request.to_string()]),
        )
        .unwrap()
    }

    /// Gives the stack's outputs, by name.
    pub fn deploy(&self, parameters: &[String]) -> Value {
        self.aws("s3 create_bucket", serde_json::json!({"Bucket": "artifacts"}));
        let fixed = "deploy -t infra/template.yaml --s3-bucket artifacts --capabilities CAPABILITY_IAM --no-confirm-changeset --stack-name";
        let arguments =
            fixed.split(' ').chain([STACK, "--parameter-overrides"]).chain(parameters.iter().map(String::as_str));
        self.run("sam/bin/sam", &arguments.collect::<Vec<_>>());
        let stacks = self.aws("cloudformation describe_stacks", serde_json::json!({"StackName": STACK}));
        let outputs = stacks["Stacks"][0]["Outputs"].as_array().unwrap().iter();
        let outputs: Value =
            outputs.map(|output| (output["OutputKey"].as_str().unwrap(), output["OutputValue"].clone())).collect();
        // The buckets refuse plain HTTP, which is all that the emulator speaks.
        for bucket in [&outputs["StateBucket"], &outputs["FilmsBucket"]] {
            if bucket.as_str().unwrap().starts_with(STACK) {
                self.aws("s3 delete_bucket_policy", serde_json::json!({"Bucket": bucket}));
            }
        }
        outputs
    }

    /// What the functions wrote, line by line.
    pub fn logs(&self) -> Vec<String> {
        let found =
            self.aws("logs filter_log_events", serde_json::json!({"logGroupName": format!("/frameaudit/{STACK}")}));
        found["events"].as_array().unwrap().iter().map(|event| event["message"].as_str().unwrap().to_owned()).collect()
    }
}

fn environment(url: &str) -> Vec<(&'static str, String)> {
    let fixed = [
        ("AWS_EC2_METADATA_DISABLED", "true"),
        ("AWS_ACCESS_KEY_ID", "test"),
        ("AWS_SECRET_ACCESS_KEY", "test"),
        ("AWS_REGION", "us-east-1"),
        ("AWS_DEFAULT_REGION", "us-east-1"),
        ("AWS_CONFIG_FILE", "/dev/null"),
        ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null"),
        ("AWS_ENDPOINT_URL", url),
    ];
    fixed.map(|(name, value)| (name, value.to_owned())).into()
}

impl Drop for Emulator {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = std::fs::read_to_string(self.folder.path().join("emulator.log")).unwrap_or_default();
            eprintln!("{}", log.lines().rev().take(10).collect::<Vec<_>>().join("\n"));
            let logs = std::thread::scope(|scope| scope.spawn(|| self.logs()).join().unwrap_or_default());
            logs.iter()
                .filter(|line| line.contains("WARN") || line.contains("ERROR"))
                .take(10)
                .for_each(|line| eprintln!("{line}"));
        }
        // The emulator and the functions that it started.
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.process),
            rustix::process::Signal::KILL,
        );
        let _ = self.process.wait();
    }
}
