//! Everything that frameaudit decides, as pure functions: no clock, no files, no network.
//!
//! A film is perceived into tracks ([`film`], [`text`], [`voice`]), the tracks are laid beside each other and the
//! script ([`align`]), some frames are judged ([`judging`]), and [`rules`] turn all that into a [`verdict`].
//! A [`record`] of the tracks is what a later render is held against, for its [`differences`].
//! `tests/layers.rs` holds each module to importing only those that come before it.
//!
//! This crate is internal to frameaudit. Its stable interfaces are the command line, the JSON documents and the HTTP API.

pub mod align;
pub mod cost;
pub mod differences;
pub mod document;
pub mod file_names;
pub mod film;
pub mod house_rules;
pub mod judging;
pub mod language;
pub mod limits;
pub mod picture;
pub mod policy;
pub mod record;
pub mod rule;
pub mod rules;
pub mod script;
pub mod share;
pub mod spec;
pub mod statistics;
pub mod text;
pub mod time;
pub mod verdict;
pub mod voice;
pub mod words;
