//! A host that refuses, does not answer, or is gone.

use serde_json::json;

use super::{FakeTarget, play};
use crate::record::{Status, StepStatus};
use crate::target::Fault;

fn refusing_writes(why: &str) -> FakeTarget {
    FakeTarget::stepped().failing("write", Fault::Refused(why.to_owned()))
}

fn lost_at(request: &str) -> FakeTarget {
    FakeTarget::stepped().failing(request, Fault::Lost("it is gone".to_owned()))
}

#[test]
fn a_null_for_a_member_that_has_none_fails_and_is_not_sent() {
    let played = play(
        FakeTarget::stepped(),
        json!([{"set": "Tank.Delay", "value": null}]),
    );

    assert_eq!(
        played.said(0),
        "failed: not sent: 'Delay' cannot be null; write an integer"
    );
    assert_eq!(played.requests, ["confirm"]);
}

#[test]
fn a_refused_write_fails_and_the_schema_explains_it() {
    let played = play(
        refusing_writes("500"),
        json!([{"set": "Tank.Delay", "value": 1.5}]),
    );

    assert_eq!(
        played.said(0),
        "failed: the host refused the value: 'Delay' takes an integer, not 1.5; drop the decimal \
         point"
    );
    assert_eq!(played.run.writes[0].accepted, Some(false));
}

#[test]
fn a_secret_is_struck_from_the_words_of_a_refusal() {
    let played = play(
        refusing_writes("4711 is taken"),
        json!([{"set": "Tank.Pin", "value": 4711}]),
    );

    assert_eq!(played.said(0), "failed: *** is taken");
    assert_eq!(played.run.writes[0].value, "***");
}

#[test]
fn a_write_that_the_block_did_not_confirm_is_marked() {
    let steps = json!([{"set": "Tank.Delay", "value": 2}]);

    let confirmed = play(FakeTarget::stepped(), steps.clone());
    assert!(!confirmed.outcome(0).unacknowledged);

    let unconfirmed = play(FakeTarget::stepped().never_acknowledging(), steps);
    assert!(unconfirmed.outcome(0).unacknowledged);
    assert_eq!(unconfirmed.said(0), "ok: warning: no answer");
}

#[test]
fn a_lost_host_leaves_the_run_incomplete_and_is_asked_nothing_more() {
    let steps = json!([{"set": "Tank.Delay", "value": 2}, {"advance": {"seconds": 1}}]);

    let played = play(lost_at("write"), steps);

    assert_eq!(played.run.status(), Status::Canceled);
    assert_eq!(played.run.error(), Some("it is gone"));
    assert_eq!(played.run.step_status(1), StepStatus::Skipped);
    assert_eq!(played.requests, ["write Tank.Delay 2"]);
    assert_eq!(played.run.writes[0].accepted, None);
    assert!(played.is_host_lost);
}

#[test]
fn a_run_whose_steps_passed_is_incomplete_if_the_host_was_disturbed() {
    let played = play(lost_at("confirm"), json!([{"advance": {"seconds": 1}}]));

    assert!(played.run.has_passed(0));
    assert_eq!(played.run.status(), Status::Canceled);
}

#[test]
fn a_read_with_no_answer_neither_fails_the_run_nor_loses_the_host() {
    let target = FakeTarget::stepped().failing("read", Fault::Unknown("no answer".to_owned()));

    let played = play(
        target,
        json!([{"expect": {"property": "Tank.Level", "equals": 0}}]),
    );

    assert_eq!(played.run.status(), Status::Canceled);
    assert!(!played.is_host_lost);
}
