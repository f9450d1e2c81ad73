//! The projects that are measured.

use serde_json::{Value, json};

use crate::support::Project;

/// How many members the demo's `SignalBank` has. All of them change at every tick.
pub const MEMBERS_PER_BLOCK: u32 = 19;

/// An advance is cut into a slice for each second, but into no more than this many.
pub const MOST_SLICES: u32 = 200;

/// A plant of signal banks, and a scenario `load` that watches ten of their members while the
/// clock advances by `seconds`, a second at a time.
pub fn plant(block_count: u32, seconds: u32) -> Project {
    let steps = (0..seconds)
        .step_by(MOST_SLICES as usize)
        .map(|elapsed| advance((seconds - elapsed).min(MOST_SLICES)))
        .collect();
    plant_with(block_count, steps, 10)
}

/// A plant of signal banks, and a scenario `load` with these steps. It watches the first
/// `tile_count` members of the first bank.
pub fn plant_with(block_count: u32, steps: Vec<Value>, tile_count: u32) -> Project {
    let project = Project::empty();

    let blocks: Vec<Value> = (0..block_count).map(signal_bank).collect();
    let topology = json!({"id": "default", "logicBlockInstances": blocks});
    project.write("topologies/default.topology.json", topology.to_string());

    let watch: Vec<String> = (1..=tile_count)
        .map(|number| format!("B0.Signal{number}"))
        .collect();
    project.scenario("load", json!({"steps": steps, "watch": watch}));

    project
}

/// A project of `count` copies of the sample `grid-limit`, from `s0` on.
pub fn many_scenarios(count: u32) -> Project {
    let project = Project::empty();
    let sample = include_str!("../../scenarios/grid-limit.scenario.json");

    for number in 0..count {
        let id = format!("s{number}");
        let text = sample.replace("grid-limit", &id);
        project.write(format!("scenarios/{id}.scenario.json"), text);
    }
    project
}

/// Adds `count` scenarios, from `s0` on, that only advance the clock.
pub fn add_advances(project: &Project, count: u32, seconds: u32) {
    for number in 0..count {
        project.scenario(&format!("s{number}"), json!({"steps": [advance(seconds)]}));
    }
}

pub fn advance(seconds: u32) -> Value {
    json!({"advance": {"seconds": seconds}})
}

fn signal_bank(number: u32) -> Value {
    json!({"typeFullName": "Stepdeck.Demo.SignalBank", "name": format!("B{number}")})
}
