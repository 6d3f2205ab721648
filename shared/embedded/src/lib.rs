//! The keyless models: PP-OCRv6 reads a film's text, Silero VAD and Whisper listen to its voice, and SigLIP2
//! compares a frame's picture with its narration.
//!
//! This crate is internal to frameaudit. Its stable interfaces are the command line, the JSON documents and the HTTP API.

pub mod anchors;
mod byte_pairs;
mod convnet;
mod download;
mod int8;
mod judge;
mod memo;
mod ocr;
mod parameters;
mod rounds;
mod siglip;
mod speech;
mod subject;
mod tesseract;
mod track_models;
mod transformer;
mod unfinished;
pub mod weights;

pub use download::Hub;
pub use judge::EmbeddedJudge;
pub use memo::Memo;
pub use rounds::Rounds;
pub use siglip::Siglip;
pub use track_models::load_track_models;
