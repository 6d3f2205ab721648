//! Progress on standard error: a bar on a terminal, and one line for each step in a log.

use crate::terminal;
use frameaudit_core::words::printable;
use frameaudit_engine::service::bulk::Progress;
use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use std::sync::LazyLock;
use std::time::Duration;

/// Several films may be under way at once.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// `counter` is an indicatif template. The bar clears itself when dropped.
fn bar(title: &str, length: u64, counter: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&format!("{{msg}} [{{bar:30}}] {counter}")).expect("the templates are constants");
    let bar = BARS.add(ProgressBar::new(length)).with_style(style.progress_chars("=> ")).with_message(printable(title));
    if bar.is_hidden() {
        terminal::message(title);
    }
    bar.tick();
    bar.with_finish(ProgressFinish::AndClear)
}

pub fn download(name: &str, bytes: u64) -> ProgressBar {
    bar(&format!("Downloading {name}"), bytes, "{bytes}/{total_bytes} {eta}")
}

pub fn share(title: &str) -> ProgressBar {
    bar(title, u64::MAX, "{percent}%")
}

pub fn count(title: &str, length: usize) -> ProgressBar {
    bar(title, length as u64, "{pos}/{len}")
}

/// A bulk job's films, money and time left.
pub struct Job(ProgressBar);

impl Job {
    pub fn start() -> Job {
        Job(bar("Re-scoring", 0, "{prefix}"))
    }

    pub fn show(&self, job: &Progress) {
        let left =
            job.seconds_left.map(|seconds| format!(", about {} left", HumanDuration(Duration::from_secs(seconds))));
        let paused = job.paused.as_ref().map(|cause| format!(", paused ({})", printable(cause)));
        let line = format!(
            "{} of {} films, {} spent{}",
            job.done,
            job.films,
            job.spent_usd,
            paused.or(left).unwrap_or_default()
        );
        if self.0.is_hidden() && job.done != self.0.position() {
            terminal::message(&line);
        }
        self.0.set_length(job.films);
        self.0.set_position(job.done);
        self.0.set_prefix(line);
    }
}
