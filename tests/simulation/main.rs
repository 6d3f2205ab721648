//! The real service over a faulty store, queue, clock and model, in virtual time. A failure names its seed.

mod access;
mod bulk;
mod teams;
mod upgrade;
mod uploads;
mod world;
