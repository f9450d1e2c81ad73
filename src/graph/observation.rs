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
        let quality = quality.to_lowercase();
        Self::is_good(&quality)
            && !quality.starts_with("good_provisional")
            && !quality.starts_with("good_writepending")
    }

    pub fn is_good(quality: &str) -> bool {
        quality.to_lowercase().starts_with("good")
    }

    /// The quality, if it is one that no check may pass on.
    pub fn doubt(&self) -> Option<&str> {
        self.quality
            .as_deref()
            .filter(|quality| !Self::is_confirmed(quality))
    }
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
