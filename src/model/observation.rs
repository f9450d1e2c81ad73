//! What a host reports while it runs: values and log lines.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::MemberId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub value: Value,
    /// A PLC tag's quality, in the gateway's words.
    pub quality: Option<String>,
}

impl Reading {
    /// Whether a quality vouches for its value. The two exceptions are writes that the PLC has not confirmed.
    pub fn is_confirmed(quality: &str) -> bool {
        let name = quality_name(quality);
        Self::is_good(quality)
            && !name.starts_with("good_provisional")
            && !name.starts_with("good_writepending")
    }

    /// Sites' own handlers say `Good`, `[Good]`, or give OPC's code for it, 192.
    pub fn is_good(quality: &str) -> bool {
        let name = quality_name(quality);
        name.starts_with("good") || name.parse() == Ok(192.0)
    }

    /// The quality, if it is one that no check may pass on.
    pub fn doubt(&self) -> Option<&str> {
        self.quality
            .as_deref()
            .filter(|quality| !Self::is_confirmed(quality))
    }
}

/// A quality in lower case, without the brackets that printing a list of one leaves around it.
fn quality_name(quality: &str) -> String {
    quality.trim_matches(['[', ']', '"', ' ']).to_lowercase()
}

impl From<Value> for Reading {
    fn from(value: Value) -> Self {
        Self {
            value,
            quality: None,
        }
    }
}

pub type Change = (MemberId, Reading);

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
        let is_frame = |line: &str| line.starts_with("   at ");
        let lines: Vec<&str> = exception.split('\n').collect();
        let mut parts = Vec::new();
        for part in lines.chunk_by(|a, b| is_frame(a) == is_frame(b)) {
            let text = part.join("\n");
            parts.push(if is_frame(part[0]) {
                text
            } else {
                rewrite(&text)
            });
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
        match self
            .exception
            .as_deref()
            .and_then(|exception| exception.lines().next())
        {
            Some(cause) => format!("{} ({cause})", self.message),
            None => self.message.clone(),
        }
    }
}
