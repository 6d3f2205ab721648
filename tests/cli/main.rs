//! Tests through the real binary, with real ffmpeg and the real models.

mod approval;
mod bad_input;
mod bench;
#[cfg(unix)]
mod browser;
mod calibrate;
#[cfg(unix)]
mod chromium;
mod damage;
mod embedded;
mod formats;
mod frames;
mod harness;
mod hosted;
mod interrupts;
mod output;
mod provider_errors;
mod reference;
mod rescore;
mod review;
mod reviewer;
mod rules;
mod run;
mod several;
mod sidecars;
#[cfg(unix)]
mod sign_off;
mod spec;
mod stores;
mod upgrade;
mod voice;
mod weights;
