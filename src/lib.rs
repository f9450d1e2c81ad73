//! A terminal player and debugger for Dale DevHost and Ignition PLC test scenarios.
//!
//! The command line is the interface, and the library offers only [`run`]. Inside:
//!
//! ```text
//! files ─▶ scenario ─▶ engine ◀─▶ host
//!                        │ events
//!                        ▼
//!                      record ─▶ tui, report ◀─ review
//! ```
//!
//! `graph` is what a host offers, `explain` says why a step failed, `author` writes text for authors, `project` finds
//! and watches the files, `coordinator` is all around a run, and `demo` holds the built-in hosts.

mod analysis;
mod author;
mod cli;
mod demo;
mod engine;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod model;
mod record;
mod report;
mod review;
mod scenario;
mod session;
mod target;
#[cfg(test)]
mod testing;
mod text;
mod tui;
mod workspace;

pub use cli::run;
