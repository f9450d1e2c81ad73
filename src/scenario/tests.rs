//! What an author is told about a file: first of its text alone, then against the demo site.

use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use super::*;
use crate::model::Graph;
use crate::testing::{Lab, dale, parse};

const VALVE: &str = include_str!("../../scenarios/VLV-201-OPEN-001.json");

static SITE: LazyLock<Arc<Graph>> =
    LazyLock::new(|| Lab::new().run_dale(json!({"topology": "site"})).graph);

fn lines(source: &Source, diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics.iter().map(|found| found.line(source)).collect()
}

fn parse_bytes(bytes: &[u8]) -> Scenario {
    Scenario::parse(Source::decode("t.scenario.json", bytes))
}

fn parse_valve(text: &str) -> Scenario {
    Scenario::parse(Source::decode("VLV-201-OPEN-001.json", text.as_bytes()))
}

/// The errors of a Dale file by itself.
fn errors(text: &str) -> Vec<String> {
    let scenario = parse(text);
    lines(&scenario.source, scenario.findings.errors())
}

/// What is said of some steps on the demo site, a line for each diagnostic.
#[derive(Debug)]
struct Said {
    errors: String,
    warnings: String,
}

fn on_site(steps: &[Value]) -> Said {
    let scenario = parse(&dale(json!({"steps": steps})));
    let (_, findings) = Plan::resolve(&scenario, &SITE);
    Said {
        errors: lines(&scenario.source, findings.errors()).join("\n"),
        warnings: lines(&scenario.source, findings.warnings()).join("\n"),
    }
}

#[track_caller]
fn assert_refused(step: Value, cause: &str) {
    let said = on_site(&[step]);
    assert!(said.errors.contains(cause), "{said:?}");
}

#[track_caller]
fn assert_warned(steps: &[Value], cause: &str) {
    let said = on_site(steps);
    assert!(
        said.errors.is_empty() && said.warnings.contains(cause),
        "{said:?}"
    );
}

fn set(path: &str, value: impl Into<Value>) -> Value {
    json!({"set": path, "value": value.into()})
}

fn drive(block: &str, contract: &str, value: impl Into<Value>) -> Value {
    let target = json!({"logicBlock": block, "contract": contract});
    json!({"serviceProviderSet": target, "value": value.into()})
}

fn expect_equal(path: &str, value: impl Into<Value>) -> Value {
    json!({"expect": {"property": path, "equals": value.into()}})
}

fn expect_positive(path: &str) -> Value {
    json!({"expect": {"property": path, "above": 0}})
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

    for (right, wrong, cause) in [
        ("1.5", "1,5", "decimal comma"),
        (r#""x""#, "“x”", "curly quote"),
        (r#""x""#, "'x'", "single quotes"),
        (r#""x","#, r#""x""#, "comma or a colon is missing"),
        (r#""x","#, r#""x", // why"#, "no comments"),
        (r#""x","#, r#""x", "title": "y","#, "repeated"),
        (": 1.5", ":\u{a0}1.5", "not a plain space"),
        ("1.5", r#""1.5""#, "number"),
        ("1.5", "4294968", "4,294,967"),
    ] {
        let found = errors(&clean.replace(right, wrong));
        assert!(
            found.iter().any(|error| error.contains(cause)),
            "{wrong}: {found:?}"
        );
    }
}

#[test]
fn a_mistyped_key_is_not_also_reported_as_missing() {
    let found = errors(&dale(json!({"steps": [{"advance": {"secnods": 1}}]})));

    assert_eq!(found.len(), 1, "{found:?}");
    assert!(found[0].ends_with("'advance' has no key 'secnods'; did you mean 'seconds'?"));
}

#[test]
fn content_outranks_the_name_in_choosing_a_dialect() {
    assert_eq!(parse("{}").dialect, Dialect::DALE);
    assert_eq!(parse_valve("{}").dialect, Dialect::PLC);

    // This is a PLC scenario under a Dale file's name.
    assert_eq!(parse(VALVE).dialect, Dialect::PLC);
}

/// All that must not depend on how a file is encoded.
#[derive(Debug, PartialEq)]
struct Meaning {
    is_broken: bool,
    title: Option<String>,
    summaries: Vec<String>,
    locations: Vec<String>,
}

fn meaning(bytes: impl AsRef<[u8]>) -> Meaning {
    let scenario = parse_bytes(bytes.as_ref());
    Meaning {
        is_broken: scenario.is_broken(),
        title: scenario.title.clone(),
        summaries: scenario.steps.iter().map(Step::canonical_summary).collect(),
        locations: scenario
            .steps
            .iter()
            .map(|step| scenario.location(step))
            .collect(),
    }
}

fn utf16(text: &str, byte_order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(byte_order).collect()
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let steps = json!([{"advance": {"seconds": 1}}, set("A.B", "é")]);
    let text = dale(json!({"title": "Küche 温度", "steps": steps}));
    let plain = meaning(&text);
    assert!(!plain.is_broken);

    assert_eq!(meaning(text.replace('\n', "\r\n")), plain);
    assert_eq!(meaning(text.replace('\n', "\r")), plain);
    assert_eq!(meaning(text.replace("  ", "\t")), plain);

    let marked = format!("\u{feff}{text}");
    assert_eq!(meaning(&marked), plain);
    assert_eq!(meaning(utf16(&marked, u16::to_le_bytes)), plain);
    assert_eq!(meaning(utf16(&marked, u16::to_be_bytes)), plain);
}

#[test]
fn text_in_another_encoding_is_refused_at_its_line() {
    let text = dale(json!({"title": "Küche"}));
    let (latin1, ..) = encoding_rs::WINDOWS_1252.encode(&text);

    let scenario = parse_bytes(&latin1);

    assert_eq!(
        lines(&scenario.source, scenario.findings.errors()),
        ["t.scenario.json:5:14: the file is not UTF-8 text; save it as UTF-8"]
    );
}

#[test]
fn nesting_has_a_limit() {
    // The file, its list of steps and the step are three levels around the value.
    let with_nested_value = |levels: usize| {
        let value = "[".repeat(levels) + &"]".repeat(levels);
        dale(json!({"steps": [set("A.B", "@")]})).replace(r#""@""#, &value)
    };

    assert_eq!(errors(&with_nested_value(61)), [""; 0]);
    assert!(errors(&with_nested_value(62))[0].contains("limit of 64"));
    assert!(errors(&with_nested_value(100_000))[0].contains("limit of 64"));
}

#[test]
fn size_has_a_limit() {
    let too_large = " ".repeat(MAX_FILE_BYTES + 1);

    assert!(errors(&too_large)[0].contains("limit of 8 MiB"));
}

#[test]
fn the_graph_decides_whether_a_segment_is_a_service_a_member_or_a_field() {
    for path in [
        "Battery.Power",
        "Battery.Thermal.CellTemperature",
        "Battery.Limits.DischargeKw",
        "Battery.Battery.Limits.dischargeKw",
    ] {
        assert_eq!(on_site(&[expect_positive(path)]).errors, "", "{path}");
    }
}

#[test]
fn a_path_that_names_no_member_is_refused() {
    assert_refused(
        expect_positive("battery.Power"),
        "did you mean 'Battery'? Letter case matters",
    );
    assert_refused(
        expect_positive("Battery.Thermal.Power"),
        "'Battery.Thermal' has no member 'Power'",
    );
    assert_refused(expect_positive("Shaver.Alarm"), "that is a contract");
}

#[test]
fn a_check_that_does_not_suit_its_member_is_refused() {
    assert_refused(expect_positive("Battery.Limits"), "a struct");
    assert_refused(expect_positive("Battery.State"), "not a number");

    let mixed = json!({"expect": {"property": "Battery.Power", "oneOf": [1, null]}});
    assert_refused(mixed, "not of the kind");
}

#[test]
fn a_write_to_what_the_block_computes_is_refused() {
    assert_refused(set("Battery.Power", 1), "cannot be set");
    assert_refused(drive("Shaver", "Alarm", true), "not an input");
}

#[test]
fn a_value_that_does_not_suit_its_member_is_warned_of() {
    assert_warned(&[set("Shaver.GridLimit", "50")], "drop the quotes");
    assert_warned(&[set("Shaver.GridLimit", 500)], "outside the range");
    assert_warned(&[set("Shaver.GridLimit", Value::Null)], "cannot be null");
}

#[test]
fn a_struct_that_is_not_written_whole_is_warned_of() {
    let partial = set("Battery.Limits", json!({"dischargeKw": 1}));
    assert_warned(&[partial], "needs the field 'reservePercent'");

    let one_field = set("Battery.Limits.DischargeKw", 1);
    assert_warned(&[one_field], "ignores the field path");
}

#[test]
fn a_check_that_can_never_pass_is_warned_of() {
    assert_warned(&[expect_equal("Battery.State", "empty")], "wrong case");
    assert_warned(&[expect_equal("Cooling.Running", 1)], "can never pass");

    let iso_duration = expect_equal("Battery.TimeToEmpty", "PT1M5S");
    assert_warned(&[iso_duration], "write \"00:01:05\"");

    let with_a_struct = expect_equal("Battery.Power", json!({"path": "Battery.Limits"}));
    assert_warned(&[with_a_struct], "is a struct");
}

#[test]
fn a_check_straight_after_a_drive_is_warned_of() {
    let steps = [
        drive("Shaver", "SiteLoad", 1),
        expect_equal("Shaver.GridPower", 1),
    ];

    assert_warned(&steps, "straight after a drive");
}

#[test]
fn a_settle_with_nothing_to_watch_is_warned_of() {
    assert_warned(&[json!({"settle": {}})], "nothing to watch");
}

#[test]
fn a_topology_names_only_blocks_that_it_declares() {
    let text = include_str!("../../topologies/site.topology.json").replace(
        r#""sourceLogicBlockName": "Shaver""#,
        r#""sourceLogicBlockName": "Shavr""#,
    );

    let topology = Topology::parse(Source::decode("site.topology.json", text.as_bytes()));

    let findings = topology.findings.iter();
    let found: Vec<String> = findings.map(|found| found.line(&topology.source)).collect();
    assert_eq!(
        found,
        ["site.topology.json:10:31: no block named 'Shavr' is declared; did you mean 'Shaver'?"]
    );
}

#[test]
fn a_plc_sequence_runs_in_the_order_of_its_numbers() {
    let scenario = parse_valve(&VALVE.replace(r#""step": 1"#, r#""step": 9"#));

    let sequence: Vec<_> = scenario
        .steps
        .iter()
        .filter(|step| step.section == Section::Steps)
        .map(|step| (step.number, step.kind))
        .collect();

    assert_eq!(sequence, [(2, "assert"), (3, "wait"), (9, "write")]);
}

#[test]
fn two_plc_steps_cannot_share_a_number() {
    let scenario = parse_valve(&VALVE.replace(r#""step": 1"#, r#""step": 2"#));

    assert!(
        scenario.findings.errors()[0]
            .mistake
            .problem
            .contains("repeated")
    );
}

#[test]
fn a_changed_plc_sequence_needs_a_higher_version() {
    let changed = parse_valve(&VALVE.replace("1700", "1800"));
    let same_version = parse_valve(VALVE);
    let lower_version = parse_valve(&VALVE.replace("1.0.0", "0.9.0"));

    assert_eq!(
        lint::version_against(&same_version, &changed)
            .warnings()
            .len(),
        1
    );
    assert_eq!(
        lint::version_against(&lower_version, &changed)
            .warnings()
            .len(),
        0
    );
}
