//! Explanations and diffs of runs that are built from events.

mod diff;
mod explanation;
mod history;
