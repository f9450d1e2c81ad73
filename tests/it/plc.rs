//! Writes PLC scenarios for tests, and runs them.

use serde_json::{Value, json};

use crate::support::{Done, Project};

/// The id and the file of the scenario in [`PlcScenario::project`].
pub const ID: &str = "PMP-1-RUN-1";
pub const FILE: &str = "testing/scenarios/PMP-1-RUN-1.json";

/// A valid scenario that does nothing, until it is given something to do.
pub struct PlcScenario(Value);

impl PlcScenario {
    pub fn new() -> Self {
        Self(json!({
            "identity": {"id": ID, "version": "1.0.0", "description": "a test"},
            "device": {"type": "Pump", "udt_path": "x"},
            "initial_state": [],
            "sequence": [],
            "expected_outcomes": [],
        }))
    }

    pub fn id(mut self, id: &str) -> Self {
        self.0["identity"]["id"] = id.into();
        self
    }

    /// Takes the key's whole value, since a file may spell it as a list or as an object.
    pub fn initial_state(mut self, state: Value) -> Self {
        self.0["initial_state"] = state;
        self
    }

    /// Adds an entry to the sequence.
    pub fn step(self, step: Value) -> Self {
        self.append("sequence", step)
    }

    /// Adds a write to the sequence, numbered by its place there.
    pub fn writes(self, path: &str, value: impl Into<Value>) -> Self {
        let number = self.0["sequence"].as_array().unwrap().len() + 1;
        self.step(step(number, "write", path, value))
    }

    /// Adds an expected outcome.
    pub fn outcome(self, outcome: Value) -> Self {
        self.append("expected_outcomes", outcome)
    }

    pub fn expects(self, path: &str, comparison: &str, expected: impl Into<Value>) -> Self {
        self.outcome(outcome(path, comparison, expected))
    }

    pub fn text(&self) -> String {
        format!("{:#}", self.0)
    }

    /// A project with this as its only scenario.
    pub fn project(&self) -> Project {
        let project = Project::empty();
        project.write(FILE, self.text());
        project
    }

    fn append(mut self, key: &str, entry: Value) -> Self {
        self.0[key].as_array_mut().unwrap().push(entry);
        self
    }
}

pub fn step(number: usize, action: &str, path: &str, value: impl Into<Value>) -> Value {
    let value: Value = value.into();
    json!({"step": number, "action": action, "path": path, "value": value, "description": ""})
}

pub fn outcome(path: &str, comparison: &str, expected: impl Into<Value>) -> Value {
    let expected: Value = expected.into();
    json!({"path": path, "comparison": comparison, "expected": expected, "description": ""})
}

pub fn gateway_url(port: u16) -> String {
    format!("http://127.0.0.1:{port}/system/webdev/p")
}

/// Runs the scenario [`ID`] against the gateway on this port.
pub fn run(project: &Project, port: u16, flags: &str) -> Done {
    let url = gateway_url(port);
    project.run(&format!("run {ID} --gateway {url} {flags}"))
}
