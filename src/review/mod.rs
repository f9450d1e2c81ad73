//! Verdicts, their files, and whether they still stand.

mod evidence;
mod files;
mod standing;
mod verdict;

pub use evidence::unrepeatable;
pub use files::Reviews;
pub use standing::{Headline, ItemReview, ItemState, Review, Weighed};
pub use verdict::{Answer, Draft, Verdict};
