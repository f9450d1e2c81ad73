//! A terminal player and debugger for Dale DevHost and Ignition PLC test scenarios.
//!
//! The command line is the interface, and the library offers only [`run`]. Inside:
//!
//! ```text
//! files ─▶ scenario ─▶ engine ◀─▶ target
//!                        │ events
//!                        ▼
//!                      record ─▶ analysis, review ─▶ report ─▶ tui, cli
//! ```
//!
//! A module imports only from those above it in this table. docs/architecture.md has a glossary,
//! the life of a run, and the steps to add to each part.
//!
//! | Module | What it is for |
//! |---|---|
//! | `text` | Text that is safe to show, and cut to fit |
//! | `model` | What a host offers: members, schemas, name paths, and how values compare |
//! | `scenario` | From a file's text to a checked scenario or topology |
//! | `record` | A run's events, its state at any moment, and its file |
//! | `target` | The clients of a DevHost and of a gateway |
//! | `engine` | Runs a scenario's steps on a target |
//! | `analysis` | Why a step failed, and where two runs part |
//! | `review` | Verdicts, and whether a run is verified |
//! | `report` | A run with its verdicts, in each format |
//! | `author` | Text for authors: schemas, scaffolds and tidied files |
//! | `workspace` | What is stored: the project's files, its settings and its runs |
//! | `session` | What happens around a run: locks, recording, stepping back and suites |
//! | `demo` | The built-in hosts |
//! | `tui` | The player |
//! | `cli` | The verbs and the exit codes. Start reading here |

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
