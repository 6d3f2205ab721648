//! Tests through the real binary, with real ffmpeg and the real models.

mod bad_input;
mod bench;
#[cfg(unix)]
mod browser;
mod calibrate;
mod embedded;
mod formats;
mod frames;
mod harness;
mod hosted;
mod interrupts;
mod output;
mod reference;
mod rescore;
mod review;
mod rules;
mod run;
mod stores;
mod voice;
mod weights;
