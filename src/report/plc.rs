//! The result file of a PLC run.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::record::{Outcome, Run, Status, StepResult, folder_name};
use crate::scenario::{Action, Particulars, Section, Step};

/// `PASS`, `FAIL` or `ERROR`.
fn verdict(run: &Run) -> &'static str {
    match run.status() {
        Status::Succeeded if run.is_green() => "PASS",
        Status::Failed if run.validation_errors().is_empty() => "FAIL",
        _ => "ERROR",
    }
}

pub(super) fn summary(run: &Run) -> String {
    let (passed, total) = (passed(run), section(run, Section::Outcomes).count());
    format!(
        "{}, {passed} of {} met",
        verdict(run),
        crate::text::count(total, "outcome")
    )
}

pub fn result(run: &Run) -> Value {
    let Particulars::Plc { version, .. } = &run.scenario.particulars else {
        return Value::Null;
    };
    let ran =
        section(run, Section::Steps).filter_map(|(step, outcome)| Some(log_entry(step, outcome?)));
    let outcomes = || section(run, Section::Outcomes);
    let (total, judged) = (
        outcomes().count(),
        outcomes().filter(|(_, outcome)| outcome.is_some()).count(),
    );
    let by_hand = run
        .is_changed_by_hand()
        .then_some("the run was changed by hand, so it cannot pass");
    json!({
        "format": 1,
        "scenario_id": run.scenario.id,
        "scenario_version": version,
        "timestamp": run.header.started.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "duration_ms": (run.elapsed_seconds() * 1e3).round() as u64,
        "result": verdict(run),
        "initial_state_verification": verification(run),
        "sequence_log": ran.collect::<Vec<_>>(),
        "outcomes": outcomes().map(|(step, outcome)| outcome_entry(step, outcome)).collect::<Vec<_>>(),
        "summary": {"total_outcomes": total, "passed": passed(run), "failed": judged - passed(run), "skipped": total - judged},
        "error": run.error().or(run.validation_errors().first().map(String::as_str)).or(by_hand),
        "validation_errors": run.validation_errors(),
        "writes": run.writes_in_words(),
        "run_id": run.id(),
        "file_hash": run.header.file_hash,
        "demo": run.header.host.demo,
    })
}

/// Writes `<id>_<timestamp>.json`, and never over another result.
pub fn save(run: &Run, folder: &Path) -> io::Result<PathBuf> {
    let stem = format!(
        "{}_{}",
        folder_name(&run.scenario.id),
        run.header.started.strftime("%Y%m%dT%H%M%SZ")
    );
    super::save_new(
        folder,
        &stem,
        "json",
        &(crate::text::json(&result(run)) + "\n"),
    )
}

fn section(run: &Run, section: Section) -> impl Iterator<Item = (&Step, Option<&Outcome>)> {
    let steps = run
        .scenario
        .steps
        .iter()
        .enumerate()
        .filter(move |(_, step)| step.section == section);
    steps.map(|(index, step)| (step, run.outcome(index)))
}

fn is_ok(outcome: Option<&Outcome>) -> bool {
    outcome.is_some_and(|outcome| outcome.result == StepResult::Ok)
}

fn passed(run: &Run) -> usize {
    section(run, Section::Outcomes)
        .filter(|(_, outcome)| is_ok(*outcome))
        .count()
}

fn verification(run: &Run) -> Value {
    let mut details = Vec::new();
    for (step, outcome) in section(run, Section::Setup) {
        let Some(outcome) = outcome.filter(|outcome| outcome.result != StepResult::Ok) else {
            continue;
        };
        match &step.action {
            Action::Verify(checks) => details.extend(outcome.seen.iter().map(|seen| {
                let check = checks.iter().find(|check| check.subject.text.to_lowercase() == seen.path.to_lowercase());
                let expected = check.and_then(|check| check.literals().first()).map(|literal| &literal.value);
                json!({"path": seen.path, "expected": expected, "actual": seen.value, "quality": seen.quality})
            })),
            action => details.extend(action.write().map(|(tag, value)| {
                json!({"path": tag.text, "expected": value.value, "actual": null, "error": outcome.detail})
            })),
        }
    }
    let verified = run.validation_errors().is_empty()
        && section(run, Section::Setup).all(|(_, outcome)| is_ok(outcome));
    json!({"status": if verified { "OK" } else { "FAILED" }, "details": details})
}

fn expected(step: &Step) -> Option<&Value> {
    let checked = step
        .action
        .check()
        .and_then(|check| check.literals().first());
    step.action
        .write()
        .map(|(_, value)| value)
        .or(checked)
        .map(|literal| &literal.value)
}

fn log_entry(step: &Step, outcome: &Outcome) -> Value {
    json!({
        "step": step.number,
        "action": step.kind,
        "path": Some(step.target()).filter(|path| !path.is_empty()),
        "value": expected(step).or(outcome.seen.first().map(|seen| &seen.value)),
        "response": outcome.response,
        "elapsed_ms": outcome.elapsed_ms.round() as u64,
        "result": word(Some(outcome)),
        "detail": outcome.detail,
    })
}

fn outcome_entry(step: &Step, outcome: Option<&Outcome>) -> Value {
    let seen = outcome.and_then(|outcome| outcome.seen.first());
    json!({
        "path": step.target(),
        "expected": expected(step),
        "actual": seen.map(|seen| &seen.value),
        "result": word(outcome),
        "description": step.label,
        "quality": seen.and_then(|seen| seen.quality.as_ref()),
        "comparison": step.kind,
        "detail": outcome.map(|outcome| &outcome.detail),
    })
}

fn word(outcome: Option<&Outcome>) -> &'static str {
    match outcome.map(|outcome| outcome.result) {
        Some(StepResult::Ok) => "PASS",
        Some(StepResult::Failed) => "FAIL",
        Some(StepResult::Unknown) => "ERROR",
        None => "SKIPPED",
    }
}
