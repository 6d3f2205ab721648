//! Everything that frameaudit decides, as pure functions: no clock, no files, no network.
//!
//! This crate is internal to frameaudit. Its stable interfaces are the command line, the JSON documents and the HTTP API.

pub mod budget;
pub mod candidates;
pub mod changes;
pub mod document;
pub mod file_names;
pub mod grey;
pub mod limits;
pub mod manifest;
pub mod money;
pub mod observation;
pub mod policy;
pub mod rect;
pub mod repeats;
pub mod rules;
pub mod sampling;
pub mod scan;
pub mod scoring;
pub mod script;
pub mod subtitle;
pub mod time;
pub mod timeline;
pub mod verdict;
pub mod wording;
pub mod words;
