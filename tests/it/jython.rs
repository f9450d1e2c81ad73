//! The handlers that we ship, run by Jython against a stand-in `system` module.

use std::process::Command;

use serde_json::json;

use crate::gateway::{outcome, project, run, write};
use crate::support::{REPOSITORY, Server};

#[test]
#[ignore = "needs jython, which .ci/run installs"]
fn stepdeck_runs_against_the_shipped_handlers() {
    let gateway = Server::start(
        Command::new("jython")
            .args(["-B", "tests/jython/gateway.py", "ignition"])
            .current_dir(REPOSITORY),
    );
    let tag = |name: &str| format!("[default]Süd (2)/温度/{name}");
    let initial = json!([
        {"path": tag("Speed"), "value": 60.1},
        {"path": tag("on"), "value": true},
        {"path": tag("Due"), "value": "2026-03-14T11:30:00+01:00"},
        {"path": tag("Name"), "value": "2026-03-14T11:30:00+01:00"},
    ]);
    let sequence = json!([
        write(1, &tag("Count"), json!(9_007_199_254_740_993_i64)),
        write(2, &tag("Name"), json!("Küche"))
    ]);
    let outcomes = json!([
        outcome(&tag("Speed"), "equals", json!(60.1)),
        outcome(
            &tag("Count"),
            "greater_than",
            json!(9_007_199_254_740_992_i64)
        ),
        outcome(&tag("Name"), "equals", json!("Küche")),
        outcome(&tag("Samples"), "equals", json!([1, 2, 3])),
        outcome(&tag("Since"), "equals", json!("1970-01-01T00:00:01Z")),
    ]);
    let result = run(
        &project(initial, sequence, outcomes),
        gateway.port,
        "-o json",
    )
    .exits(0)
    .json();
    assert_eq!(
        (&result["outcomes"][0]["actual"], &result["demo"]),
        (&json!(60.099_998_474_121_094), &json!(false))
    );

    for (name, value, cause) in [
        ("Samples", json!(1), "Bad_ReadOnly"),
        ("Speed", json!("fast"), "Error_TypeConversion"),
        ("Nothing", json!(1), "Bad_NotFound"),
        ("Throws", json!(1), "IllegalStateException"),
    ] {
        run(
            &project(json!([]), json!([write(1, &tag(name), value)]), json!([])),
            gateway.port,
            "",
        )
        .exits(3)
        .says(cause);
    }
    for (name, cause) in [
        ("Stale", "Bad_Stale"),
        ("NaN", "JSON cannot hold"),
        ("Throws", "IllegalStateException"),
    ] {
        run(
            &project(
                json!([]),
                json!([]),
                json!([outcome(&tag(name), "not_equals", json!(5))]),
            ),
            gateway.port,
            "",
        )
        .exits(3)
        .says(cause);
    }
    let typo = project(
        json!([]),
        json!([]),
        json!([outcome(&tag("Sped"), "equals", json!(1))]),
    );
    let line = format!(
        "validate --gateway http://127.0.0.1:{}/system/webdev/p",
        gateway.port
    );
    typo.run(&line)
        .exits(1)
        .says(&format!("did you mean '{}'?", tag("Speed")));
}
