//! Text that we write for authors: schemas, scaffolds, tidied files, an inserted step.

mod insert;
mod scaffold;
pub mod schema;
mod tidy;

pub use insert::{Addition, insert};
pub use scaffold::{check_namespace, class_stem, scaffold};
pub use tidy::tidy;
