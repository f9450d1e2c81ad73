//! What a reviewer had before them, in a form that a later run can be held against.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use similar::{Algorithm, DiffTag};

use crate::graph::compare::{canonical, same};
use crate::graph::{Address, Ticks};
use crate::record::Run;
use crate::text::{count, digest, fit};

/// How many steps, and how many changes of each member, are listed beside their digest.
const LISTED: usize = 200;
const LONGEST_VALUE: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    /// Why the verdict stands for its own run alone, if it does.
    pub own_run_only: Option<String>,
    pub topology: Option<String>,
    pub steps_digest: String,
    pub steps: Vec<String>,
    pub passed_steps: usize,
    pub played_on: Ticks,
    pub members: Vec<MemberEvidence>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemberEvidence {
    pub path: String,
    pub digest: String,
    pub count: usize,
    pub changes: Vec<(Ticks, Value)>,
}

impl Evidence {
    pub fn of(run: &Run, pinned: &[Address]) -> Self {
        let mut members: Vec<MemberEvidence> = Vec::new();
        for address in run
            .watched()
            .iter()
            .chain(pinned)
            .filter(|address| !run.graph.is_secret(address))
        {
            if !members
                .iter()
                .any(|member| member.path == run.graph.path(address))
            {
                members.push(MemberEvidence::of(run, address, run.timeline.last()));
            }
        }
        let blind = members.is_empty().then_some("had no member to look at");
        let (steps_digest, steps) = steps_of(run);
        Self {
            own_run_only: unrepeatable(run).or(blind).map(str::to_owned),
            topology: run.scenario.topology().map(str::to_owned),
            steps_digest,
            steps,
            passed_steps: run.passed_steps(),
            played_on: run.played_on(),
            members,
        }
    }

    /// How its own run has moved on since, if it was judged before its end.
    pub fn progress(&self, run: &Run) -> Option<String> {
        (run.passed_steps() > self.passed_steps).then(|| {
            format!(
                "it was given when only {} had run",
                count(self.passed_steps, "step")
            )
        })
    }

    /// How another run differs from this evidence. Empty if a verdict on it stands there too.
    pub fn differences(&self, run: &Run) -> Vec<String> {
        if let Some(reason) = &self.own_run_only {
            return vec![format!("it was given on another run, which {reason}")];
        } else if let Some(reason) = unrepeatable(run) {
            return vec![format!(
                "it was given on another run, and this one {reason}"
            )];
        }
        let mut found = self.step_differences(run);
        if run.played_on() < self.played_on {
            found.push(format!(
                "the reviewer played on for {}, and this run for {}",
                self.played_on,
                run.played_on()
            ));
            return found;
        }
        let end = run
            .timeline
            .frame_at(run.timeline.time(run.end_frame()) + self.played_on);
        found.extend(
            self.members
                .iter()
                .filter_map(|member| member.difference(run, end)),
        );
        found
    }

    fn step_differences(&self, run: &Run) -> Vec<String> {
        let (digest, steps) = steps_of(run);
        if digest == self.steps_digest {
            return Vec::new();
        }
        let mut found = Vec::new();
        if let Some((then, now)) = self
            .topology
            .as_deref()
            .zip(run.scenario.topology())
            .filter(|(a, b)| a != b)
        {
            found.push(format!("the topology was '{then}', and is '{now}'"));
        }
        for (tag, old, new) in similar::capture_diff_slices(Algorithm::Myers, &self.steps, &steps)
            .iter()
            .map(|op| op.as_tag_tuple())
        {
            if tag != DiffTag::Equal {
                found.extend(self.steps[old].iter().map(|step| format!("was: {step}")));
                found.extend(steps[new].iter().map(|step| format!("now: {step}")));
            }
        }
        if found.is_empty() {
            found.push(format!(
                "a step differs past the first {LISTED}, or late in a long value"
            ));
        }
        found
    }
}

/// Why no other run can be said to be the same as this one, if none can.
pub fn unrepeatable(run: &Run) -> Option<&'static str> {
    let reasons = [
        (
            !run.status().is_definite() || run.plan.is_none(),
            "was unfinished",
        ),
        (run.header.by_host, "was made by the host's own runner"),
        (!run.header.host.stepped, "was on a real clock"),
        (run.is_changed_by_hand(), "was changed by hand"),
        (!run.afterwards.is_empty(), "went on past a failure"),
    ];
    reasons
        .into_iter()
        .find(|(applies, _)| *applies)
        .map(|(_, reason)| reason)
}

fn steps_of(run: &Run) -> (String, Vec<String>) {
    let fact = |(index, step): (usize, &crate::scenario::Step)| {
        let took = run
            .virtual_elapsed(index)
            .filter(|took| *took > Ticks::ZERO);
        let took = took
            .map(|took| format!(" in {} s", took.seconds()))
            .unwrap_or_default();
        let setup = if step.section == crate::scenario::Section::Setup {
            "setup "
        } else {
            ""
        };
        format!(
            "{setup}{} ({}{took})",
            step.essence(),
            run.step_status(index).word()
        )
    };
    let facts: Vec<String> = run.scenario.steps.iter().enumerate().map(fact).collect();
    let parts = run
        .scenario
        .topology()
        .into_iter()
        .chain(facts.iter().map(String::as_str));
    (
        digest(parts.flat_map(|part| [part, "\n"])),
        facts
            .iter()
            .take(LISTED)
            .map(|f| fit(f, 2 * LONGEST_VALUE))
            .collect(),
    )
}

impl MemberEvidence {
    fn of(run: &Run, address: &Address, end: usize) -> Self {
        let history = run.timeline.history(&run.graph, address, end);
        let bounded = |(at, value): &(Ticks, Value)| match value.to_string() {
            text if text.len() > LONGEST_VALUE => (*at, fit(&text, LONGEST_VALUE).into()),
            _ => (*at, value.clone()),
        };
        Self {
            path: run.graph.path(address),
            digest: digest(
                history
                    .iter()
                    .map(|(at, value)| format!("{} {}\n", at.0, canonical(value))),
            ),
            count: history.len(),
            changes: history.iter().take(LISTED).map(bounded).collect(),
        }
    }

    fn difference(&self, run: &Run, end: usize) -> Option<String> {
        let path = &self.path;
        let Ok(address) = run.graph.find(path) else {
            return Some(format!("{path} is gone"));
        };
        let now = Self::of(run, &address, end);
        if now.digest == self.digest {
            return None;
        }
        let alike = self
            .changes
            .iter()
            .zip(&now.changes)
            .take_while(|(a, b)| a.0 == b.0 && same(&a.1, &b.1))
            .count();
        let words = |(at, value): &(Ticks, Value)| {
            format!("{} at {at}", run.graph.reader(&address).exact(value))
        };
        Some(match (self.changes.get(alike), now.changes.get(alike)) {
            (Some(then), Some(now)) => format!(
                "{path} went to {}, and now goes to {}",
                words(then),
                words(now)
            ),
            (Some(then), None) => format!("{path} went to {}, and no longer does", words(then)),
            (None, Some(now)) => format!("{path} now goes to {}, and did not before", words(now)),
            (None, None) => {
                format!(
                    "{path} differs past what is listed: {} changes then, {} now",
                    self.count, now.count
                )
            }
        })
    }
}
