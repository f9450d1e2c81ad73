//! A line of a host's log.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LogLine {
    pub level: String,
    pub category: String,
    pub timestamp: String,
    pub message: String,
    pub exception: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Info,
    Warning,
    Error,
}

impl LogLine {
    /// The category of the warnings that stepdeck adds where it may have missed lines of the host.
    pub const OWN_CATEGORY: &str = "stepdeck";

    pub fn severity(&self) -> Level {
        match self.level.as_str() {
            "Error" | "Critical" => Level::Error,
            "Warning" => Level::Warning,
            _ => Level::Info,
        }
    }

    /// Rewrites the parts in which a value may be quoted. The frames of a stack hold only names
    /// and places in the code, and stay as they are so that the exception can still be traced.
    pub fn rewrite_prose(&mut self, rewrite: impl Fn(&str) -> String) {
        self.message = rewrite(&self.message);

        let Some(exception) = &mut self.exception else {
            return;
        };
        let lines: Vec<&str> = exception.split('\n').collect();

        // Lines of prose are rewritten together, since a value may span several of them.
        let mut parts = Vec::new();
        for part in lines.chunk_by(|a, b| is_stack_frame(a) == is_stack_frame(b)) {
            let text = part.join("\n");
            if is_stack_frame(part[0]) {
                parts.push(text);
            } else {
                parts.push(rewrite(&text));
            }
        }
        *exception = parts.join("\n");
    }

    /// The block's name, if this line stands for an entry in a newer host's `blockFailures`.
    ///
    /// Such a line is ours, not the host's. Run files hold it in this form, so the form is frozen.
    pub fn failed_block(&self) -> Option<&str> {
        let opening = format!("the block {} failed on ", self.category);
        self.message.starts_with(&opening).then_some(&self.category)
    }

    /// The message, and the first line of its exception.
    pub fn gist(&self) -> String {
        let exception = self.exception.as_deref().unwrap_or_default();
        match exception.lines().next() {
            Some(cause) => format!("{} ({cause})", self.message),
            None => self.message.clone(),
        }
    }
}

fn is_stack_frame(line: &str) -> bool {
    line.starts_with("   at ")
}
