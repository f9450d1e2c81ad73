//! Why a step failed, and where two runs part. All of it is read from records, so it is the same everywhere.

mod diff;
mod exception;
mod failure;
mod history;
mod plot;

pub use diff::{Diff, Divergence, divergences};
pub use exception::{Exception, exceptions};
pub use failure::{Explanation, would_have_held};
pub use plot::Plot;
