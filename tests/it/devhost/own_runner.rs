//! What becomes of the report of the host's own runner, under `--engine host`.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::run_on;
use crate::proxy::{editing, proxy};
use crate::support::{Done, Project};

const REPORT: &str = "GET /api/scenarios/warm-up/run";

fn run_with_edited_report(edit: fn(&mut Value)) -> Done {
    let project = Project::of_samples();
    let host = project.host("");
    let edited = editing(host.port, move |request, json| {
        if request == REPORT {
            edit(json);
        }
    });
    run_on(&project, edited.port, "warm-up --engine host")
}

/// The contents of each event of one kind in a scenario's only run.
fn events(project: &Project, id: &str, kind: &str) -> Vec<Value> {
    let text = project.read(&project.run_files(id)[0]);
    let lines = text.lines().map(|line| serde_json::from_str(line).unwrap());
    lines
        .filter_map(|line: Value| line.get(kind).cloned())
        .collect()
}

#[test]
fn a_success_with_a_step_that_did_not_pass_is_not_believed() {
    run_with_edited_report(|report| report["steps"][0]["status"] = json!("skipped"))
        .exits(3)
        .says("has a step that did not pass");
}

#[test]
fn a_refusal_that_lists_no_steps_keeps_its_errors() {
    run_with_edited_report(|report| {
        report["status"] = json!("failed");
        report["validationErrors"] = json!(["there is no block 'Boiler'"]);
        for key in ["setup", "steps", "watchTrace"] {
            report[key] = json!([]);
        }
    })
    .exits(1)
    .says("there is no block 'Boiler'");
}

#[test]
fn a_file_that_the_host_rejects_fails_with_the_hosts_reason() {
    let project = Project::of_samples();
    let host = project.host("");
    let rejecting = proxy(host.port, |asked| {
        let is_start = asked.line.ends_with("/apply");
        is_start.then(|| (422, json!({"error": "too odd"}).to_string()))
    });

    run_on(&project, rejecting.port, "warm-up --engine host")
        .exits(1)
        .says("the host rejects its copy of the file: too odd");
}

#[test]
fn the_log_is_kept_when_the_host_is_lost_during_the_run() {
    let project = Project::of_samples();
    let host = project.host("");
    let was_polled = AtomicBool::new(false);
    let dying = proxy(host.port, move |asked| {
        if asked.line.ends_with("/apply") {
            return Some((202, json!({"runId": "1"}).to_string()));
        }
        if asked.line == REPORT {
            if was_polled.swap(true, Ordering::SeqCst) {
                return Some((500, String::new()));
            }
            return Some((200, json!({"runId": "1", "status": "running"}).to_string()));
        }
        if asked.line.contains("/logs/recent") && was_polled.load(Ordering::SeqCst) {
            let line = json!({
                "level": "Error",
                "category": "Host",
                "timestamp": "",
                "message": "no memory",
            });
            return Some((200, json!([line]).to_string()));
        }
        None
    });

    run_on(&project, dying.port, "warm-up --engine host").exits(3);

    let logged = json!(events(&project, "warm-up", "logged"));
    assert!(logged.to_string().contains("no memory"), "{logged}");
}

/// Runs a scenario on the topology of the battery, whose `Limits` is a struct.
fn run_on_battery(mut scenario: Value) -> (Project, Done) {
    let project = Project::of_samples();
    let sample = project.read_json("scenarios/door-interlock.scenario.json");
    scenario["topology"] = sample["topology"].clone();
    project.scenario("t", scenario);

    let done = project.run("run t --demo --engine host --require-verdicts");
    (project, done)
}

#[test]
fn a_scenario_with_only_a_setup_has_its_sample() {
    let limits = json!({"dischargeKw": 5, "reservePercent": 20});
    let (project, done) = run_on_battery(json!({
        "setup": [{"set": "Battery.Limits", "value": limits}],
        "watch": ["Battery.Limits"],
    }));

    let samples = events(&project, "t", "sample");
    assert_eq!(samples.len(), 1, "{}", done.printed());
    assert_eq!(samples[0]["values"], json!([limits]));
}

#[test]
fn a_watched_field_is_on_the_timeline_and_casts_no_doubt_on_the_others() {
    let (project, done) = run_on_battery(json!({
        "steps": [{"expect": {"property": "Battery.Limits.ReservePercent", "equals": 10}}],
        "watch": ["Battery.Limits.DischargeKw"],
    }));
    done.exits(0);

    let frames = events(&project, "t", "changes");
    let limits = frames[0]["values"][0][1].as_object().unwrap();
    assert_eq!(limits.values().collect::<Vec<_>>(), [&json!(40)]);
}
