//! How a step ended. An [`Outcome`] is part of the run file's format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Ending;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StepResult {
    Ok,
    Failed,
    /// The step could not find out.
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Outcome {
    pub result: StepResult,
    /// A sentence for people. No logic may depend on it.
    pub detail: String,
    /// Wall-clock time, less pauses.
    pub elapsed_ms: f64,
    /// What decided it: a check's one or two sides, what kept a settle moving, or the tags that did
    /// not read back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seen: Vec<Seen>,
    /// It ended on values from before a drive.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub held: bool,
    /// The true values, where they would have ended the step the other way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub racy: Vec<Seen>,
    /// The host took the write, but its block never confirmed it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unacknowledged: bool,
    /// The run was ended from outside while this step was under way.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stopped: bool,
    /// A gateway's reply.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub response: Value,
}

impl Outcome {
    pub fn new(result: StepResult, detail: impl Into<String>) -> Self {
        Self {
            result,
            detail: detail.into(),
            ..Self::default()
        }
    }

    /// The outcome of a step that was under way when its run came to this ending.
    pub fn stopped_by(ending: &Ending) -> Self {
        let why = ending.error.clone().unwrap_or_default();
        Self {
            stopped: true,
            ..Self::new(StepResult::Unknown, why)
        }
    }

    /// How long the step took. A record that ends in the middle of a step does not say.
    pub fn known_elapsed_ms(&self) -> Option<f64> {
        let is_unknown = self.stopped && self.elapsed_ms == 0.0;
        (!is_unknown).then_some(self.elapsed_ms)
    }

    pub fn is_unacknowledged(&self) -> bool {
        // The first release had no flag for it, and stored only these words.
        const AS_FIRST_STORED: &str = "warning: the block never acknowledged this write";
        self.unacknowledged || self.detail.starts_with(AS_FIRST_STORED)
    }
}

/// A value that a step read, with any secret in it hidden.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub path: String,
    pub value: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<String>,
}

/// Where a step stands at some point of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepStatus {
    Pending,
    Running,
    Ok,
    Failed,
    /// The run was ended from outside while the step was under way.
    Stopped,
    Skipped,
}

impl StepStatus {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Running => "running",
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Stopped => "stopped",
            Self::Skipped => "skipped",
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Pending => "·",
            Self::Running => "…",
            Self::Ok => "✓",
            Self::Failed => "✗",
            Self::Stopped | Self::Skipped => "⊘",
        }
    }
}
