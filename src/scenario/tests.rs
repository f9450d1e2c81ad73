use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use super::*;
use crate::model::Graph;
use crate::testing::{Lab, dale, parse};

static SITE: LazyLock<Arc<Graph>> =
    LazyLock::new(|| Lab::new().run_dale(json!({"topology": "site"})).graph);

fn lines(scenario: &Scenario, found: &[Diagnostic]) -> Vec<String> {
    found
        .iter()
        .map(|found| found.line(&scenario.source))
        .collect()
}

fn errors(text: &str) -> Vec<String> {
    let scenario = parse(text);
    lines(&scenario, scenario.findings.errors())
}

/// The errors and the warnings that steps get on the demo site.
fn against_site(steps: Value) -> (String, String) {
    let scenario = parse(&dale(json!({"steps": steps})));
    let findings = Plan::resolve(&scenario, &SITE).1;
    (
        lines(&scenario, findings.errors()).join("\n"),
        lines(&scenario, findings.warnings()).join("\n"),
    )
}

#[test]
fn a_broken_file_shows_all_its_errors_at_once_each_with_a_place_and_a_fix() {
    let text = r#"{
  "version": 1,
  "id": "t",
  "titel": "Größe",
  "topology": "default",
  "steps": [
    { "advance": { "seconds": 0 } },
    { "expect": { "property": "A.B", "above": 1, "below": 2 } },
    { "set": "Lonely", "value": 1 },
  ]
}"#;
    let scenario = parse(text);
    let rendered: Vec<String> = scenario
        .findings
        .iter()
        .map(|found| found.render(&scenario.source, 100))
        .collect();
    insta::assert_snapshot!(rendered.join("\n"));
}

#[test]
fn slips_in_the_json_are_named() {
    let clean = dale(json!({"title": "x", "steps": [{"advance": {"seconds": 1.5}}]}));
    for (old, new, cause) in [
        ("1.5", "1,5", "decimal comma"),
        ("\"x\"", "“x”", "curly quote"),
        ("\"x\"", "'x'", "single quotes"),
        ("\"x\",", "\"x\"", "comma or a colon is missing"),
        ("\"x\",", "\"x\", // why", "no comments"),
        ("\"x\",", "\"x\", \"title\": \"y\",", "repeated"),
        (": 1.5", ":\u{a0}1.5", "not a plain space"),
        ("1.5", "\"1.5\"", "number"),
        ("1.5", "4294968", "4,294,967"),
    ] {
        let found = errors(&clean.replace(old, new));
        assert!(
            found.iter().any(|error| error.contains(cause)),
            "{new}: {found:?}"
        );
    }
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let text = dale(
        json!({"title": "Küche 温度", "steps": [{"advance": {"seconds": 1}}, {"set": "A.B", "value": "é"}]}),
    );
    let reading = |bytes: &[u8]| {
        let scenario = Scenario::parse(Source::decode("t.scenario.json", bytes));
        let steps: Vec<_> = scenario
            .steps
            .iter()
            .map(|step| (step.canonical_summary(), scenario.location(step)))
            .collect();
        (scenario.is_broken(), scenario.title.clone(), steps)
    };
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(order)
            .collect::<Vec<u8>>()
    };
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace("  ", "\t"),
    ];
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        assert_eq!(reading(&bytes), reading(text.as_bytes()));
    }
    assert!(!reading(text.as_bytes()).0);
}

#[test]
fn text_in_another_encoding_is_refused_at_its_line() {
    let latin1 = encoding_rs::WINDOWS_1252
        .encode(&dale(json!({"title": "Küche"})))
        .0
        .into_owned();
    let scenario = Scenario::parse(Source::decode("t.scenario.json", &latin1));
    assert_eq!(
        lines(&scenario, scenario.findings.errors()),
        ["t.scenario.json:5:14: the file is not UTF-8 text; save it as UTF-8"]
    );
}

#[test]
fn size_and_nesting_have_limits() {
    let nested = |levels: usize| {
        dale(json!({"steps": [{"set": "A.B", "value": "@"}]}))
            .replace("\"@\"", &("[".repeat(levels) + &"]".repeat(levels)))
    };
    assert_eq!(errors(&nested(61)), [""; 0]);
    assert!(errors(&nested(62))[0].contains("limit of 64"));
    assert!(errors(&nested(100_000))[0].contains("limit of 64"));
    assert!(errors(&" ".repeat(MAX_FILE_BYTES + 1))[0].contains("limit of 8 MiB"));
}

#[test]
fn the_graph_decides_what_a_path_means() {
    let expect = |path: &str| json!([{"expect": {"property": path, "above": 0}}]);
    for path in [
        "Battery.Power",
        "Battery.Thermal.CellTemperature",
        "Battery.Limits.DischargeKw",
        "Battery.Battery.Limits.dischargeKw",
    ] {
        assert_eq!(against_site(expect(path)).0, "", "{path}");
    }
    for (steps, cause) in [
        (
            expect("battery.Power"),
            "did you mean 'Battery'? Letter case matters",
        ),
        (
            expect("Battery.Thermal.Power"),
            "'Battery.Thermal' has no member 'Power'",
        ),
        (expect("Battery.Limits"), "a struct"),
        (expect("Battery.State"), "not a number"),
        (expect("Shaver.Alarm"), "that is a contract"),
        (
            json!([{"set": "Battery.Power", "value": 1}]),
            "cannot be set",
        ),
        (
            json!([{"serviceProviderSet": {"logicBlock": "Shaver", "contract": "Alarm"}, "value": true}]),
            "not an input",
        ),
        (
            json!([{"expect": {"property": "Battery.Power", "oneOf": [1, null]}}]),
            "not of the kind",
        ),
    ] {
        assert!(
            against_site(steps.clone()).0.contains(cause),
            "{steps}: {:?}",
            against_site(steps.clone())
        );
    }
}

#[test]
fn what_the_host_accepts_and_is_surely_a_mistake_is_warned_of() {
    let equals =
        |path: &str, value: Value| json!([{"expect": {"property": path, "equals": value}}]);
    let drive =
        json!({"serviceProviderSet": {"logicBlock": "Shaver", "contract": "SiteLoad"}, "value": 1});
    for (steps, cause) in [
        (
            json!([{"set": "Shaver.GridLimit", "value": "50"}]),
            "drop the quotes",
        ),
        (
            json!([{"set": "Shaver.GridLimit", "value": 500}]),
            "outside the range",
        ),
        (
            json!([{"set": "Shaver.GridLimit", "value": null}]),
            "cannot be null",
        ),
        (
            json!([{"set": "Battery.Limits", "value": {"dischargeKw": 1}}]),
            "needs the field 'reservePercent'",
        ),
        (
            json!([{"set": "Battery.Limits.DischargeKw", "value": 1}]),
            "ignores the field path",
        ),
        (equals("Battery.State", "empty".into()), "wrong case"),
        (
            equals("Battery.TimeToEmpty", "PT1M5S".into()),
            "write \"00:01:05\"",
        ),
        (equals("Cooling.Running", 1.into()), "can never pass"),
        (
            equals("Battery.Power", json!({"path": "Battery.Limits"})),
            "is a struct",
        ),
        (
            json!([drive, {"expect": {"property": "Shaver.GridPower", "equals": 1}}]),
            "straight after a drive",
        ),
        (json!([{"settle": {}}]), "nothing to watch"),
    ] {
        let (errors, warnings) = against_site(steps.clone());
        assert!(
            errors.is_empty() && warnings.contains(cause),
            "{steps}: {errors} {warnings}"
        );
    }
}

#[test]
fn a_topology_names_only_blocks_that_it_declares() {
    let text = include_str!("../../topologies/site.topology.json").replace(
        "\"sourceLogicBlockName\": \"Shaver\"",
        "\"sourceLogicBlockName\": \"Shavr\"",
    );
    let topology = Topology::parse(Source::decode("site.topology.json", text.as_bytes()));
    let found: Vec<String> = topology
        .findings
        .iter()
        .map(|found| found.line(&topology.source))
        .collect();
    assert_eq!(
        found,
        ["site.topology.json:10:31: no block named 'Shavr' is declared; did you mean 'Shaver'?"]
    );
}

#[test]
fn a_plc_sequence_runs_in_the_order_of_its_numbers() {
    let text = include_str!("../../scenarios/VLV-201-OPEN-001.json");
    let plc =
        |text: &str| Scenario::parse(Source::decode("VLV-201-OPEN-001.json", text.as_bytes()));
    let sequence = plc(&text.replace("\"step\": 1", "\"step\": 9"))
        .steps
        .into_iter()
        .filter(|step| step.section == Section::Steps);
    assert_eq!(
        sequence
            .map(|step| (step.number, step.kind))
            .collect::<Vec<_>>(),
        [(2, "assert"), (3, "wait"), (9, "write")]
    );
    assert!(
        plc(&text.replace("\"step\": 1", "\"step\": 2"))
            .findings
            .errors()[0]
            .mistake
            .problem
            .contains("repeated")
    );
    let changed = plc(&text.replace("1700", "1800"));
    assert_eq!(
        lint::version_against(&plc(text), &changed).warnings().len(),
        1
    );
    assert_eq!(
        lint::version_against(&plc(&text.replace("1.0.0", "0.9.0")), &changed)
            .warnings()
            .len(),
        0
    );
}
