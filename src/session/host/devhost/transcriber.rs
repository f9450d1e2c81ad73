//! Turns the report of the host's own runner into the events that the engine would have given.

use serde_json::Value;

use super::conceal::{conceal, section_key};
use crate::engine::EventSink;
use crate::model::{Address, LogLine, MemberId, Ticks, field};
use crate::record::{Ending, Event, Outcome, Status, StepResult};
use crate::scenario::{Scenario, Section};
use crate::session::host::RunInputs;
use crate::target::devhost;

const TICKS_PER_MILLISECOND: f64 = 1e4;
/// The `stepIndex` of the sample that the host takes after the setup.
const AFTER_SETUP: i64 = -1;

pub struct Transcriber<'a> {
    inputs: &'a RunInputs,
    sink: &'a mut dyn EventSink,
    /// The time that the steps so far have taken.
    now: Ticks,
    passed_steps: usize,
}

impl<'a> Transcriber<'a> {
    pub fn new(inputs: &'a RunInputs, sink: &'a mut dyn EventSink) -> Self {
        Self {
            inputs,
            sink,
            now: Ticks::ZERO,
            passed_steps: 0,
        }
    }

    pub fn record_log(&mut self, lines: Vec<LogLine>) {
        let mut lines = devhost::conceal_log(&self.inputs.graph, lines);
        self.inputs.scenario.hidden.hide_in_log(&mut lines);
        if !lines.is_empty() {
            self.sink.event(Event::Logged(lines));
        }
    }

    pub fn record_report(&mut self, mut report: Value) -> Ending {
        conceal(&mut report, self.inputs);

        // A run that was refused has its errors to show, even if it lists no steps.
        let lists_no_steps = row_count(&report, "setup") + row_count(&report, "steps") == 0;
        let was_refused = lists_no_steps && !validation_errors(&report).is_empty();
        if !was_refused && !has_as_many_steps(&report, &self.inputs.scenario) {
            return Ending::canceled(
                "the host ran its own copy of the file, which has other steps than this one. Start \
                 the host in this project",
            );
        }

        self.record_steps(&report);
        let ending = self.ending(&report);
        self.sink.event(Event::HostReport(report));
        ending
    }

    /// Records the steps up to the first that did not run.
    fn record_steps(&mut self, report: &Value) {
        let scenario = &self.inputs.scenario;
        if scenario.setup_len() == 0 {
            self.record_sample(report, None);
        }

        // Events count steps through the whole scenario. The report counts them in each section, as
        // `step.index` does.
        for (position, step) in scenario.steps.iter().enumerate() {
            let row = &report[section_key(step.section)][step.index];
            let Some(outcome) = outcome_of(row) else {
                break;
            };
            if outcome.result == StepResult::Ok {
                self.passed_steps += 1;
            }

            self.sink.event(Event::Started {
                step: position,
                at: self.now,
            });
            let took_ms = row["virtualElapsedMs"].as_f64();
            let took_ms = took_ms.unwrap_or(outcome.elapsed_ms);
            self.now = self.now + Ticks((took_ms * TICKS_PER_MILLISECOND).round() as i64);

            if step.section == Section::Steps {
                self.record_sample(report, Some(position));
            }
            self.sink.event(Event::Ended {
                step: position,
                at: self.now,
                outcome,
            });

            if position + 1 == scenario.setup_len() {
                self.record_sample(report, None);
            }
        }
    }

    /// Records the watch list as it was after a step, or with `None` after the setup.
    fn record_sample(&mut self, report: &Value, step: Option<usize>) {
        let scenario = &self.inputs.scenario;
        let index = step.map_or(AFTER_SETUP, |step| scenario.steps[step].index as i64);
        let mut traces = report["watchTrace"].as_array().into_iter().flatten();
        let Some(trace) = traces.find(|trace| trace["stepIndex"] == index) else {
            return;
        };

        let mut values = Vec::new();
        for name in &scenario.watch {
            let value = field(&trace["values"], &name.text);
            values.push(value.cloned().unwrap_or_default());
        }

        let plan = self.inputs.plan.as_ref();
        let addresses = plan.map_or(&[][..], |plan| &plan.watch);

        let at = self.now;
        self.sink.event(Event::Changes {
            at,
            values: member_values(addresses, &values),
            qualities: Vec::new(),
            timers_held: None,
        });
        self.sink.event(Event::Sample { step, at, values });
    }

    /// The host's word that the run succeeded counts only if every step is seen to have passed.
    fn ending(&self, report: &Value) -> Ending {
        let all_passed = self.passed_steps == self.inputs.scenario.steps.len();
        let errors = validation_errors(report);

        match serde_json::from_value(report["status"].clone()) {
            Ok(Status::Succeeded) if all_passed => Ending::new(Status::Succeeded),
            Ok(Status::Succeeded) => Ending::canceled(
                "the host says that the run succeeded, but its report has a step that did not \
                 pass. Run it without --engine host",
            ),
            Ok(Status::Failed) if errors.is_empty() => Ending::new(Status::Failed),
            Ok(status @ (Status::Failed | Status::TopologyMismatch)) => {
                Ending::refused(status, errors)
            }
            _ => Ending::canceled(format!(
                "the host's runner did not finish: its status is {}",
                report["status"]
            )),
        }
    }
}

/// The values for the timeline, which holds whole members. A struct that is watched only by its
/// fields is put together from those, and lacks the rest.
fn member_values(addresses: &[Address], values: &[Value]) -> Vec<(MemberId, Value)> {
    let mut members: Vec<(MemberId, Value)> = Vec::new();

    for (address, value) in addresses.iter().zip(values) {
        // The wider address brings this value, in the host's own spelling.
        let is_wider = |other: &Address| other != address && other.contains(address);
        if addresses.iter().any(is_wider) {
            continue;
        }

        let known = members.iter().position(|(id, _)| *id == address.member);
        let position = known.unwrap_or(members.len());
        if known.is_none() {
            members.push((address.member, Value::Null));
        }

        // Indexing a null makes an object of it.
        let mut place = &mut members[position].1;
        for name in &address.fields {
            place = &mut place[name];
        }
        *place = value.clone();
    }
    members
}

fn validation_errors(report: &Value) -> Vec<String> {
    serde_json::from_value(report["validationErrors"].clone()).unwrap_or_default()
}

fn row_count(report: &Value, section: &str) -> usize {
    report[section].as_array().map_or(0, Vec::len)
}

fn has_as_many_steps(report: &Value, scenario: &Scenario) -> bool {
    let setup = scenario.setup_len();
    let others = scenario.steps.len() - setup;
    row_count(report, "setup") == setup && row_count(report, "steps") == others
}

/// `None` for a step that did not run to its end.
fn outcome_of(row: &Value) -> Option<Outcome> {
    let result = match row["status"].as_str()? {
        "ok" => StepResult::Ok,
        "failed" => StepResult::Failed,
        _ => return None,
    };

    Some(Outcome {
        elapsed_ms: row["elapsedMs"].as_f64().unwrap_or_default(),
        ..Outcome::new(result, row["detail"].as_str().unwrap_or_default())
    })
}
