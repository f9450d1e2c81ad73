//! The small windows that lie over a screen: a text, a question, a choice, or something to type.

mod condition;
mod help;
mod name;
mod picker;
mod question;
mod text;
mod value;
mod value_field;

pub use condition::ConditionDialog;
pub use help::HelpDialog;
pub use name::NameDialog;
pub use picker::{Choice, Picker};
pub use question::Question;
pub use text::TextDialog;
pub use value::ValueDialog;
