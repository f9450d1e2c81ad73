//! What an explanation says of the values behind a failed check.

use serde_json::{Value, json};

use crate::analysis::Explanation;
use crate::analysis::finding::{Distance, Finding};
use crate::record::testing::RunBuilder;

/// A run in which the level has these values, one a second from 0 s, and then fails a check.
fn failing(mut check: Value, levels: &[f64]) -> RunBuilder {
    check["property"] = json!("Tank.Level");
    let steps = json!([{"advance": {"seconds": 9}}, {"expect": check}]);

    let mut run = RunBuilder::new(json!({"steps": steps})).begin_step();
    for (second, level) in levels.iter().enumerate() {
        run = run.at(second as f64, json!({"Tank.Level": level}));
    }
    run.pass().fail("it failed").finish()
}

/// The lines after the step's own sentence.
fn lines(run: RunBuilder) -> Vec<String> {
    Explanation::all(&run.build())[0].lines[1..].to_vec()
}

#[test]
fn the_distance_is_to_the_nearest_value_that_would_pass() {
    for (check, distance) in [
        (json!({"above": 5}), "2 l short, "),
        (json!({"above": 3}), "exactly on the limit, "),
        (json!({"below": 2.5}), "0.5 l over, "),
        (
            json!({"equals": 5, "tolerance": 0.5}),
            "1.5 l below the tolerance, ",
        ),
        (
            json!({"equals": 1, "tolerance": 0.5}),
            "1.5 l above the tolerance, ",
        ),
        (json!({"oneOf": [0, 4, 9]}), "1 l short, "),
        (json!({"notEquals": 3}), ""),
    ] {
        assert_eq!(
            lines(failing(check, &[3.0]))[0],
            format!("{distance}it has not changed since the setup")
        );
    }
}

#[test]
fn the_findings_hold_both_sides_and_the_distance_as_a_number() {
    let run = failing(json!({"above": 5}), &[3.25]).build();

    let findings = &Explanation::all(&run)[0].findings;

    let [
        _,
        Finding::Compared(sides),
        Finding::Distance(Distance::Short(gap)),
        ..,
    ] = &findings[..]
    else {
        panic!("{findings:?}");
    };
    assert_eq!(sides.expected, "> 5 l");
    assert_eq!(sides.seen.value, 3.25);
    assert_eq!(gap.number, 1.75);
}

#[test]
fn a_value_that_changes_at_an_even_pace_has_a_rate() {
    assert_eq!(
        lines(failing(json!({"above": 9}), &[0.0, 2.0, 4.0, 6.0])),
        [
            "3 l short, rising 2 l a second, last at 3 s",
            "it had not held before"
        ]
    );
}

#[test]
fn a_value_whose_next_change_is_overdue_has_stopped() {
    assert_eq!(
        lines(failing(json!({"below": 1}), &[8.0, 6.0, 4.0, 2.0, 2.0]))[0],
        "1 l over, it last fell at 3 s, by 2 l"
    );
}

#[test]
fn the_last_stretch_in_which_the_check_held_is_named() {
    let levels = [6.0, 0.0, 6.0, 7.0, 1.0, 2.0];

    assert_eq!(
        lines(failing(json!({"above": 5}), &levels))[1],
        "it held from 2 s until 4 s"
    );
}

#[test]
fn playing_on_says_whether_the_check_would_pass_later() {
    let played_on_to = |level: i64| {
        let run = failing(json!({"above": 5}), &[0.0, 1.0]);
        lines(run.at(4.0, json!({"Tank.Level": level})))
    };

    assert_eq!(
        played_on_to(6)[1],
        "played on, it would pass at 4 s, 3 s later"
    );
    assert_eq!(
        played_on_to(5)[1],
        "played on for 3 s, it still would not pass"
    );
}

#[test]
fn the_switches_that_changed_as_the_check_stopped_holding_are_named_in_order() {
    let steps =
        json!([{"advance": {"seconds": 2}}, {"expect": {"property": "Tank.Level", "above": 5}}]);
    let run = RunBuilder::new(json!({"steps": steps}))
        .at(
            0.0,
            json!({"Tank.Level": 6, "Tank.Mode": "Auto", "Tank.Filling": true}),
        )
        .at(0.0, json!({"Tank.Delay": 1}))
        .begin_step()
        .at(1.0, json!({"Tank.Mode": "Off", "Tank.Delay": 2}))
        .at(2.0, json!({"Tank.Filling": false, "Tank.Level": 4}))
        .pass()
        .fail("it failed");

    assert_eq!(
        lines(run)[2],
        "also at 2 s: Tank.Mode → Off, Tank.Filling → false"
    );
}

#[test]
fn a_wait_says_when_it_came_closest() {
    let run =
        RunBuilder::new(json!({"steps": [{"waitUntil": {"property": "Tank.Level", "above": 5}}]}))
            .at(0.0, json!({"Tank.Level": 1}))
            .begin_step()
            .at(7.0, json!({"Tank.Level": 4.5}))
            .at(20.0, json!({"Tank.Level": 2}))
            .fail("it timed out");

    assert_eq!(lines(run)[1], "it came closest at 7 s, with 4.5 l");
}

#[test]
fn what_held_before_the_end_of_the_setup_does_not_count() {
    let run = RunBuilder::new(json!({
        "setup": [{"set": "Tank.Level", "value": 1}],
        "steps": [{"expect": {"property": "Tank.Level", "above": 5}}],
    }))
    .at(0.0, json!({"Tank.Level": 9}))
    .begin_step()
    .at(0.0, json!({"Tank.Level": 1}))
    .pass()
    .fail("it failed");

    assert_eq!(
        lines(run),
        [
            "4 l short, it has not changed since the setup",
            "it had not held before"
        ]
    );
}
