//! The reasons to distrust a passed run, and how a person settles them.

use serde_json::{Value, json};

use super::{Project, advanced, draft, passing, scenario};
use crate::model::{LogLine, Ticks};
use crate::record::testing::RunBuilder;
use crate::record::{Event, Outcome, Run, Seen, StepResult};
use crate::review::{Answer, Doubt, Headline};

fn kinds(run: RunBuilder) -> Vec<&'static str> {
    let doubts = Doubt::all_in(&run.finish().build());
    doubts.iter().map(Doubt::kind).collect()
}

fn thrown_at_line(line: u32) -> Event {
    let stack = format!("System.Exception: no\n   at Plant.Tank.Fill() in Tank.cs:line {line}");
    Event::Logged(vec![LogLine {
        message: "[EXCEPTION CAUGHT] Message: TimerTickMessage".to_owned(),
        exception: Some(stack),
        ..LogLine::default()
    }])
}

fn throwing_at(lines: &[u32]) -> Run {
    let mut run = passing(&[]);
    for line in lines {
        run = run.event(thrown_at_line(*line));
    }
    run.finish().build()
}

fn settled(run: &Run) -> Project {
    let mut project = Project::default();
    project.judge_run(run, draft("Ada", Answer::Pass));
    project
}

#[test]
fn each_disturbance_of_a_run_is_a_doubt() {
    let run = || passing(&[]);
    let gap = LogLine {
        category: LogLine::OWN_CATEGORY.to_owned(),
        ..LogLine::default()
    };
    let report = json!({"fileHash": "another"});

    assert!(kinds(run()).is_empty());
    assert_eq!(kinds(run().event(thrown_at_line(7))), ["threw"]);
    assert_eq!(kinds(run().event(Event::Logged(vec![gap]))), ["gapInLog"]);
    assert_eq!(kinds(run().event(Event::Paused(Ticks::SECOND))), ["paused"]);
    assert_eq!(kinds(run().event(Event::HostReport(report))), ["otherText"]);
    assert_eq!(
        kinds(run().write_by_hand("Tank.Delay", json!(1))),
        ["changedByHand"]
    );
}

#[test]
fn a_step_that_was_unacknowledged_or_racy_is_a_doubt() {
    let outcome = Outcome {
        unacknowledged: true,
        racy: vec![Seen::default()],
        ..Outcome::new(StepResult::Ok, "")
    };

    let run = advanced(scenario(&[]), json!({})).end_step(outcome);

    assert_eq!(kinds(run), ["unacknowledged", "racy"]);
}

#[test]
fn a_scenario_with_no_check_and_no_item_proves_nothing() {
    let run = RunBuilder::new(json!({"steps": [{"advance": {"seconds": 1}}]}));

    assert_eq!(kinds(run.pass()), ["checksNothing"]);
}

#[test]
fn a_member_that_never_had_a_value_is_a_doubt_unless_the_author_tests_for_null() {
    let passed_check = |check: Value| {
        let run = RunBuilder::new(json!({"steps": [{"expect": check}]}));
        kinds(run.at(0.0, json!({"Tank.Level": null})).pass())
    };

    assert_eq!(
        passed_check(json!({"property": "Tank.Level", "notEquals": 5})),
        ["neverHadValue"]
    );
    assert!(passed_check(json!({"property": "Tank.Level", "equals": null})).is_empty());
}

#[test]
fn an_exception_while_playing_on_is_no_doubt() {
    let run = passing(&[]).finish().event(thrown_at_line(7)).build();

    assert!(Doubt::all_in(&run).is_empty());
}

#[test]
fn a_settled_exception_stays_settled_however_often_it_is_thrown_at_that_place() {
    let run = throwing_at(&[7]);
    assert_eq!(Project::default().headline(&run), Headline::NeedsReview);

    let project = settled(&run);
    assert_eq!(
        project.headline(&throwing_at(&[7, 7, 7])),
        Headline::Verified
    );
    assert_eq!(
        project.headline(&throwing_at(&[7, 8])),
        Headline::NeedsReview
    );
}

#[test]
fn a_change_by_hand_is_settled_for_its_own_run_alone() {
    let changed = || {
        passing(&[])
            .write_by_hand("Tank.Delay", json!(1))
            .finish()
            .build()
    };
    let run = changed();

    let project = settled(&run);

    assert_eq!(project.headline(&run), Headline::Verified);
    assert_eq!(project.headline(&changed()), Headline::NeedsReview);
}
