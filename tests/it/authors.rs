use serde_json::{Value, json};

use crate::support::{Done, Project, dead_port};
use crate::validate::with_configurations;

fn validator(project: &Project, flags: &str) -> jsonschema::Validator {
    let (_held, dead) = dead_port();
    project
        .run(&format!(
            "schema --port {dead} {flags} --out scenarios/.dale/schema.json"
        ))
        .exits(0);
    jsonschema::validator_for(
        &serde_json::from_str(&project.read("scenarios/.dale/schema.json")).unwrap(),
    )
    .unwrap()
}

fn samples(project: &Project, folder: &str, is_wanted: fn(&str) -> bool) -> Vec<Value> {
    let files = project
        .files(folder)
        .into_iter()
        .filter(|file| file.is_file() && is_wanted(file.to_str().unwrap()));
    files
        .map(|file| serde_json::from_str(&project.read(file)).unwrap())
        .collect()
}

#[test]
fn the_schema_and_validate_agree_on_what_is_a_scenario() {
    let project = with_configurations();
    let (general, particular) = (
        validator(&project, ""),
        validator(&project, "--config configs"),
    );
    for sample in samples(&project, "scenarios", |name| {
        name.ends_with(".scenario.json")
    }) {
        assert!(
            general.is_valid(&sample) && particular.is_valid(&sample),
            "{sample}"
        );
    }
    let power = |check: Value| {
        [json!({"property": "Battery.Power"}), check]
            .iter()
            .flat_map(|part| part.as_object().unwrap().clone())
            .collect::<Value>()
    };
    let step = |step: Value| json!({"steps": [step]});
    for (body, is_valid) in [
        (
            json!({"title": null, "steps": null, "$schema": "x", "watch": ["Battery.Battery.Limits.dischargeKw"]}),
            true,
        ),
        (
            step(json!({"set": "Shaver.TariffKey", "value": null, "label": null, "advance": null})),
            true,
        ),
        (
            step(json!({"expect": power(json!({"equals": null}))})),
            true,
        ),
        (
            step(
                json!({"expect": power(json!({"equals": {"path": "Shaver.Request"}, "tolerance": 0}))}),
            ),
            true,
        ),
        (
            step(json!({"expect": power(json!({"above": 1, "tolerance": null}))})),
            true,
        ),
        (json!({"version": 2}), false),
        (json!({"topology": " "}), false),
        (json!({"Title": "x"}), false),
        (json!({"judge": ["text"]}), false),
        (json!({"watch": ["Battery"]}), false),
        (json!({"setup": [{"advance": {"seconds": 1}}]}), false),
        (step(json!({})), false),
        (step(json!({"set": "Shaver.Enabled"})), false),
        (step(json!({"advance": {"seconds": 0}})), false),
        (
            step(json!({"advance": {"seconds": 1}, "value": null})),
            false,
        ),
        (
            step(json!({"advance": {"seconds": 1}, "settle": {}})),
            false,
        ),
        (step(json!({"settle": {"until": []}})), false),
        (step(json!({"expect": power(json!({}))})), false),
        (
            step(json!({"expect": power(json!({"above": 1, "below": 2}))})),
            false,
        ),
        (
            step(json!({"expect": power(json!({"above": 1, "tolerance": 1}))})),
            false,
        ),
        (step(json!({"expect": power(json!({"oneOf": []}))})), false),
        (
            step(json!({"expect": power(json!({"above": 1})), "timeoutSeconds": 1})),
            false,
        ),
        (
            step(json!({"waitUntil": power(json!({"above": {"path": "Shaver.Request"}}))})),
            false,
        ),
    ] {
        project.scenario(
            "t",
            [json!({"topology": "site"}), body.clone()]
                .iter()
                .flat_map(|part| part.as_object().unwrap().clone())
                .collect(),
        );
        let file: Value = serde_json::from_str(&project.read("scenarios/t.scenario.json")).unwrap();
        let verdicts = [
            general.is_valid(&file),
            particular.is_valid(&file),
            project.run("validate --config configs").code == 0,
        ];
        assert_eq!(verdicts, [is_valid; 3], "{body}");
    }
    let typo = json!({"version": 1, "id": "t", "topology": "site", "watch": ["Battery.Powr"]});
    assert!(general.is_valid(&typo) && !particular.is_valid(&typo));
}

#[test]
fn the_other_two_schemas_take_the_samples_and_refuse_slips() {
    let project = Project::of_samples();
    let (topology, plc) = (
        validator(&project, "--topology"),
        validator(&project, "--plc"),
    );
    let refuses = |schema: &jsonschema::Validator, sample: &Value, pointer: &str, value: Value| {
        let mut slip = sample.clone();
        *slip.pointer_mut(pointer).unwrap() = value;
        assert!(
            schema.is_valid(sample) && !schema.is_valid(&slip),
            "{pointer}"
        );
    };
    for sample in samples(&project, "topologies", |_| true) {
        refuses(
            &topology,
            &sample,
            "/logicBlockInstances/0/name",
            json!("a.b"),
        );
        refuses(&topology, &sample, "/id", json!("Schema"));
    }
    for sample in samples(&project, "scenarios", |name| {
        !name.ends_with(".scenario.json")
    }) {
        refuses(&plc, &sample, "/identity/version", json!("1"));
        refuses(&plc, &sample, "/sequence/0/path", Value::Null);
        refuses(
            &plc,
            &sample,
            "/expected_outcomes/0/comparison",
            json!("within_tolerance"),
        );
    }
}

#[test]
fn a_scaffold_has_every_step_and_no_text_can_break_it() {
    let project = Project::of_samples();
    project.edit(
        "scenarios/battery-reserve.scenario.json",
        "It runs down",
        "*/ a\\nb\\u2028c\\u0085d \\\" \\\\",
    );
    project.edit(
        "scenarios/battery-reserve.scenario.json",
        "\"watch\"",
        "\"judge\": [{\"text\": \"two\\r\\nlines\", \"spec\": \"S-1\"}], \"watch\"",
    );
    insta::assert_snapshot!(
        project
            .run("scaffold battery-reserve -O - --namespace Plant.Tests")
            .exits(0)
            .out
    );
    project.scenario("2nd_try.v2", json!({}));
    project.run("scaffold 2nd_try.v2").exits(0);
    assert!(
        project
            .read("_2ndTryV2ScenarioTest.cs")
            .contains("class _2ndTryV2Scenario")
    );
    project.run("scaffold 2nd_try.v2").exits(2).says("--force");
    project.run("scaffold 2nd_try.v2 --force").exits(0);
    project
        .run("scaffold warm-up --namespace 'a; class'")
        .exits(2)
        .says("not a C# namespace");
}

#[test]
fn over_ssh_open_prints_the_link_and_the_tunnel() {
    let (project, (_held, port)) = (Project::of_samples(), dead_port());
    let mut command = project.command(&format!("open warm-up --port {port}"));
    let done = Done::of(
        command
            .env("SSH_CONNECTION", "192.0.2.1 50000 192.0.2.2 2222")
            .spawn()
            .unwrap(),
    )
    .exits(0);
    done.says(&format!("http://localhost:{port}/#/scenario/warm-up"))
        .says(&format!("ssh -L {port}:localhost:{port} -p 2222"))
        .says("@192.0.2.2");
}

#[test]
fn fmt_rewrites_only_valid_plc_files_and_keeps_a_copy() {
    let (project, name) = (Project::of_samples(), "scenarios/VLV-201-OPEN-001.json");
    let tidy = project.read(name);
    let mut file: Value = serde_json::from_str(&tidy).unwrap();
    let device = file
        .as_object_mut()
        .unwrap()
        .shift_remove("device")
        .unwrap();
    file["device"] = device;
    project.write(name, file.to_string());
    project.edit(
        "scenarios/PMP-101-STOP-002.json",
        "\"action\": \"read\"",
        "\"action\":\"reed\"",
    );
    project.run("fmt VLV-201-OPEN-001 --check").exits(1);
    project.run("fmt").exits(1).says("1 rewritten, 1 invalid");
    assert_eq!(
        (project.read(name), project.read(format!("{name}.bak"))),
        (tidy, file.to_string())
    );
    assert!(
        project
            .read("scenarios/PMP-101-STOP-002.json")
            .contains("\"action\":\"reed\"")
    );
}

#[test]
fn the_gateway_project_has_the_layout_that_ignition_imports() {
    let project = Project::empty();
    project.run("gateway-project -o out/stepdeck.zip").exits(0);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(project.root.join("out/stepdeck.zip")).unwrap())
            .unwrap();
    assert_eq!(zip.len(), 13);
    let mut read = |name: &str| std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&read("project.json")).unwrap()["enabled"],
        true
    );
    for (name, verb) in [
        ("health", "doGet"),
        ("tagRead", "doGet"),
        ("tagWrite", "doPost"),
        ("tagBrowse", "doGet"),
    ] {
        let mut file = |file: &str| {
            read(&format!(
                "com.inductiveautomation.webdev/resources/{name}/{file}"
            ))
        };
        assert!(
            file(&format!("{verb}.py")).starts_with(&format!("def {verb}(request, session):\n"))
        );
        assert!(file("resource.json").contains(&format!("{verb}.py")));
        assert_eq!(
            serde_json::from_str::<Value>(&file("config.json")).unwrap()[verb]["require-auth"],
            true
        );
    }
}

#[test]
fn completions_name_the_verbs() {
    Project::empty()
        .run("completions bash")
        .exits(0)
        .says("gateway-project");
}
