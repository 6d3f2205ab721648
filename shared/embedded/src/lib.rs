//! The keyless judge: PP-OCRv6 reads a frame's text, and SigLIP2 compares its picture with its narration.
//!
//! This crate is internal to frameaudit. Its stable interfaces are the command line, the JSON documents and the HTTP API.

pub mod anchors;
mod download;
mod judge;
mod memo;
mod ocr;
mod siglip;
mod subject;
mod tesseract;
pub mod weights;

pub use download::Hub;
pub use judge::{EmbeddedJudge, Reader};
pub use memo::Memo;
pub use siglip::Siglip;
