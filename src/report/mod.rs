//! What is said about runs once they have ended, in each format that stepdeck writes.
//!
//! The formats share one model, so that they cannot disagree:
//!
//! - A [`Report`] is one run with its assessment. `row` gives its steps, `reasons` says why it is
//!   not verified, and `cautions` what a reader should know before trusting it.
//! - A [`ReportSet`] is the reports of one run, of several or of a whole project. `tally` counts
//!   how they ended, and `coverage` traces each spec to them.
//!
//! `format` lists the formats that a set can be written in, and each of them has a module of its
//! own: `markdown`, `json`, `junit`, `html` (with `svg`) and `csv`. Two outputs are always of a
//! single run: `terminal` is what `stepdeck run` prints, and `plc` is a PLC run's result file.

mod cautions;
mod coverage;
mod csv;
mod file;
mod format;
mod html;
mod json;
mod junit;
mod markdown;
pub mod plc;
mod reasons;
mod row;
mod run;
mod set;
mod svg;
mod tally;
mod terminal;

pub use cautions::{Caution, CautionKind};
pub use format::Format;
pub use json::StrayJson;
pub use junit::Junit;
pub use reasons::StatedReason;
pub use run::Report;
pub use set::ReportSet;
pub use tally::Tally;
pub use terminal::{TextForm, last_words};
