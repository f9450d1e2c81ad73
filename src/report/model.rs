//! What every format says about a run.

use std::sync::Arc;

use crate::explain::{Explanation, would_have_held};
use crate::graph::Ticks;
use crate::record::{Run, Status, StepStatus};
use crate::review::{Headline, ItemReview, ItemState, Review};
use crate::scenario::Step;

#[derive(Clone)]
pub struct Report {
    pub run: Arc<Run>,
    pub review: Review,
    /// The project's file no longer says what was run.
    pub is_outdated: bool,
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
    pub fn new(run: Arc<Run>, review: Review) -> Self {
        Self {
            run,
            review,
            is_outdated: false,
        }
    }

    /// What an overview must not leave out, as " (demo, edited since)".
    pub fn qualifier(&self) -> String {
        let words = [
            (self.run.header.host.demo, "demo"),
            (self.is_outdated, "edited since"),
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
        self.review.headline(&self.run)
    }

    pub fn rows(&self) -> Vec<Row<'_>> {
        let (run, foreseen) = (&*self.run, would_have_held(&self.run));
        let skipped = match run.status() {
            _ if !run.validation_errors().is_empty() => "the run was refused",
            Status::Canceled => "the run was canceled",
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
            let elapsed_ms = run.outcome(index).map(|outcome| outcome.elapsed_ms);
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
                    run.status().word(),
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

    /// All that should temper a reader's trust in the run.
    pub fn cautions(&self) -> Vec<String> {
        let (run, host) = (&self.run, &self.run.header.host);
        let by_hand = run
            .writes
            .iter()
            .zip(run.writes_in_words())
            .filter(|(write, _)| write.hand);
        let by_hand: Vec<String> = by_hand
            .map(|(_, words)| words.replace(" (by hand)", ""))
            .collect();
        let began = run.last_begun().is_some();
        let cautions = [
            (
                host.demo,
                "this run was on a demo host, not a real one".to_owned(),
            ),
            (
                !by_hand.is_empty(),
                format!(
                    "this run was changed by hand: {}",
                    crate::text::list(&by_hand, 10)
                ),
            ),
            (
                began && !host.clean && !run.scenario.is_plc(),
                "this run did not start clean: the host was not recycled".into(),
            ),
            (
                run.is_racy(),
                "a step is racy: it read straight after a drive".to_owned(),
            ),
            (
                run.paused > Ticks::ZERO,
                format!(
                    "this run was paused for {} on a real clock, while the plant ran on",
                    run.paused
                ),
            ),
            (
                self.is_outdated,
                "the scenario's steps or judge items have changed since this run".to_owned(),
            ),
            (
                run.header.by_host,
                "the host's own runner made this run".to_owned(),
            ),
            (
                !run.afterwards.is_empty(),
                "steps were run after the failure, which does not change the result".into(),
            ),
        ];
        let applying = cautions
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, caution)| caution);
        applying
            .chain(run.notes.iter().cloned())
            .chain(self.review.skipped.iter().cloned())
            .collect()
    }

    /// The writes of a PLC run that stopped early, which have left the equipment part of the way.
    pub fn leftover_writes(&self) -> Option<Vec<String>> {
        let stopped_early =
            self.run.status() == Status::Canceled || self.run.attempts.iter().any(Option::is_none);
        (self.run.scenario.is_plc() && stopped_early).then(|| self.run.writes_in_words())
    }

    /// One sentence for each reason that `--require-verdicts` would not let a passed run through.
    pub fn objections(&self) -> Vec<String> {
        let unsettled = (1..)
            .zip(&self.review.items)
            .filter(|(_, item)| item.state() != ItemState::Accepted);
        let words = |(number, item): (usize, &ItemReview)| {
            format!(
                "item {number} is {}: {}",
                item.state().word(),
                item.item.text
            )
        };
        let by_hand = self
            .run
            .is_changed_by_hand()
            .then(|| "the run was changed by hand".to_owned());
        unsettled.map(words).chain(by_hand).collect()
    }
}
