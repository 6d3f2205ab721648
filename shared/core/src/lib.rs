//! Everything that frameaudit decides, as pure functions: no clock, no files, no network.
//!
//! This crate is internal to frameaudit. Its stable interfaces are the command line, the JSON documents and the HTTP API.

pub mod acceptance;
pub mod boxes;
pub mod budget;
pub mod candidates;
pub mod captions;
pub mod changes;
pub mod document;
pub mod file_names;
pub mod grey;
pub mod language;
pub mod limits;
pub mod looks;
pub mod manifest;
pub mod money;
pub mod observation;
pub mod policy;
pub mod rect;
pub mod regroup;
pub mod repeats;
pub mod rules;
pub mod sampling;
pub mod scan;
pub mod scoring;
pub mod script;
pub mod sound;
pub mod subtitle;
pub mod survey;
pub mod time;
pub mod timeline;
pub mod verdict;
pub mod wording;
pub mod words;
