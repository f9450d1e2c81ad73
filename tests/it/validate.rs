use serde_json::{Value, json};

use crate::support::{Project, dead_port};

/// The samples, with the configuration of both topologies in configs/.
pub fn with_configurations() -> Project {
    let project = Project::of_samples();
    let host = project.host("");
    for topology in ["site", "default"] {
        host.request(&format!("POST /api/topologies/{topology}/switch"));
        project.write(
            format!("configs/{topology}.json"),
            host.request("GET /api/configuration"),
        );
    }
    project
}

fn entry(report: &Value, file: &str) -> Value {
    report["files"]
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["file"] == file)
        .unwrap()
        .clone()
}

#[test]
fn paths_are_checked_for_each_topology_that_has_a_configuration() {
    let project = with_configurations();
    project.edit(
        "scenarios/grid-limit.scenario.json",
        "Battery.Power",
        "Battery.Powr",
    );
    let partial = project
        .run("validate --config configs/default.json -o json")
        .exits(0)
        .json();
    assert_eq!(
        entry(&partial, "grid-limit.scenario.json"),
        json!({"file": "grid-limit.scenario.json", "skipped": "site", "errors": [], "warnings": []})
    );
    project
        .run("validate --config configs/default.json")
        .says("3 skipped");
    project
        .run("validate --config configs")
        .exits(1)
        .says("did you mean 'Power'?")
        .says("0 skipped");
    let host = project.host("");
    assert_eq!(
        entry(
            &project
                .run(&format!("validate --port {} -o json", host.port))
                .json(),
            "warm-up.scenario.json"
        )["skipped"],
        Value::Null
    );
}

#[test]
fn with_no_configuration_it_fails_unless_only_the_structure_is_wanted() {
    let (project, (_held, dead)) = (Project::of_samples(), dead_port());
    assert_eq!(
        project
            .run(&format!("validate --port {dead} -o json"))
            .exits(3)
            .says("--structure-only")
            .json()["valid"],
        false
    );
    project
        .run("validate --structure-only")
        .exits(0)
        .says("9 files, 0 errors");
    project
        .run("validate --config topologies")
        .exits(2)
        .says("not a host's configuration");
    Project::empty()
        .run("validate --structure-only")
        .exits(2)
        .says("--dir");
}

#[test]
fn a_topology_that_is_misspelt_or_broken_is_an_error() {
    let project = Project::of_samples();
    project.scenario("lost", json!({"topology": "stie"}));
    project.edit(
        "topologies/default.topology.json",
        "\"Thermostat\" }",
        "\"Thermo.stat\" }",
    );
    project
        .run("validate --structure-only")
        .exits(1)
        .says("there is no topology 'stie'")
        .says("has a dot");
}

#[test]
fn warnings_and_near_misses_fail_only_when_strict() {
    for (name, text, said) in [
        ("x.scenario.JSON", "{}", "rename it to x.scenario.json"),
        ("x.scenarios.json", "{}", "rename it to x.scenario.json"),
        ("x.scenario.json.txt", "{}", "rename it to x.scenario.json"),
        (
            "x.json",
            r#"{"id": "x", "topology": "site"}"#,
            "rename it to x.scenario.json",
        ),
        (
            "x.scenario.json",
            r#"{"version": 1, "id": "x", "topology": "site", "steps": [{"settle": {}}]}"#,
            "nothing to watch",
        ),
    ] {
        let project = Project::of_samples();
        project.write(format!("scenarios/{name}"), text);
        project.run("validate --structure-only").exits(0).says(said);
        project.run("validate --structure-only --strict").exits(1);
    }
}

#[test]
fn plc_files_are_told_from_other_json_and_need_no_gateway() {
    let (project, text) = (
        Project::empty(),
        include_str!("../../scenarios/VLV-201-OPEN-001.json"),
    );
    project.write("testing/scenarios/VLV-201-OPEN-001.json", text);
    project.write("testing/scenarios/VLV-201-OPEN-001.json.bak", "{");
    project.write(
        "testing/scenarios/tags-export.json",
        r#"{"tags": [], "device": "x"}"#,
    );
    project
        .run("validate --strict")
        .exits(0)
        .says("1 file, 0 errors");
    project.write(
        "testing/scenarios/valve.json",
        text.replace("expected_outcomes", "expected_outcome"),
    );
    project.write("testing/scenarios/VLV-201-OPEN-002.json", "");
    project
        .run("validate")
        .exits(1)
        .says("did you mean 'expected_outcomes'?")
        .says("the file is empty");
}

#[test]
fn with_a_gateway_each_tag_must_exist() {
    let project = Project::of_samples();
    project.edit(
        "scenarios/VLV-201-OPEN-001.json",
        "V-201/Status/Opened",
        "V-201/Stats/Opened",
    );
    project
        .run("validate --demo")
        .exits(1)
        .says("did you mean '[default]Devices/Valves/V-201/Status/Opened'?");
}

#[test]
fn a_file_runs_the_same_however_it_was_saved() {
    let project = Project::of_samples();
    let text = project.read("scenarios/warm-up.scenario.json");
    let trace = |bytes: Vec<u8>| {
        project.write("scenarios/warm-up.scenario.json", bytes);
        let report = project.run("run warm-up --demo -o json").exits(0).json();
        (
            report["watchTrace"].clone(),
            report["steps"][0]["label"].clone(),
            report["steps"][3]["line"].clone(),
        )
    };
    let clean = trace(text.clone().into());
    assert_eq!(
        trace(format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
        clean
    );
    assert_eq!(
        trace(
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        ),
        clean
    );
    project.write(
        "scenarios/warm-up.scenario.json",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    project
        .run("run warm-up --demo")
        .exits(1)
        .says("save it as UTF-8");
}
