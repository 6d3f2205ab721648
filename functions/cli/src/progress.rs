//! Progress on standard error: a bar on a terminal, and one line for each step in a log.

use crate::terminal;
use frameaudit_core::words::printable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// `counter` is an indicatif template. The bar clears itself when dropped.
fn bar(title: &str, length: u64, counter: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&format!("{{msg}} [{{bar:30}}] {counter}")).expect("the templates are constants");
    let bar = ProgressBar::new(length).with_style(style.progress_chars("=> ")).with_message(printable(title));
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
