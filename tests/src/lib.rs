//! What the tests, the demo and the benchmarks share.

pub mod defects;
pub mod films;
pub mod provider;
pub mod server;
pub mod store_contract;
pub mod tour;

use std::path::Path;

/// Runs ffmpeg in `folder`. The words of `arguments` are split at spaces, so no value may hold one.
pub fn ffmpeg(folder: &Path, arguments: &str) {
    let mut command = std::process::Command::new("ffmpeg");
    let output = command
        .current_dir(folder)
        .args(["-v", "error", "-y"])
        .args(arguments.split_whitespace())
        .output()
        .expect("ffmpeg is installed");
    assert!(output.status.success(), "ffmpeg {arguments}: {}", String::from_utf8_lossy(&output.stderr));
}
