//! Reading films, with ffmpeg and ffprobe as child processes.

mod child;
mod decode;
mod miniatures;
mod probe;
mod progress;
mod recording;
mod spool;
mod unnamed;
mod version;

pub use child::Tools;
pub use probe::Probe;

pub(crate) use decode::{Decoder, Ending, Wanted};
pub(crate) use recording::Recording;
pub(crate) use spool::Spool;
pub(crate) use unnamed::UnnamedFile;

use frameaudit_core::judging::sampling::TooManyFrames;
use frameaudit_core::limits::{LARGEST_SIDE, LONGEST_FILM, SMALLEST_SIDE};
use frameaudit_core::time::Time;
use version::{OLDEST, Version};

/// Why a film gives no frames. Callers put the film's name in front.
#[derive(Debug, thiserror::Error)]
pub enum MediaError {
    #[error("{0}")]
    Unreadable(std::io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("this is {0}, not a film")]
    Disguised(&'static str),
    #[error("the file is truncated or damaged, or is not MP4, MOV, MKV, WebM, AVI or MPEG-TS ({0})")]
    Damaged(String),
    #[error("the file is truncated: it should last {expected}, and its picture breaks off at {decoded}")]
    Truncated { expected: Time, decoded: Time },
    #[error("this ffmpeg has no decoder for {0}. Use an ffmpeg that has one, or encode the film in another format")]
    NoDecoder(String),
    #[error("it has sound only, and no picture")]
    SoundOnly,
    #[error("it has no video stream")]
    NoPicture,
    #[error("its picture is {0}x{1} pixels, too small to be a film (the least is {SMALLEST_SIDE} a side)")]
    TooSmall(u32, u32),
    #[error("its picture is {0}x{1} pixels, and the limit is {LARGEST_SIDE} a side")]
    TooLarge(u32, u32),
    #[error("it is longer than the limit of {} hours", LONGEST_FILM.millis() / 3_600_000)]
    TooLong,
    #[error(transparent)]
    TooManyFrames(#[from] TooManyFrames),
    #[error("{tool} was stopped, because it made no progress for {seconds} s")]
    Stalled { tool: String, seconds: u64 },
    #[error(
        "{tool} cannot be run ({cause}). Install ffmpeg {OLDEST} or later, or name its folder in FRAMEAUDIT_FFMPEG"
    )]
    NoTool { tool: String, cause: std::io::Error },
    #[error("ffmpeg {0} is too old. Install ffmpeg {OLDEST} or later, or name its folder in FRAMEAUDIT_FFMPEG")]
    OldTool(Version),
    #[error("{tool} was stopped ({cause}). This is not a fault in the film: try again")]
    ToolDied { tool: String, cause: String },
    #[error("cannot write temporary files: {0}")]
    Scratch(std::io::Error),
    #[error("a model failed: {0}")]
    Model(String),
    #[error("interrupted")]
    Cancelled,
}

impl MediaError {
    /// Whether the film is at fault, so that trying again cannot help.
    pub(crate) fn is_about_the_film(&self) -> bool {
        !matches!(
            self,
            MediaError::Unreadable(_)
                | MediaError::NoTool { .. }
                | MediaError::OldTool(_)
                | MediaError::ToolDied { .. }
                | MediaError::Scratch(_)
                | MediaError::Model(_)
                | MediaError::Cancelled
        )
    }
}
