//! The handlers that we ship, run by Jython against a stand-in `system` module.

use std::process::Command;

use serde_json::json;

use crate::plc::{PlcScenario, gateway_url, run};
use crate::support::{REPOSITORY, Server};

/// The stand-in's tags are listed in tests/jython/gateway.py.
fn tag(name: &str) -> String {
    format!("[default]Süd (2)/温度/{name}")
}

/// This is one test and not four, since Jython takes seconds to start.
#[test]
#[ignore = "needs jython, which .ci/run installs"]
fn stepdeck_runs_against_the_shipped_handlers() {
    let mut jython = Command::new("jython");
    jython
        .args(["-B", "tests/jython/gateway.py", "ignition"])
        .current_dir(REPOSITORY);
    let gateway = Server::start(&mut jython);

    each_type_of_value_goes_there_and_back(&gateway);
    a_failed_write_names_its_cause(&gateway);
    a_failed_read_names_its_cause(&gateway);
    browsing_finds_the_tag_that_was_meant(&gateway);
}

fn each_type_of_value_goes_there_and_back(gateway: &Server) {
    // A double cannot tell this number from the next.
    let two_to_the_53 = 9_007_199_254_740_992_i64;

    let project = PlcScenario::new()
        .initial_state(json!([
            {"path": tag("Speed"), "value": 60.1},
            {"path": tag("on"), "value": true},
            {"path": tag("Due"), "value": "2026-03-14T11:30:00+01:00"},
            {"path": tag("Name"), "value": "2026-03-14T11:30:00+01:00"},
        ]))
        .writes(&tag("Count"), two_to_the_53 + 1)
        .writes(&tag("Name"), "Küche")
        .expects(&tag("Speed"), "equals", 60.1)
        .expects(&tag("Count"), "greater_than", two_to_the_53)
        .expects(&tag("Name"), "equals", "Küche")
        .expects(&tag("Samples"), "equals", json!([1, 2, 3]))
        .expects(&tag("Since"), "equals", "1970-01-01T00:00:01Z")
        .project();

    let result = run(&project, gateway.port, "-o json").exits(0).json();
    assert_eq!(
        result["outcomes"][0]["actual"],
        json!(60.099_998_474_121_094)
    );
    assert_eq!(result["demo"], false);
}

fn a_failed_write_names_its_cause(gateway: &Server) {
    for (name, value, cause) in [
        ("Samples", json!(1), "Bad_ReadOnly"),
        ("Speed", json!("fast"), "Error_TypeConversion"),
        ("Nothing", json!(1), "Bad_NotFound"),
        ("Throws", json!(1), "IllegalStateException"),
    ] {
        let project = PlcScenario::new().writes(&tag(name), value).project();
        run(&project, gateway.port, "").exits(3).says(cause);
    }
}

fn a_failed_read_names_its_cause(gateway: &Server) {
    for (name, cause) in [
        ("Stale", "Bad_Stale"),
        ("NaN", "JSON cannot hold"),
        ("Throws", "IllegalStateException"),
    ] {
        let scenario = PlcScenario::new().expects(&tag(name), "not_equals", 5);
        run(&scenario.project(), gateway.port, "")
            .exits(3)
            .says(cause);
    }
}

fn browsing_finds_the_tag_that_was_meant(gateway: &Server) {
    let project = PlcScenario::new()
        .expects(&tag("Sped"), "equals", 1)
        .project();

    project
        .run(&format!("validate --gateway {}", gateway_url(gateway.port)))
        .exits(1)
        .says(&format!("did you mean '{}'?", tag("Speed")));
}
