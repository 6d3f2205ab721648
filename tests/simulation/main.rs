//! The real service over a faulty store, queue, clock and model, in virtual time. A failure names its seed.

mod access;
mod backlog;
mod bulk;
mod perception;
mod teams;
mod upgrade;
mod uploads;
mod world;
