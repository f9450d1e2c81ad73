//! From a drive until the next set, hop or advance, checks see the values from before the drive.

use serde_json::{Value, json};

use super::{FakeTarget, Player, play};
use crate::record::Status;

/// The button starts the filling at once. The first hop goes to 1 s.
fn tank(target: FakeTarget) -> FakeTarget {
    target
        .on_write("Tank.Button", "Tank.Filling", true)
        .at(1, "Tank.Delay", 1)
}

fn stepped_tank() -> FakeTarget {
    tank(FakeTarget::stepped())
}

fn press() -> Value {
    json!({"serviceProviderSet": {"logicBlock": "Tank", "contract": "Button"}, "value": true})
}

fn expect_filling(filling: bool) -> Value {
    json!({"expect": {"property": "Tank.Filling", "equals": filling}})
}

fn wait_for_filling(filling: bool) -> Value {
    json!({"waitUntil": {"property": "Tank.Filling", "equals": filling}})
}

#[test]
fn an_expect_of_the_drives_effect_fails_and_is_racy() {
    let played = play(stepped_tank(), json!([press(), expect_filling(true)]));

    assert_eq!(played.said(0), "ok: driven");
    assert_eq!(
        played.said(1),
        "failed: expected Tank.Filling == true, but was false"
    );
    assert_eq!(played.outcome(1).seen[0].value, false);
    assert_eq!(played.outcome(1).racy[0].value, true);
}

#[test]
fn an_expect_of_the_old_value_passes_and_is_racy_too() {
    let played = play(stepped_tank(), json!([press(), expect_filling(false)]));

    assert_eq!(played.run.status(), Status::Succeeded);
    assert!(played.run.is_racy());
}

#[test]
fn a_check_that_the_drive_does_not_affect_is_held_but_not_racy() {
    let check = json!({"expect": {"property": "Tank.Level", "equals": 0}});

    let played = play(stepped_tank(), json!([press(), check]));

    assert!(played.outcome(1).held);
    assert!(!played.run.is_racy());
}

#[test]
fn a_set_and_an_advance_each_end_the_hold() {
    let set = json!({"set": "Tank.Limit", "value": 3});
    let advance = json!({"advance": {"seconds": 0.1}});

    for between in [set, advance] {
        let played = play(
            stepped_tank(),
            json!([press(), between, expect_filling(true)]),
        );

        assert_eq!(played.said(2), "ok: was true");
        assert!(!played.outcome(2).held);
    }
}

#[test]
fn a_second_drive_keeps_the_values_from_before_the_first() {
    let played = play(
        stepped_tank(),
        json!([press(), press(), expect_filling(false)]),
    );

    assert_eq!(played.said(2), "ok: was false");
}

#[test]
fn a_wait_for_the_drives_effect_takes_one_hop_and_is_not_racy() {
    let played = play(stepped_tank(), json!([press(), wait_for_filling(true)]));

    assert_eq!(played.said(1), "ok: was true after 1 hop");
    assert_eq!(played.seconds(), 1.0);
    assert!(!played.run.is_racy());
}

#[test]
fn a_wait_that_holds_only_on_the_old_value_is_racy() {
    let played = play(stepped_tank(), json!([press(), wait_for_filling(false)]));

    assert_eq!(played.said(1), "ok: held at once: was false");
    assert!(played.run.is_racy());
}

#[test]
fn a_settle_counts_the_drives_effect_as_a_change_across_its_first_hop() {
    let steps = |seconds: i64| {
        let settle = json!({"maxSeconds": seconds, "until": ["Tank.Filling"]});
        json!([press(), {"settle": settle}])
    };

    let with_time = play(stepped_tank().at(2, "Tank.Delay", 2), steps(9));
    assert_eq!(with_time.said(1), "ok: settled after 2 s");
    assert!(!with_time.run.is_racy());

    let with_one_hop = play(stepped_tank(), steps(1));
    assert_eq!(with_one_hop.run.status(), Status::Failed);
    assert_eq!(with_one_hop.outcome(1).seen[0].value, false);
    assert_eq!(with_one_hop.outcome(1).racy[0].value, true);
}

#[test]
fn a_sample_sees_the_old_value_while_the_timeline_has_the_true_one() {
    let player = Player::of(json!({"watch": ["Tank.Filling"], "steps": [press()]}));

    let played = player.play(stepped_tank());

    assert_eq!(
        played.samples(),
        [(None, json!(false)), (Some(0), json!(false))]
    );
    let filling = played.run.graph.find("Tank.Filling").unwrap();
    let timeline = &played.run.timeline;
    assert_eq!(timeline.value(&filling, timeline.last()), Some(json!(true)));
}

#[test]
fn only_what_is_read_before_the_next_advance_is_held() {
    let steps = json!([
        press(),
        {"expect": {"property": "Tank.Level", "equals": 0}},
        {"advance": {"seconds": 1}},
        expect_filling(true),
    ]);

    let played = play(stepped_tank(), steps);

    assert_eq!(
        played.requests[..2],
        ["read Tank.Level", "write Tank.Button true"]
    );
}

#[test]
fn on_a_real_clock_a_check_is_held_but_never_called_racy() {
    let played = play(
        tank(FakeTarget::real()),
        json!([press(), expect_filling(true)]),
    );

    assert_eq!(played.run.status(), Status::Failed);
    assert!(played.outcome(1).held);
    assert!(!played.run.is_racy());
}

#[test]
fn on_a_real_clock_a_wait_sees_a_pulse_that_was_over_before_it_began() {
    let target = tank(FakeTarget::real()).on_write("Tank.Button", "Tank.Filling", false);

    let played = play(target, json!([press(), wait_for_filling(true)]));

    assert_eq!(played.run.status(), Status::Succeeded);
}
