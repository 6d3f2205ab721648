//! Whether a child process is getting anywhere. Time that it spends waiting for its reader is not held against it.

use std::io::{self, Read};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

/// Generous: the largest frame takes a few seconds on one busy core.
pub(super) const LONGEST_STALL: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(super) struct Progress {
    is_awaited: AtomicBool,
    stalled_millis: AtomicU64,
}

impl Progress {
    pub fn set_awaited(&self, is_awaited: bool) {
        self.is_awaited.store(is_awaited, Ordering::Relaxed);
    }

    pub fn advance(&self) {
        self.stalled_millis.store(0, Ordering::Relaxed);
    }

    /// How long the child has been waited for in vain, now that a further `pause` has passed. Pauses are added up, and
    /// no clock is read, so that an audit that was suspended goes on.
    pub fn stalled_after(&self, pause: Duration) -> Duration {
        let more = if self.is_awaited.load(Ordering::Relaxed) { pause.as_millis() as u64 } else { 0 };
        Duration::from_millis(self.stalled_millis.fetch_add(more, Ordering::Relaxed) + more)
    }
}

/// A child's standard output.
pub(super) struct Output {
    channel: Channel,
    progress: Arc<Progress>,
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.set_awaited(true);
        let read = self.channel.read(buffer);
        self.progress.set_awaited(false);
        self.progress.advance();
        read
    }
}

/// The end to read, and the child's.
pub(super) fn output_channel(progress: Arc<Progress>) -> io::Result<(Output, Stdio)> {
    let (channel, written_to) = channel()?;
    Ok((Output { channel, progress }, written_to))
}

#[cfg(unix)]
type Channel = std::os::unix::net::UnixStream;
#[cfg(not(unix))]
type Channel = io::PipeReader;

/// A socket, because the two ends of a Linux pipe spin on one lock while frames pass through it.
#[cfg(unix)]
fn channel() -> io::Result<(Channel, Stdio)> {
    let (read, write) = Channel::pair()?;
    // Failing only costs speed.
    let _ = rustix::net::sockopt::set_socket_send_buffer_size(&write, 4 << 20);
    Ok((read, std::os::fd::OwnedFd::from(write).into()))
}

#[cfg(not(unix))]
fn channel() -> io::Result<(Channel, Stdio)> {
    io::pipe().map(|(read, write)| (read, write.into()))
}
