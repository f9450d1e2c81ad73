//! Which changes to the files keep a run from speaking for them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{SMOOTH, passing, scenario};
use crate::record::testing::RunBuilder;
use crate::review::edits::edits_since;
use crate::review::{Current, Edit, topology_digest};
use crate::scenario::Source;
use crate::testing::{dale, parse};

/// What is found when a file that had the keys `then` has `key` set to `value` now.
fn edits(then: Value, key: &str, value: Value) -> Vec<Edit> {
    let mut now = then.clone();
    now[key] = value;
    let current = Current {
        scenario: Some(Arc::new(parse(&dale(now)))),
        ..Current::default()
    };
    edits_since(&RunBuilder::new(then).build(), &current)
}

fn topology(text: &str) -> Source {
    Source::decode("default.topology.json", text.as_bytes())
}

#[test]
fn a_title_and_the_order_of_items_are_no_edits() {
    let then = || scenario(&["One", "Two"]);

    assert_eq!(edits(then(), "title", json!("Filling")), []);
    assert_eq!(
        edits(then(), "judge", json!([{"text": "Two"}, {"text": "One"}])),
        []
    );
}

#[test]
fn each_part_that_bears_on_the_result_is_an_edit() {
    for (key, value, edit) in [
        ("steps", json!([{"advance": {"seconds": 3}}]), Edit::Steps),
        ("judge", json!([]), Edit::Items),
        ("topology", json!("other"), Edit::Topology),
        ("version", json!(2), Edit::Broken),
    ] {
        assert_eq!(edits(scenario(&[SMOOTH]), key, value), [edit]);
    }
}

#[test]
fn the_watch_list_matters_only_if_a_settle_waits_for_it() {
    let settling = json!({"watch": ["Tank.Level"], "steps": [{"settle": {}}]});

    assert_eq!(edits(scenario(&[]), "watch", json!(["Tank.Mode"])), []);
    assert_eq!(
        edits(settling, "watch", json!(["Tank.Mode"])),
        [Edit::Steps]
    );
}

#[test]
fn a_changed_file_may_differ_in_a_secret_that_the_record_hides() {
    let recorded = json!({"steps": [{"set": "Tank.Pin", "value": "***"}]});

    let found = edits(
        recorded,
        "steps",
        json!([{"set": "Tank.Pin", "value": 4711}]),
    );

    assert_eq!(found, [Edit::MaybeSecret]);
}

#[test]
fn a_topology_is_compared_by_what_it_says() {
    let then = topology(r#"{"id": "default", "size": 1}"#);
    let run = passing(&[])
        .header(|header| {
            header.topology_hash = Some(then.hash.clone());
            header.topology_digest = topology_digest(&then);
        })
        .build();
    let edits_to = |text: &str| {
        let current = Current {
            topology: Some(Arc::new(topology(text))),
            ..Current::default()
        };
        edits_since(&run, &current)
    };

    assert_eq!(edits_to("{\r\n\"size\": 1, \"id\": \"default\"}"), []);
    assert_eq!(
        edits_to(r#"{"id": "default", "size": 2}"#),
        [Edit::Topology]
    );
}
