//! Which steps are explained, and what is said of traps, of settles and of the host's log.

use serde_json::{Value, json};

use crate::analysis::finding::Finding;
use crate::analysis::{Explanation, would_have_held};
use crate::record::testing::RunBuilder;
use crate::record::{Outcome, Seen, StepResult};

fn of_steps(steps: Value) -> RunBuilder {
    let start = json!({"Tank.Level": 1, "Tank.Mode": "Auto", "Tank.Pin": "***"});
    RunBuilder::new(json!({"steps": steps})).at(0.0, start)
}

fn expect_level(level: i64) -> Value {
    json!({"expect": {"property": "Tank.Level", "equals": level}})
}

fn explain(run: RunBuilder) -> Explanation {
    Explanation::all(&run.build()).remove(0)
}

fn has_trap(explanation: &Explanation) -> bool {
    let mut findings = explanation.findings.iter();
    findings.any(|finding| matches!(finding, Finding::Trap(_)))
}

#[test]
fn a_step_that_passed_is_explained_only_if_it_was_racy() {
    let level = |value: i64| Seen {
        path: "Tank.Level".to_owned(),
        value: value.into(),
        quality: None,
    };
    let racy = Outcome {
        held: true,
        seen: vec![level(1)],
        racy: vec![level(2)],
        ..Outcome::new(StepResult::Ok, "was 1 l")
    };

    let explanation = explain(
        of_steps(json!([expect_level(1), expect_level(1)]))
            .pass()
            .end_step(racy),
    );

    assert_eq!(explanation.step, 1);
    assert_eq!(
        explanation.lines,
        [
            "racy: a read straight after a drive saw Tank.Level as 1 l, and it was truly 2 l",
            "fix: put a waitUntil on the drive's effect, or an advance, between the two",
        ]
    );
}

#[test]
fn a_check_that_can_never_pass_is_a_trap() {
    let wrong_case = json!([{"expect": {"property": "Tank.Mode", "equals": "auto"}}]);

    assert!(has_trap(&explain(of_steps(wrong_case).fail("it failed"))));
    assert!(!has_trap(&explain(
        of_steps(json!([expect_level(2)])).fail("it failed")
    )));
}

#[test]
fn a_value_that_cannot_be_written_is_a_trap_unless_the_engine_has_said_so() {
    let set = || of_steps(json!([{"set": "Tank.Delay", "value": 1.5}]));
    let by_host = set().header(|header| header.by_host = true);

    assert!(has_trap(&explain(by_host.fail("it failed"))));
    assert!(!has_trap(&explain(set().fail("it failed"))));
}

#[test]
fn nothing_is_said_of_the_values_of_a_secret() {
    let run = of_steps(json!([{"expect": {"property": "Tank.Pin", "equals": 4711}}]));

    let explanation = explain(run.fail("it failed"));

    assert_eq!(explanation.lines, ["it failed"]);
    assert!(!format!("{:?}", explanation.findings).contains("4711"));
}

#[test]
fn a_settle_says_how_its_members_kept_moving() {
    let run = of_steps(json!([{"settle": {"until": ["Tank.Level"]}}]))
        .begin_step()
        .at(1.0, json!({"Tank.Level": 2}))
        .at(2.0, json!({"Tank.Level": 3}))
        .fail("it did not settle");

    assert_eq!(
        explain(run).lines[1],
        "Tank.Level changed 2 times, last from 2 l to 3 l"
    );
}

#[test]
fn a_check_is_given_the_hosts_complaints_from_the_step_before_it() {
    let advance = json!({"advance": {"seconds": 1}});
    let run = of_steps(json!([advance, advance, expect_level(2)]))
        .begin_step()
        .log("Error", "too early")
        .pass()
        .begin_step()
        .log("Information", "chatter")
        .log("Warning", "one")
        .log("Warning", "one")
        .log("Error", "two")
        .log("Warning", "three")
        .log("Warning", "four")
        .pass()
        .fail("it failed");

    assert_eq!(
        explain(run).lines[3..],
        [
            "host warning: one",
            "host error: two",
            "host warning: three",
            "and 1 more in the host's log"
        ]
    );
}

#[test]
fn skipped_checks_are_judged_up_to_the_first_step_that_would_move_the_clock() {
    let wait = json!({"waitUntil": {"property": "Tank.Level", "above": 5}});
    let steps = json!([
        expect_level(2),
        expect_level(1),
        expect_level(3),
        wait,
        expect_level(1)
    ]);

    let run = of_steps(steps).fail("it failed").finish().build();

    assert_eq!(would_have_held(&run), [(1, true), (2, false)]);
}
