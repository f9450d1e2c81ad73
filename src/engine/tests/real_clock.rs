//! The steps that take time, on a real clock.

use serde_json::json;

use super::{FakeTarget, play};
use crate::record::Status;

#[test]
fn an_advance_records_what_arrives_and_asks_for_no_move() {
    let played = play(
        FakeTarget::real().filling_to(1),
        json!([{"advance": {"seconds": 0.01}}]),
    );

    let level = played.run.graph.find("Tank.Level").unwrap();
    let timeline = &played.run.timeline;
    assert_eq!(timeline.value(&level, timeline.last()), Some(json!(1)));
    assert_eq!(played.requests, ["confirm"]);
}

#[test]
fn a_wait_passes_on_any_event_however_brief() {
    let target = FakeTarget::real()
        .at(1, "Tank.Level", 9)
        .at(1, "Tank.Level", 0);

    let played = play(
        target,
        json!([{"waitUntil": {"property": "Tank.Level", "above": 3}}]),
    );

    assert_eq!(played.run.status(), Status::Succeeded);
    assert_eq!(played.outcome(0).seen[0].value, 9);
}

#[test]
fn a_wait_fails_when_its_budget_is_spent() {
    let wait = json!({"waitUntil": {"property": "Tank.Level", "above": 3}, "timeoutSeconds": 0.01});

    let said = play(FakeTarget::real(), json!([wait])).said(0);

    assert!(said.starts_with("failed: timed out after "), "{said}");
}

#[test]
fn a_settle_needs_three_quiet_polls_in_a_row() {
    let played = play(
        FakeTarget::real().filling_to(1),
        json!([{"settle": {"until": ["Tank.Level"]}}]),
    );

    // The baseline, the poll that finds the change, and three quiet ones.
    let reads = played
        .requests
        .iter()
        .filter(|request| *request == "read Tank.Level");
    assert_eq!(reads.count(), 5);
    assert_eq!(played.run.status(), Status::Succeeded);
}

#[test]
fn a_settle_fails_if_its_budget_is_spent_before_three_polls() {
    let steps = json!([{"settle": {"maxSeconds": 0.05, "until": ["Tank.Level"]}}]);

    assert_eq!(
        play(FakeTarget::real(), steps).said(0),
        "failed: 0.05 s is too short for three quiet polls"
    );
}
