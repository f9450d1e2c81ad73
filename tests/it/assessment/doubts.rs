//! Runs whose steps pass, and that cannot be trusted all the same.

use serde_json::{Value, json};

use super::{edit_json, listed};
use crate::support::{Done, Project};

/// A project with one counter, and the scenario `t` on it.
fn counter(parameters: Value, steps: Value) -> Project {
    let project = Project::empty();
    let block = json!({
        "typeFullName": "Stepdeck.Demo.Counter",
        "name": "Counter",
        "instantiationParameters": parameters,
    });
    let topology = json!({"id": "default", "logicBlockInstances": [block]});
    project.write("topologies/default.topology.json", topology.to_string());
    project.scenario("t", json!({"steps": steps}));
    project
}

/// The counter throws on each of five ticks, from the third second on, and goes on counting.
fn throwing() -> Project {
    counter(
        json!({}),
        json!([
            {"advance": {"seconds": 2}},
            {"set": "Counter.Throws", "value": true},
            {"advance": {"seconds": 5}},
            {"expect": {"property": "Counter.Count", "above": 1}},
        ]),
    )
}

fn gate(project: &Project) -> Done {
    project.run("run t --demo --require-verdicts")
}

#[test]
fn a_block_that_throws_closes_the_gate_and_changes_no_status() {
    let project = throwing();
    let doubt = "a block threw 5 times, first at 3 s: InvalidOperationException in \
        Counter.Summarize (Counter.cs:42)";

    gate(&project).exits(4).says(doubt).says("judge t run pass");
    let report = project.run("run t --demo -o json").exits(0).json();
    assert_eq!(report["status"], "succeeded");
    assert_eq!(report["headline"], "needs review");
    assert_eq!(report["doubts"][0]["exception"]["line"], 42);

    assert_eq!(listed(&project, "t")["headline"], "needs review");
    for format in ["md", "html", "junit"] {
        project
            .run(&format!("report t --format {format}"))
            .says("Counter.Summarize (Counter.cs:42)");
    }
}

#[test]
fn the_hosts_own_runner_hides_no_exception() {
    throwing()
        .run("run t --demo --engine host --require-verdicts")
        .exits(4)
        .says("a block threw 5 times: InvalidOperationException in Counter.Summarize");
}

#[test]
fn a_settled_doubt_stays_settled_whatever_its_count_but_not_for_other_steps() {
    let project = throwing();
    gate(&project).exits(4);
    project
        .run("judge t run pass --by first")
        .exits(2)
        .says("note");
    project
        .run("judge t run pass --by first --note known")
        .exits(0)
        .says("settles: a block threw");
    gate(&project).exits(0).says("(settled: pass by first");

    edit_json(&project, "topologies/default.topology.json", |file| {
        file["logicBlockInstances"][0]["instantiationParameters"]["Throws"] = true.into();
    });
    gate(&project).exits(0).says("threw 7 times, first at 1 s");

    project.edit(
        "scenarios/t.scenario.json",
        "\"seconds\": 5",
        "\"seconds\": 6",
    );
    gate(&project).exits(4).says("a block threw");
}

#[test]
fn a_settlement_does_not_cover_a_doubt_that_comes_later() {
    let steps = json!([{"advance": {"seconds": 2}}]);
    let project = counter(json!({}), steps);
    gate(&project).exits(4).says("checks nothing");
    project
        .run("judge t run pass --by first --note smoke")
        .exits(0);
    gate(&project).exits(0);

    edit_json(&project, "topologies/default.topology.json", |file| {
        file["logicBlockInstances"][0]["instantiationParameters"]["Throws"] = true.into();
    });
    gate(&project).exits(4).says("a block threw 2 times");
}

#[test]
fn a_fail_on_the_run_as_a_whole_blocks_later_runs_until_it_is_lifted() {
    let check = json!([{"expect": {"property": "Counter.Count", "equals": 0}}]);
    let project = counter(json!({}), check);
    gate(&project).exits(0);

    project
        .run("judge t run fail --by first --note odd")
        .exits(0);
    gate(&project)
        .exits(4)
        .says("the run as a whole is rejected");
    project.run("judge t run pass --by second").says("rejected");
    project
        .run("judge t run pass --by second --override first --note explained")
        .says("verified");
    gate(&project).exits(0);
}

#[test]
fn a_block_that_failed_to_start_does_not_pass_by_its_nulls() {
    let check = json!([{"expect": {"property": "Counter.Count", "notEquals": 7}}]);
    let project = counter(json!({"NoSuchParameter": 1}), check);

    gate(&project)
        .exits(4)
        .says("a block failed to start")
        .says("Counter.Count never had a value");
}

#[test]
fn a_racy_run_passes_neither_gate() {
    let project = Project::of_samples();
    let output = json!({"logicBlock": "Shaver", "contract": "SiteLoad"});
    let steps = json!([
        {"serviceProviderSet": output, "value": 80},
        {"expect": {"property": "Shaver.GridPower", "below": 50}},
    ]);
    project.scenario("t", json!({"topology": "site", "steps": steps}));

    gate(&project).exits(4).says("step 2 is racy");
    project
        .run("report t --require-verdicts")
        .exits(4)
        .says("step 2 is racy");
}

#[test]
fn a_run_of_the_hosts_differing_copy_is_in_doubt() {
    let check = |limit| json!([{"expect": {"property": "Counter.Count", "below": limit}}]);
    let ours = counter(json!({}), check(-1));
    let theirs = counter(json!({}), check(100));
    let host = theirs.host("");

    let line = "run t --engine host --restart --require-verdicts";
    ours.run(&format!("{line} --port {}", host.port))
        .exits(4)
        .says("the host ran its own copy of the file");
}
