//! What every format says about one step of a run.

use std::fmt;

use crate::analysis::{Explanation, would_have_held};
use crate::record::{Outcome, Run, Status, StepStatus};
use crate::scenario::Step;
use crate::text::elapsed;

pub struct Row<'a> {
    pub step: &'a Step,
    pub status: StepStatus,
    /// `None` unless the step has ended.
    pub outcome: Option<&'a Outcome>,
    pub detail: Detail<'a>,
    pub elapsed_ms: Option<f64>,
    pub virtual_ms: Option<f64>,
    pub explanation: Option<Explanation>,
}

/// What there is to say about a step besides its status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail<'a> {
    /// The step is still running, or still to come.
    Nothing,
    /// What the step recorded as it ended, such as the acknowledgement or the actual value.
    Recorded(&'a str),
    /// The step is a check that was skipped, and the recorded values tell how it would have gone.
    Foreseen {
        would_have_held: bool,
    },
    Skipped(SkipCause),
}

/// Why a run did not reach its remaining steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipCause {
    Refused,
    Canceled,
    CouldNotGoOn,
    EarlierFailure,
}

impl<'a> Row<'a> {
    pub(super) fn all_in(run: &'a Run) -> Vec<Self> {
        let foreseen = would_have_held(run);
        let skip_cause = SkipCause::of(run);

        let mut rows = Vec::with_capacity(run.scenario.steps.len());
        for (index, step) in run.scenario.steps.iter().enumerate() {
            let status = run.step_status(index);
            let outcome = run.outcome(index);

            let detail = if let Some(outcome) = outcome {
                Detail::Recorded(&outcome.detail)
            } else if let Ok(position) = foreseen.binary_search_by_key(&index, |(step, _)| *step) {
                let (_, would_have_held) = foreseen[position];
                Detail::Foreseen { would_have_held }
            } else if status == StepStatus::Skipped {
                Detail::Skipped(skip_cause)
            } else {
                Detail::Nothing
            };

            rows.push(Self {
                step,
                status,
                outcome,
                detail,
                elapsed_ms: outcome.and_then(Outcome::known_elapsed_ms),
                virtual_ms: run.virtual_elapsed(index).map(|took| took.milliseconds()),
                explanation: Explanation::of(run, index),
            });
        }
        rows
    }

    /// The wall-clock time, after the virtual time if any passed.
    pub fn times(&self) -> String {
        let Some(elapsed_ms) = self.elapsed_ms else {
            return String::new();
        };

        let wall_time = elapsed(elapsed_ms);
        match self.virtual_ms {
            Some(ms) if ms > 0.0 => format!("{} s virtual, {wall_time}", ms / 1e3),
            _ => wall_time,
        }
    }

    /// The explanation's lines and then the step's place in the file, if it has an explanation.
    pub fn explanation_lines(&self) -> Option<Vec<&str>> {
        let explanation = self.explanation.as_ref()?;
        let mut lines: Vec<&str> = explanation.lines.iter().map(String::as_str).collect();
        lines.push(&explanation.place);
        Some(lines)
    }
}

impl<'a> Detail<'a> {
    pub fn words(self) -> &'a str {
        match self {
            Self::Nothing => "",
            Self::Recorded(words) => words,
            Self::Foreseen { would_have_held } if would_have_held => "would have held",
            Self::Foreseen { .. } => "would not have held",
            Self::Skipped(cause) => cause.words(),
        }
    }
}

impl fmt::Display for Detail<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.words())
    }
}

impl SkipCause {
    fn of(run: &Run) -> Self {
        if !run.validation_errors().is_empty() {
            return Self::Refused;
        }
        match run.status() {
            Status::Canceled if run.was_stopped() => Self::Canceled,
            Status::Canceled => Self::CouldNotGoOn,
            _ => Self::EarlierFailure,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Refused => "the run was refused",
            Self::Canceled => "the run was canceled",
            Self::CouldNotGoOn => "the run could not go on",
            Self::EarlierFailure => "an earlier step failed",
        }
    }
}
