//! A valve that is held open by air, and closed by a spring.

use super::tags::Device;

pub const PATH: &str = "[default]Devices/Valves/V-201";

/// The two ends of the valve's travel, in percent.
const OPEN: f64 = 100.0;
const CLOSED: f64 = 0.0;

const TRAVEL_PERCENT_PER_SECOND: f64 = 60.0;

pub fn declare(valve: &mut Device) {
    valve.declare("Cmd/Open", false);
    valve.declare("Cmd/Close", false);

    valve.declare("Permissives/AirOk", true);

    valve.declare("Status/Opened", false);
    valve.declare("Status/Closed", true);
    valve.declare("Status/Faulted", false);
    valve.declare("Status/Position", CLOSED);

    valve.declare("Sim/Stuck", false);
}

/// Brings the valve up to date, after `seconds` with its inputs as they are.
pub fn scan(valve: &mut Device, seconds: f64) {
    let is_told_to_open = valve.is_on("Cmd/Open") && !valve.is_on("Cmd/Close");
    let opens = is_told_to_open && valve.is_on("Permissives/AirOk");
    let target = if opens { OPEN } else { CLOSED };

    let is_stuck = valve.is_on("Sim/Stuck");
    if !is_stuck {
        let travel = TRAVEL_PERCENT_PER_SECOND * seconds;
        valve.approach("Status/Position", target, travel);
    }

    let position = valve.number("Status/Position");
    valve.set("Status/Opened", position == OPEN);
    valve.set("Status/Closed", position == CLOSED);
    valve.set("Status/Faulted", is_stuck && position != target);
}
