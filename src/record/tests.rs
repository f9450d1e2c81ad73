//! How events fold into a run.

use serde_json::json;

use super::testing::RunBuilder;
use super::{Ending, Event, Period, Status, StepStatus};
use crate::model::Ticks;

fn advance_and_check() -> RunBuilder {
    RunBuilder::new(json!({"steps": [
        {"advance": {"seconds": 2}},
        {"expect": {"property": "Tank.Level", "above": 5}},
    ]}))
    .at(0.0, json!({"Tank.Level": 1}))
}

#[test]
fn an_ending_stops_the_step_under_way_and_skips_the_rest() {
    let run = advance_and_check().begin_step().finish().build();

    assert_eq!(run.step_status(0), StepStatus::Stopped);
    assert_eq!(run.step_status(1), StepStatus::Skipped);
    assert_eq!(run.status_word(), "canceled");
}

#[test]
fn what_follows_the_ending_leaves_the_result_alone() {
    let run = advance_and_check()
        .begin_step()
        .at(2.0, json!({"Tank.Level": 3}))
        .pass()
        .fail("too low")
        .finish()
        .at(5.0, json!({"Tank.Level": 6}))
        .event(Event::Started {
            step: 1,
            at: Ticks::whole_seconds(5),
        })
        .pass()
        .log("Warning", "late")
        .build();

    assert_eq!(run.status(), Status::Failed);
    assert_eq!(run.step_status(1), StepStatus::Failed);
    assert_eq!(run.afterwards[&1].status(), StepStatus::Ok);
    assert_eq!(run.played_on(), Ticks::whole_seconds(3));
    assert_eq!(run.logs[0].period, Period::After);
}

#[test]
fn a_file_cannot_claim_a_success_that_its_steps_do_not_bear_out() {
    let success = Event::Finished(Ending::new(Status::Succeeded));

    assert!(!advance_and_check().pass().build().admits(&success));
    assert!(advance_and_check().pass().pass().build().admits(&success));
}

#[test]
fn a_run_that_was_changed_by_hand_is_not_green() {
    let run = advance_and_check()
        .pass()
        .write_by_hand("Tank.Level", json!(9))
        .pass()
        .finish()
        .build();

    assert_eq!(run.writes_in_words(), ["Tank.Level = 9 (by hand)"]);
    assert!(!run.is_green());
}

#[test]
fn only_a_stepped_clock_gives_a_step_a_virtual_time() {
    let elapsed = |builder: RunBuilder| {
        let run = builder.begin_step().at(2.0, json!({})).pass().build();
        run.virtual_elapsed(0)
    };

    assert_eq!(elapsed(advance_and_check()), Some(Ticks::whole_seconds(2)));
    assert_eq!(elapsed(advance_and_check().real_clock()), None);
}
