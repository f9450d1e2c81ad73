//! Pausing, breaking, writing by hand, replaying, and going on after the end.

use serde_json::json;

use super::{FakeTarget, Player};
use crate::engine::{Afterwards, Breaks, Command, Pace};
use crate::model::Ticks;
use crate::record::{Status, StepStatus};

fn tank() -> FakeTarget {
    FakeTarget::stepped().filling_to(9)
}

fn two_advances() -> Player {
    Player::of_steps(json!([{"advance": {"seconds": 3}}, {"advance": {"seconds": 2}}]))
}

fn break_on(condition: &str) -> Command {
    Command::Breaks(Breaks {
        conditions: vec![condition.to_owned()],
        ..Breaks::default()
    })
}

fn write(path: &str, value: i64) -> Command {
    Command::Write(path.to_owned(), json!(value).into())
}

#[test]
fn a_beat_is_one_slice_and_a_step_runs_to_its_end() {
    let player = two_advances()
        .starting_at(Pace::Beat)
        .at_pause([Command::Go(Pace::Step)]);

    assert_eq!(
        player.play(tank()).pauses,
        ["in step 0 at 1 s", "before step 1 at 3 s"]
    );
}

#[test]
fn each_of_several_quick_presses_takes_its_own_beat() {
    let player = two_advances()
        .starting_at(Pace::Paused)
        .send(Command::Go(Pace::Beat))
        .send(Command::Go(Pace::Beat));

    assert_eq!(player.play(tank()).pauses, ["in step 0 at 2 s"]);
}

#[test]
fn a_pause_changes_no_request_but_makes_sure_of_the_host() {
    let played = two_advances().starting_at(Pace::To(1)).play(tank());

    let slice = "advance 1 s";
    assert_eq!(
        played.requests,
        [slice, slice, slice, "confirm", slice, slice, "confirm"]
    );
    assert_eq!(played.run.paused, Ticks::ZERO);
}

#[test]
fn a_breakpoint_pauses_before_its_step() {
    let breaks = Breaks {
        steps: [1].into(),
        ..Breaks::default()
    };

    let played = two_advances().send(Command::Breaks(breaks)).play(tank());

    assert_eq!(played.pauses, ["before step 1 at 3 s: breakpoint"]);
}

#[test]
fn a_condition_pauses_once_when_it_becomes_true() {
    for (condition, pause) in [
        ("Tank.Level > 1", "in step 0 at 2 s"),
        ("Tank.Level >= 1", "in step 0 at 1 s"),
        ("Tank.Level == 3", "before step 1 at 3 s"),
        ("Tank.Filling changes", "in step 1 at 4 s"),
        ("at 1.5 s", "in step 0 at 2 s"),
    ] {
        let target = tank().at(4, "Tank.Filling", true);

        let played = two_advances().send(break_on(condition)).play(target);

        assert_eq!(played.pauses, [format!("{pause}: {condition}")]);
    }
}

#[test]
fn a_pause_on_a_real_clock_is_recorded_once_the_run_has_begun() {
    let set = json!({"set": "Tank.Delay", "value": 2});
    let paused = |pace| {
        let player = Player::of_steps(json!([set, set])).starting_at(pace);
        player.play(FakeTarget::real()).run.paused
    };

    assert_eq!(paused(Pace::Paused), Ticks::ZERO);
    assert!(paused(Pace::To(1)) > Ticks::ZERO);
}

#[test]
fn a_write_by_hand_between_two_hops_does_not_keep_a_settle_going() {
    let target = FakeTarget::stepped()
        .filling_to(1)
        .at(2, "Tank.Delay", 1)
        .at(3, "Tank.Delay", 2);
    let player = Player::of_steps(json!([{"settle": {"until": ["Tank.Level"]}}]))
        .starting_at(Pace::Beat)
        .at_pause([write("Tank.Level", 50), Command::Go(Pace::Free)]);

    let played = player.play(target);

    assert_eq!(played.said(0), "ok: settled after 2 s");
    assert!(played.run.is_changed_by_hand());
}

#[test]
fn a_replay_repeats_a_write_by_hand_at_its_gate_and_then_pauses() {
    let first = two_advances()
        .starting_at(Pace::Beat)
        .at_pause([write("Tank.Delay", 7), Command::Go(Pace::Free)])
        .play(tank());

    let replayed = two_advances().replaying(1, first.hand_writes).play(tank());

    assert_eq!(
        replayed.requests[..3],
        ["advance 1 s", "write Tank.Delay 7", "advance 1 s"]
    );
    assert_eq!(replayed.pauses, ["before step 1 at 3 s"]);
}

#[test]
fn playing_on_until_the_failed_check_holds_leaves_the_result_alone() {
    let steps = json!([
        {"expect": {"property": "Tank.Level", "above": 3}},
        {"set": "Tank.Delay", "value": 2},
    ]);

    let played = Player::of_steps(steps)
        .afterwards(Afterwards::Later)
        .afterwards(Afterwards::Retry)
        .afterwards(Afterwards::GoOn(Pace::Free))
        .play(tank());

    let run = &played.run;
    assert_eq!(run.played_on(), Ticks::whole_seconds(4));
    assert_eq!(run.afterwards[&0].status(), StepStatus::Ok);
    assert_eq!(run.afterwards[&1].status(), StepStatus::Ok);
    assert_eq!(run.status(), Status::Failed);
    assert_eq!(run.step_status(1), StepStatus::Skipped);
}
