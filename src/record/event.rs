//! What can happen in a run. These types are the run file's format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::{LogLine, MemberId, Ticks};

/// Times count from the start of the run. `step` counts through setup, steps and outcomes, from 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    /// What changed across one write, slice, hop or poll. It is empty if only the clock moved.
    Changes {
        at: Ticks,
        values: Vec<(MemberId, Value)>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        qualities: Vec<(MemberId, String)>,
    },
    Started {
        step: usize,
        at: Ticks,
    },
    Ended {
        step: usize,
        at: Ticks,
        outcome: Outcome,
    },
    /// The watch list as a check would see it, after setup or after a step.
    Sample {
        step: Option<usize>,
        at: Ticks,
        values: Vec<Value>,
    },
    /// Recorded before the request leaves, so that a write with no answer is on record too.
    Writing {
        member: MemberId,
        value: Value,
        hand: bool,
    },
    /// The answer to the latest write.
    Wrote {
        accepted: bool,
    },
    /// The run was paused for this long on a real clock, while the plant ran on.
    Paused(Ticks),
    Logged(Vec<LogLine>),
    Note(String),
    /// The report of the host's own runner.
    HostReport(Value),
    /// Fixes the result. Whatever follows is outside the scenario.
    Finished(Ending),
}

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
    pub detail: String,
    /// Wall-clock time, less pauses.
    pub elapsed_ms: f64,
    /// What decided it: a check's one or two sides, what kept a settle moving, or the tags that did not read back.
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

    /// The outcome of a step that was under way when its run ended so.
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub path: String,
    pub value: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Running,
    Succeeded,
    Failed,
    TopologyMismatch,
    /// The run could not find out.
    Canceled,
}

impl Status {
    /// Whether the run found out.
    pub fn is_definite(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed)
    }

    /// The word for people. The host's word `canceled` also covers a host that went away, so it is
    /// kept for a run that `was_stopped` from outside.
    pub fn word(self, was_stopped: bool) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Succeeded => "passed",
            Self::Failed => "failed",
            Self::TopologyMismatch => "no topology",
            Self::Canceled if was_stopped => "canceled",
            Self::Canceled => "incomplete",
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Running => "▶",
            Self::Succeeded => "✓",
            Self::Failed | Self::TopologyMismatch => "✗",
            Self::Canceled => "⊘",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub status: Status,
    /// Why the run could not find out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub validation_errors: Vec<String>,
    #[serde(default)]
    pub elapsed_ms: f64,
    /// It was ended from outside: by a person, a signal, a timeout or a takeover.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped: bool,
}

impl Ending {
    pub fn new(status: Status) -> Self {
        Self {
            status,
            error: None,
            validation_errors: Vec::new(),
            elapsed_ms: 0.0,
            stopped: false,
        }
    }

    /// A run that could not find out.
    pub fn canceled(error: impl ToString) -> Self {
        Self {
            error: Some(error.to_string()),
            ..Self::new(Status::Canceled)
        }
    }

    /// A run that was ended from outside.
    pub fn stopped(why: impl ToString) -> Self {
        Self {
            stopped: true,
            ..Self::canceled(why)
        }
    }

    /// A run that was refused before its first write.
    pub fn refused(status: Status, validation_errors: Vec<String>) -> Self {
        Self {
            validation_errors,
            ..Self::new(status)
        }
    }
}
