//! What screens are drawn from, beyond ratatui's own widgets.

pub mod ascii;
pub mod field;
pub mod list;
pub mod looks;
pub mod page;
pub mod popup;
pub mod rows;
pub mod scope;
pub mod text;
