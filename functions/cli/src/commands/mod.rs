//! One module for each subcommand. Each `run` returns the exit code.

pub mod accept;
pub mod approve;
pub mod audit;
pub mod calibrate;
pub mod explain;
pub mod models;
pub mod rescore;
pub mod run;
pub mod schema;
pub mod script;
#[cfg(feature = "aws")]
pub mod stack;
