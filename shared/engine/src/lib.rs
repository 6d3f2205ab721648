//! The stages of an audit, and what they run on: stores, judges, ffmpeg and reports.
//!
//! This crate is internal to frameaudit. Its stable interfaces are the command line, the JSON documents and the HTTP API.

pub mod approval;
#[cfg(feature = "media")]
pub mod calibration;
pub mod clock;
pub mod colour;
pub mod config;
#[cfg(feature = "media")]
pub mod extraction;
#[cfg(feature = "media")]
mod first_calls;
#[cfg(feature = "media")]
pub mod folder;
pub mod hosted;
pub mod http;
pub mod judge;
#[cfg(feature = "media")]
pub mod local;
#[cfg(feature = "media")]
pub mod media;
pub mod meter;
#[cfg(feature = "media")]
pub mod out_folder;
pub mod picture;
pub mod report;
#[cfg(test)]
mod samples;
pub mod service;
pub mod sheets;
pub mod stages;
pub mod stills;
pub mod store;
pub mod track_models;
#[cfg(feature = "media")]
pub mod unnamed_store;
