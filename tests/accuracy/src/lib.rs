//! Holds verdicts against labelled films. It needs only core, so a changed rule is graded again in seconds.

pub mod audits;
pub mod dump;
pub mod grading;
pub mod labels;
pub mod sweep;
pub mod table;
