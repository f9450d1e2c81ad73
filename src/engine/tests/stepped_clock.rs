//! Each kind of step on a stepped clock.

use serde_json::{Value, json};

use super::{FakeTarget, Player, play};
use crate::model::Ticks;
use crate::record::{Status, StepStatus};

fn wait_for_level_above(level: i64, timeout: i64) -> Value {
    json!([{"waitUntil": {"property": "Tank.Level", "above": level}, "timeoutSeconds": timeout}])
}

fn settle_level(seconds: i64) -> Value {
    json!([{"settle": {"maxSeconds": seconds, "until": ["Tank.Level"]}}])
}

#[test]
fn a_set_sends_the_value_as_the_file_spells_it() {
    let played = play(
        FakeTarget::stepped(),
        json!([{"set": "Tank.Limit", "value": 1.0}]),
    );

    assert_eq!(played.requests, ["write Tank.Limit 1.0", "confirm"]);
    assert_eq!(played.said(0), "ok: acknowledged");
}

#[test]
fn an_advance_goes_in_slices_of_a_second() {
    let played = play(
        FakeTarget::stepped(),
        json!([{"advance": {"seconds": 2.5}}]),
    );

    assert_eq!(
        played.requests,
        ["advance 1 s", "advance 1 s", "advance 0.5 s", "confirm"]
    );
}

#[test]
fn an_advance_truncates_to_whole_ticks() {
    let steps = json!([{"advance": {"seconds": 0.57}}, {"advance": {"seconds": 0.43}}]);

    let played = play(FakeTarget::stepped(), steps);

    assert_eq!(played.run.timeline.end(), Ticks(9_999_999));
}

#[test]
fn the_first_failure_ends_the_run_and_the_rest_are_skipped() {
    let steps = json!([
        {"expect": {"property": "Tank.Level", "above": 0}},
        {"set": "Tank.Delay", "value": 2},
    ]);

    let played = play(FakeTarget::stepped(), steps);

    assert_eq!(
        played.said(0),
        "failed: expected Tank.Level > 0 l, but was 0 l"
    );
    assert_eq!(played.run.step_status(1), StepStatus::Skipped);
    assert_eq!(played.run.status(), Status::Failed);
    assert_eq!(played.requests, ["read Tank.Level", "confirm"]);
}

#[test]
fn an_expect_can_compare_with_another_member() {
    let steps = json!([{"expect": {"property": "Tank.Level", "above": {"path": "Tank.Limit"}}}]);

    let played = play(FakeTarget::stepped().with("Tank.Limit", 4), steps);

    assert_eq!(
        played.said(0),
        "failed: expected Tank.Level > {Tank.Limit = 4 l}, but was 0 l"
    );
}

#[test]
fn an_output_that_is_unwritten_or_not_a_scalar_fails_whatever_the_comparator() {
    let check = json!({"logicBlock": "Tank", "contract": "Lamp", "notEquals": true});
    let steps = json!([{"serviceProviderExpect": check}]);
    let with_struct = FakeTarget::stepped().with("Tank.Lamp", json!({"on": false}));

    assert_eq!(
        play(FakeTarget::stepped(), steps.clone()).said(0),
        "failed: the block has never written Tank.Lamp"
    );
    assert_eq!(
        play(with_struct, steps).said(0),
        "failed: Tank.Lamp is not a single value, so it cannot be compared"
    );
}

#[test]
fn the_watch_list_is_sampled_once_after_the_setup_and_after_each_step() {
    let player = Player::of(json!({
        "watch": ["Tank.Level"],
        "setup": [{"set": "Tank.Level", "value": 7}, {"set": "Tank.Level", "value": 8}],
        "steps": [
            {"advance": {"seconds": 1}},
            {"expect": {"property": "Tank.Level", "equals": 8}},
            {"advance": {"seconds": 1}},
        ],
    }));

    let played = player.play(FakeTarget::stepped().filling_to(5));

    assert_eq!(
        played.samples(),
        [(None, json!(8)), (Some(2), json!(1)), (Some(3), json!(1))]
    );
}

#[test]
fn a_wait_that_holds_already_does_not_move_the_clock() {
    let played = play(
        FakeTarget::stepped().filling_to(5),
        wait_for_level_above(-1, 20),
    );

    assert_eq!(played.said(0), "ok: held at once: was 0 l");
    assert_eq!(played.seconds(), 0.0);
}

#[test]
fn a_wait_looks_after_each_hop() {
    let played = play(
        FakeTarget::stepped().filling_to(5),
        wait_for_level_above(1, 20),
    );

    assert_eq!(played.said(0), "ok: was 2 l after 2 hops");
    assert_eq!(
        played.requests,
        [
            "read Tank.Level",
            "hop",
            "read Tank.Level",
            "hop",
            "read Tank.Level",
            "confirm"
        ]
    );
}

#[test]
fn a_wait_fails_once_the_elapsed_time_has_reached_its_budget() {
    let played = play(
        FakeTarget::stepped().filling_to(9),
        wait_for_level_above(3, 3),
    );

    assert_eq!(
        played.said(0),
        "failed: timed out after 3 s: expected Tank.Level > 3 l, but was 3 l"
    );
}

#[test]
fn a_hop_far_past_the_budget_still_passes_a_wait() {
    let played = play(
        FakeTarget::stepped().at(60, "Tank.Level", 9),
        wait_for_level_above(3, 5),
    );

    assert_eq!(played.said(0), "ok: was 9 l after 1 hop");
    assert_eq!(played.seconds(), 60.0);
}

#[test]
fn a_wait_fails_when_a_hop_does_not_move_the_clock() {
    let played = play(
        FakeTarget::stepped().filling_to(2),
        wait_for_level_above(3, 20),
    );

    assert_eq!(
        played.said(0),
        "failed: expected Tank.Level > 3 l, but was 2 l, and nothing more is scheduled"
    );
}

#[test]
fn a_wait_misses_a_value_that_comes_and_goes_within_one_hop() {
    let target = FakeTarget::stepped()
        .at(1, "Tank.Level", 9)
        .at(1, "Tank.Level", 0);

    let played = play(target, wait_for_level_above(3, 1));

    assert_eq!(played.run.status(), Status::Failed);
}

#[test]
fn a_settle_passes_on_the_first_hop_across_which_its_members_do_not_change() {
    let target = FakeTarget::stepped()
        .filling_to(2)
        .at(3, "Tank.Filling", true)
        .at(4, "Tank.Level", 9);

    assert_eq!(
        play(target, settle_level(60)).said(0),
        "ok: settled after 3 s"
    );
}

#[test]
fn a_settle_fails_once_the_elapsed_time_has_reached_its_budget() {
    let played = play(FakeTarget::stepped().filling_to(9), settle_level(4));

    assert_eq!(
        played.said(0),
        "failed: did not settle in 4 s: Tank.Level kept moving"
    );
    assert_eq!(played.outcome(0).seen[0].value, 4);
}

#[test]
fn a_settle_with_no_until_waits_for_the_watch_list() {
    let player = Player::of(json!({"watch": ["Tank.Level"], "steps": [{"settle": {}}]}));

    let played = player.play(FakeTarget::stepped().filling_to(2));

    assert_eq!(played.said(0), "ok: settled after 2 s");
}

#[test]
fn a_settle_with_nothing_to_watch_passes_at_once() {
    let played = play(FakeTarget::stepped().filling_to(2), json!([{"settle": {}}]));

    assert_eq!(played.said(0), "ok: nothing to watch");
    assert_eq!(played.requests, ["confirm"]);
}
