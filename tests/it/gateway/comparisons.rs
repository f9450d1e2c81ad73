//! How the value of a tag is compared with what a scenario expects.

use serde_json::{Value, json};

use super::{TAG, holding};
use crate::plc::{FILE, PlcScenario, outcome, run};
use crate::support::Done;

/// Runs one outcome against a tag that holds `actual`.
fn compare(actual: Value, comparison: &str, expected: Value) -> Done {
    let scenario = PlcScenario::new().expects(TAG, comparison, expected);
    let gateway = holding(actual);

    run(&scenario.project(), gateway.port, "")
}

#[test]
fn no_check_between_kinds_passes() {
    for (actual, expected, why) in [
        (json!(true), json!(0), "a boolean is not a number"),
        (json!(1), json!(false), "a boolean is not a number"),
        (json!(1), json!("1"), "a text is not a number"),
        (json!("1"), json!(1), "a text is not a number"),
        (json!(null), json!(0), "a null is not a number"),
        (json!(null), json!("on"), "a null is not a text"),
        (json!("true"), json!(true), "a boolean is not a text"),
        (json!([1]), json!(1), "a list is not a number"),
        (json!([1]), json!(["1"]), "a text is not a number"),
    ] {
        for comparison in ["equals", "not_equals"] {
            compare(actual.clone(), comparison, expected.clone())
                .exits(1)
                .says(why);
        }
    }
}

#[test]
fn an_expected_null_asks_whether_there_is_a_value() {
    compare(json!(0), "not_equals", json!(null)).exits(0);
    compare(json!(0), "equals", json!(null)).exits(1);
    compare(json!(null), "equals", json!(null)).exits(0);
    compare(json!(null), "not_equals", json!(null)).exits(1);
}

#[test]
fn a_date_time_reads_back_in_any_spelling() {
    let noon = "2026-03-14T12:00:00+01:00";
    let project = PlcScenario::new()
        .initial_state(json!([{"path": TAG, "value": noon}]))
        .project();

    for actual in [json!(1_773_486_000_000_i64), json!("2026-03-14T11:00:00Z")] {
        let gateway = holding(actual.clone());
        run(&project, gateway.port, "").exits(0);

        compare(actual.clone(), "not_equals", json!(noon)).exits(1);
        compare(actual, "equals", json!("2026-03-14T12:00:00Z")).exits(1);
    }
}

#[test]
fn a_null_tolerance_is_exact_and_a_related_device_needs_no_role() {
    let mut check = outcome(TAG, "within_tolerance", 60);
    check["tolerance"] = Value::Null;
    let project = PlcScenario::new().outcome(check).project();

    let related = r#""related_devices": [{"type": "Valve", "udt_path": "y"}], "udt_path""#;
    project.edit(FILE, r#""udt_path""#, related);

    for (actual, exit) in [(60.0, 0), (60.01, 1)] {
        let gateway = holding(actual);
        run(&project, gateway.port, "").exits(exit);
    }

    let schema = project.run("schema --plc").json();
    assert!(jsonschema::is_valid(&schema, &project.read_json(FILE)));
}
