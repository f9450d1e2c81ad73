//! Files that each format wrote. They are never regenerated: every later stepdeck must open them whole.

use serde_json::json;

use crate::support::{Project, REPOSITORY};

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{REPOSITORY}/tests/formats/v1/{name}")).unwrap()
}

#[test]
fn a_stored_run_and_its_verdict_open() {
    let project = Project::empty();
    project.write("run.jsonl", sample("dale-run.jsonl"));
    project.write("reviews/grid-limit/verdict.json", sample("verdict.json"));
    let report = project
        .run("report run.jsonl --format json --require-verdicts")
        .exits(0)
        .json();
    assert_eq!(
        report["watchTrace"][3]["values"],
        json!({"shaver.GridPower": 50.0, "battery.StateOfCharge": 77.06, "battery.State": "Discharging"})
    );
    assert_eq!(
        (
            &report["judge"][0]["verdict"]["by"],
            &report["notes"].as_array().unwrap().len()
        ),
        (&json!("model"), &1)
    );
}

#[test]
fn a_stored_verdict_stands_for_a_run_of_today() {
    let project = Project::of_samples();
    let header: serde_json::Value =
        serde_json::from_str(sample("dale-run.jsonl").lines().next().unwrap()).unwrap();
    project.write(
        "scenarios/grid-limit.scenario.json",
        header["text"].as_str().unwrap(),
    );
    project.write("reviews/grid-limit/verdict.json", sample("verdict.json"));
    project
        .run("run grid-limit --demo --require-verdicts")
        .exits(0);
}

#[test]
fn stored_marks_open() {
    let project = Project::of_samples();
    project.write(".stepdeck/marks/grid-limit.json", sample("marks.json"));
    project.run("run grid-limit --demo").exits(0);
    let verdict = &project
        .run("judge grid-limit 1 pass --by model -o json")
        .json()["verdict"];
    assert_eq!(verdict["evidence"]["members"][3]["path"], "Battery.Derated");
}

#[test]
fn a_stored_plc_run_opens_and_results_keep_their_keys() {
    let project = Project::of_samples();
    project.write("run.jsonl", sample("plc-run.jsonl"));
    project
        .run("report run.jsonl")
        .exits(0)
        .says("VLV-201-OPEN-001: verified")
        .says("It is fully open");
    let (old, new) = (
        serde_json::from_str::<serde_json::Value>(&sample("plc-result.json")).unwrap(),
        project.run("run VLV-201-OPEN-001 --demo -o json").json(),
    );
    for pointer in [
        "",
        "/summary",
        "/sequence_log/0",
        "/outcomes/0",
        "/initial_state_verification",
    ] {
        assert!(
            old.pointer(pointer)
                .unwrap()
                .as_object()
                .unwrap()
                .keys()
                .all(|key| new.pointer(&format!("{pointer}/{key}")).is_some())
        );
    }
}

#[test]
fn a_newer_run_file_is_refused_by_name() {
    let project = Project::empty();
    project.write(
        "run.jsonl",
        sample("dale-run.jsonl").replace("{\"format\":1", "{\"format\":2"),
    );
    project
        .run("report run.jsonl")
        .exits(2)
        .says("upgrade stepdeck");
}

#[test]
fn verdicts_of_format_2_stand_for_a_run_of_today() {
    let project = Project::of_samples();
    let folder = format!("{REPOSITORY}/tests/formats/v2");
    for (name, place) in [
        ("counted.scenario.json", "scenarios"),
        ("counter.topology.json", "topologies"),
        ("item-fail.json", "reviews/counted"),
        ("item-override.json", "reviews/counted"),
        ("run-pass.json", "reviews/counted"),
    ] {
        let content = std::fs::read(format!("{folder}/{name}")).unwrap();
        project.write(format!("{place}/{name}"), content);
    }

    project
        .run("run counted --demo --strict")
        .exits(0)
        .says("overridden by model-b")
        .says("(settled: pass by model-b");
}
