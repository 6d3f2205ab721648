//! Which ffmpeg this is. It is asked only after a failure, since starting it costs as much as decoding a second.

use super::{MediaError, Tools};
use std::fmt;
use std::time::Duration;

/// Ubuntu 22.04's.
pub(super) const OLDEST: Version = Version(4, 4);

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Version(u32, u32);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

impl Version {
    /// `None` for a build from git, which names no version.
    fn in_banner(banner: &str) -> Option<Version> {
        let name = banner.strip_prefix("ffmpeg version ")?.trim_start_matches('n');
        let (major, rest) = name.split_once('.')?;
        let minor = rest.split(|character: char| !character.is_ascii_digit()).next()?;
        Some(Version(major.parse().ok()?, minor.parse().ok()?))
    }
}

impl Tools {
    /// `error`, unless it blames the film and ffmpeg is too old to be believed. It blocks.
    pub(crate) fn explained(&self, error: MediaError) -> MediaError {
        if !matches!(error, MediaError::Damaged(_)) {
            return error;
        }
        let mut command = self.bare_command("ffmpeg");
        command.arg("-version");
        match self.output(command, Duration::from_secs(30), 1 << 16) {
            Ok(banner) => match Version::in_banner(&String::from_utf8_lossy(&banner)) {
                Some(version) if version < OLDEST => MediaError::OldTool(version),
                _ => error,
            },
            Err(MediaError::Damaged(cause)) => MediaError::ToolDied { tool: "ffmpeg".into(), cause },
            Err(other) => other,
        }
    }
}

#[test]
fn a_version_is_read_as_distributions_write_it() {
    let of =
        |name: &str| Version::in_banner(&format!("ffmpeg version {name} Copyright (c) 2000-2021\nlibavutil 56.70"));
    assert_eq!(
        [of("4.2.7-0ubuntu0.1"), of("n7.1"), of("N-113007-g8d24")],
        [Some(Version(4, 2)), Some(Version(7, 1)), None]
    );
}
