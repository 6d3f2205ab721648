//! What calls cost, and how a cap is kept.

pub mod budget;
pub mod money;
