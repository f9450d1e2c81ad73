//! The demo DevHost's own runner, for `--engine host`. It steps the blocks itself, on either clock.
//!
//! It is good for trying and testing what stepdeck does *around* a host's runner: starting it,
//! reading its report into a run, masking its secrets and doubting its verdicts.
//!
//! It is no second opinion on stepdeck's engine. It parses, resolves and compares with the very
//! code that the engine uses (`Scenario`, `Plan` and `Check::holds`), so a fault there gives the
//! same wrong answer on both sides. A test must therefore state the values that it expects, and
//! never take them from this runner. Nor does it show how a real DevHost's runner decides a case.

use std::time::Instant;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::host::State;
use super::world::World;
use crate::model::{Address, Mistake, Ticks};
use crate::scenario::{Action, Check, Plan, Scenario, Section, Step};
use crate::text::camel_case;

/// The step index of the watch trace's first entry, which is taken between the setup and the steps.
const BEFORE_THE_STEPS: i64 = -1;

/// Why a step failed. The text is the step's `detail` in the report.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{}", .0.problem)]
    Refused(Mistake),
    #[error("{path} was {actual}")]
    DoesNotHold { path: String, actual: Value },
    #[error("it did not settle")]
    Unsettled,
}

/// What came of a step that was not skipped.
struct Outcome {
    result: Result<(), Failure>,
    elapsed_ms: f64,
    virtual_elapsed_ms: Option<f64>,
}

/// Runs a scenario to its end, and gives the report in the shape of a real host's.
pub fn run(state: &mut State, scenario: &Scenario) -> Value {
    let (plan, findings) = Plan::resolve(scenario, &state.world.graph);
    let started_at = Timestamp::now();

    let mut runner = Runner {
        origin: state.world.clock,
        state,
        scenario,
        outcomes: Vec::new(),
        watch_trace: Vec::new(),
    };
    let has_succeeded = plan.is_some_and(|plan| runner.run_steps(&plan));
    let status = if has_succeeded { "succeeded" } else { "failed" };
    tracing::debug!(scenario = %scenario.id, status, "the demo host's own runner ended");

    let errors: Value = findings
        .errors()
        .iter()
        .map(|error| error.line(&scenario.source))
        .collect();

    json!({
        "runId": format!("{:032x}", fastrand::u128(..)),
        "scenarioId": scenario.id,
        "title": scenario.title,
        "topology": scenario.topology(),
        "hostTopology": runner.state.world.graph.topology,
        "fileHash": scenario.source.hash,
        "status": status,
        "startedAt": started_at,
        "elapsedSeconds": Timestamp::now().duration_since(started_at).as_secs_f64(),
        "validationErrors": errors,
        "setup": runner.rows(|section| section == Section::Setup),
        "steps": runner.rows(|section| section != Section::Setup),
        "judge": judge_rows(scenario),
        "watchTrace": runner.watch_trace,
    })
}

struct Runner<'a> {
    state: &'a mut State,
    scenario: &'a Scenario,
    /// What the clock showed when the run began.
    origin: Ticks,
    /// One for each step that has run. The steps after them are skipped.
    outcomes: Vec<Outcome>,
    watch_trace: Vec<Value>,
}

impl Runner<'_> {
    /// Runs the steps until one fails. True if none did.
    fn run_steps(&mut self, plan: &Plan) -> bool {
        let steps = &self.scenario.steps;

        for (step, action) in steps.iter().zip(&plan.actions) {
            let is_traced = step.section == Section::Steps;
            if is_traced && step.index == 0 {
                self.trace(plan, "start", BEFORE_THE_STEPS);
            }

            let outcome = self.run_step(action);
            let has_failed = outcome.result.is_err();
            self.outcomes.push(outcome);

            if is_traced {
                self.trace(plan, "steps", step.index as i64);
            }
            if has_failed {
                return false;
            }
        }

        // A scenario that has only a setup still has the trace's first entry.
        if steps.iter().all(|step| step.section == Section::Setup) {
            self.trace(plan, "start", BEFORE_THE_STEPS);
        }
        true
    }

    fn run_step(&mut self, action: &Action<Address>) -> Outcome {
        let clock_before = self.state.world.clock;
        let started = Instant::now();

        let result = perform(self.state, action);
        self.state.publish();

        Outcome {
            result,
            elapsed_ms: started.elapsed().as_secs_f64() * 1e3,
            virtual_elapsed_ms: self.virtual_ms_since(clock_before),
        }
    }

    /// Adds the watched members' values to the trace, if the scenario watches any.
    fn trace(&mut self, plan: &Plan, phase: &str, step_index: i64) {
        if plan.watch.is_empty() {
            return;
        }

        let names = self.scenario.watch.iter();
        let keys = names.map(|name| camel_case(&name.text));
        let values: Value = keys.zip(read_all(&self.state.world, &plan.watch)).collect();

        self.watch_trace.push(json!({
            "phase": phase,
            "stepIndex": step_index,
            "virtualElapsedMs": self.virtual_ms_since(self.origin),
            "values": values,
        }));
    }

    /// `None` on the real clock, where a host reports no virtual time.
    fn virtual_ms_since(&self, earlier: Ticks) -> Option<f64> {
        if !self.state.options.stepped {
            return None;
        }
        Some((self.state.world.clock - earlier).milliseconds())
    }

    /// The report's rows for the steps of some sections.
    fn rows(&self, is_wanted: fn(Section) -> bool) -> Value {
        let steps = self.scenario.steps.iter().enumerate();
        steps
            .filter(|(_, step)| is_wanted(step.section))
            .map(|(position, step)| step_row(step, self.outcomes.get(position)))
            .collect()
    }
}

/// A step with no outcome was skipped.
fn step_row(step: &Step, outcome: Option<&Outcome>) -> Value {
    let (status, detail) = match outcome.map(|outcome| &outcome.result) {
        None => ("skipped", None),
        Some(Ok(())) => ("ok", None),
        Some(Err(failure)) => ("failed", Some(failure.to_string())),
    };

    json!({
        "index": step.index,
        "kind": step.kind,
        "label": step.label,
        "spec": step.spec,
        "target": step.target(),
        "argument": step.argument(),
        "status": status,
        "elapsedMs": outcome.map(|outcome| outcome.elapsed_ms),
        "virtualElapsedMs": outcome.and_then(|outcome| outcome.virtual_elapsed_ms),
        "detail": detail,
    })
}

fn judge_rows(scenario: &Scenario) -> Value {
    scenario
        .judge
        .iter()
        .map(|item| json!({"text": item.text, "spec": item.spec, "status": "requiresHuman"}))
        .collect()
}

fn perform(state: &mut State, action: &Action<Address>) -> Result<(), Failure> {
    let start = state.world.clock;
    let after = |seconds: f64| start + Ticks::from_seconds(seconds);

    match action {
        Action::Set(target, value) | Action::Drive(target, value) => state
            .world
            .write(target.member, value.value.clone())
            .map_err(Failure::Refused),
        Action::Advance { seconds } => {
            state.advance_to(after(*seconds));
            Ok(())
        }
        Action::Expect(check) => expect(&state.world, check),
        Action::WaitUntil { check, seconds } => wait_until(state, check, after(*seconds)),
        Action::Settle { seconds, until } => settle(state, until, after(*seconds)),

        // Only PLC scenarios have these, and a DevHost runs none of those.
        Action::Read(_) | Action::Verify(_) => Ok(()),
    }
}

fn expect(world: &World, check: &Check<Address>) -> Result<(), Failure> {
    let actual = read(world, &check.subject);
    let other = check.other().map(|address| read(world, address));

    // No check holds of a contract that was never written, not even that it differs from a value.
    let is_contract = world.graph[check.subject.member].contract().is_some();
    let is_unwritten = is_contract && actual.is_null();

    if !is_unwritten && check.holds(&world.graph, actual, other) {
        return Ok(());
    }
    Err(Failure::DoesNotHold {
        path: world.graph.path(&check.subject).to_string(),
        actual: actual.clone(),
    })
}

/// Hops until the check holds. The last hop may pass the deadline, since hops are whole seconds.
fn wait_until(state: &mut State, check: &Check<Address>, deadline: Ticks) -> Result<(), Failure> {
    if expect(&state.world, check).is_ok() {
        return Ok(());
    }

    loop {
        state.hop();

        let result = expect(&state.world, check);
        if result.is_ok() || state.world.clock >= deadline {
            return result;
        }
    }
}

/// Hops until a hop changes none of the members.
fn settle(state: &mut State, members: &[Address], deadline: Ticks) -> Result<(), Failure> {
    if members.is_empty() {
        return Ok(());
    }

    loop {
        let before = read_all(&state.world, members);
        state.hop();

        if read_all(&state.world, members) == before {
            return Ok(());
        }
        if state.world.clock >= deadline {
            return Err(Failure::Unsettled);
        }
    }
}

fn read<'a>(world: &'a World, address: &Address) -> &'a Value {
    address.pick(world.value(address.member))
}

fn read_all(world: &World, addresses: &[Address]) -> Vec<Value> {
    addresses
        .iter()
        .map(|address| read(world, address).clone())
        .collect()
}
