//! A pump and a valve, as a PLC would run them.

use std::time::Duration;

use serde_json::Value;

pub const PUMP: &str = "[default]Devices/Pumps/P-101";
pub const VALVE: &str = "[default]Devices/Valves/V-201";
const RAMP_HZ_PER_SECOND: f64 = 40.0;
const TRAVEL_PERCENT_PER_SECOND: f64 = 60.0;

pub struct Tag {
    pub path: String,
    pub value: Value,
    pub is_writable: bool,
}

pub struct Equipment {
    pub tags: Vec<Tag>,
}

impl Equipment {
    pub fn new() -> Self {
        let switches = [
            (
                PUMP,
                "Cmd/Start Cmd/Stop Cmd/Reset Status/Running Status/Faulted Sim/Overload",
                false,
            ),
            (PUMP, "Permissives/SuctionOk Permissives/AutoMode", true),
            (
                VALVE,
                "Cmd/Open Cmd/Close Status/Opened Status/Faulted Sim/Stuck",
                false,
            ),
            (VALVE, "Permissives/AirOk Status/Closed", true),
        ];
        let numbers = [
            (PUMP, "Cmd/SpeedSetpoint", 50.0),
            (PUMP, "Status/Speed", 0.0),
            (VALVE, "Status/Position", 0.0),
        ];
        let switches = switches.into_iter().flat_map(|(device, names, on)| {
            names.split(' ').map(move |name| (device, name, on.into()))
        });
        let all =
            switches.chain(numbers.map(|(device, name, value)| (device, name, Value::from(value))));
        let tag = |(device, name, value): (&str, &str, Value)| Tag {
            path: format!("{device}/{name}"),
            value,
            is_writable: !name.starts_with("Status/"),
        };
        Self {
            tags: all.map(tag).collect(),
        }
    }

    /// A gateway ignores letter case.
    pub fn find(&mut self, path: &str) -> Option<&mut Tag> {
        self.tags
            .iter_mut()
            .find(|tag| tag.path.eq_ignore_ascii_case(path))
    }

    /// Brings the equipment up to date, after this long with its inputs as they are.
    pub fn scan(&mut self, elapsed: Duration) {
        self.scan_pump(elapsed.as_secs_f64());
        self.scan_valve(elapsed.as_secs_f64());
    }

    fn scan_pump(&mut self, seconds: f64) {
        let faulted = self.on(PUMP, "Sim/Overload")
            || (self.on(PUMP, "Status/Faulted") && !self.on(PUMP, "Cmd/Reset"));
        let permitted = self.on(PUMP, "Permissives/SuctionOk")
            && self.on(PUMP, "Permissives/AutoMode")
            && !faulted;
        let running = permitted
            && !self.on(PUMP, "Cmd/Stop")
            && (self.on(PUMP, "Cmd/Start") || self.on(PUMP, "Status/Running"));
        let target = if running {
            self.number(PUMP, "Cmd/SpeedSetpoint")
        } else {
            0.0
        };
        self.set(PUMP, "Status/Faulted", faulted.into());
        self.set(PUMP, "Status/Running", running.into());
        self.approach(PUMP, "Status/Speed", target, RAMP_HZ_PER_SECOND * seconds);
    }

    /// The valve is held open by air, and a spring closes it.
    fn scan_valve(&mut self, seconds: f64) {
        let opens = self.on(VALVE, "Cmd/Open")
            && !self.on(VALVE, "Cmd/Close")
            && self.on(VALVE, "Permissives/AirOk");
        let (target, stuck) = (if opens { 100.0 } else { 0.0 }, self.on(VALVE, "Sim/Stuck"));
        let position = self.approach(
            VALVE,
            "Status/Position",
            target,
            if stuck {
                0.0
            } else {
                TRAVEL_PERCENT_PER_SECOND * seconds
            },
        );
        self.set(VALVE, "Status/Opened", (position == 100.0).into());
        self.set(VALVE, "Status/Closed", (position == 0.0).into());
        self.set(
            VALVE,
            "Status/Faulted",
            (stuck && position != target).into(),
        );
    }

    fn approach(&mut self, device: &str, name: &str, target: f64, most: f64) -> f64 {
        let now = self.number(device, name);
        let next = float4(if (target - now).abs() <= most {
            target
        } else {
            now + most.copysign(target - now)
        });
        self.set(device, name, next.into());
        next
    }

    fn get(&self, device: &str, name: &str) -> Option<&Value> {
        let path = format!("{device}/{name}");
        self.tags
            .iter()
            .find(|tag| tag.path == path)
            .map(|tag| &tag.value)
    }

    fn on(&self, device: &str, name: &str) -> bool {
        self.get(device, name).is_some_and(|value| *value == true)
    }

    fn number(&self, device: &str, name: &str) -> f64 {
        self.get(device, name)
            .and_then(Value::as_f64)
            .unwrap_or_default()
    }

    fn set(&mut self, device: &str, name: &str, value: Value) {
        if let Some(tag) = self.find(&format!("{device}/{name}")) {
            tag.value = value;
        }
    }
}

/// Every number here is a Float4, so 60.1 reads back as 60.099998474121094.
pub fn float4(number: f64) -> f64 {
    f64::from(number as f32)
}
