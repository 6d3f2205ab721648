//! Tests through the real binary, with real ffmpeg and the real models.

mod bad_input;
mod embedded;
mod frames;
mod harness;
mod hosted;
mod interrupts;
mod output;
mod rescore;
mod stores;
mod weights;
