//! The demo DevHost's own runner, for `--engine host`. It steps the blocks itself, on either clock.

use serde_json::{Value, json};

use super::devhost::State;
use crate::model::{Address, Ticks};
use crate::scenario::{Action, Check, Plan, Scenario, Section};

pub fn run(state: &mut State, scenario: &Scenario) -> Value {
    let (plan, findings) = Plan::resolve(scenario, &state.world.graph);
    let (origin, stepped, began) = (
        state.world.clock,
        state.options.stepped,
        jiff::Timestamp::now(),
    );
    let since =
        |state: &State, from: Ticks| stepped.then(|| (state.world.clock - from).milliseconds());
    let (mut setup, mut steps, mut trace, mut live) =
        (Vec::new(), Vec::new(), Vec::new(), plan.as_ref());
    let mut sample = |state: &State, plan: &Plan, phase: &str, index: i64| {
        let key = |name: &crate::scenario::Name| crate::text::camel_case(&name.text);
        let values: Value = scenario
            .watch
            .iter()
            .map(key)
            .zip(read(state, &plan.watch))
            .collect();
        let entry = json!({"phase": phase, "stepIndex": index, "virtualElapsedMs": since(state, origin), "values": values});
        trace.extend((!plan.watch.is_empty()).then_some(entry));
    };
    for (position, step) in scenario.steps.iter().enumerate() {
        let mut row = json!({
            "index": step.index, "kind": step.kind, "label": step.label, "spec": step.spec, "target": step.target(),
            "argument": step.argument(), "status": "skipped", "elapsedMs": null, "virtualElapsedMs": null, "detail": null,
        });
        if let Some(plan) = live {
            if (step.section, step.index) == (Section::Steps, 0) {
                sample(state, plan, "start", -1);
            }
            let (from, started) = (state.world.clock, std::time::Instant::now());
            let problem = perform(state, &plan.actions[position]).err();
            state.publish();
            live = live.filter(|_| problem.is_none());
            row["status"] = if problem.is_none() { "ok" } else { "failed" }.into();
            row["elapsedMs"] = (started.elapsed().as_secs_f64() * 1e3).into();
            (row["virtualElapsedMs"], row["detail"]) = (since(state, from).into(), problem.into());
            if step.section == Section::Steps {
                sample(state, plan, "steps", step.index as i64);
            }
        }
        if step.section == Section::Setup {
            &mut setup
        } else {
            &mut steps
        }
        .push(row);
    }
    if let Some(plan) = live.filter(|_| steps.is_empty()) {
        sample(state, plan, "start", -1);
    }
    json!({
        "runId": format!("{:032x}", fastrand::u128(..)),
        "scenarioId": scenario.id,
        "title": scenario.title,
        "topology": scenario.topology(),
        "hostTopology": state.world.graph.topology,
        "fileHash": scenario.source.hash,
        "status": if live.is_some() { "succeeded" } else { "failed" },
        "startedAt": began,
        "elapsedSeconds": jiff::Timestamp::now().duration_since(began).as_secs_f64(),
        "validationErrors": findings.errors().iter().map(|error| error.line(&scenario.source)).collect::<Value>(),
        "setup": setup,
        "steps": steps,
        "judge": scenario.judge.iter().map(|i| json!({"text": i.text, "spec": i.spec, "status": "requiresHuman"})).collect::<Value>(),
        "watchTrace": trace,
    })
}

fn read<'a>(state: &State, addresses: impl IntoIterator<Item = &'a Address>) -> Vec<Value> {
    addresses
        .into_iter()
        .map(|address| address.pick(state.world.value(address.member)).clone())
        .collect()
}

fn holds(state: &State, check: &Check<Address>) -> Result<(), String> {
    let (graph, sides) = (
        &state.world.graph,
        read(state, std::iter::once(&check.subject).chain(check.other())),
    );
    let is_unwritten = sides[0].is_null() && graph[check.subject.member].contract().is_some();
    let holds = !is_unwritten && check.holds(graph, &sides[0], sides.get(1));
    if holds {
        Ok(())
    } else {
        Err(format!("{} was {}", graph.path(&check.subject), sides[0]))
    }
}

fn perform(state: &mut State, action: &Action<Address>) -> Result<(), String> {
    let start = state.world.clock;
    let repeat = |state: &mut State,
                  seconds: f64,
                  round: &dyn Fn(&mut State, Ticks) -> Result<(), String>| loop {
        let end = start + Ticks::from_seconds(seconds);
        let result = round(state, end);
        state.publish();
        if result.is_ok() || state.world.clock >= end {
            return result;
        }
    };
    match action {
        Action::Set(target, value) | Action::Drive(target, value) => state
            .world
            .write(target.member, value.value.clone())
            .map_err(|mistake| mistake.problem),
        Action::Advance { seconds } => repeat(state, *seconds, &|state, end| {
            state.world.hop(Some(end));
            if state.world.clock == end {
                Ok(())
            } else {
                Err(String::new())
            }
        }),
        Action::Expect(check) => holds(state, check),
        Action::WaitUntil { check, seconds } => holds(state, check).or_else(|_| {
            repeat(state, *seconds, &|state, _| {
                state.world.hop(None);
                holds(state, check)
            })
        }),
        Action::Settle { seconds, until } if !until.is_empty() => {
            repeat(state, *seconds, &|state, _| {
                let before = read(state, until);
                state.world.hop(None);
                if read(state, until) == before {
                    Ok(())
                } else {
                    Err("it did not settle".to_owned())
                }
            })
        }
        Action::Settle { .. } | Action::Read(_) | Action::Verify(_) => Ok(()),
    }
}
