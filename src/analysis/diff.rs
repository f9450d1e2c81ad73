//! Where two runs part: in the file, in their setting, in how their steps ended, and member by
//! member.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use super::divergence::{Divergence, divergences};
use super::setting;
use crate::record::{Run, StepStatus};
use crate::scenario::Step;
use crate::text::fit;

/// After this long the steps are aligned roughly, not minimally.
const ALIGNING: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Diff {
    /// What differs in the scenario, the topology and the commit.
    pub causes: Vec<String>,
    /// The steps that both have, and that ended differently.
    pub results: Vec<String>,
    /// In the order in which they first diverged.
    pub members: Vec<Divergence>,
}

/// A step that both runs have, by its position in each.
#[derive(Clone, Copy)]
struct SharedStep {
    before: usize,
    after: usize,
}

impl Diff {
    pub fn between(before: &Run, after: &Run) -> Self {
        let edits = align_steps(before, after);
        let shared = shared_steps(&edits);

        let mut causes = scenario_changes(before, after, &edits);
        causes.extend(setting::changes(before, after));

        let results = shared
            .iter()
            .filter_map(|step| result_change(before, after, *step))
            .collect();

        let reach = reach(before, after, &shared);
        Self {
            causes,
            results,
            members: divergences([before, after], reach),
        }
    }

    /// The first difference in what happened, if there is one.
    pub fn first(&self) -> Option<String> {
        match self.members.first() {
            Some(divergence) => Some(divergence.sentence()),
            None => self.results.first().cloned(),
        }
    }
}

fn align_steps(before: &Run, after: &Run) -> Vec<DiffOp> {
    let deadline = Instant::now() + ALIGNING;
    let old = step_summaries(before);
    let new = step_summaries(after);
    similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline))
}

fn step_summaries(run: &Run) -> Vec<String> {
    let steps = run.scenario.steps.iter();
    steps.map(Step::canonical_summary).collect()
}

fn shared_steps(edits: &[DiffOp]) -> Vec<SharedStep> {
    edits
        .iter()
        .filter(|edit| edit.tag() == DiffTag::Equal)
        .flat_map(|edit| edit.old_range().zip(edit.new_range()))
        .map(|(before, after)| SharedStep { before, after })
        .collect()
}

fn scenario_changes(before: &Run, after: &Run, edits: &[DiffOp]) -> Vec<String> {
    let mut changes = Vec::new();
    for edit in edits.iter().filter(|edit| edit.tag() != DiffTag::Equal) {
        for removed in &before.scenario.steps[edit.old_range()] {
            changes.push(step_line('-', removed));
        }
        for added in &after.scenario.steps[edit.new_range()] {
            changes.push(step_line('+', added));
        }
    }

    if changes.is_empty() && before.header.file_hash != after.header.file_hash {
        changes.push("the file changed, but none of its steps".to_owned());
    }
    changes
}

fn step_line(sign: char, step: &Step) -> String {
    format!("{sign} {}: {}", step.name(), fit(&step.summary(), 200))
}

/// How a step that ended in both runs differs in its status, or else in the virtual time it took.
fn result_change(before: &Run, after: &Run, step: SharedStep) -> Option<String> {
    let was = before.step_status(step.before);
    let is = after.step_status(step.after);
    let has_ended = |status| matches!(status, StepStatus::Ok | StepStatus::Failed);
    if !has_ended(was) || !has_ended(is) {
        return None;
    }

    let name = after.scenario.steps[step.after].name();
    if was != is {
        return Some(format!("{name}: {} → {}", was.word(), is.word()));
    }

    let took = before.virtual_elapsed(step.before)?;
    let takes = after.virtual_elapsed(step.after)?;
    (took != takes).then(|| format!("{name} took {took} → {takes}"))
}

/// The last frame of each run that is compared. One that went further is cut at the end of the step
/// at which the other stopped.
fn reach(before: &Run, after: &Run, shared: &[SharedStep]) -> [usize; 2] {
    let before_stopped = early_stop(before);
    let after_stopped = early_stop(after);
    let cut_before = shared.iter().find(|step| Some(step.after) == after_stopped);
    let cut_after = shared
        .iter()
        .find(|step| Some(step.before) == before_stopped);

    [
        last_frame(before, cut_before.map(|step| step.before)),
        last_frame(after, cut_after.map(|step| step.after)),
    ]
}

/// The last step that a run began, unless that is the last of its scenario.
fn early_stop(run: &Run) -> Option<usize> {
    run.last_begun()
        .filter(|last| last + 1 < run.attempts.len())
}

/// The frame in which a step ended, or else the last of the scenario.
fn last_frame(run: &Run, step: Option<usize>) -> usize {
    match step.and_then(|step| run.attempt(step)) {
        Some(attempt) if attempt.outcome.is_some() => attempt.last_frame,
        _ => run.end_frame(),
    }
}
