//! One module for each subcommand. Each `run` returns the exit code.

pub mod audit;
pub mod explain;
pub mod models;
pub mod rescore;
pub mod script;
#[cfg(feature = "aws")]
pub mod stack;
