//! What the checks that a failure skipped would have found.

use super::history::History;
use crate::record::{Run, Status, StepStatus};
use crate::scenario::Action;

/// Each skipped check, and whether it holds on the values at the failure. The list ends before the
/// first step that would have changed those values.
pub fn would_have_held(run: &Run) -> Vec<(usize, bool)> {
    // A PLC run reads a tag only when a step asks, so its record may be out of date.
    let is_record_current = run.scenario.capabilities().pushes_changes && !run.header.by_host;
    if run.status() != Status::Failed || !is_record_current {
        return Vec::new();
    }
    let Some(failed) = run.failures().last() else {
        return Vec::new();
    };
    let Some(attempt) = run.attempt(failed) else {
        return Vec::new();
    };

    let later_steps = failed + 1..run.attempts.len();
    later_steps
        .map_while(|step| Some((step, would_hold(run, step, attempt.last_frame)?)))
        .collect()
}

/// `None` unless the step is a skipped check that the values of this frame decide.
fn would_hold(run: &Run, step: usize, frame: usize) -> Option<bool> {
    if run.step_status(step) != StepStatus::Skipped {
        return None;
    }
    let action = run.action(step)?;
    let check = action.check()?;
    let holds = History { run, check }.holds(frame)?;

    // A wait that does not hold at once would have moved the clock.
    if !holds && matches!(action, Action::WaitUntil { .. }) {
        return None;
    }
    Some(holds)
}
