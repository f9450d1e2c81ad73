//! The demo plant does what stored verdicts rest on, whichever engine runs it.
//!
//! The expected values are worked out from the blocks' rules, and not copied from a run. The demo
//! host's own runner shares the engine's comparisons, so that the two agree would prove nothing.

use serde_json::{Value, json};

use crate::support::Project;

/// Runs a sample with each engine, and asserts when it ends and what it then watches.
#[track_caller]
fn assert_ends(id: &str, seconds: f64, expected: Value) {
    let project = Project::of_samples();

    for engine in ["player", "host"] {
        let line = format!("run {id} --demo --engine {engine} -o json");
        let report = project.run(&line).exits(0).json();
        let last = report["watchTrace"].as_array().unwrap().last().unwrap();

        assert_eq!(last["virtualElapsedMs"], seconds * 1e3, "{engine}");
        for (member, value) in expected.as_object().unwrap() {
            assert_eq!(
                last["values"].get(member),
                Some(value),
                "{engine}: {member}"
            );
        }
    }
}

/// The heater starts in the first second and works for 20 more, at 0.1 °C a second from 18 °C.
#[test]
fn the_room_gains_a_tenth_of_a_degree_a_second() {
    let expected = json!({"thermostat.CurrentTemperature": 20.1, "thermostat.Status": "Heating"});
    assert_ends("warm-up", 21.0, expected);
}

/// The battery gives 10 kW, then 20 kW, and then 30 kW for 61 seconds. Those seconds cost it
/// 0.14 %, 0.28 % and 0.42 % each, of the 80 % that it starts with.
#[test]
fn the_battery_ramps_up_and_holds_the_grid_at_its_limit() {
    let expected = json!({
        "shaver.GridPower": 50.0,
        "battery.StateOfCharge": 53.96,
        "battery.State": "Discharging",
    });
    assert_ends("grid-limit", 63.0, expected);
}

/// Of the 5 % above the reserve, the ramp takes 0.84 % in 3 seconds, and 40 kW take 3.92 % in 7.
/// The rest goes in the 11th second, and the 12th finds the battery empty. One more second shows
/// that the power has settled, and then the scenario advances by 6.
#[test]
fn the_battery_stops_at_its_reserve_and_leaves_the_load_to_the_grid() {
    let expected = json!({
        "battery.StateOfCharge": 20.0,
        "battery.TimeToEmpty": null,
        "shaver.GridPower": 90.0,
    });
    assert_ends("battery-reserve", 19.0, expected);
}
