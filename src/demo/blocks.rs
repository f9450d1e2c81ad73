//! The block types that the demo DevHost knows: a thermostat, a site that shaves its peaks with
//! a battery, a load for benchmarks, and a counter with a bug that can be switched on.

use serde_json::{Value, json};

use super::exceptions::Exception;
use super::world::Io;
use crate::model::{Ticks, duration};

pub struct Model {
    pub type_name: &'static str,
    pub members: fn() -> Vec<Spec>,
    /// Each contract's name and type.
    pub contracts: &'static [(&'static str, &'static str)],
    pub interfaces: &'static [&'static str],
    /// Runs once a second.
    pub tick: fn(&mut Io),
    /// Runs after every tick and every write.
    pub react: fn(&mut Io),
}

pub struct Spec {
    pub service: &'static str,
    pub name: String,
    pub schema: Value,
    pub look: Value,
    pub initial: Value,
}

pub const MODELS: [Model; 6] = [
    Model {
        type_name: "VionIotLibraryTemplate.Thermostat",
        members: thermostat_members,
        contracts: &[],
        interfaces: &[],
        tick: thermostat_tick,
        react: |_| {},
    },
    Model {
        type_name: "Stepdeck.Demo.PeakShaver",
        members: shaver_members,
        contracts: &[("SiteLoad", "AnalogInput"), ("Alarm", "DigitalOutput")],
        interfaces: &["IStorageUser"],
        tick: shaver_tick,
        react: shaver_react,
    },
    Model {
        type_name: "Stepdeck.Demo.Battery",
        members: battery_members,
        contracts: &[],
        interfaces: &["IStorage", "ICooled"],
        tick: battery_tick,
        react: |_| {},
    },
    Model {
        type_name: "Stepdeck.Demo.Cooling",
        members: cooling_members,
        contracts: &[("DoorOpen", "DigitalInput"), ("FanRelay", "DigitalOutput")],
        interfaces: &["ICooler"],
        tick: |_| {},
        react: cooling_react,
    },
    Model {
        type_name: "Stepdeck.Demo.SignalBank",
        members: || {
            (1..=SIGNALS)
                .map(|n| number("Signals", &format!("Signal{n}"), 0.0, "V", 2).measured())
                .collect()
        },
        contracts: &[],
        interfaces: &[],
        tick: signals_tick,
        react: |_| {},
    },
    Model {
        type_name: "Stepdeck.Demo.Counter",
        members: counter_members,
        contracts: &[],
        interfaces: &[],
        tick: counter_tick,
        react: |_| {},
    },
];

impl Spec {
    fn new(service: &'static str, name: &str, initial: impl Into<Value>, schema: Value) -> Self {
        Self {
            service,
            name: name.to_owned(),
            schema,
            look: json!({}),
            initial: initial.into(),
        }
    }

    fn measured(mut self) -> Self {
        self.schema["readOnly"] = true.into();
        self
    }

    fn within(mut self, least: f64, most: f64) -> Self {
        (self.schema["minimum"], self.schema["maximum"]) = (least.into(), most.into());
        self
    }
}

fn quantity(unit: &str) -> Value {
    json!({"type": "number", "format": "double", "x-unit": unit})
}

fn number(service: &'static str, name: &str, initial: f64, unit: &str, decimals: u8) -> Spec {
    Spec {
        look: json!({"decimals": decimals}),
        ..Spec::new(service, name, initial, quantity(unit))
    }
}

fn switch(service: &'static str, name: &str, initial: bool) -> Spec {
    Spec::new(service, name, initial, json!({"type": "boolean"}))
}

/// Starts as the first of its names, each of which comes with its severity.
fn state(service: &'static str, name: &str, states: &[(&str, &str)]) -> Spec {
    let names: Vec<&str> = states.iter().map(|(name, _)| *name).collect();
    let look = json!({"statusMappings": states.iter().copied().collect::<Value>()});
    Spec {
        look,
        ..Spec::new(
            service,
            name,
            names[0],
            json!({"type": "string", "enum": names}),
        )
    }
    .measured()
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

fn thermostat_members() -> Vec<Spec> {
    let service = "Thermostat";
    vec![
        number(service, "TargetTemperature", 21.0, "°C", 1).within(5.0, 30.0),
        Spec::new(
            service,
            "Mode",
            "Auto",
            json!({"type": "string", "enum": ["Off", "Heat", "Cool", "Auto"]}),
        ),
        number(service, "CurrentTemperature", 19.0, "°C", 1),
        state(
            service,
            "Status",
            &[
                ("Idle", "success"),
                ("Heating", "warning"),
                ("Cooling", "info"),
            ],
        ),
        number(service, "EnergyUsedKwh", 0.0, "kWh", 3).measured(),
    ]
}

fn thermostat_tick(io: &mut Io) {
    // The room is known to more decimals than are reported, until someone writes it.
    let reported = io.number("CurrentTemperature");
    let room = if rounded(*io.memory()) == reported {
        *io.memory()
    } else {
        reported
    };
    let (error, mode) = (io.number("TargetTemperature") - room, io.get("Mode"));
    let (status, change) = match mode.as_str() {
        Some("Heat" | "Auto") if error > 0.2 => ("Heating", 0.1),
        Some("Cool" | "Auto") if error < -0.2 => ("Cooling", -0.1),
        _ => ("Idle", -0.01),
    };
    *io.memory() = room + change;
    io.set("Status", status);
    io.set("CurrentTemperature", rounded(room + change));
    if status != "Idle" {
        io.set("EnergyUsedKwh", io.number("EnergyUsedKwh") + 0.002);
    }
}

fn shaver_members() -> Vec<Spec> {
    vec![
        switch("Shaver", "Enabled", true),
        number("Shaver", "GridLimit", 50.0, "kW", 0).within(0.0, 200.0),
        Spec::new(
            "Shaver",
            "AlarmDelay",
            "PT10S",
            json!({"type": "string", "format": "duration"}),
        ),
        Spec::new(
            "Shaver",
            "TariffKey",
            Value::Null,
            json!({"type": ["string", "null"], "writeOnly": true}),
        ),
        number("Shaver", "Request", 0.0, "kW", 1).measured(),
        number("Meter", "GridPower", 0.0, "kW", 1).measured(),
    ]
}

fn shaver_tick(io: &mut Io) {
    let limit = io.number("GridLimit");
    io.set(
        "Request",
        if io.get("Enabled") == true {
            (io.number("SiteLoad") - limit).max(0.0)
        } else {
            0.0
        },
    );
    let seconds_over = if io.number("GridPower") > limit + 0.5 {
        *io.memory() + 1.0
    } else {
        0.0
    };
    *io.memory() = seconds_over;
    let delay = io
        .get("AlarmDelay")
        .as_str()
        .and_then(duration::from_iso)
        .unwrap_or_default();
    let is_alarming = seconds_over > delay.seconds();
    if io.set("Alarm", is_alarming) && is_alarming {
        io.warn("the grid limit is exceeded");
    }
}

fn shaver_react(io: &mut Io) {
    io.set(
        "GridPower",
        rounded(
            io.number("SiteLoad")
                - io.peer("IStorageUser", "Power")
                    .as_f64()
                    .unwrap_or_default(),
        ),
    );
}

fn battery_members() -> Vec<Spec> {
    let limits = json!({
        "type": "object",
        "properties": {"dischargeKw": quantity("kW"), "reservePercent": quantity("%")},
        "required": ["dischargeKw", "reservePercent"],
    });
    let time_left = json!({"type": ["string", "null"], "format": "duration"});
    vec![
        number("Battery", "StateOfCharge", 80.0, "%", 1).within(0.0, 100.0),
        Spec::new(
            "Battery",
            "Limits",
            json!({"dischargeKw": 40, "reservePercent": 10}),
            limits,
        ),
        number("Battery", "Power", 0.0, "kW", 1).measured(),
        state(
            "Battery",
            "State",
            &[
                ("Standby", "success"),
                ("Discharging", "info"),
                ("Empty", "error"),
            ],
        ),
        Spec::new("Battery", "TimeToEmpty", Value::Null, time_left).measured(),
        number("Thermal", "CellTemperature", 25.0, "°C", 1).measured(),
        switch("Thermal", "Derated", false).measured(),
    ]
}

fn battery_tick(io: &mut Io) {
    const PERCENT_PER_KW_SECOND: f64 = 100.0 / (2.0 * 3600.0);
    let (limits, heat) = (io.get("Limits"), io.number("CellTemperature"));
    let limit = |field: &str| {
        crate::model::field(&limits, field)
            .and_then(Value::as_f64)
            .unwrap_or_default()
    };
    let derated = heat
        > if io.get("Derated") == true {
            40.0
        } else {
            45.0
        };
    io.set("Derated", derated);
    let spare = (io.number("StateOfCharge") - limit("reservePercent")).max(0.0);
    let wanted = io.peer("IStorage", "Request").as_f64().unwrap_or_default();
    let allowed =
        if derated { 15.0 } else { limit("dischargeKw") }.min(spare / PERCENT_PER_KW_SECOND);
    let power = rounded(wanted.min(allowed).min(io.number("Power") + 10.0).max(0.0));
    io.set("Power", power);
    io.set(
        "StateOfCharge",
        rounded(io.number("StateOfCharge") - power * PERCENT_PER_KW_SECOND),
    );
    io.set(
        "State",
        if spare == 0.0 {
            "Empty"
        } else {
            if power > 0.0 {
                "Discharging"
            } else {
                "Standby"
            }
        },
    );
    let seconds_left = (power > 0.0).then(|| (spare / PERCENT_PER_KW_SECOND / power).floor());
    io.set(
        "TimeToEmpty",
        seconds_left.map(|seconds| duration::to_iso(Ticks::from_seconds(seconds))),
    );
    let cooling = if io.peer("ICooled", "Running") == true {
        0.05
    } else {
        0.002
    };
    io.set(
        "CellTemperature",
        rounded(heat + power * 0.02 - (heat - 25.0) * cooling),
    );
}

fn cooling_members() -> Vec<Spec> {
    vec![
        number("Cooling", "StartAbove", 30.0, "°C", 1).within(25.0, 60.0),
        switch("Cooling", "Running", false).measured(),
    ]
}

fn cooling_react(io: &mut Io) {
    let heat = io
        .peer("ICooler", "CellTemperature")
        .as_f64()
        .unwrap_or_default();
    let threshold = if io.get("Running") == true {
        28.0
    } else {
        io.number("StartAbove")
    };
    let running = heat > threshold && io.get("DoorOpen") != true;
    io.set("Running", running);
    io.set("FanRelay", running);
}

/// A load for benchmarks: this many members change at every tick.
const SIGNALS: u8 = 19;

fn signals_tick(io: &mut Io) {
    *io.memory() += 1.0;
    let phase = *io.memory();
    for n in 1..=SIGNALS {
        io.set(
            &format!("Signal{n}"),
            (phase / 5.0 + f64::from(n)).sin() * 10.0,
        );
    }
}

fn counter_members() -> Vec<Spec> {
    vec![
        switch("Counter", "Throws", false),
        number("Counter", "Count", 0.0, "s", 0).measured(),
    ]
}

/// It throws only after it has counted, so no member shows that anything is wrong.
fn counter_tick(io: &mut Io) {
    io.set("Count", io.number("Count") + 1.0);

    if io.get("Throws") == true {
        io.throw(&Exception {
            handling: "TimerTickMessage",
            text: "Sequence contains no elements".to_owned(),
            frames: &[
                "System.Linq.ThrowHelper.ThrowNoElementsException()",
                "System.Linq.Enumerable.First[TSource](IEnumerable`1 source)",
                "Stepdeck.Demo.Counter.Summarize() in /src/demo/Counter.cs:line 42",
                "Stepdeck.Demo.Counter.OnTick() in /src/demo/Counter.cs:line 27",
            ],
        });
    }
}
