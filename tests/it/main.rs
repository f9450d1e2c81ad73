//! The real binary, as its users meet it. One test program, so that it is linked once.

#![allow(clippy::unwrap_used, reason = "a failure in a helper is a failed test")]

mod assessment;
mod authors;
mod devhost;
mod docs;
mod faults;
mod formats;
mod gateway;
mod json_shapes;
mod jython;
mod logging;
mod mock;
mod picture;
mod reports;
mod running;
mod secrets;
mod set_ups;
#[path = "../support/mod.rs"]
mod support;
#[cfg(unix)]
mod terminal;
mod validate;
mod verdicts;
