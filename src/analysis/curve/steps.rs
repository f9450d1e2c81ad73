//! Where a run's steps lie in time.

use super::Moment;
use crate::record::{Attempt, Run, StepStatus};
use crate::scenario::Section;

#[derive(Clone, Debug, PartialEq)]
pub struct StepSpan {
    /// Its number, after an `s` in the setup and an `o` among the outcomes.
    pub label: String,
    pub from: Moment,
    pub to: Moment,
    pub status: StepStatus,
}

/// The steps that began, in order. The setup is left out unless it failed.
pub fn step_spans(run: &Run) -> Vec<StepSpan> {
    let mut spans = Vec::new();
    for (index, attempt) in attempts(run) {
        let step = &run.scenario.steps[index];
        if step.section == Section::Setup && attempt.status() != StepStatus::Failed {
            continue;
        }

        let to = ended(run, attempt);
        let from = Moment {
            at: attempt.started.min(to.at),
            frame: attempt.first_frame,
        };
        spans.push(StepSpan {
            label: step.short_name(),
            from,
            to,
            status: attempt.status(),
        });
    }
    spans.sort_by_key(|span| span.to);
    spans
}

/// Every go at a step, with the step's index: those that make the result, then those afterwards.
pub(super) fn attempts(run: &Run) -> impl Iterator<Item = (usize, &Attempt)> {
    let counted = (0..run.attempts.len()).filter_map(|step| Some((step, run.attempt(step)?)));
    let afterwards = run.afterwards.iter().map(|(step, it)| (*step, it));
    counted.chain(afterwards)
}

/// When an attempt ended, or how far it has come.
pub(super) fn ended(run: &Run, attempt: &Attempt) -> Moment {
    if attempt.outcome.is_none() {
        return Moment {
            at: run.timeline.end(),
            frame: run.timeline.last(),
        };
    }
    // On a real clock the last step ends a little after the last frame, and must still be in view.
    Moment {
        at: attempt.ended.min(run.timeline.end()),
        frame: attempt.last_frame,
    }
}
