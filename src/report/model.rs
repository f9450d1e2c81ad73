//! What every format says about a run.

use std::sync::Arc;

use crate::analysis::{Explanation, would_have_held};
use crate::record::{Outcome, Run, Status, StepStatus};
use crate::review::{Assessment, Headline};
use crate::scenario::Step;

/// A run with its assessment.
#[derive(Clone)]
pub struct Report {
    pub run: Arc<Run>,
    pub assessment: Assessment,
}

pub struct Row<'a> {
    pub step: &'a Step,
    pub status: StepStatus,
    /// The acknowledgement, the actual value, or why the step was skipped.
    pub detail: String,
    pub elapsed_ms: Option<f64>,
    pub virtual_ms: Option<f64>,
    pub explanation: Option<Explanation>,
}

impl Row<'_> {
    /// The wall-clock time, after the virtual time if any passed.
    pub fn times(&self) -> String {
        let virtual_time = self
            .virtual_ms
            .filter(|ms| *ms > 0.0)
            .map(|ms| format!("{} s virtual, ", ms / 1e3));
        self.elapsed_ms
            .map(|ms| virtual_time.unwrap_or_default() + &crate::text::elapsed(ms))
            .unwrap_or_default()
    }
}

impl Report {
    /// What an overview must not leave out, as " (demo, edited since)".
    pub fn qualifier(&self) -> String {
        let words = [
            (self.run.header.host.demo, "demo"),
            (self.assessment.is_edited(), "edited since"),
        ];
        let words: Vec<&str> = words
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, word)| word)
            .collect();
        if words.is_empty() {
            String::new()
        } else {
            format!(" ({})", words.join(", "))
        }
    }

    pub fn headline(&self) -> Headline {
        self.assessment.headline()
    }

    pub fn rows(&self) -> Vec<Row<'_>> {
        let (run, foreseen) = (&*self.run, would_have_held(&self.run));
        let skipped = match run.status() {
            _ if !run.validation_errors().is_empty() => "the run was refused",
            Status::Canceled if run.was_stopped() => "the run was canceled",
            Status::Canceled => "the run could not go on",
            _ => "an earlier step failed",
        };
        let row = |(index, step)| {
            let status = run.step_status(index);
            let detail = match (
                run.outcome(index),
                foreseen.binary_search_by_key(&index, |(step, _)| *step),
            ) {
                (Some(outcome), _) => outcome.detail.clone(),
                (None, Ok(at)) => format!(
                    "would {}have held",
                    if foreseen[at].1 { "" } else { "not " }
                ),
                (None, Err(_)) => if status == StepStatus::Skipped {
                    skipped
                } else {
                    ""
                }
                .to_owned(),
            };
            let elapsed_ms = run.outcome(index).and_then(Outcome::known_elapsed_ms);
            let virtual_ms = run.virtual_elapsed(index).map(|took| took.milliseconds());
            Row {
                step,
                status,
                detail,
                elapsed_ms,
                virtual_ms,
                explanation: Explanation::of(run, index),
            }
        };
        run.scenario.steps.iter().enumerate().map(row).collect()
    }

    /// Which run this is, and of what.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let (run, header) = (&self.run, &self.run.header);
        let clock = header.host.topology.as_ref().map_or("", |_| {
            if header.host.stepped {
                ", stepped clock"
            } else {
                ", real clock"
            }
        });
        let host = header
            .host
            .url
            .split("://")
            .last()
            .unwrap_or_default()
            .trim_end_matches('/');
        let facts = [
            ("Scenario", Some(run.scenario.id.clone())),
            (
                "Result",
                Some(format!(
                    "{} in {}",
                    run.status_word(),
                    crate::text::elapsed(run.elapsed_seconds() * 1e3)
                )),
            ),
            ("Topology", run.scenario.topology().map(str::to_owned)),
            ("Host", Some(format!("{host}{clock}"))),
            (
                "Run",
                Some(format!(
                    "{}, {}",
                    header.run,
                    header.started.strftime("%Y-%m-%d %H:%M:%S UTC")
                )),
            ),
            ("Stepped back from", header.parent.clone()),
            ("File", Some(header.file.clone())),
            ("File hash", Some(header.file_hash.clone())),
            ("Git commit", header.commit.clone()),
            ("Specs", Some(run.scenario.all_specs().join(", "))),
        ];
        facts
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.filter(|value| !value.is_empty())?)))
            .collect()
    }

    /// Why the run was refused or could not find out.
    pub fn errors(&self) -> Vec<&str> {
        self.run
            .validation_errors()
            .iter()
            .map(String::as_str)
            .chain(self.run.error())
            .collect()
    }

    pub fn leftover_writes(&self) -> Option<Vec<String>> {
        leftover_writes(&self.run)
    }
}

/// The writes of a PLC run that stopped early, which have left the equipment part of the way.
pub(super) fn leftover_writes(run: &Run) -> Option<Vec<String>> {
    let stopped_early =
        run.status() == Status::Canceled || run.attempts.iter().any(Option::is_none);
    (run.scenario.capabilities().moves_equipment && stopped_early).then(|| run.writes_in_words())
}
