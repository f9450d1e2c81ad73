//! What each kind of step does, and how a failure is explained.

use serde_json::{Value, json};

use crate::analysis::{Diff, Explanation, would_have_held};
use crate::model::Ticks;
use crate::record::{Run, Status, StepStatus};
use crate::testing::{Lab, dale, parse};

const ROOM: &str = "Thermostat.CurrentTemperature";

/// The room starts at 20 °C and gains 0.1 °C a second.
fn heating(steps: Value) -> Value {
    let setup =
        json!([{"set": ROOM, "value": 20}, {"set": "Thermostat.TargetTemperature", "value": 24}]);
    json!({"setup": setup, "steps": steps, "watch": [ROOM]})
}

fn drive(load: u32) -> Value {
    json!({"serviceProviderSet": {"logicBlock": "Shaver", "contract": "SiteLoad"}, "value": load})
}

fn explanation(run: &Run) -> String {
    Explanation::all(run)[0].lines.join("\n")
}

#[test]
fn each_comparator_passes_and_fails_where_it_should() {
    let lab = Lab::new();

    for (mut check, holds) in [
        (json!({"above": 19.99}), true),
        (json!({"above": 20}), false),
        (json!({"below": 20}), false),
        (
            json!({"below": {"path": "Thermostat.TargetTemperature"}}),
            true,
        ),
        (json!({"equals": 20.5, "tolerance": 0.5}), true),
        (json!({"equals": "20"}), false),
        (json!({"notEquals": 20}), false),
        (json!({"notEquals": null}), true),
        (json!({"oneOf": [19, 20]}), true),
        (json!({"oneOf": [19]}), false),
    ] {
        check["property"] = ROOM.into();
        assert_eq!(
            lab.run_dale(heating(json!([{"expect": check}]))).is_green(),
            holds,
            "{check}"
        );
    }
}

#[test]
fn every_change_inside_an_advance_is_recorded_with_its_time_watched_or_not() {
    let lab = Lab::new();
    let run = lab.run_dale(heating(json!([{"advance": {"seconds": 3.5}}])));
    let stored = Run::open(run.path.as_ref().unwrap()).unwrap();
    let member = stored.graph.find("Thermostat.EnergyUsedKwh").unwrap();
    let energy = stored.timeline.history(&stored.graph, &member, usize::MAX);

    assert_eq!(
        energy,
        [(0, 0.0), (1, 0.002), (2, 0.004), (3, 0.006)]
            .map(|(at, used)| (Ticks::whole_seconds(at), used.into()))
    );
    assert_eq!(stored.virtual_elapsed(2), Some(Ticks::from_seconds(3.5)));
}

#[test]
fn a_failed_check_says_how_near_which_way_and_what_the_skipped_checks_would_have_done() {
    let run = Lab::new().run_dale(heating(json!([
        {"advance": {"seconds": 15}},
        {"expect": {"property": ROOM, "above": 22}},
        {"expect": {"property": "Thermostat.Status", "equals": "Heating"}},
        {"expect": {"property": "Thermostat.Status", "equals": "Idle"}},
        {"advance": {"seconds": 1}},
        {"expect": {"property": ROOM, "above": 0}},
    ])));

    assert_eq!(
        (run.status(), run.step_status(4)),
        (Status::Failed, StepStatus::Skipped)
    );
    assert!(
        explanation(&run).contains("0.5 °C short, rising 0.1 °C a second, last at 15 s"),
        "{}",
        explanation(&run)
    );
    assert_eq!(would_have_held(&run), [(4, true), (5, false)]);
}

#[test]
fn waits_and_settles_end_on_their_condition_or_their_budget() {
    let lab = Lab::new();
    let wait = |budget: f64| {
        lab.run_dale(heating(
            json!([{"waitUntil": {"property": ROOM, "above": 20.45}, "timeoutSeconds": budget}]),
        ))
    };

    assert_eq!(
        (wait(4.5).status(), wait(4.5).virtual_elapsed(2)),
        (Status::Succeeded, Some(Ticks::whole_seconds(5)))
    );
    assert!(explanation(&wait(4.0)).contains("it came closest at 4 s, with 20.4 °C"));

    let settle = |path: &str| {
        lab.run_dale(heating(
            json!([{"settle": {"until": [path], "maxSeconds": 5}}]),
        ))
    };

    assert_eq!(
        settle("Thermostat.Status").virtual_elapsed(2),
        Some(Ticks::whole_seconds(2))
    );
    assert!(explanation(&settle(ROOM)).contains("changed 5 times, last from 20.4 °C to 20.5 °C"));
}

#[test]
fn a_check_straight_after_a_drive_sees_the_old_value_and_is_racy() {
    let lab = Lab::new();
    let after_drive =
        |step: Value| lab.run_dale(json!({"topology": "site", "steps": [drive(40), step]}));
    let stale = after_drive(json!({"expect": {"property": "Shaver.GridPower", "equals": 0}}));

    assert!(stale.status() == Status::Succeeded && stale.is_racy());
    assert!(explanation(&stale).contains("saw Shaver.GridPower as 0 kW, and it was truly 40 kW"));

    let waited = after_drive(json!({"waitUntil": {"property": "Shaver.GridPower", "equals": 40}}));
    assert_eq!(
        (waited.virtual_elapsed(1), waited.is_racy()),
        (Some(Ticks::SECOND), false)
    );
}

#[test]
fn an_output_that_was_never_written_fails_every_check() {
    let check = json!({
        "serviceProviderExpect": {"logicBlock": "Shaver", "contract": "Alarm", "notEquals": true},
    });
    let run = Lab::new().run_dale(json!({"topology": "site", "steps": [check]}));

    assert!(explanation(&run).contains("never written"));
}

#[test]
fn the_known_traps_are_named() {
    let lab = Lab::new();

    for (step, trap) in [
        (
            json!({"expect": {"property": "Battery.State", "equals": "standby"}}),
            "wrong case",
        ),
        (
            json!({"expect": {"property": "Shaver.AlarmDelay", "equals": "PT10S"}}),
            "an ISO duration",
        ),
        (
            json!({"set": "Battery.Limits", "value": {}}),
            "refused the value: 'Limits' needs the field",
        ),
    ] {
        let run = lab.run_dale(json!({"topology": "site", "steps": [step]}));
        assert!(explanation(&run).contains(trap), "{}", explanation(&run));
    }
}

#[test]
fn nothing_is_written_when_a_path_or_the_topology_is_wrong() {
    let lab = Lab::new();
    let typo = lab.run_dale(heating(
        json!([{"expect": {"property": "Thermostat.Nope", "above": 1}}]),
    ));
    let lost = lab.run_dale(json!({"topology": "sight", "setup": [{"set": ROOM, "value": 1}]}));

    assert_eq!(
        (typo.status(), lost.status()),
        (Status::Failed, Status::TopologyMismatch)
    );
    assert!(typo.writes.is_empty() && lost.writes.is_empty());

    let mut in_place = lab.sample("grid-limit");
    in_place.options.in_place = true;
    assert!(lab.run(in_place).validation_errors()[0].contains("--in-place does not switch"));
}

#[test]
fn on_a_real_clock_the_run_is_in_place_and_has_no_virtual_times() {
    let lab = Lab::on_real_clock();
    let steps = json!([
        {"waitUntil": {"property": ROOM, "above": 20.5}},
        {"advance": {"seconds": 0.01}},
        {"settle": {"until": ["Thermostat.Mode"]}},
        {"expect": {"property": "Thermostat.EnergyUsedKwh", "above": 0}},
    ]);
    let mut job = lab.job(parse(&dale(heating(steps))));
    let run = lab.run(job.clone());

    assert_eq!(
        (run.status(), run.header.host.clean, run.virtual_elapsed(3)),
        (Status::Succeeded, false, None)
    );
    job.options.fresh = true;
    assert!(lab.run(job).header.host.clean);
}

#[test]
fn a_diff_copes_with_steps_that_were_added_or_cut_time_elsewhere() {
    let lab = Lab::new();
    let advance = |seconds: f64| json!({"advance": {"seconds": seconds}});
    let before = lab.run_dale(heating(json!([advance(10.0)])));

    let steps = json!([advance(2.5), advance(0.5), advance(9.0)]);
    let recut = Diff::between(&before, &lab.run_dale(heating(steps)));
    assert_eq!((recut.causes.len(), recut.first()), (4, None));

    let stopped = lab.run_dale(heating(
        json!([advance(4.0), {"set": "Thermostat.Mode", "value": "Off"}, advance(6.0)]),
    ));
    let members: Vec<_> = Diff::between(&before, &stopped)
        .members
        .iter()
        .map(|member| member.sentence())
        .collect();

    assert_eq!(
        members[..2],
        [
            "Thermostat.Mode at 4 s: Auto → Off",
            "Thermostat.Status at 5 s: Heating → Idle"
        ]
    );
}
