//! How verdicts of format 1 are held against a run.
//!
//! Format 1 hashed each step as an English sentence, and each value with all of its digits. The
//! wording in this file is therefore frozen: changing a character of it makes those verdicts stale.
//! Nothing here is shown to anyone.

use serde_json::Value;

use super::evidence::{Evidence, LISTED, LONGEST_VALUE, MemberEvidence, change_line};
use super::steps;
use crate::model::compare::{canonical, same};
use crate::model::{Address, Ticks, mask, repeatable};
use crate::record::{Run, StepStatus};
use crate::scenario::{Action, Check, Comparator, Name, Section, Step, dotnet_number};
use crate::text::{digest, fit};

/// Whether the run has the steps that the verdict was given on, and they went the same way. Checks
/// that were added since, and passed at once, are passed over.
pub fn has_same_steps(evidence: &Evidence, run: &Run) -> bool {
    let mut listed = evidence.steps.iter().peekable();
    let mut kept = Vec::new();

    for index in 0..run.scenario.steps.len() {
        let sentence = sentence_with_result(run, index);
        let as_listed = fit(&sentence, 2 * LONGEST_VALUE);
        let was_listed = listed.next_if(|old| **old == as_listed).is_some();
        // Past the end of a full list, there is no telling an old check from a new one.
        let is_past_list = kept.len() >= LISTED;

        if was_listed || is_past_list || !steps::is_instant_passed_check(run, index) {
            kept.push(sentence);
        }
    }

    let topology = run.scenario.topology().map(str::to_owned);
    let lines = topology.into_iter().chain(kept).map(|line| line + "\n");
    digest(lines) == evidence.steps_digest
}

/// Whether the run has the steps that the verdict lists, however they went.
pub fn has_same_actions(evidence: &Evidence, run: &Run) -> bool {
    if evidence.steps.len() >= LISTED || evidence.topology.as_deref() != run.scenario.topology() {
        return false;
    }

    let mut listed = evidence.steps.iter().peekable();
    for step in &run.scenario.steps {
        let opening = format!("{} (", sentence(step));
        let was_listed = listed.next_if(|old| old.starts_with(&opening)).is_some();
        if !was_listed && !steps::is_check(step) {
            return false;
        }
    }
    listed.next().is_none()
}

/// Whether a member changes as the verdict recorded, up to the frame `end`.
pub fn has_same_changes(member: &MemberEvidence, run: &Run, address: &Address, end: usize) -> bool {
    let schema = run.graph.schema(address);
    let mut exact: Vec<(Ticks, Value)> = run
        .timeline
        .settled_values(address, end)
        .map(|(at, value)| (at, mask::timestamps(schema, value)))
        .collect();
    exact.dedup_by(|later, earlier| same(&later.1, &earlier.1));
    if digest(exact.iter().map(change_line)) == member.digest {
        return true;
    }

    // The digest also tells last digits and uuids apart. Where every change is listed, the list can
    // be compared as format 2 compares.
    if member.count != member.changes.len() {
        return false;
    }
    let listed = comparable_changes(member, run, address);
    let now = run.timeline.history(&run.graph, address, end);
    listed
        .iter()
        .map(change_line)
        .eq(now.iter().map(change_line))
}

/// The listed changes, rounded and masked as those of format 2 are.
pub fn comparable_changes(
    member: &MemberEvidence,
    run: &Run,
    address: &Address,
) -> Vec<(Ticks, Value)> {
    let schema = run.graph.schema(address);
    let mut changes: Vec<(Ticks, Value)> = member
        .changes
        .iter()
        .map(|(at, value)| (*at, repeatable(schema, value.clone())))
        .collect();
    changes.dedup_by(|later, earlier| same(&later.1, &earlier.1));
    changes
}

fn sentence_with_result(run: &Run, index: usize) -> String {
    let status = match run.step_status(index) {
        StepStatus::Pending => "pending",
        StepStatus::Running => "running",
        StepStatus::Ok => "ok",
        StepStatus::Failed | StepStatus::Stopped => "failed",
        StepStatus::Skipped => "skipped",
    };
    let took = match run.virtual_elapsed(index) {
        Some(took) if took > Ticks::ZERO => format!(" in {} s", took.seconds()),
        _ => String::new(),
    };
    format!("{} ({status}{took})", sentence(&run.scenario.steps[index]))
}

/// A Dale step. Verdicts on PLC runs stood for their own run alone, so they are never compared.
fn sentence(step: &Step) -> String {
    let action = match &step.action {
        Action::Set(name, literal) => format!("set {} = {}", name.text, canonical(&literal.value)),
        Action::Drive(name, literal) => {
            format!("drive {} = {}", name.text, canonical(&literal.value))
        }
        Action::Advance { seconds } => format!("advance {} s", dotnet_number(*seconds)),
        Action::Settle { seconds, until } if until.is_empty() => {
            format!("settle until stable ≤{} s", dotnet_number(*seconds))
        }
        Action::Settle { seconds, until } => {
            let names: Vec<&str> = until.iter().map(|name| name.text.as_str()).collect();
            let limit = dotnet_number(*seconds);
            format!("settle until {} ≤{limit} s", names.join(", "))
        }
        Action::Expect(check) => comparison(check),
        Action::WaitUntil { check, seconds } => {
            let timeout = dotnet_number(*seconds);
            format!("wait until {} · {timeout} s timeout", comparison(check))
        }
        Action::Read(_) | Action::Verify(_) => String::new(),
    };
    match step.section {
        Section::Setup => format!("setup {action}"),
        Section::Steps | Section::Outcomes => action,
    }
}

fn comparison(check: &Check<Name>) -> String {
    let symbol = match check.comparator {
        Comparator::Above => ">",
        Comparator::Below => "<",
        Comparator::Equals => "==",
        Comparator::NotEquals => "!=",
        Comparator::OneOf => "one of",
    };
    let values: Vec<String> = check
        .literals()
        .iter()
        .map(|literal| canonical(&literal.value).to_string())
        .collect();
    let operand = match check.other() {
        Some(other) => format!("{{{}}}", other.text),
        None if check.comparator == Comparator::OneOf => format!("[{}]", values.join(", ")),
        None => values.join(", "),
    };
    let tolerance = match check.tolerance {
        Some(tolerance) => format!(" ±{}", dotnet_number(tolerance)),
        None => String::new(),
    };
    format!("{} {symbol} {operand}{tolerance}", check.subject.text)
}
