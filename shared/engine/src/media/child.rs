//! Child processes that cannot hang, or outlive their caller or Ctrl-C.

use super::MediaError;
use super::progress::{Output, Progress, output_channel};
use frameaudit_core::words::{printable, shortened};
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Where ffmpeg and ffprobe are, and the switches that stop whatever they are doing.
#[derive(Clone, Default)]
pub struct Tools {
    /// `None` searches the `PATH`.
    folder: Option<PathBuf>,
    /// Any one of them is enough.
    switches: Vec<Arc<AtomicBool>>,
    /// ffmpeg has turned out to be older than 5.1, and to lack `-fps_mode`.
    pub(super) lacks_fps_mode: Arc<AtomicBool>,
}

/// Stops the children of its [`Tools`] when dropped.
pub(crate) struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Tools {
    pub fn new(folder: Option<PathBuf>) -> Tools {
        Tools { folder, ..Tools::default() }
    }

    /// The same tools with one more switch, which is theirs alone.
    pub(crate) fn cancellable(&self) -> (Tools, CancelOnDrop) {
        let (mut tools, switch) = (self.clone(), Arc::<AtomicBool>::default());
        tools.switches.push(switch.clone());
        (tools, CancelOnDrop(switch))
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), MediaError> {
        let is_cancelled = self.switches.iter().any(|switch| switch.load(Ordering::Relaxed));
        if is_cancelled { Err(MediaError::Cancelled) } else { Ok(()) }
    }

    pub(super) fn bare_command(&self, tool: &str) -> Command {
        Command::new(self.folder.as_ref().map_or(tool.into(), |folder| folder.join(tool)))
    }

    /// A command that reads `film`. It may open nothing but local files in ordinary containers, so a playlist
    /// named `.mp4` cannot send it anywhere else.
    pub(super) fn command(&self, tool: &str, input_options: &[&str], film: &Path) -> Command {
        let mut input = OsString::from("file:");
        input.push(film);
        let mut command = self.bare_command(tool);
        command.args(["-v", "error", "-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,avi,mpegts"]);
        command.args(input_options).arg("-i").arg(input).env("AV_LOG_FORCE_NOCOLOR", "1");
        command
    }

    /// `take_line` sees each line of standard error, and returns whether it was data rather than a complaint.
    /// The child is stopped once it has kept its reader waiting for `limit`, with no output and no data.
    pub(super) fn spawn(
        &self,
        mut command: Command,
        limit: Duration,
        mut take_line: impl FnMut(&str) -> bool + Send + 'static,
    ) -> Result<(Running, Output), MediaError> {
        let tool = command.get_program().to_string_lossy().into_owned();
        let progress = Arc::<Progress>::default();
        let (stdout, written_to) = output_channel(progress.clone()).map_err(MediaError::Scratch)?;
        let spawned = command.stdin(Stdio::null()).stdout(written_to).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|cause| MediaError::NoTool { tool: tool.clone(), cause })?;
        let stderr = child.stderr.take().expect("it was piped");
        let (of_lines, watched_progress) = (progress.clone(), progress.clone());
        let complaints = thread::spawn(move || {
            let mut kept: Vec<String> = Vec::new();
            for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line);
                if take_line(&line) {
                    of_lines.advance();
                } else if !line.trim().is_empty() {
                    // The first complaint is usually the cause, and the last its consequence.
                    kept.truncate(usize::from(!is_about_decoder(&line)));
                    kept.push(without_source(&line));
                }
            }
            kept
        });
        let (orders, received) = mpsc::channel();
        let (tools, watched) = (self.clone(), tool.clone());
        let watchdog = thread::spawn(move || watch(child, watched, limit, &watched_progress, &tools, &received));
        Ok((Running { tool, progress, orders: Some(orders), threads: Some((watchdog, complaints)) }, stdout))
    }

    /// Runs a short command, and returns at most `most_bytes` of its output.
    pub(super) fn output(&self, command: Command, limit: Duration, most_bytes: usize) -> Result<Vec<u8>, MediaError> {
        let (running, stdout) = self.spawn(command, limit, |_| false)?;
        let mut output = Vec::new();
        stdout.take(most_bytes as u64).read_to_end(&mut output).map_err(MediaError::Unreadable)?;
        running.finish()?;
        Ok(output)
    }
}

/// ffmpeg opens its lines with `[mov @ 0x55d0] ` or with the file's path, which say nothing to users.
fn without_source(line: &str) -> String {
    let line = line.rsplit_once("] ").filter(|_| line.starts_with('[')).map_or(line, |(_, rest)| rest);
    let line = line.rsplit_once(": ").filter(|_| line.starts_with("file:")).map_or(line, |(_, rest)| rest);
    shortened(printable(line).trim(), 160)
}

/// A message on `orders` means that the child is about to end by itself; hanging up means that it must.
fn watch(
    mut child: Child,
    tool: String,
    limit: Duration,
    progress: &Progress,
    tools: &Tools,
    orders: &mpsc::Receiver<()>,
) -> Result<ExitStatus, MediaError> {
    let mut pause = Duration::from_millis(50);
    let error = loop {
        match orders.recv_timeout(pause) {
            Ok(()) => pause = Duration::from_millis(1),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => break MediaError::Cancelled,
        }
        if let Err(cancelled) = tools.check_cancelled() {
            break cancelled;
        }
        match child.try_wait() {
            Ok(Some(status)) => return Ok(status),
            Ok(None) if progress.stalled_after(pause) < limit => {}
            _ => break MediaError::Stalled { tool, seconds: limit.as_secs() },
        }
    };
    // It may have ended in the meantime, which is what is wanted.
    let _ = child.kill();
    let _ = child.wait();
    Err(error)
}

type Threads = (JoinHandle<Result<ExitStatus, MediaError>>, JoinHandle<Vec<String>>);

/// Kills its child when dropped.
pub(super) struct Running {
    tool: String,
    progress: Arc<Progress>,
    orders: Option<mpsc::Sender<()>>,
    threads: Option<Threads>,
}

impl Running {
    /// Waits for the child to succeed, and returns what it complained of on the way.
    pub fn finish(mut self) -> Result<Option<String>, MediaError> {
        self.progress.set_awaited(true);
        if let Some(orders) = &self.orders {
            let _ = orders.send(());
        }
        let (watchdog, complaints) = self.threads.take().ok_or(MediaError::Cancelled)?;
        let status = watchdog.join().map_err(|_| MediaError::Cancelled)??;
        let complaints = complaints.join().unwrap_or_default();
        if status.success() {
            return Ok(complaints.into_iter().next());
        }
        if complaints.iter().any(|complaint| is_about_decoder(complaint)) {
            return Err(MediaError::NoDecoder("one of its streams".into()));
        }
        if is_about_input(status, &complaints) {
            return Err(MediaError::Damaged(format!("ffmpeg: {}", complaints.join("; "))));
        }
        let cause = [vec![status.to_string()], complaints].concat().join("; ");
        Err(MediaError::ToolDied { tool: self.tool.clone(), cause })
    }
}

/// ffmpeg's words for a decoder that it lacks: up to version 6.0, since then, and for AV1 with only a stub.
fn is_about_decoder(complaint: &str) -> bool {
    ["not found for input stream", "no decoder found", "accelerated AV1 decoding"]
        .iter()
        .any(|words| complaint.contains(words))
}

/// Whether a tool that failed gave up on its input, and was not stopped by a signal or by the machine.
fn is_about_input(status: ExitStatus, complaints: &[String]) -> bool {
    // ffmpeg exits with 255 on a signal that it catches, and with 123 on the third. A shell adds 128 to the signal.
    let was_signalled = matches!(status.code(), None | Some(123 | 129..=159 | 255));
    // The system's own words, for a full disk, no memory, and a library that the loader cannot find.
    let machine_faults = ["No space left", "Cannot allocate memory", "shared libraries"];
    let is_machines = |complaint: &String| machine_faults.iter().any(|fault| complaint.contains(fault));
    !was_signalled && !complaints.is_empty() && !complaints.iter().any(is_machines)
}

impl Drop for Running {
    fn drop(&mut self) {
        self.orders = None;
        if let Some((watchdog, _)) = self.threads.take() {
            let _ = watchdog.join();
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn a_tool_that_waits_for_a_slow_reader_is_not_stopped() {
        let (writer, limit) = (shell("exec head -c 30000000 /dev/zero"), Duration::from_secs(2));
        let (running, mut output) = Tools::default().spawn(writer, limit, |_| false).unwrap();
        thread::sleep(limit * 3 / 2);
        assert_eq!(std::io::copy(&mut output, &mut std::io::sink()).unwrap(), 30_000_000);
        running.finish().unwrap();
    }

    #[test]
    fn a_tool_that_makes_no_progress_is_stopped_whether_or_not_its_output_is_open() {
        for script in ["echo begun; exec sleep 60", "exec sleep 60 >&-"] {
            let outcome = Tools::default().output(shell(script), Duration::from_millis(200), 100);
            assert!(matches!(outcome, Err(MediaError::Stalled { .. })), "{script}");
        }
    }
}
